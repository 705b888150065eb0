"""The one-class SVM: the plane in feature space that parts the points furthest from the origin.

f(x) = sum alpha_n k(x, x_n) - rho is negative where a point is novel.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _inputs
from .._numerics import EPS, Array, largest
from .._solvers.smo import smo
from ..kernels import Gaussian, Kernel, centred_gram, convert, require_kernel, uncentred
from ._base import KernelModel
from ._protocol import OutlierMixin


@dataclass(eq=False, repr=False)
class OneClassSVM(OutlierMixin, KernelModel):
    """Novelty detection: minimise alpha'K alpha / 2, with 0 <= alpha_n <= 1 and a sum of nu N.

    Parameters
    ----------
    kernel : the kernel k.
    nu : in (0, 1]. At most this share of the points lies outside, and at least this is used.
    tol : stop once the boundary's conditions hold to within this.
    max_iter : the most SMO steps to take. It warns if they are not enough.

    Attributes
    ----------
    offset_ : rho, which is minus `intercept_`.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    nu: float = 0.5
    tol: float = 1e-3
    max_iter: int = 200_000
    _is_sparse = True

    def fit(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit by SMO. `support_` lists the points on the boundary or outside. y is not used."""
        kernel, stopping = require_kernel(self.kernel), _inputs.stopping(self)
        if not 0 < (nu := _inputs.number(self.nu, "nu")) <= 1:
            raise ValueError(f"nu is a share of the points, so it must be in (0, 1]: got {nu:g}")
        points = convert(kernel, X)
        used, high = _inputs.weights(sample_weight, X, len(points))
        K, means, _ = centred_gram(kernel, points[used])
        start = np.clip(nu * high.sum() - (high.cumsum() - high), 0, high)  # the first are full
        # Since sum(alpha) is not 0, the centring leaves a linear term.
        y = start.sum() * (means.mean() - means)
        alpha, b, steps = smo(K, y, high, start, *stopping)
        # A point on the boundary is not novel, whichever side of it tol and rounding leave its f.
        on_or_inside = (K @ alpha - y)[alpha < high]
        b = max(b, -on_or_inside.min(initial=np.inf))
        b += 16 * EPS * start.sum() * (largest(K) + largest(means))
        rho = -float(uncentred(b, alpha, K, means, unit=largest(K) if len(K) > 1 else np.inf))
        return self._finish(X, points, kernel, alpha, -rho, used, offset_=rho, n_iter_=steps)

    def decision_function(self, X: Any) -> Array:
        """Return f(x) for each point of X. It is negative outside the boundary."""
        return self._decision(X)

    def score_samples(self, X: Any) -> Array:
        """Return f(x) + rho. The lower it is, the more novel the point."""
        return self._decision(X) + self.offset_

    def predict(self, X: Any) -> NDArray[np.int_]:
        """Return -1 for each point of X that is outside the boundary, and +1 for the others."""
        return np.where(self._decision(X) < 0, -1, 1)
