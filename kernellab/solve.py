"""Ridge regression on arrays: the primal, the dual, and leave-one-out."""

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs, _numerics
from ._matrices import require_room, require_symmetric
from ._numerics import Array
from ._solvers import dual, primal
from ._solvers.spectrum import Spectrum


def solve_primal(Phi: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Return the feature weights w = (Phi'Phi + lam I)^-1 Phi'y.

    If lam is 0 and the columns are dependent, it warns and returns the shortest w.
    """
    _inputs.same_rows("Phi", Phi, y)
    Phi = _inputs.points(Phi, "Phi")
    y = _inputs.targets(y, "Phi", len(Phi))
    return primal.solve(Phi, y, _inputs.number(lam, "lam", least=0))


def solve_dual(K: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Return the dual weights alpha = (K + lam I)^-1 y, for a symmetric K.

    It warns if K is not positive semidefinite, or if rounding may have spoilt the answer. If lam
    is 0 and K is singular, it warns and returns the shortest alpha.
    """
    K, rtol, y = _system(K, y, held=1)
    return dual.solve(K, rtol, y, _inputs.number(lam, "lam", least=0), intercept=False)[0]


def loo_residuals(
    K: ArrayLike, y: ArrayLike, lams: ArrayLike, *, fit_intercept: bool = False
) -> Array:
    """Return y_n minus the prediction at x_n of the ridge fitted without point n.

    The result has shape (len(lams), N) and comes from one eigendecomposition of K.
    """
    K, rtol, y = _system(K, y, held=Spectrum.HELD)
    lams = _inputs.penalties(lams)
    spectrum = Spectrum(K.copy(), np.ones(len(K)) if fit_intercept else None, rtol)
    cond, lam = max((spectrum.condition(lam), lam) for lam in lams)
    if spectrum.indefinite:
        _numerics.warn_indefinite()
    if cond > _numerics.TRUSTED:
        _numerics.warn_ill_conditioned(f"At lam = {lam:g}, K + lam I", cond)
    return spectrum.loo_residuals(y, lams)


def _system(K: ArrayLike, y: ArrayLike, held: int) -> tuple[Array, float, Array]:
    """Return K, the share of its largest eigenvalue that is rounding, and y."""
    _inputs.same_rows("K", K, y)
    K, eps = _inputs.square(K)
    require_room("The Gram matrix", len(K), len(K), held)
    rtol = _numerics.eigenvalue_rounding(len(K), eps)
    return require_symmetric(K, rtol), rtol, _inputs.targets(y, "K", len(K))
