"""Kernel PCA: if K, centred, has K u = mu u, then the component is the function

f(x) = sum alpha_n k(x, x_n) + b, with alpha = u / sqrt(mu), and b such that its mean is 0.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from .. import _inputs
from .._numerics import EPS, Array, largest, warn
from .._solvers.leading import leading
from ..kernels import Gaussian, Kernel, centred_gram, convert, require_kernel
from ._base import KernelModel
from ._protocol import TransformerMixin


@dataclass(eq=False, repr=False)
class KernelPCA(TransformerMixin, KernelModel):
    """The directions in feature space along which the points vary most.

    Parameters
    ----------
    kernel : the kernel k, which stands for the feature map.
    n_components : how many directions. Those past the rank of the centred K are 0, with a warning.

    Attributes
    ----------
    eigenvalues_ : mu, falling. A component's variance over the training points is mu / N.
    eigenvectors_ : u, a column for each, with its largest entry positive, or the first of them.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    n_components: int = 2

    def fit(self, X: Any, y: object = None) -> Self:
        """Find the leading eigenvectors of the centred Gram matrix. y is not used."""
        kernel = require_kernel(self.kernel)
        n = _inputs.integer(self.n_components, "n_components", least=1)
        points = convert(kernel, X)
        if n > (N := len(points)):
            raise ValueError(f"n_components is {n}, but X has only {N} sample(s)")
        K, means, rounding = centred_gram(kernel, points, held=1 + round(3 * n / N))
        mu, U = leading(K, n)

        real = mu > 10 * N * rounding  # dividing by the root of any other would magnify noise
        mu, U = mu * real, U * real
        alpha = U / np.sqrt(np.where(real, mu, 1))
        alpha -= alpha.mean(axis=0)  # a sum of 0 is what centres a new point
        if not real.all():
            warn(
                f"The centred K has only {real.sum()} positive eigenvalue(s) above rounding, so "
                f"the last {n - real.sum()} component(s) are 0. Lower n_components."
            )
        if np.any(2e-4 * mu[real] < N * max(rounding, EPS * largest(means))):
            warn(
                "A component is so small beside the entries of K that rounding may leave fewer "
                "than four correct digits. Lower n_components, or centre and scale the inputs."
            )
        b = -means @ alpha
        return self._finish(X, points, kernel, alpha, b, eigenvalues_=mu, eigenvectors_=U)

    def transform(self, X: Any) -> Array:
        """Return each point's components, as a row."""
        return self._decision(X)

    def fit_transform(self, X: Any, y: object = None) -> Array:
        """Fit, and return the training points' components: K alpha = sqrt(mu) u."""
        self.fit(X)
        return self.eigenvectors_ * np.sqrt(self.eigenvalues_)
