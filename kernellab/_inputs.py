"""Arguments become float64 arrays and plain numbers here, or are refused by name."""

import inspect
import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _labels
from ._numerics import EPS, Array, largest, warn

_FOREIGN_NAMES = {
    "gamma": "Gaussian takes sigma = 1/sqrt(2 gamma), and the other kernels call it scale",
    "coef0": "the kernels call it c",
    "alpha": "the penalty is called lam",
}


def refuse_foreign(names: Iterable[str], cls: type) -> None:
    """Translate scikit-learn's names, among the arguments that this class does not take."""
    for name in _FOREIGN_NAMES.keys() & set(names):
        if name not in inspect.signature(cls.__init__).parameters:  # type: ignore[misc]
            raise TypeError(f"{name} is scikit-learn's name: here {_FOREIGN_NAMES[name]}")


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def number(value: Any, name: str, *, least: float = -math.inf, above: float = -math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    result = float(value)
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, not NaN or infinity: got {value}")
    if result < least:
        raise ValueError(f"{name} must be {least:g} or more, not negative: got {value}")
    if result <= above:
        raise ValueError(f"{name} must be positive: got {value}")
    return result


def integer(value: Any, name: str, *, least: int) -> int:
    if number(value, name) % 1 or value < least:
        raise ValueError(f"{name} must be an integer of {least} or more: got {value}")
    return int(value)


def several(given: Any) -> list[Any]:
    """Return the items of a collection, or one thing as a list of it."""
    return list(given) if np.iterable(given) and not isinstance(given, str) else [given]


def price(C: Any) -> float:
    if isinstance(C, float) and C == np.inf:
        raise ValueError("C must be finite: for a hard margin, use a large C such as 1e6")
    return number(C, "C", above=0)


def stopping(model: Any) -> tuple[float, int]:
    return number(model.tol, "tol", above=0), integer(model.max_iter, "max_iter", least=1)


def generator(seed: Any) -> np.random.Generator:
    return np.random.default_rng(integer(seed, "seed", least=0))


def floats(values: Any, name: str) -> Array:
    """Return finite float64 values. Text is refused even if it reads as a number."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix: convert it with .toarray()")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values: drop or fill them")
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} have unequal lengths") from None
    if raw.size == 0:
        lacks = "0 feature(s)" if len(raw) else "0 points"
        raise ValueError(
            f"{name} is empty, with no data: {lacks} (shape={raw.shape}) while a minimum of 1 "
            "is required."
        )

    def column(flat_index: Any) -> str:
        labels = getattr(values, "columns", None)
        return name if labels is None else f"column {labels[flat_index % len(labels)]!r} of {name}"

    if raw.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    if raw.dtype.kind not in "biuf":
        for index, item in enumerate(raw.flat):
            if isinstance(item, str | bytes):
                raise ValueError(
                    f"{column(index)} holds text, such as {str(item)!r}, where numbers are needed: "
                    "convert it to numbers or leave it out"
                )
            if raw.dtype.kind in "mM" or hasattr(item, "isoformat"):
                raise ValueError(
                    f"{column(index)} holds dates or times: convert them to numbers, such as days "
                    "since the first"
                )
    try:
        result = raw.astype(np.float64, copy=False)
    except TypeError as error:
        raise TypeError(f"{name} holds a missing value or a non-number: {error}") from None
    if not math.isfinite(largest(result)):
        index = int(np.isfinite(result).argmin())
        found = "NaN (a missing value)" if np.isnan(result.flat[index]) else "infinity"
        row = index // math.prod(result.shape[1:])
        raise ValueError(f"{column(index)} contains {found} in row {row}: drop or fill it")
    if raw.dtype.kind in "iu" and raw.max() > 2**53 and (result.astype(raw.dtype) != raw).any():
        warn(f"{name} has integers too long for float64, which rounds them. Subtract the smallest.")
    return result


def points(X: Any, name: str = "X") -> Array:
    """Return one point to a row. A 1-D array is N points of one feature."""
    result = floats(X, name)
    if result.ndim not in (1, 2):
        raise ValueError(f"{name} must be 1-D or 2-D, one point to a row: got shape {result.shape}")
    return result.reshape(len(result), -1)


def objects(X: Any, name: str = "X") -> NDArray[Any]:
    """Return a table of numbers as `points` does, and anything else as an array of its items."""
    if hasattr(X, "toarray"):
        return points(X, name)
    if isinstance(X, str | bytes | set | dict) or not hasattr(X, "__len__"):
        raise TypeError(f"{name} must be a sequence of points, not {X!r}")
    if len(X) == 0 or isinstance(X, np.ndarray) and X.dtype.kind in "biuf" and X.ndim < 3:
        return points(X, name)
    items = list(np.asarray(X) if hasattr(X, "columns") else X)
    numeric = all(
        isinstance(item, Real | np.bool_)
        or isinstance(item, list | tuple | np.ndarray)
        and all(isinstance(entry, Real | np.bool_) for entry in item)
        for item in items
    )
    if numeric and len({np.shape(item) for item in items}) == 1:
        return points(X, name)
    return np.fromiter(items, dtype=object, count=len(items))


def same_length(name: str, rows: int, y: NDArray[Any], other: str = "y") -> None:
    if len(y) != rows:
        raise ValueError(
            f"{name} has {rows} rows but {other} has {len(y)} values: lengths must be equal"
        )


def same_rows(name: str, X: Any, y: Any, other: str = "y") -> None:
    """Warn, where columns would be refused: shuffling y alone is how a fit is tested for luck."""
    differ = hasattr(X, "iloc") and hasattr(y, "iloc") and not X.index.equals(y.index)
    if differ and _labels.reordered(_labels.index(X), _labels.index(y)):
        warn(
            f"{name} and {other} have the same index labels in different orders, and are paired by "
            f"position. Pass {other}.loc[{name}.index] to pair them by label, or else "
            f"{other}.to_numpy().",
            UserWarning,
        )


def targets(y: Any, name: str, rows: int) -> Array:
    """Return one target for each row of the matrix called `name`."""
    result = floats(y, "y")
    if result.ndim == 0 or result.size != len(result):
        raise ValueError(f"y must hold one target for each point: got shape {result.shape}")
    same_length(name, rows, result)
    return result.ravel()


def weights(sample_weight: Any, X: Any, rows: int) -> tuple[Any, Array]:
    """Return which points count, as a slice if all do and else by number, and their weights."""
    if sample_weight is None:
        return slice(None), np.broadcast_to(1.0, rows)
    same_rows("X", X, sample_weight, "sample_weight")
    result = floats(sample_weight, "sample_weight")
    if result.ndim != 1:
        raise ValueError(f"sample_weight must hold one number for each point: got {result.shape}")
    same_length("X", rows, result, "sample_weight")
    if result.min() < 0:
        raise ValueError(f"sample_weight is negative in row {result.argmin()}: {result.min():g}")
    if not result.any():
        raise ValueError("sample_weight is zero for all points: at least one must have weight")
    used = slice(None) if result.all() else np.flatnonzero(result)
    return used, result[used]


def square(K: Any) -> tuple[Array, float]:
    """Return a square matrix, and the precision that its entries came with."""
    result = floats(K, "K")
    if result.ndim != 2 or result.shape[0] != result.shape[1]:
        raise ValueError(f"K must be a square matrix: got shape {result.shape}")
    rows, columns = _labels.index(K), _labels.features(K, result)
    if _labels.reordered(rows, columns):
        _labels.agree("K's rows", rows, "its columns", columns)
    given = np.asarray(K).dtype
    return result, float(np.finfo(given).eps) if given.kind == "f" else EPS


def penalties(lams: Any) -> Array:
    return np.array([number(lam, "each of lams", least=0) for lam in floats(lams, "lams").flat])
