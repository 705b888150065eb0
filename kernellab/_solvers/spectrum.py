"""K = V diag(mu) V', which gives G = (K + lam I)^-1 = V diag(1/(mu + lam)) V' for every lam."""

import numpy as np

from .. import _linalg
from .._matrices import blocks, centre, split_off
from .._numerics import EPS, Array, eigenvalue_rounding


class Spectrum:
    """The eigenvalues mu and eigenvectors V of K, which is overwritten.

    With an intercept, which multiplies the vector `ones`, K is first restricted to the vectors at
    right angles to that. G is then the top-left block of the inverse of [[K + lam I, 1], [1', 0]].
    """

    HELD = 3  # V takes the place of K, and LAPACK works in two more

    def __init__(self, K: Array, ones: Array | None, rtol: float | None = None) -> None:
        N, self.ones, intercept = len(K), ones, ones is not None
        q = np.ones(N) if ones is None else ones
        self.means = centre(K, q) if intercept else K.mean(axis=1)
        along = float(q @ self.means)  # K's size in the direction of q
        if intercept:
            # Give q the lowest eigenvalue by far, and then leave it out.
            lowest = 2 * _linalg.length(K.ravel()) + abs(along)
            for rows in blocks(N, N):
                K[rows] -= np.outer((lowest or 1.0) / (q @ q) * q[rows], q)
        mu, V = _linalg.eigen(K)
        if intercept and not lowest:  # K was zero, so mu[1:] holds only the shift's rounding
            mu[1:] = 0
        self.mu, self.V = (mu[1:], V[:, 1:]) if intercept else (mu, V)
        # Rounding is relative to all of K, with the part that the intercept took away.
        self.size = np.abs(self.mu).max(initial=abs(along))
        self.noise = N * EPS * self.size
        self.indefinite = self.mu.min(initial=0) < -(rtol or eigenvalue_rounding(N)) * self.size

    def condition(self, lam: float) -> float:
        smallest = np.abs(self.mu + lam).min(initial=np.inf)
        return (self.size + lam) / smallest if smallest else np.inf

    def _apply(self, inverses: Array, y: Array) -> Array:
        rest = y if self.ones is None else split_off(self.ones, y)[1]
        return ((inverses * (rest.T @ self.V)) @ self.V.T).T

    def solve(self, y: Array, lam: float) -> tuple[Array, Array]:
        """Return alpha = G y, less any direction that rounding has swamped, and b."""
        shifted = self.mu + lam
        alpha = self._apply(1 / np.where(np.abs(shifted) > self.noise, shifted, np.inf), y)
        if self.ones is None:
            return alpha, np.zeros(y.shape[1:])
        return alpha, split_off(self.ones, y)[0] - self.means @ alpha

    def loo_residuals(self, y: Array, lams: Array) -> Array:
        """Return alpha_n / G_nn. Unlike residual / (1 - H_nn), it is not 0/0 at a tiny lam."""
        if self.ones is not None and len(y) < 2:
            raise ValueError("Leave-one-out with an intercept needs two points: got 1 sample")
        shifted = self.mu + lams[:, None]
        floor = self.noise or 1.0  # a swamped direction dominates G, so it must not be dropped
        inverses = 1 / np.where(np.abs(shifted) > self.noise, shifted, floor)
        return self._apply(inverses, y).T / (inverses @ (self.V**2).T)


class Shifted:
    """K + lam I through its eigenvalues, to stand in for a Cholesky factor that does not exist."""

    def __init__(self, spectrum: Spectrum, lam: float) -> None:
        shifted = spectrum.mu + lam
        kept = shifted > spectrum.noise
        self.V, self.lam = spectrum.V, lam
        self.scales = 1 / np.sqrt(np.where(kept, shifted, np.inf))
        # With no inverse there is no density, and infinity makes any comparison pass it over.
        self.log_det = float(np.log(shifted).sum()) if kept.all() else np.inf

    def whiten(self, B: Array) -> Array:
        return self.scales[:, None] * (self.V.T @ B)
