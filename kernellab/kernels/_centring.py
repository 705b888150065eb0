"""The Gram matrix of features from which their mean has been taken."""

from typing import TypeGuard

from .._matrices import centre
from .._numerics import Array, largest, warn_indefinite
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
    return K, centre(K), rounding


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
