"""K + lam I = R'R, with R upper triangular. Two triangular solves then give (K + lam I)^-1 y."""

from typing import Any

import numpy as np

from .. import _linalg
from .._matrices import Matrix, mirror, split_off, triangle
from .._numerics import TRUSTED, Array
from .._progress import announced


class Cholesky:
    def __init__(self, K: Matrix, lam: float) -> None:
        A = triangle(K)  # the one N x N array: it is factorised in place
        self.diagonal, self.lam = A.diagonal().copy(), lam
        A[np.diag_indices_from(A)] += lam
        with announced("Factorising K", len(A) ** 3 / 3):
            self.R, exists = _linalg.cholesky(A.T)
        # The trace bounds the condition number, which then need not be estimated.
        bound = 1 + self.diagonal.sum() / lam if lam else np.inf
        self.cond = np.inf if not exists else bound if bound <= TRUSTED else condition(self.R)

    def solve(self, y: Array, ones: Array | None = None) -> tuple[Array, Any]:
        """Return alpha and b with (K + lam I) alpha + b ones = y. Either b or ones'alpha is 0."""
        if ones is None:
            return self._divide(y), np.zeros(y.shape[1:])
        level, rest = split_off(ones, y)
        u, v = self._divide(ones), self._divide(rest)
        b = ones @ v / (ones @ u)
        return v - np.multiply.outer(u, b), level + b

    def _divide(self, y: Array) -> Array:
        return _linalg.solve_upper(self.R, self.whiten(y.copy()))

    def whiten(self, B: Array) -> Array:
        """Return W with W'W = B'(K + lam I)^-1 B. B may be overwritten."""
        return _linalg.solve_upper(self.R, B, trans=True)

    @property
    def log_det(self) -> float:
        return 2 * float(np.log(self.R.diagonal()).sum())


def condition(R: Array) -> float:
    """Estimate the condition number of R'R, for an upper triangular R, by power iteration."""
    R = np.asfortranarray(R)
    times, solve, length = _linalg.times_upper, _linalg.solve_upper, _linalg.length
    big = small = np.random.default_rng(0).standard_normal(len(R))
    with np.errstate(all="ignore"):
        for _ in range(8):
            big = times(R, times(R, big / length(big)), trans=True)
            small = solve(R, solve(R, small / length(small), trans=True))
    estimate = length(big) * length(small)
    return estimate if estimate > 0 else np.inf  # NaN comes from a zero on the diagonal


def is_psd(K: Matrix, rtol: float) -> bool:
    """Test a symmetric K by one factorisation, which is cheaper than its eigenvalues."""
    A = mirror(triangle(K)).T
    A[np.diag_indices_from(A)] += rtol * _linalg.largest_column_sum(A) + np.finfo(float).tiny
    with announced("Testing K", len(A) ** 3 / 3):
        return _linalg.cholesky(A)[1]
