"""What a kernel is: a frozen value, with a few fields and one formula. And the kernels' algebra."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, NoReturn, Self

import numpy as np

from .. import _inputs, _labels
from .._labels import Labels
from .._numerics import EPS, Array
from ._blocks import Entries, Gram, Points
from ._copies import copies
from ._distance import LabelledWidths


class Kernel(ABC):
    """The base class of all kernels. One of your own needs only its fields and its formula:

    @dataclass(frozen=True)
    class Laplace(Kernel):
        sigma: float = 1.0

        def formula(self, X, Z):
            return np.exp(-np.abs(X[:, None] - Z).sum(axis=2) / self.sigma)
    """

    @abstractmethod
    def formula(self, X: Array, Z: Array) -> Array:
        """Return the (N, M) matrix of k(x, z), for float arrays of shape (N, D) and (M, D).

        X and Z may be any rows of the data, so an entry must depend on its own two points alone.
        """

    def gram(self, X: Any, Z: Any = None) -> Array:
        """Return the matrix of k(x, z): a row for each x in X, a column for each z in Z (or X)."""
        points = [convert(self, X)] if Z is None else convert_both(self, X, Z)
        return Gram(self, *points).array()

    def __call__(self, x: Any, z: Any) -> float:
        """Return k(x, z) for two single points."""
        for name, point in ("x", x), ("z", z):
            if np.asarray(point, dtype=object).ndim > 1:
                raise ValueError(f"{name} is 2-D, but k(x, z) takes two points: use k.gram(X, Z)")
        return float(self.gram(*convert_both(self, [x], [z], "x", "z"))[0, 0])

    def __add__(self, other: "Kernel | float") -> "Kernel":
        return _Sum(self, _as_kernel(other))

    def __radd__(self, other: float) -> "Kernel":
        return _Sum(_as_kernel(other), self)

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return _Product(self, _as_kernel(other))

    def __rmul__(self, other: float) -> "Kernel":
        return _Product(_as_kernel(other), self)

    def __pow__(self, power: int) -> "Kernel":
        return _Power(self, power)

    def __sub__(self, other: object = None) -> NoReturn:
        raise TypeError("Subtracting or negating a kernel need not give a valid kernel (lesson 09)")

    __rsub__ = __neg__ = __sub__

    def exp(self) -> "Kernel":
        """Return the kernel exp(k(x, z))."""
        return _Exp(self)

    def compose(self, f: Callable[[Any], Any]) -> "Kernel":
        """Return the kernel k(f(x), f(z)), where f maps one point to one point."""
        return _Composed(self, f)

    def _store(self, **checked: object) -> None:
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def _valid(self) -> bool:
        """Whether every Gram matrix is known to be symmetric and positive semidefinite."""
        return False

    @property
    def _needs_numbers(self) -> bool:
        return True

    def _agree(self, name: str, labels: Labels) -> Labels:
        """Return the features' labels, on which the points and all the widths must agree."""
        for part in vars(self).values():
            if isinstance(part, Kernel):
                labels = part._agree(name, labels)
            elif isinstance(part, LabelledWidths):
                labels = _labels.agree(name, labels, "sigma", part.labels)
        return labels

    def _admit(self, X: Any, points: Points) -> None:
        """Refuse X, which became these points, if the kernel is not defined on them."""
        for part in self._parts.values():
            part._admit(X, points)

    @property
    def _parts(self) -> dict[str, "Kernel"]:
        return {}

    @property
    def _precision(self) -> float:
        """That of the kernel's values, which is coarser if they were stored as float32."""
        return max((part._precision for part in self._parts.values()), default=EPS)

    def _bind(self, X: Points, Z: Points) -> Entries:
        """Do what is needed once for these points. Return what gives any block of their matrix."""

        def entries(rows: slice, columns: slice) -> Array:
            A, B = X[rows].copy(), Z[columns].copy()  # a formula may write to its arguments
            K = np.asarray(self.formula(A, B))
            if K.shape != (len(A), len(B)) or K.dtype.kind not in "biuf":
                raise ValueError(
                    f"{type(self).__name__}.formula must return real numbers of shape (len(X), "
                    f"len(Z)) = {len(A), len(B)}, not {K.dtype} of shape {K.shape}"
                )
            return K.astype(float, copy=False)

        return entries

    __array_ufunc__ = None  # so that np.float64(2) * kernel reaches __rmul__

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        _inputs.refuse_foreign(kwargs, cls)
        return super().__new__(cls)

    def __init_subclass__(cls) -> None:
        for base in cls.__mro__:  # a new formula does not inherit the old one's validity
            if "_valid" in vars(base):
                break
            if "formula" in vars(base):
                cls._valid = False  # type: ignore[assignment, method-assign]


def require_kernel(kernel: Any, name: str = "kernel") -> Kernel:
    if not isinstance(kernel, Kernel):
        raise TypeError(
            f"{name} must be a kernel such as Gaussian(sigma=1.0) or Custom(function), "
            f"not {kernel!r}"
        )
    if type(kernel).gram is not Kernel.gram:
        raise TypeError(
            f"{type(kernel).__name__} overrides gram, which the models and the algebra do not "
            "call. Name that method formula(self, X, Z), and gram will use it."
        )
    return kernel


