"""What the models with an iterative solver share. They use the centred K, where less cancels."""

import numpy as np

from .. import _inputs
from .._numerics import EPS, Array, largest, warn
from ._base import KernelModel


class Iterative(KernelModel):
    tol: float
    max_iter: int

    def _stopping(self) -> tuple[float, int]:
        tol = _inputs.number(self.tol, "tol", above=0)
        return tol, _inputs.integer(self.max_iter, "max_iter", least=1)


def uncentred(b: Array | float, alpha: Array, K: Array, means: Array, unit: float = 1.0) -> Array:
    """Return the intercept for the kernel itself. Warn if rounding counts beside f's `unit`."""
    spread = largest(K)
    rounding = EPS * (spread + largest(means))  # in one value of the kernel
    moved = rounding * np.linalg.norm(alpha, axis=0).max()
    if rounding > max(1e-3 * spread, 1e-6 * unit) or moved > 1e-2 * unit:
        warn(
            "The entries of K are so large beside their differences that rounding may have "
            "moved the fit. Centre and scale the inputs, or strengthen the penalty."
        )
    return b - means @ alpha


def price(C: float) -> float:
    if isinstance(C, float) and C == np.inf:
        raise ValueError("C must be finite: for a hard margin, use a large C such as 1e6")
    return _inputs.number(C, "C", above=0)
