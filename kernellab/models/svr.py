"""Support vector regression: the flattest f, at a price for each point outside a tube round it."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._solvers.smo import smo
from ..kernels import Gaussian, Kernel, centred_gram, uncentred
from ._base import Regressor


@dataclass(eq=False, repr=False)
class KernelSVR(Regressor):
    """Support vector regression: minimise C sum max(0, |y_n - f(x_n)| - epsilon) + |w|^2 / 2.

    Parameters
    ----------
    kernel : the kernel k.
    C : the price of an error beyond the tube.
    epsilon : half the tube's height, in the units of y. An error within it is free.
    tol : stop once the tube's conditions hold to within this.
    max_iter : the most SMO steps to take. It warns if they are not enough.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    C: float = 1.0
    epsilon: float = 0.1
    tol: float = 1e-3
    max_iter: int = 200_000
    _is_sparse = True

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit by SMO. `support_` lists the points used, which lie on the tube or outside it."""
        C, stopping = _inputs.price(self.C), _inputs.stopping(self)
        epsilon = _inputs.number(self.epsilon, "epsilon", least=0)
        points, y, used, weights = self._data(X, y, sample_weight)
        K, means, _ = centred_gram(self.kernel, points[used])
        # Each point has two dual weights. One pulls the tube's top up to it, the other its bottom.
        y, level, sides = y[used], np.median(y[used]), np.array([[1.0], [-1.0]])
        bounds = sides * C * weights
        alpha, b, steps = smo(K, y - level - sides * epsilon, bounds, 0 * bounds, *stopping)
        intercept = level + uncentred(b, alpha, K, means, unit=np.ptp(y) or 1.0)
        return self._finish(X, points, self.kernel, alpha, intercept, used, n_iter_=steps)