def convert(kernel: Kernel, X: Any, name: str = "X") -> Points:
    """Return the points in the form that this kernel takes, or refuse them."""
    points = _inputs.points(X, name) if kernel._needs_numbers else _inputs.objects(X, name)
    labels = _labels.features(X, points)
    kernel._agree(name if labels else "one sigma", labels)
    kernel._admit(X, points)
    return points


def convert_both(k: Kernel, X: Any, Z: Any, x: str = "X", z: str = "Z") -> tuple[Points, Points]:
    """Convert two sets of points, named x and z, which must have the same features."""
    A, B = convert(k, X, x), convert(k, Z, z)
    if A.ndim == B.ndim == 2 and A.shape[1] != B.shape[1]:
        raise ValueError(f"{x} has {A.shape[1]} features but {z} has {B.shape[1]}")
    _labels.agree(x, _labels.features(X, A), z, _labels.features(Z, B))
    return A, B


def _as_kernel(other: Any) -> Kernel:
    if not isinstance(other, Kernel | Real):
        raise TypeError(f"A kernel combines with a kernel or a number, not {other!r}")
    return other if isinstance(other, Kernel) else _Constant(other)  # type: ignore[arg-type]


@dataclass(frozen=True, repr=False)
class _Constant(Kernel):
    value: float
    _valid, _needs_numbers = True, False

    def formula(self, X: Points, Z: Points) -> Array:
        return np.full((len(X), len(Z)), self.value)

    def __post_init__(self) -> None:
        self._store(value=_inputs.number(self.value, "a kernel's factor or constant", least=0))

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, repr=False)
class _Built(Kernel):
    """A kernel built from others, and valid if they are. `_join` makes its entries from theirs."""

    k1: Kernel
    _join: ClassVar[Callable[..., Array]]

    def formula(self, X: Points, Z: Points) -> Array:
        return self.gram(X, Z)

    def _bind(self, X: Points, Z: Points) -> Entries:
        parts = [part._bind(X, Z) for part in self._parts.values()]
        return lambda *block: self._join(*(K(*block) for K in parts))

    def __post_init__(self) -> None:
        for name, part in self._parts.items():
            require_kernel(part, name)

    @property
    def _parts(self) -> dict[str, Kernel]:
        return {name: part for name, part in vars(self).items() if name in ("k1", "k2")}

    @property
    def _valid(self) -> bool:
        return all(part._valid for part in self._parts.values())

    @property
    def _needs_numbers(self) -> bool:
        return any(part._needs_numbers for part in self._parts.values())


@dataclass(frozen=True, repr=False)
class _Sum(_Built):
    k2: Kernel
    _join = np.add

    def __repr__(self) -> str:
        return f"({self.k1} + {self.k2})"


@dataclass(frozen=True, repr=False)
class _Product(_Built):
    k2: Kernel
    _join = np.multiply

    def __repr__(self) -> str:
        return f"({self.k1} * {self.k2})"


class _Exp(_Built):
    _join = np.exp

    def __repr__(self) -> str:
        return f"{self.k1}.exp()"


@dataclass(frozen=True, repr=False)
class _Power(_Built):
    power: int

    def _join(self, K: Array) -> Array:
        return K**self.power

    def __post_init__(self) -> None:
        super().__post_init__()
        self._store(power=_inputs.integer(self.power, "a kernel's power", least=0))

    def __repr__(self) -> str:
        return f"({self.k1} ** {self.power})"


@dataclass(frozen=True, repr=False)
class _Composed(_Built):
    f: Callable[[Any], Any]
    _needs_numbers = False

    def _bind(self, X: Points, Z: Points) -> Entries:
        if Z is not X:
            return self.k1._bind(*convert_both(self.k1, self._map(X), self._map(Z), "f(x)", "f(z)"))
        mapped = convert(self.k1, self._map(X), "f(x)")
        return self.k1._bind(mapped, mapped)

    def _map(self, X: Points) -> list[Any]:
        # On one feature, [cos(x), sin(x)] is a list of arrays of length 1, and means a 2-vector.
        return [
            np.ravel(image) if np.asarray(image, dtype=object).shape[1:] == (1,) else image
            for image in (self.f(next(copies(x))) for x in X)
        ]

    def _admit(self, X: Any, points: Points) -> None:
        """k1 will see f(x), and not these points."""

    def _agree(self, name: str, labels: Labels) -> Labels:
        # f may choose or make features, so only another order of the same ones is refused.
        if _labels.reordered(labels, self.k1._agree("one sigma", [])):
            self.k1._agree(name, labels)
        return labels

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.f):
            raise TypeError(f"f must be a function of one point, not {self.f!r}")

    def __repr__(self) -> str:
        return f"{self.k1}.compose({getattr(self.f, '__name__', self.f)})"
