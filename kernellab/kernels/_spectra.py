"""The distribution of frequencies omega for which k(x, z) is the mean of cos(omega.(x - z))."""

import numpy as np

from .._numerics import Array
from ._distance import for_features
from .base import Kernel
from .stationary import Gaussian, Matern


def frequencies(kernel: Kernel, X: Array, n: int, rng: np.random.Generator) -> Array:
    """Draw n rows, for points like X: normal for the Gaussian, and Student's t for the Matern."""
    if not (isinstance(kernel, Gaussian | Matern) and kernel._valid):
        raise ValueError(
            f"{kernel!r} has no random Fourier features here: only Gaussian and Matern do. "
            "Nystroem takes any valid kernel."
        )
    omega = rng.standard_normal((n, X.shape[1])) / for_features(kernel.sigma, X)
    if isinstance(kernel, Matern):
        omega *= np.sqrt(2 * kernel.nu / rng.chisquare(2 * kernel.nu, (n, 1)))
    return omega
