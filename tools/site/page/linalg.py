"""What stands in for kernellab/_linalg.py in a page, and the lessons' own calls to scipy."""

from collections.abc import Callable
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]

EPS = float(np.finfo(float).eps)
BLOCK = 32  # the rows of a triangle that are solved at a time


def expit(f: Array) -> Array:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-f))


def length(v: Array) -> float:
    """Return |v|, even if its squares would overflow."""
    size = float(np.abs(v).max(initial=0))
    return size * float(np.square(v / size).sum()) ** 0.5 if 0 < size < np.inf else size


def largest_column_sum(A: Array) -> float:
    return float(np.abs(A).sum(axis=0).max())


def squared_distances(X: Array, Z: Array, w: Array | None = None) -> Array:
    """Return sum_j w_j (x_j - z_j)^2 for each pair, one feature at a time."""
    total, term = np.zeros((len(X), len(Z))), np.empty((len(X), len(Z)))
    with np.errstate(all="ignore"):
        for j, (x, z) in enumerate(zip(X.T, Z.T.copy(), strict=True)):
            np.square(np.subtract(x[:, None], z, out=term), out=term)
            total += term if w is None else np.multiply(term, w[j], out=term)
    return total


def times_symmetric(K: Array, v: Array) -> Array:
    return K @ v


def times_upper(R: Array, v: Array, trans: bool = False) -> Array:
    return v @ np.triu(R) if trans else np.triu(R) @ v


def qr_times(A: Array, y: Array) -> tuple[Array, Array]:
    """Return Q'y and R. With y as one more column, Q need not be formed."""
    R = np.asarray(np.linalg.qr(np.column_stack([A, y]), mode="r"))[: min(A.shape)]
    return R[:, -1], R[:, :-1]


def qr_pivoted(A: Array) -> tuple[Array, Array, NDArray[np.int_]]:
    """Return Q, R and the order, where each column is the furthest from those before it."""
    rest, order = A.T.copy(), np.arange(A.shape[1])
    for k in range(min(A.shape)):
        rest[k:] /= np.abs(rest[k:]).max() or 1.0  # so that no square overflows
        squares = np.square(rest[k:]).sum(axis=1)
        j = k + int(squares.argmax())
        rest[[k, j]], order[[k, j]] = rest[[j, k]], order[[j, k]]
        rest[k + 1 :] -= np.outer(rest[k + 1 :] @ rest[k], rest[k] / (squares.max() or 1.0))
    Q, R = np.linalg.qr(A[:, order])
    return Q, R, order


def product(A: Array, B: Array) -> Array:
    return A @ B


def add_square(S: Array | None, A: Array) -> Array:
    """Add A'A to the lower triangle of S, in place. None stands for zeros."""
    return product(A.T, A) if S is None else np.add(S, product(A.T, A), out=S)


def cholesky(A: Array) -> tuple[Array, bool]:
    """Return R, with R'R = A, and whether that R exists. It reads A's upper triangle."""
    try:
        return np.linalg.cholesky(A.T).T, True
    except np.linalg.LinAlgError:
        return A, False


def cholesky_pivoted(A: Array, tol: float) -> tuple[Array, NDArray[np.int_]]:
    """Return R, and the rows of A that it factorises. What it leaves has no diagonal over tol."""
    A, L, order = np.triu(A) + np.triu(A, 1).T, np.zeros(A.shape), np.arange(len(A))
    taken, rank = np.zeros(len(A)), 0
    for k in range(len(A)):
        left = (A.diagonal() - taken)[order[k:]]
        j = k + int(left.argmax())
        if not (pivot := left[j - k]) > (tol if k else 0):
            break
        order[[k, j]], L[[k, j]], rank = order[[j, k]], L[[j, k]], k + 1
        L[k:, k] = (A[order[k], order[k:]] - L[k:, :k] @ L[k, :k]) / pivot**0.5
        L[k, k] = pivot**0.5
        taken[order[k:]] += L[k:, k] ** 2
    return L[:rank, :rank].copy().T, order[:rank]


