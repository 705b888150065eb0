"""A kernel from its Gram matrix: k(n, m) = K[n, m]."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._matrices import mirror, require_room, require_symmetric, triangle
from .._numerics import Array, eigenvalue_rounding
from .base import Kernel


@dataclass(frozen=True, init=False)
class Precomputed(Kernel):
    """A kernel whose points are row numbers of K, counted from 0.

    K is the symmetric matrix of all the points, for training and for prediction. It is copied.
    """

    K: Array

    def formula(self, X: Array, Z: Array) -> Array:
        return self.K[np.ix_(self._rows(X), self._rows(Z))]

    def __init__(self, K: ArrayLike) -> None:
        K, eps = _inputs.square(K)
        require_room("The copy of K", len(K), len(K))
        K = mirror(triangle(require_symmetric(K, eigenvalue_rounding(len(K), eps))))
        K.flags.writeable = False
        self._store(K=K, _eps=eps)

    @property
    def _precision(self) -> float:
        return vars(self)["_eps"]

    def _rows(self, points: Array) -> Any:
        if points.shape[1] != 1:
            raise ValueError(
                f"Precomputed's points are row numbers of K, such as np.arange({len(self.K)}), "
                f"but these have {points.shape[1]} features"
            )
        if len(strays := points[(points % 1 != 0) | (points < 0) | (points >= len(self.K))]):
            raise ValueError(
                f"{strays[0]:.15g} is not a row number of K, whose rows are 0 to {len(self.K) - 1}"
            )
        return points[:, 0].astype(int)

    def _admit(self, X: Any, points: Array) -> None:
        if np.asarray(X).dtype == bool:
            raise ValueError("Precomputed takes row numbers, not a mask: use np.flatnonzero(mask)")
        self._rows(points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Precomputed) and np.array_equal(self.K, other.K)

    def __hash__(self) -> int:
        return hash(tuple(self.K.diagonal()))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a search clones its model for every fit, and K cannot change

    def __repr__(self) -> str:
        return f"Precomputed(<{len(self.K)} x {len(self.K)}>)"
