"""Kernel ridge: alpha = (K + lam I)^-1 y to train, and f(x) = sum alpha_n k(x, x_n) to predict."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._numerics import CURE, EPS, TRUSTED, warn, warn_indefinite
from .._progress import progress
from .._solvers.dual import solve
from .._solvers.spectrum import Spectrum
from ..kernels import Gaussian, Gram, Kernel, convert, require_kernel
from ._base import Regressor
from ._protocol import MultiOutputMixin


@dataclass(eq=False, repr=False)
class KernelRidge(MultiOutputMixin, Regressor):
    """Kernel ridge regression: minimise sum (y_n - f(x_n))^2 + lam |w|^2.

    Parameters
    ----------
    kernel : the kernel k, which stands for the feature map.
    lam : the penalty lambda, 0 or more. scikit-learn calls it `alpha`.
    fit_intercept : whether f has a constant term b, which is not penalised.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    lam: float = 1.0
    fit_intercept: bool = False

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Solve (K + lam I) alpha = y. y may have a column for each target."""
        lam = _inputs.number(self.lam, "lam", least=0)
        intercept = _inputs.flag(self.fit_intercept, "fit_intercept")
        points, y, used, weights = self._data(X, y, sample_weight)
        K, rtol = Gram(self.kernel, points[used]).for_solving()
        alpha, b, _ = solve(K, rtol, y[used], lam, intercept, weights)
        return self._finish(X, points, self.kernel, alpha, b, used)


@dataclass(eq=False, repr=False)
class KernelRidgeCV(Regressor):
    """Kernel ridge with the kernel and lam that have the lowest leave-one-out error.

    Parameters
    ----------
    kernels : the kernels to try. Each costs one eigendecomposition.
    lams : the penalties to try with each kernel, at almost no cost.
    fit_intercept : as in `KernelRidge`.

    Attributes
    ----------
    kernel_, lam_ : the winners. Of scores equal within rounding, the largest lam wins, and then
        the first kernel.
    loo_mse_ : the mean squared leave-one-out errors, a row for each kernel. A score that rounding
        may have spoilt is infinite, with a warning, unless that is true of them all.
    """

    kernels: Iterable[Kernel] | Kernel = tuple(map(Gaussian, (0.1, 0.3, 1.0, 3.0, 10.0)))
    _: KW_ONLY
    lams: ArrayLike = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0)
    fit_intercept: bool = False

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Score every kernel with every lam, then fit the best pair to all the points."""
        given = _inputs.several(self.kernels)
        kernels = [require_kernel(kernel, "each of kernels") for kernel in given]
        if not kernels:
            raise ValueError("kernels is empty: give at least one")
        lams = _inputs.penalties(self.lams)
        intercept = _inputs.flag(self.fit_intercept, "fit_intercept")
        points = [convert(kernel, X) for kernel in kernels]
        y = self._targets(X, y, len(points[0]))

        mse, cond = np.empty((2, len(kernels), len(lams)))
        ones = np.ones(len(y)) if intercept else None
        for i, kernel in enumerate(progress(kernels, "Kernels")):
            K = Gram(kernel, points[i])
            spectrum = Spectrum(K.symmetric(Spectrum.HELD), ones, K.rtol)
            mse[i] = np.mean(spectrum.loo_residuals(y, lams) ** 2, axis=1)
            cond[i] = [spectrum.condition(lam) for lam in lams]
            if spectrum.indefinite:
                warn_indefinite()
            del spectrum  # frees its N x N eigenvectors before the next are made

        spoilt = cond > TRUSTED
        if spoilt.any():
            outcome = "the winner is arbitrary" if spoilt.all() else "they were left out"
            warn(
                f"{spoilt.sum()} of {spoilt.size} candidates are so ill-conditioned that their "
                f"scores may be rounding noise, so {outcome}. {CURE}"
            )
            if not spoilt.all():
                mse[spoilt] = np.inf
        slack = 1 + EPS * (10 * len(y) + np.minimum(cond, TRUSTED))
        tied = np.argwhere(mse <= np.min(mse) * slack)
        i, j = max(tied, key=lambda pair: lams[pair[1]])
        alpha, b, _ = solve(*Gram(kernels[i], points[i]).for_solving(), y, lams[j], intercept)
        return self._finish(X, points[i], kernels[i], alpha, b, lam_=float(lams[j]), loo_mse_=mse)
