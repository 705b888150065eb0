"""A kernel on given points, as a function of the logarithms of the numbers in its fields."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._matrices import Lazy, Matrix, require_room
from .._numerics import Array
from ._blocks import Gram, Points
from ._distance import LabelledWidths
from ._fields import fields, replaced
from .base import Kernel, _Built, _Composed, _Constant, _Product, _Sum, convert

Join = Callable[[Iterator[Array]], Array]
REFUSALS = ValueError, AssertionError, ArithmeticError  # how a kernel says that a value is illegal


@dataclass
class Setting:
    """A field to tune, and its entries in the vector of logarithms. It keeps its signs."""

    name: str
    given: Any
    entries: slice

    def at(self, logs: Array) -> Any:
        given, sizes = self.given, np.exp(logs[self.entries])
        values: Any = np.sign(given) * sizes.reshape(np.shape(given))  # a Series stays one
        if np.ndim(values) == 0:
            values = float(values)
        elif isinstance(given, tuple | list):
            values = getattr(given, "_make", type(given))(values.tolist())  # a named tuple's way
        if isinstance(given, LabelledWidths):
            values.labels = given.labels
        return values


@dataclass
class Part:
    """A kernel that the algebra did not build, the points that reach it, and its fields to tune."""

    name: str
    kernel: Kernel
    X: Points
    settings: list[Setting] = field(default_factory=list)

    def at(self, logs: Array) -> Kernel:
        kernel = self.kernel
        for setting in self.settings:
            kernel = replaced(kernel, setting.name, setting.at(logs), self.name)
        return kernel


class Family:
    def __init__(self, kernel: Kernel, X: Points, fixed: Collection[str], held: int) -> None:
        def is_free(name: str) -> bool:
            return not any(f"{name}__".startswith(f"{each}__") for each in fixed)

        self.given, self.N = kernel, len(X)
        self.parts, self._join = _split(kernel, X, "kernel")
        # A free height would undo the fixing of a constant.
        constants = [part.name for part in self.parts if isinstance(part.kernel, _Constant)]
        self.has_height = is_free("kernel") and all(is_free(f"{c}__value") for c in constants)
        sizes: list[float] = []
        for part in self.parts:
            for name, (value, declared) in fields(part.kernel, part.name).items():
                if is_free(name) and _is_tunable(name.rpartition("__")[2], value, declared):
                    entries = slice(len(sizes), len(sizes) + np.size(value))
                    part.settings.append(Setting(name, value, entries))
                    sizes += [abs(each) or 1.0 for each in np.ravel(value)]
        self.logs = np.log(sizes)
        # A part with nothing to tune may be slow, as `Custom` is, so its matrix is kept.
        kept = [part for part in self.parts if not part.settings and part.name not in constants]
        require_room("The Gram matrix", len(X), len(X), held + len(kept))
        self._kept = {part.name: Gram(part.kernel, part.X).symmetric() for part in kept}

    def kernel(self, logs: Array, height: float) -> Kernel:
        """Return the kernel times a height, which goes into its own constants where it can."""
        kernel = self.given
        for part in self.parts:
            kernel = replaced(kernel, part.name, part.at(logs))
        return (_raised(kernel, height) or height * kernel) if self.has_height else kernel

    def _matrix(self, part: Part, logs: Array) -> Matrix:
        return self._kept[part.name] if part.name in self._kept else Gram(part.at(logs), part.X)

    def gram(self, logs: Array) -> Matrix:
        matrices = [self._matrix(part, logs) for part in self.parts]
        return Lazy(self.N, lambda *block: self._join(K[block] for K in matrices))

    def changes(self, logs: Array, step: float) -> Callable[[slice, slice], Iterator[Array]]:
        """Return what gives, for any block of K, its change with a step in each logarithm."""
        matrices = {part.name: self._matrix(part, logs) for part in self.parts}
        moved = [
            (part.name, self._matrix(part, logs + step * (np.arange(len(logs)) == j)))
            for part in self.parts
            for setting in part.settings
            for j in range(setting.entries.start, setting.entries.stop)
        ]

        def changes(rows: slice, columns: slice) -> Iterator[Array]:
            parts = {name: K[rows, columns] for name, K in matrices.items()}
            before = self._join(iter(parts.values()))
            for name, K in moved:  # a step changes one part alone
                yield self._join(iter((parts | {name: K[rows, columns]}).values())) - before

        return changes


def _split(kernel: Kernel, X: Points, name: str) -> tuple[list[Part], Join]:
    """Return the parts, and the function that makes the kernel's entries from theirs."""
    if isinstance(kernel, _Composed):
        return _split(kernel.k1, convert(kernel.k1, kernel._map(X), "f(x)"), f"{name}__k1")
    if not isinstance(kernel, _Built):
        return [Part(name, kernel, X)], next
    parts, joins = zip(*(_split(k, X, f"{name}__{key}") for key, k in kernel._parts.items()))
    return sum(parts, []), lambda entries: kernel._join(*(join(entries) for join in joins))


def _is_tunable(name: str, value: Any, declared: Any) -> bool:
    """Real numbers are, other than 0. A whole number may be a count, unless declared a float."""
    if name in ("degree", "nu") or np.asarray(value, dtype=object).ndim > 1:
        return False
    kinds = "fiu" if name == "sigma" or "float" in str(declared) else "f"
    items = [np.asarray(item) for item in np.asarray(value, dtype=object).flat]
    numbers = all(item.ndim == 0 and item.dtype.kind in "fiu" for item in items)
    return numbers and np.asarray(value).dtype.kind in kinds and 0 < np.abs(value).sum() < np.inf


def _raised(kernel: Kernel, height: float) -> Kernel | None:
    """Return height * kernel in the kernel's own form, if every term of it has a constant."""
    if isinstance(kernel, _Constant):
        return _Constant(height * kernel.value)
    if isinstance(kernel, _Sum | _Product):
        k1, k2 = _raised(kernel.k1, height), _raised(kernel.k2, height)
        if isinstance(kernel, _Sum):
            return k1 and k2 and k1 + k2
        return k1 * kernel.k2 if k1 else k2 and kernel.k1 * k2
    return None