def invert_cholesky(R: Array) -> Array:
    """Return a matrix whose upper triangle is that of (R'R)^-1."""
    W = solve_upper(R, np.eye(len(R)))
    return product(W, W.T)


def solve_upper(R: Array, B: Array, trans: bool = False) -> Array:
    """Solve R X = B, or R'X = B, by R's upper triangle."""
    if trans:  # read backwards, a lower triangle is an upper one
        return solve_upper(R.T[::-1, ::-1], B[::-1])[::-1].copy()
    X = np.array(B, dtype=float)
    with np.errstate(all="ignore"):
        for start in reversed(range(0, len(R), BLOCK)):
            rows, done = slice(start, start + BLOCK), slice(start + BLOCK, None)
            # On an upper triangle, LU swaps no rows, so it is back substitution.
            x = solve(np.triu(R[rows, rows]), X[rows] - R[rows, done] @ X[done])
            X[rows] = np.nan if x is None else x
    return X


def solve(A: Array, b: Array) -> Array | None:
    """Solve A x = b, or return None if A is singular."""
    try:
        return np.linalg.solve(A, b)
    except np.linalg.LinAlgError:
        return None


def eigen(A: Array, *, lean: bool = False) -> tuple[Array, Array]:
    """Return mu, rising, and V for a symmetric A."""
    mu, V = np.linalg.eigh(A.T)
    return mu, V


def minimise(
    loss: Callable[[Array], tuple[float, Array]], x: Array, low: Array, high: Array, steps: int
) -> None:
    """Call `loss`, which gives its value and gradient, on a path downhill from x. This is BFGS."""
    x, H = x.clip(low, high), np.eye(len(x))  # H estimates the Hessian
    f, g = loss(x)
    for step in range(steps):
        if not np.abs((x - g).clip(low, high) - x).max() > 1e-5:
            return
        free, d = ~((x <= low) & (g > 0) | (x >= high) & (g < 0)), np.zeros(len(x))
        d[free] = -np.linalg.lstsq(H[np.ix_(free, free)], g[free])[0]
        found, t, short, long = None, 1.0, 0.0, np.inf
        for _ in range(20):  # look for a step that meets Wolfe's two conditions
            there = (x + t * d).clip(low, high)
            (f_there, g_there), s = loss(there), there - x
            if f_there < f + 1e-4 * min(g @ s, 0):
                found, short = (there, f_there, g_there), t
                if g_there @ s >= 0.9 * g @ s or (there != x + t * d).any():
                    break
            else:
                long = t
            t = min(4 * t, (short + long) / 2)
        if found is None or f - found[1] <= 1e-8 * max(abs(f), 1):
            return
        s, change = found[0] - x, found[2] - g
        x, f, g = found
        if (curve := s @ change) > EPS * (change @ change):
            H *= 1 if step else change @ change / curve
            H += np.outer(change, change / curve) - np.outer(H @ s, H @ s / (s @ H @ s))


def lanczos(times: Callable[[Array], Array], v: Array, n: int, tol: float) -> tuple[Array, Array]:
    """Return the n largest mu, rising, and V, from a first guess v. Or raise LinAlgError."""
    most, rng = min(len(v), 200 + 10 * n), np.random.default_rng(0)
    Q, T = np.zeros((most, len(v))), np.zeros((most, most))
    for k in range(1, most + 1):
        Q[k - 1], basis = v / length(v), Q[:k]
        v = times(Q[k - 1])
        T[k - 1, :k] = basis @ v
        once = v - T[k - 1, :k] @ basis
        v = once - basis @ once @ basis  # the second pass removes the first one's rounding
        if k == most or k >= max(20, 2 * n) and k % 10 == 0:
            mu, S = np.linalg.eigh(T[:k, :k])
            allowed = np.maximum(tol * np.abs(mu[-n:]), EPS * np.abs(mu).max())
            if k == len(v) or (length(v) * np.abs(S[-1, -n:]) <= allowed).all():
                return mu[-n:], basis.T @ S[:, -n:]
        if length(v) <= length(once) / 2:  # K leads nowhere new, so go on in any new direction
            v = rng.normal(size=len(v))
            v -= basis @ v @ basis
    raise np.linalg.LinAlgError("Lanczos's method did not converge")


