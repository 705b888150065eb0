"""The dual ridge system (K + lam I) alpha = y: by Cholesky, or by eigenvalues where that fails.

With an intercept b the system is (K + lam I) alpha + b = y, with sum(alpha) = 0. With weights, lam
becomes lam / weight. That is the same problem on S K S and S y, where S = diag(sqrt(weight)).
"""

import numpy as np

from .. import _numerics
from .._matrices import ALL, Lazy, Matrix, blocks, mirror, require_room, triangle
from .._numerics import CURE, EPS, SINGULAR, TOLERATED, TRUSTED, Array
from .cholesky import Cholesky, is_psd
from .spectrum import Shifted, Spectrum

Factor = Cholesky | Shifted


def solve(
    K: Matrix,
    rtol: float | None,
    y: Array,
    lam: float,
    intercept: bool,
    weights: Array | None = None,
) -> tuple[Array, Array, Factor]:
    """Return alpha, b and the factorisation, for a symmetric K. Warn if they may be wrong.

    K is tested for negative eigenvalues beyond `rtol`. None says that it is known to have none.
    y may have a column for each target.
    """
    held = Spectrum.HELD + isinstance(K, np.ndarray)
    s = np.ones(len(K)) if weights is None else np.sqrt(weights)
    K, y, ones = K if (s == 1).all() else _scaled(K, s), (s * y.T).T, s if intercept else None
    factor: Factor | None = Cholesky(K, lam) if rtol is None or is_psd(K, rtol) else None
    if isinstance(factor, Cholesky) and factor.cond <= SINGULAR:
        alpha, b = factor.solve(y, ones)
        _judge(K, y, lam, alpha, factor.cond, roots=np.sqrt(np.abs(factor.diagonal)))
    else:
        del factor  # frees its N x N array
        require_room("The Gram matrix", len(K), len(K), held)
        alpha, b, factor = _by_spectrum(K, rtol, y, lam, ones)
    return (s * alpha.T).T, b, factor


def _scaled(K: Matrix, s: Array) -> Matrix:
    return Lazy(len(K), lambda rows, columns: s[rows, None] * K[rows, columns] * s[columns])


def _by_spectrum(
    K: Matrix, rtol: float | None, y: Array, lam: float, ones: Array | None
) -> tuple[Array, Array, Shifted]:
    N, intercept = len(K), ones is not None
    spectrum = Spectrum(mirror(triangle(K)), ones, rtol)
    alpha, b = spectrum.solve(y, lam)
    if spectrum.indefinite:
        _numerics.warn_indefinite()
    kept = np.abs(spectrum.mu)[np.abs(spectrum.mu) > spectrum.noise]
    if lam == 0 and len(kept) < len(spectrum.mu):
        # Scaling helps only if the rank was lost to rounding: then the eigenvalues trail off.
        clear = kept.min(initial=np.inf) > 1e-6 * spectrum.size
        _numerics.warn(
            f"K is singular, of rank {len(kept) + intercept} for {N} points (repeated points, or "
            "too few features), and lam is 0: this is the minimum-norm solution. "
            + ("Raise lam to make the solution unique." if clear else CURE)
        )
        _require_finite(alpha)
    else:
        _judge(K, y, lam, alpha, spectrum.condition(lam), roots=None)
    return alpha, b, Shifted(spectrum, lam)


def _require_finite(alpha: Array) -> None:
    if not np.isfinite(alpha).all():
        raise ValueError("The dual weights overflow float64: scale y down, or raise lam")


def _judge(K: Matrix, y: Array, lam: float, alpha: Array, cond: float, roots: Array | None) -> None:
    """Warn if rounding may spoil alpha, or the sum K alpha, whose error is eps |K| |alpha|.

    `roots` are those of a valid K's diagonal. No entry exceeds the product of its two.
    """
    _require_finite(alpha)
    if cond > TRUSTED:
        return _numerics.warn_ill_conditioned("K + lam I", cond)
    allowed = TOLERATED * _numerics.fit_size(y - lam * alpha, y) / EPS
    if roots is None or np.any(roots.max() * (roots @ np.abs(alpha)) > allowed):
        sums = (np.abs(K[rows, ALL]) @ np.abs(alpha) for rows in blocks(len(K), len(K)))
        if any(np.any(block > allowed) for block in sums):
            _numerics.warn_small_fit()
