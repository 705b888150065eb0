"""The Gaussian process: f has covariance k, and y is f plus noise of variance lam. Given the data,

mean(x)          = k(x)' (K + lam I)^-1 y, which is kernel ridge
covariance(x, z) = k(x, z) - k(x)' (K + lam I)^-1 k(z)
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs, _linalg
from .._matrices import ALL, blocks, require_room
from .._numerics import EPS, Array, no_overflow, warn, warn_indefinite
from .._progress import progress
from .._solvers.dual import solve
from ..kernels import Gaussian, Gram, Kernel, Points, convert, require_kernel
from ._base import KernelModel
from ._protocol import RegressorMixin


@dataclass(eq=False, repr=False)
class GaussianProcess(RegressorMixin, KernelModel):
    """Regression that says how sure it is. The prior mean is 0.

    Parameters
    ----------
    kernel : the covariance k of f, before any data.
    lam : the variance of the noise, 0 or more.

    Attributes
    ----------
    log_evidence_ : -y'(K + lam I)^-1 y / 2 - log det(K + lam I) / 2 - N log(2 pi) / 2. It is
        minus infinity, with a warning, if K + lam I is singular or indefinite.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    lam: float = 1.0

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Solve (K + lam I) alpha = y, and keep the factorisation."""
        kernel = require_kernel(self.kernel)
        lam = _inputs.number(self.lam, "lam", least=0)
        points = convert(kernel, X)
        y = self._targets(X, y, len(points))
        return self._condition(X, points, kernel, y, lam, mean=0.0)

    def _condition(
        self, X: Any, points: Points, k: Kernel, y: Array, lam: float, mean: float, **more: Any
    ) -> Self:
        alpha, _, factor = solve(*Gram(k, points).for_solving(), y - mean, lam, False)
        evidence = -float((y - mean) @ alpha + factor.log_det + len(y) * np.log(2 * np.pi)) / 2
        return self._finish(
            X, points, k, alpha, mean, log_evidence_=evidence, _factor=factor, **more
        )

    def predict(self, X: Any, return_std: bool = False, return_cov: bool = False) -> Any:
        """Return f's mean, and if asked its standard deviation or covariance, without noise."""
        std, cov = _inputs.flag(return_std, "return_std"), _inputs.flag(return_cov, "return_cov")
        if std and cov:
            raise ValueError("Ask for return_std or return_cov, not both: std is sqrt(diag(cov))")
        if not (std or cov):
            return self._decision(X)
        k = self._against_fit(X)
        own = Gram(self.kernel_, k.X)
        if cov:
            mean, covariance, prior = self._joint(k, own, held=2)
            np.fill_diagonal(covariance, self._variance(covariance.diagonal(), prior, own))
            return mean, covariance
        mean, explained = np.empty((2, len(k)))
        # A triangular solve likes many rows.
        for rows in progress(blocks(len(k), len(k.Z), entries=2**21), "Predicting"):
            mean[rows], W = self._explained(k[rows, ALL])
            explained[rows] = np.einsum("ij,ij->j", W, W)
        prior = own.diagonal()
        return mean, np.sqrt(self._variance(prior - explained, prior, own))

    def sample(self, X: Any, n: int, *, seed: int) -> Array:
        """Return n draws of f at X, a row for each. Before `fit`, they come from the prior."""
        n = _inputs.integer(n, "n", least=1)
        rng = _inputs.generator(seed)
        k = self._against_fit(X) if hasattr(self, "_factor") else None
        kernel = require_kernel(self.kernel) if k is None else self.kernel_
        own = Gram(kernel, convert(kernel, X) if k is None else k.X)
        require_room("The draws", n, len(own), held=3)
        mean, covariance, prior = self._joint(k, own, held=3)
        # On a dense grid Cholesky fails. The symmetric root does not, and with one seed its draws
        # change smoothly with the data and the kernel.
        mu, V = _linalg.eigen(covariance)
        roots = np.sqrt(_clipped(mu, prior, own))
        return mean + (rng.standard_normal((n, len(own))) @ V * roots) @ V.T

    def _explained(self, cross: Array) -> tuple[Array, Array]:
        """Return the mean, and W, where W'W is the covariance that the data take away."""
        mean = np.einsum("ij,j", cross, self.dual_coef_) + self.intercept_
        return no_overflow(mean, "The predictions"), self._factor.whiten(cross.T)

    def _joint(self, k: Gram | None, own: Gram, held: int) -> tuple[Array, Array, Array]:
        """Return f's mean and covariance, given the data if k is, and its prior variance."""
        covariance, mean = own.symmetric(held), np.zeros(len(own))
        prior = covariance.diagonal().copy()
        if k is not None:
            mean, W = self._explained(k.array())
            covariance -= W.T @ W
        return mean, no_overflow(covariance, "The covariances"), prior

    def _variance(self, variance: Array, prior: Array, own: Gram) -> Array:
        # An error e in a variance moves its root by about e / (2 std), and at most by sqrt(e).
        error, std = 10 * EPS * np.abs(prior), np.sqrt(np.abs(variance))
        if self._factor.lam and np.any(error > 1e-4 * std.max() * (2 * std + np.sqrt(error))):
            warn(
                "The variance that is left is so small beside the prior's that rounding may leave "
                "fewer than four correct digits. Raise lam, or scale the kernel down."
            )
        return _clipped(variance, prior, own)


def _clipped(variances: Array, prior: Array, K: Gram) -> Array:
    """Return variances of 0 or more. With a valid kernel, only rounding makes one negative."""
    if not K.known_psd and variances.min() < -1e-6 * np.abs(prior).max():
        warn_indefinite()
    return np.maximum(variances, 0)
