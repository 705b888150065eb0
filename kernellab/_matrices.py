"""Large matrices, handled a block of rows at a time so that none is copied."""

from collections.abc import Callable
from decimal import Decimal
from typing import Protocol

import numpy as np

from . import limits
from ._numerics import Array, largest, no_overflow
from ._progress import progress

ALL = slice(None)


class Matrix(Protocol):
    """An array, or anything else that gives its entries as `K[rows, columns]`."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: tuple[slice, slice], /) -> Array: ...


class Lazy:
    """A `Matrix` of N rows, from a function that gives its blocks."""

    def __init__(self, N: int, entries: Callable[[slice, slice], Array]) -> None:
        self._N, self._entries = N, entries

    def __len__(self) -> int:
        return self._N

    def __getitem__(self, block: tuple[slice, slice]) -> Array:
        with np.errstate(all="ignore"):
            return no_overflow(self._entries(*block), "The kernel's values")


def require_room(what: str, rows: int, columns: int, held: int = 1) -> None:
    """Refuse a job that holds this many such matrices at once, before anything is allocated."""
    size = 8 * int(rows) * int(columns) * held
    if size > limits.max_gigabytes * 1e9:
        gigabytes = Decimal(size) / 10**9  # a count of monomials can overflow a float
        needed = f"{gigabytes:,.0f}" if 100 <= gigabytes < 1e15 else f"{gigabytes:.3g}"
        need = "need" if held == 1 else f"this job holds {held} of that size, which need"
        raise ValueError(
            f"{what} would be {rows:,} x {columns:,} and {need} {needed} GB, past the limit of "
            f"{limits.max_gigabytes:g} GB. If you have the memory, raise "
            "kernellab.limits.max_gigabytes. Lesson 13 shows how to do without the full matrix."
        )


def blocks(rows: int, columns: int, entries: int = 2**17) -> list[slice]:
    """Split rows into blocks, by default small enough to stay in the processor's cache."""
    size = max(64, entries // max(columns, 1))
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def triangle(K: Matrix) -> Array:
    """Return a new array of a symmetric K, with only its lower triangle sure to be filled."""
    A = np.zeros((len(K), len(K)))
    # A formula prepares the points of each side, which costs least in a block that is not thin.
    for rows in progress(blocks(len(K), 512), "Evaluating the kernel"):
        for columns in blocks(rows.stop, 256):
            A[rows, columns] = K[rows, columns]
    return A


def mirror(A: Array) -> Array:
    """Copy the lower triangle onto the upper."""
    for rows in blocks(len(A), len(A)):
        A[: rows.start, rows] = A[rows, : rows.start].T
        A[rows, rows] = np.tril(A[rows, rows]) + np.tril(A[rows, rows], -1).T
    return A


def centre(K: Array, ones: Array) -> Array:
    """Make K, in place, the Gram matrix of the centred features. Return its former row means.

    With weights, `ones` holds their roots, by which K's rows and columns have been scaled.
    """
    means = K @ ones / (ones @ ones)
    rest = split_off(ones, means)[1]
    for rows in blocks(len(K), len(K)):
        K[rows] -= np.outer(ones[rows], means)
        K[rows] -= np.outer(rest[rows], ones)
    return means


def split_off(ones: Array, y: Array) -> tuple[Array, Array]:
    """Return the multiple of `ones` that is nearest to y, or to each column, and the rest."""
    level = ones @ y / (ones @ ones)
    return level, y - np.multiply.outer(ones, level)


def is_symmetric(K: Array, rtol: float) -> bool:
    slack = rtol * largest(K)
    return all(largest(K[rows] - K[:, rows].T) <= slack for rows in blocks(len(K), len(K)))


def require_symmetric(K: Array, rtol: float) -> Array:
    if not is_symmetric(K, max(1e-12, rtol)):
        raise ValueError("K is not symmetric: a kernel must have k(x, z) = k(z, x)")
    return K
