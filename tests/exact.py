"""Ridge regression in 300-digit arithmetic, straight from its definition."""

import mpmath
import numpy as np

import kernellab as kl

mp = mpmath.mp.clone()
mp.dps = 300


def gram(kernel, X, Z):
    def k(x, z):
        x, z = mp.matrix(x.tolist()), mp.matrix(z.tolist())
        if isinstance(kernel, kl.Gaussian):
            return mp.exp(-mp.fdot(x - z, x - z) / (2 * mp.mpf(kernel.sigma) ** 2))
        return (kernel.scale * mp.fdot(x, z) + kernel.c) ** getattr(kernel, "degree", 1)

    return np.array([[k(x, z) for z in Z] for x in X])


def predict(K, K_test, y, lam, intercept=False, weights=1.0):
    N = len(y)
    A = mp.matrix(K.tolist()) + mp.diag([mp.mpf(lam) / w for w in np.broadcast_to(weights, N)])
    if intercept:
        A = mp.matrix([[*row, 1] for row in A.tolist()] + [[1] * N + [0]])
    solution = list(mp.lu_solve(A, [*y.tolist(), 0][: A.rows]))
    return K_test @ solution[:N] + (solution[N] if intercept else 0)


def loo(K, y, lam, intercept=False):
    """Leave each point out, and fit again."""
    rests = [np.delete(np.arange(len(y)), n) for n in range(len(y))]
    fits = [
        predict(K[np.ix_(r, r)], K[[n]][:, r], y[r], lam, intercept) for n, r in enumerate(rests)
    ]
    return (y - np.ravel(fits)).astype(float)


def condition(K, lam):
    return np.linalg.cond(K.astype(float) + lam * np.eye(len(K)))


def relative_error(got, want):
    want = np.asarray(want, dtype=float)
    return np.abs(got - want).max() / max(np.abs(want).max(), 1e-300)
