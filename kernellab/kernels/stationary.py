"""Kernels of the difference x - z."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._numerics import Array
from ..features import monomials
from ._distance import Width, for_features, squared_distances, width
from .base import Kernel, convert


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, z) = exp(-|x - z|^2 / (2 sigma^2)), a similarity of width sigma.

    sigma is one number, or one for each feature: each difference is divided by its own.
    """

    sigma: Width = 1.0
    _valid = True

    def formula(self, X: Array, Z: Array) -> Array:
        K = squared_distances(X, Z, self.sigma)
        K *= -0.5
        return np.exp(K, out=K)

    def __post_init__(self) -> None:
        self._store(sigma=width(self.sigma))

    def taylor_features(self, X: ArrayLike, degree: int) -> Array:
        """Return the Gaussian's features up to `degree`, in the order of `polynomial_features`.

        Phi Phi' tends to K as the degree grows: fast within a few sigma of 0, slowly further out.
        """
        X = convert(self, X)
        U = X / for_features(self.sigma, X)
        degree = _inputs.integer(degree, "degree", least=0)
        return monomials(U, degree, first=np.exp(-(U**2).sum(axis=1) / 2), weighted=True)


@dataclass(frozen=True)
class Matern(Kernel):
    """k(x, z) = p(s) exp(-s), where s = sqrt(2 nu) |x - z| / sigma. Rougher than the Gaussian.

    p(s) is 1 for nu = 0.5, 1 + s for nu = 1.5, and 1 + s + s^2 / 3 for nu = 2.5.
    sigma is one number, or one for each feature.
    """

    sigma: Width = 1.0
    _: KW_ONLY
    nu: float = 1.5
    _valid = True

    def formula(self, X: Array, Z: Array) -> Array:
        s = np.sqrt(2 * self.nu * squared_distances(X, Z, self.sigma))
        s = np.minimum(s, 1e3)  # k is 0 by then, and infinity times 0 would be NaN
        p = 1 if self.nu == 0.5 else 1 + s if self.nu == 1.5 else 1 + s + s**2 / 3
        return p * np.exp(-s)

    def __post_init__(self) -> None:
        self._store(sigma=width(self.sigma), nu=_inputs.number(self.nu, "nu"))
        if self.nu not in (0.5, 1.5, 2.5):
            raise ValueError(f"nu must be 0.5, 1.5 or 2.5: got {self.nu:g}. Gaussian is the limit.")


@dataclass(frozen=True)
class RationalQuadratic(Kernel):
    """k(x, z) = (1 + |x - z|^2 / (2 shape sigma^2))^-shape, a mixture of Gaussians of all widths.

    It tends to the Gaussian as shape grows. sigma is one number, or one for each feature.
    """

    sigma: Width = 1.0
    _: KW_ONLY
    shape: float = 1.0
    _valid = True

    def formula(self, X: Array, Z: Array) -> Array:
        # At a large shape, adding the 1 first would round the distance away.
        return np.exp(-self.shape * np.log1p(squared_distances(X, Z, self.sigma) / 2 / self.shape))

    def __post_init__(self) -> None:
        self._store(sigma=width(self.sigma), shape=_inputs.number(self.shape, "shape", above=0))


@dataclass(frozen=True)
class Periodic(Kernel):
    """k(x, z) = exp(-2 sum_j sin^2(pi (x_j - z_j) / period) / sigma^2).

    The sum is over the features. The sine of the whole distance would be valid for one alone.
    """

    period: float = 1.0
    _: KW_ONLY
    sigma: float = 1.0
    _valid = True

    def formula(self, X: Array, Z: Array) -> Array:
        # The remainder is exact, so a timestamp keeps its phase.
        A, B = (np.pi * (np.fmod(P, self.period) / self.period) for P in (X, Z))
        squares = sum((np.sin(a[:, None] - b) / self.sigma) ** 2 for a, b in zip(A.T, B.T))
        return np.exp(-2 * squares)

    def __post_init__(self) -> None:
        self._store(
            period=_inputs.number(self.period, "period", above=0),
            sigma=_inputs.number(self.sigma, "sigma", above=0),
        )
