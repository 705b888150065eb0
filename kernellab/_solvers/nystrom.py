"""Ridge with bumps on M landmarks alone: minimise |y - K_xz beta - b|^2 + lam beta'K_zz beta.

With K_zz = R'R and w = R beta, that is ridge on the features Phi = K_xz R^-1. It needs only Phi'Phi
and Phi'Y, which are sums over blocks of rows. So one pass serves every penalty and every target.
"""

from collections.abc import Iterable

import numpy as np

from .. import _linalg, _numerics
from .._matrices import mirror
from .._numerics import EPS, TOLERATED, TRUSTED, Array, largest
from .cholesky import is_psd

HELD = 5  # M x M matrices
BLOCK = 2**20  # the entries of K_xz at a time


class Basis:
    """The landmarks that are `kept`, and their R. Within rounding, they span all the others."""

    def __init__(self, K: Array, rtol: float) -> None:
        if not is_psd(K, rtol):
            _numerics.warn_indefinite()
        if not (size := K.diagonal().max()) > 0:
            raise ValueError("The kernel has k(z, z) <= 0 at every landmark, so no features")
        self.R, self.kept = _linalg.cholesky_pivoted(K.T, rtol / len(K) ** 0.5 * size)
        self.is_whole = len(self.kept) == len(K)


class Sums:
    """One pass over `blocks`. Each has some rows of K_xz, of Y (2-D) and of the points' weights."""

    def __init__(
        self, blocks: Iterable[tuple[Array, Array, Array]], basis: Basis, intercept: bool
    ) -> None:
        self.basis, self.k_size, M = basis, 0.0, len(basis.R)
        sums = shift = None  # of A'A, where A = [Phi, Y, 1] - shift, which holds all that is needed
        for K, Y, weights in blocks:
            self.k_size = max(self.k_size, largest(K))
            Phi = _linalg.solve_upper(basis.R, K.T, trans=True).T
            A = np.column_stack([Phi, Y, np.ones(len(Y))])
            if shift is None:  # near the means, so that little will cancel
                shift = np.append(np.average(A[:, :-1], 0, weights) * intercept, 0)
            A -= shift
            A *= np.sqrt(weights)[:, None]
            sums = _linalg.add_square(sums, A)
        sums = mirror(_numerics.no_overflow(np.asarray(sums), "The sums of squares"))
        self.weight, means = sums[-1, -1], intercept * sums[-1] / sums[-1, -1]
        sums -= np.outer(self.weight * means, means)
        self.Phi_mean, self.Y_mean = np.split((shift + means)[:-1], [M])
        self.Y_size = np.sqrt(sums.diagonal()[M:-1].clip(0) / self.weight)
        mu, self.V = _linalg.eigen(sums[:M, :M].copy())
        self.mu, self.cross = mu.clip(0), self.V.T @ sums[:M, M:-1]

    def solve(self, lam: float) -> tuple[Array, Array]:
        """Return beta and b, with a column for each target. Warn if they may be wrong."""
        # Rounding is relative to the features with their mean. A dropped one has eigenvalue 0.
        size = self.mu[-1] + self.weight * self.Phi_mean @ self.Phi_mean
        least = lam + self.mu[0] * self.basis.is_whole
        shifted = self.mu + lam
        turned = self.cross / np.where(shifted > 10 * EPS * size, shifted, np.inf)[:, None]
        w = self.V @ turned
        b, beta = self.Y_mean - self.Phi_mean @ w, _linalg.solve_upper(self.basis.R, w)
        cond = size / least if least else np.inf
        # The sum K_xz beta may cancel, and so may Phi'Y. Both count beside the fit's rms.
        terms = self.k_size * np.abs(beta).sum(axis=0) + self.Y_size * np.sqrt(min(cond, TRUSTED))
        fits = np.sqrt(self.mu @ turned**2 / self.weight + self.Y_mean**2)
        if cond > TRUSTED:
            _numerics.warn_ill_conditioned("Phi'Phi + lam I", cond)
        elif np.any(EPS * terms > TOLERATED * np.maximum(fits, 1e-9 * self.Y_size)):
            _numerics.warn_small_fit()
        return beta, b
