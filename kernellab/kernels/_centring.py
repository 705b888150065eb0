"""The Gram matrix of features from which their mean has been taken."""

from typing import TypeGuard

import numpy as np

from .._matrices import centre
from .._numerics import EPS, Array, largest, warn, warn_indefinite
from .._solvers.cholesky import is_psd
from ._blocks import Gram, Points
from .base import Kernel
from .dot import Linear


def centred_gram(kernel: Kernel, X: Points, held: int = 1) -> tuple[Array, Array, float]:
    """Return that matrix, the column means of K itself, and the rounding error of an entry."""
    K = tested_gram(kernel, X, held)
    rounding = kernel._precision * largest(K)
    if _is_linear(kernel):
        return K, Gram(kernel, X.mean(axis=0, keepdims=True), X).array()[0], rounding
    return K, centre(K, np.ones(len(K))), rounding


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


def tested_gram(kernel: Kernel, X: Points, held: int = 1) -> Array:
    """Return K, and warn if it is not valid. A linear kernel's is centred, before any rounding."""
    if _is_linear(kernel):
        return Gram(Linear(scale=kernel.scale), X - X.mean(axis=0)).array(held)
    gram = Gram(kernel, X)
    K = gram.symmetric(held if gram.known_psd else max(held, 2))
    if not gram.known_psd and not is_psd(K, gram.rtol):
        warn_indefinite()
    return K


def _is_linear(kernel: Kernel) -> TypeGuard[Linear]:
    return type(kernel) is Linear and kernel._valid
