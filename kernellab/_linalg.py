"""The one file through which the maths calls scipy. LAPACK wants matrices in column order."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse, special
from scipy.linalg import blas, lapack
from scipy.spatial.distance import cdist

from ._numerics import Array
from ._progress import announced

expit = special.expit  # (f) -> 1 / (1 + exp(-f))
length = blas.dnrm2  # (v) -> |v|, even if its squares would overflow
largest_column_sum = partial(lapack.dlange, "1")  # (A) -> that of |A|
squared_distances = partial(cdist, metric="sqeuclidean")  # (X, Z, w=a weight for each feature)
times_symmetric = partial(blas.dsymv, 1.0)  # (K, v) -> K v
times_upper = blas.dtrmv  # (R, v, trans=False) -> R v or R'v, by R's upper triangle

# These and the functions below may overwrite A, and a matrix B.
qr_times = partial(linalg.qr_multiply, overwrite_a=True)  # (A, y) -> Q'y, R
qr_pivoted = partial(linalg.qr, overwrite_a=True, mode="economic", pivoting=True)  # -> Q, R, order


def product(A: Array, B: Array) -> Array:
    """Return A B. numpy has its own BLAS, whose threads would compete with scipy's in a loop."""
    right, turned = (B, True) if B.flags.f_contiguous else (B.T, False)
    return blas.dgemm(1.0, right, A.T, trans_a=turned).T


def add_square(S: Array | None, A: Array) -> Array:
    """Add A'A to the lower triangle of S, in place. None stands for zeros."""
    return blas.dsyrk(1.0, A.T, 1.0, None if S is None else S.T, overwrite_c=True).T


def cholesky(A: Array) -> tuple[Array, bool]:
    """Return a matrix whose upper triangle is R, with R'R = A, and whether that R exists."""
    R, failed = lapack.dpotrf(A, overwrite_a=True, clean=False)
    return R, not failed


def cholesky_pivoted(A: Array, tol: float) -> tuple[Array, NDArray[np.int_]]:
    """Return R, and the rows of A that it factorises. What it leaves has no diagonal over tol."""
    R, order, rank, _ = lapack.dpstrf(A, tol, overwrite_a=True)
    return np.asfortranarray(np.triu(R[:rank, :rank])), order[:rank] - 1


def invert_cholesky(R: Array) -> Array:
    """Return a matrix whose upper triangle is that of (R'R)^-1. It takes the place of R."""
    return lapack.dpotri(R, overwrite_c=True)[0]


def solve_upper(R: Array, B: Array, trans: bool = False) -> Array:
    """Solve R X = B, or R'X = B, by R's upper triangle."""
    if B.ndim == 1:
        return blas.dtrsv(R, B, trans=trans)
    return blas.dtrsm(1.0, R, B, trans_a=trans, overwrite_b=True)


def solve(A: Array, b: Array) -> Array | None:
    """Solve A x = b, or return None if A is singular."""
    *_, x, singular = lapack.dgesv(A, b, overwrite_a=True)
    return None if singular else x


def eigen(A: Array, *, lean: bool = False) -> tuple[Array, Array]:
    """Return mu, rising, and V for a symmetric A. `lean` holds one matrix fewer, and is slower."""
    driver = "evr" if lean or len(A) == 1 else "evd"  # scipy 1.13's evd fails on one point
    with announced("Finding eigenvalues", 5 * len(A) ** 3):
        return linalg.eigh(A.T, driver=driver, overwrite_a=True, check_finite=False)


def minimise(
    loss: Callable[[Array], tuple[float, Array]], x: Array, low: Array, high: Array, steps: int
) -> None:
    """Call `loss`, which gives its value and gradient, on a path downhill from x."""
    options = {"maxiter": steps, "maxcor": 30, "ftol": 1e-8, "gtol": 1e-5}
    bounds = optimize.Bounds(low, high)
    optimize.minimize(loss, x, method="L-BFGS-B", jac=True, bounds=bounds, options=options)


def lanczos(times: Callable[[Array], Array], v: Array, n: int, tol: float) -> tuple[Array, Array]:
    """Return the n largest mu, rising, and V, from a first guess v. Or raise LinAlgError."""
    K = sparse.linalg.LinearOperator((len(v), len(v)), times, dtype=float)
    try:
        return sparse.linalg.eigsh(K, n, which="LA", v0=v, tol=tol, maxiter=50)
    except sparse.linalg.ArpackError as error:
        raise np.linalg.LinAlgError(error) from None
