"""The support vector machine: the widest margin, at a price for crossing it."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._numerics import Array
from .._solvers.smo import smo
from ..kernels import Gaussian, Kernel
from ._classifier import Classifier


@dataclass(eq=False, repr=False)
class KernelSVM(Classifier):
    """The support vector machine: minimise C sum max(0, 1 - y_n f(x_n)) + |w|^2 / 2, y = +-1.

    Parameters
    ----------
    kernel : the kernel k.
    C : the price of crossing the margin, 1/lambda.
    tol : stop once the margin conditions hold to within this.
    max_iter : the most SMO steps to take. It warns if they are not enough.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    C: float = 1.0
    tol: float = 1e-3
    max_iter: int = 200_000
    _is_sparse = True

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit labels of any type by SMO. `support_` lists the points used, for any class."""
        return self._fit(X, y, sample_weight, _dual, _inputs.price(self.C), held=1)


def _dual(
    K: Array, y: Array, weights: Array, C: float, tol: float, max_iter: int
) -> tuple[Array, float, int]:
    """Maximise y'alpha - alpha'K alpha / 2, with sum(alpha) = 0 and 0 <= y_n alpha_n <= C."""
    return smo(K, y, y * C * weights, np.zeros(len(y)), tol, max_iter)
