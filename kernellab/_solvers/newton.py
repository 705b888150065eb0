"""Kernel logistic regression by Newton's method."""

import numpy as np

from .._linalg import expit, solve
from .._numerics import EPS, Array, largest, warn
from .._progress import progress


def newton(
    K: Array, y: Array, weights: Array, lam: float, tol: float, max_iter: int
) -> tuple[Array, float, int]:
    """Minimise sum weight log(1 + exp(-y f)) + (lam/2) alpha'K alpha. f = K alpha + b, y = +-1.

    Returns alpha, b and the number of steps. It stops once a full step moves no f_n by more than
    `tol` (times |f_n|, where that is over 1).
    """
    N = len(y)
    alpha, b, f = np.zeros(N), 0.0, np.zeros(N)
    size = largest(K)

    def loss(alpha: Array, b: float, f: Array) -> float:
        return float(weights @ np.logaddexp(0, -y * f) + lam / 2 * alpha @ (f - b))

    system = np.empty((N + 1, N + 1), order="F")  # LAPACK solves this in place
    # With no length, the bar does not take max_iter for the steps that are to come.
    for step in progress((n + 1 for n in range(max_iter)), "Newton"):
        # At the minimum, lam alpha = r and sum(alpha) = 0. A step solves those two, linearised.
        r, W = weights * y * expit(-y * f), weights * expit(f) * expit(-f)
        np.multiply(W[:, None], K.T, out=system[:N, :N])
        system[range(N), range(N)] += lam
        system[:N, N], system[N, :N], system[N, N] = W, 1, 0
        d = solve(system, np.append(r - lam * alpha, -alpha.sum()))
        if d is None:
            break
        d_alpha, d_b = d[:N], float(d[N])
        d_f = K @ d_alpha + d_b
        if np.all(np.abs(d_f) <= tol * np.maximum(1, np.abs(f))):
            return alpha + d_alpha, b + d_b, step
        # Halve the step until the loss falls, as far as rounding lets us tell.
        ceiling = loss(alpha, b, f) * (1 + N * EPS) + EPS * size * lam * (alpha @ alpha) * N
        for t in 0.5 ** np.arange(40):
            trial = alpha + t * d_alpha, b + t * d_b, f + t * d_f
            if loss(*trial) <= ceiling:
                alpha, b, f = trial
                break
        else:
            break
    warn(
        f"Newton's method did not converge to tol = {tol:g} in {step} steps. Centre and scale the "
        "inputs, or raise lam, max_iter or tol."
    )
    return alpha, b, step