def cdist(X: ArrayLike, Z: ArrayLike, metric: str = "euclidean") -> Array:
    """Return the distance between each row of X and each row of Z."""
    X, Z = np.asarray(X, dtype=float), np.asarray(Z, dtype=float)
    if metric not in ("euclidean", "sqeuclidean"):
        raise ValueError(f"In this page, metric is 'euclidean' or 'sqeuclidean': got {metric!r}")
    if X.ndim != 2 or X.shape[1:] != Z.shape[1:]:
        raise ValueError(f"cdist needs two matrices of one width: got {X.shape} and {Z.shape}")
    squares = squared_distances(X, Z)
    return np.sqrt(squares, out=squares) if metric == "euclidean" else squares


def solve_triangular(a: Any, b: Any, *, lower: bool = False) -> Array:
    """Solve a x = b, by one triangle of a."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if a.shape != (len(b), len(b)):
        raise ValueError(f"a must be square, with as many rows as b: got {a.shape} and {b.shape}")
    if not a.diagonal().all():
        raise np.linalg.LinAlgError("singular matrix: there is a zero on the diagonal")
    return solve_upper(a.T if lower else a, b, trans=lower)


def _take_out(W: Array, j: int, k: int, N: int) -> Array:
    """Take row j from every row, by Gram-Schmidt on N columns. Column N + k keeps the multiples."""
    q = W[j].copy()
    q[N + k] = -1
    dots = W[:, :N].dot(q[:N])
    return W - (dots / dots[j])[:, None] * q


def nnls(A: Any, b: Any) -> tuple[Array, float]:
    """Return the x >= 0 with the least |A x - b|, and that length, as Lawson and Hanson do."""
    A, b = np.asarray(A, dtype=float), np.asarray(b, dtype=float)
    if A.ndim != 2 or b.shape != A.shape[:1]:
        raise ValueError(f"b must have a number for each row of A: got {A.shape} and {b.shape}")
    (N, M), scale = A.shape, np.hypot.reduce(A, axis=0, initial=1e-300)
    # A row for each column of A, then one for b: what the used columns leave, then their weights.
    W = first = np.zeros((M + 1, N + min(N, M)))
    first[:M, :N], first[M, :N] = (A / scale).T, b
    np.asarray_chkfinite(first)
    used: list[int] = []
    misfit = size = hypot(*b.tolist())
    while misfit > EPS * size and len(used) < min(N, M):
        gains = W[:M, :N].dot(W[M, :N])
        if not gains[j := int(gains.argmax())] > 0:
            break
        if gains[j] > 50 * EPS * misfit * hypot(1, *W[j, N:].tolist()):  # more than rounding
            trial, V = [*used, j], _take_out(W, j, len(used), N)
            x = W[M, N:]
            while min((z := V[M, N:]).tolist()) < 0:  # go towards z, until a weight reaches 0
                share, k = min((x[k] / (x[k] - z[k]), k) for k in (z < 0).nonzero()[0])
                x, V = np.maximum(x + share * (z - x), 0), first
                x[k:-1], x[-1] = x[k + 1 :], 0
                del trial[k]
                for place, column in enumerate(trial):
                    V = _take_out(V, column, place, N)
            if (left := hypot(*V[M, :N].tolist())) < misfit:  # so no set of columns comes twice
                W, used, misfit = V, trial, left
                continue
        W = W.copy()
        W[j] = 0  # column j is no help
    x = np.zeros(M)
    x[used] = W[M, N : N + len(used)]
    return x / scale, misfit
