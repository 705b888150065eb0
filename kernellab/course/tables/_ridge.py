"""Ridge at every lam at once, in two ways. Both give f(x) = k(x, basis) @ weights + b.

Y has a column for each output. The weights have shape (lams, basis, outputs).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from ..._matrices import blocks
from ..._numerics import Array
from ..._solvers.spectrum import Spectrum

_BLOCK = 2**22  # entries of a kernel matrix held at once


def gram(X: Array, Z: Array, sigma: float | None) -> Array:
    """Return the Gaussian's matrix, or with no sigma the linear kernel's."""
    K = X @ Z.T
    if sigma is None:
        return K
    # Distances by a matrix product are quick at any D, and accurate for points near the origin.
    K -= (X**2).sum(axis=1)[:, None] / 2
    K -= (Z**2).sum(axis=1) / 2
    K /= sigma**2
    # Far smaller values underflow in later products, which processors handle very slowly.
    return np.exp(np.clip(K, -60, 0, out=K), out=K)


def outputs(X: Array, sigma: float | None, basis: Array, weights: Array, b: Array) -> Array:
    """Return f(x), with shape (lams, points, outputs)."""
    parts = [gram(X[rows], basis, sigma) @ weights for rows in blocks(len(X), len(basis), _BLOCK)]
    return np.concatenate(parts, axis=1) + b[:, None]


def left_out(X: Array, Y: Array, sigma: float | None, lams: Array) -> Array:
    """Return f(x_n) as fitted to all the other points, in closed form."""
    spectrum = Spectrum(gram(X, X, sigma), np.ones(len(X)))
    return Y - np.stack([spectrum.loo_residuals(y, lams) for y in Y.T], axis=2)


def exact(X: Array, Y: Array, sigma: float | None, lams: Array) -> tuple[Array, Array, Array]:
    """Return the basis, weights and b of kernel ridge, whose basis is every point."""
    spectrum = Spectrum(gram(X, X, sigma), np.ones(len(X)))
    alpha = _solved(spectrum.mu, spectrum.V, Y - Y.mean(axis=0), lams)
    return X, alpha, Y.mean(axis=0) - spectrum.means @ alpha


def nystrom(
    X: Array, Y: Array, sigma: float | None, lams: Array, M: int, done: Callable[[int], Any]
) -> tuple[Array, Array, Array]:
    """Return the same for ridge on the features of M landmarks, which are never held whole."""
    if sigma is None:
        basis = np.eye(X.shape[1])  # with these landmarks, the linear kernel's features are x
    else:
        basis = X[np.random.default_rng(0).permutation(len(X))[:M]]
    K = gram(basis, basis, sigma)
    mu, U = linalg.eigh(K, driver="evd")
    kept = mu > 1e-13 * mu[-1]
    root = U[:, kept] / np.sqrt(mu[kept])
    shift = K.mean(axis=0) @ root  # near the mean, so that little cancels
    square, cross, total, centred = 0.0, 0.0, 0.0, Y - Y.mean(axis=0)
    for rows in blocks(len(X), len(basis), _BLOCK):
        Phi = gram(X[rows], basis, sigma) @ root - shift
        square += Phi.T @ Phi
        cross += Phi.T @ centred[rows]
        total += Phi.sum(axis=0)
        done(len(Phi))
    mean = np.asarray(total) / len(X)
    values, V = linalg.eigh(square - len(X) * np.outer(mean, mean), driver="evd")
    w = _solved(values, V, np.asarray(cross), lams)
    return basis, root @ w, Y.mean(axis=0) - (shift + mean) @ w


def _solved(mu: Array, V: Array, right: Array, lams: Array) -> Array:
    """Return (A + lam I)^-1 right for each lam, where A = V diag(mu) V'."""
    return V @ (V.T @ right / (np.maximum(mu, 0) + lams[:, None])[:, :, None])
