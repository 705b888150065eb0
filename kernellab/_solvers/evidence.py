"""The log evidence of y under the covariance h (K + rho I), and its gradient.

With a = (K + rho I)^-1 y, a change dK moves it by tr((aa' / h - (K + rho I)^-1) dK) / 2.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .. import _linalg
from .._matrices import blocks
from .._numerics import SINGULAR, Array
from .cholesky import Cholesky


class Evidence:
    """With no h, it takes the best, which is y'a / N. It reads only K's lower triangle."""

    def __init__(self, K: Array, y: Array, rho: float, h: float | None) -> None:
        self._factor, self.rho, N = Cholesky(K, rho), rho, len(y)
        if self._factor.cond > SINGULAR:
            raise ValueError("K + lam I is singular or not positive definite")
        self._a = self._factor.solve(y)[0]
        self.h = h or float(y @ self._a) / N
        misfit = float(y @ self._a) / self.h
        self.value = -(misfit + self._factor.log_det + N * np.log(2 * np.pi * self.h)) / 2
        self.by_log_h = (misfit - N) / 2

    def gradient(
        self, changes: Callable[[slice, slice], Iterator[Array]]
    ) -> tuple[Array, Array, float]:
        """Return the rise with each change dK, their traces, and the derivative by log rho.

        `changes` gives a block of each dK. This can be called once, since it uses up the factor.
        """
        inverse, a = _linalg.invert_cholesky(self._factor.R).T, self._a
        sums = []
        for rows in blocks(len(a), len(a), entries=2**16):
            left = slice(rows.stop)
            G = np.outer(a[rows] / self.h, a[left]) - inverse[rows, left]
            G[:, rows] *= np.tri(len(G)) - np.eye(len(G)) / 2  # the lower half of the trace's sum
            each = changes(rows, left)
            sums.append([(np.einsum("ij,ij", G, dK), dK[:, rows].trace()) for dK in each])
        rises, traces = np.sum(sums, axis=0).reshape(-1, 2).T
        return rises, traces, self.rho * float(a @ a / self.h - inverse.trace()) / 2
