"""Boxes, scales and transforms, under matplotlib's names."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from kernellab._numerics import Array


class Transform:
    def __init__(self, forward: Callable[[Array], Array], back: Callable[[Array], Array]) -> None:
        self._forward, self._back = forward, back

    def transform(self, values: Any) -> Array:
        return self._forward(np.asarray(values, dtype=float))

    def inverted(self) -> "Transform":
        return Transform(self._back, self._forward)

    def __add__(self, then: "Transform") -> "Transform":
        return Transform(
            lambda v: then._forward(self._forward(v)), lambda v: self._back(then._back(v))
        )

    def frozen(self) -> Self:
        return self


def onto(low: Any, high: Any) -> Transform:
    """Return the map that takes 0 to `low` and 1 to `high`."""
    return Transform(lambda v: low + v * (high - low), lambda v: (v - low) / (high - low))


def blend(across: Transform, up: Transform) -> Transform:
    """Return the map of points that has one map for x, and another for y."""

    def both(across: Transform, up: Transform) -> Callable[[Array], Array]:
        return lambda v: np.stack([across.transform(v[..., 0]), up.transform(v[..., 1])], axis=-1)

    return Transform(both(across, up), both(across.inverted(), up.inverted()))


def linear() -> Transform:
    return Transform(np.asarray, np.asarray)


def log() -> Transform:
    return Transform(lambda v: np.log10(np.maximum(v, 1e-300)), lambda v: 10**v)


def symlog(base: float, linthresh: float, linscale: float) -> Transform:
    slope = linscale / (1 - 1 / base)

    def forward(v: Array) -> Array:
        size = abs(v) / linthresh
        return np.sign(v) * (slope * size.clip(0, 1) + np.log(size.clip(1)) / np.log(base))

    def back(v: Array) -> Array:
        size = (abs(v) / slope).clip(0, 1) * base ** (abs(v) - slope).clip(0)
        return np.sign(v) * linthresh * size

    return Transform(forward, back)


class Box:
    def __init__(self, corners: Any) -> None:
        self._corners = np.array(corners, dtype=float)
        self.extents, self.size = self._corners.ravel(), self._corners[1] - self._corners[0]

    def get_points(self) -> Array:
        return self._corners

    def transformed(self, transform: Transform) -> "Box":
        return Box(transform.transform(self._corners))

    def padded(self, pad: float) -> "Box":
        return Box(self._corners + [[-pad], [pad]])

    def cut(self, xy: Array) -> Array:
        """Return a line's parts in the box, with NaN between them. Dashes start anew in each."""
        start, step = xy[:-1], np.diff(xy, axis=0)
        with np.errstate(all="ignore"):
            crossings = np.sort((self._corners[:, None] - start) / step, axis=0)
            enter, leave = crossings[0].max(axis=1, initial=0), crossings[1].min(axis=1, initial=1)
            shares = np.column_stack([enter, leave, enter * np.nan])
            rows = start[:, None] + shares[:, :, None] * step[:, None]
        inside = enter < leave
        ends = inside & ((leave < 1) | ~np.append(inside[1:], False))
        begins = inside & np.append(True, (ends | ~inside)[:-1])
        return rows[np.column_stack([begins, inside, ends])]

    def contains(self, *place: float) -> bool:
        return bool(((self._corners[0] <= place) & (place <= self._corners[1])).all())

    def frozen(self) -> Self:
        return self
