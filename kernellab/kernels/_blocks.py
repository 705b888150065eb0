"""A kernel's matrix on given points, computed a block at a time as it is needed."""

import math
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .._matrices import ALL, Lazy, Matrix, blocks, mirror, require_room, require_symmetric, triangle
from .._numerics import Array, eigenvalue_rounding
from .._progress import progress

Points = NDArray[Any]  # a row of floats for each point, or a 1-D array of objects such as strings
Entries = Callable[[slice, slice], Array]


class _Kernel(Protocol):
    @property
    def _valid(self) -> bool: ...

    @property
    def _precision(self) -> float: ...

    def _bind(self, X: Points, Z: Points) -> Entries: ...


class Gram(Lazy):
    """The matrix of k(x, z) for converted points. `K[rows, columns]` computes that block."""

    def __init__(self, kernel: _Kernel, X: Points, Z: Points | None = None) -> None:
        self.X, self.Z = X, X if Z is None else Z
        self.known_psd = self.Z is X and kernel._valid
        self.rtol = eigenvalue_rounding(len(X), kernel._precision)
        # An SVM may have no support vectors, and a formula need not cope with that.
        empty = np.empty((len(X), 0))
        super().__init__(len(X), kernel._bind(X, self.Z) if len(self.Z) else lambda *at: empty[at])

    def __matmul__(self, alpha: Array) -> Array:
        require_room("The result", len(self), math.prod(alpha.shape[1:]))
        result = np.empty((len(self), *alpha.shape[1:]))
        for rows in progress(blocks(len(self), len(self.Z)), "Evaluating the kernel"):
            result[rows] = self[rows, ALL] @ alpha
        return result

    def diagonal(self) -> Array:
        """Return k(x, x) for each point, from small blocks, since a formula gives whole ones."""
        runs = (slice(start, start + 16) for start in range(0, len(self), 16))
        return np.concatenate([self[run, run].diagonal().copy() for run in runs])

    def array(self, held: int = 1) -> Array:
        """Return the whole matrix, for a job that will hold this many of its size."""
        require_room("The Gram matrix", len(self), len(self.Z), held)
        if self.known_psd:
            return mirror(triangle(self))
        K = np.empty((len(self), len(self.Z)))
        for rows in progress(blocks(*K.shape), "Evaluating the kernel"):
            K[rows] = self[rows, ALL]
        return K

    def symmetric(self, held: int = 1) -> Array:
        K = self.array(held)
        return K if self.known_psd else require_symmetric(K, self.rtol)

    def for_solving(self) -> tuple[Matrix, float | None]:
        """Return K for a solver, and the tolerance with which to test it, unless it is known."""
        if self.known_psd:
            require_room("The Gram matrix", len(self), len(self))
            return self, None
        return self.symmetric(held=2), self.rtol
