"""Colours and colour maps."""

from functools import lru_cache
from typing import Any, Self

import numpy as np

from kernellab._numerics import Array

_NAMES = {"white": "#ffffff", "black": "#000000", "none": "#00000000"}


@lru_cache(256)
def _named(name: str) -> tuple[float, ...]:
    if not (digits := _NAMES.get(name, name)).startswith("#") or len(digits) not in (7, 9):
        raise ValueError(f"The website does not know the colour {name!r}: give it as '#rrggbb'")
    return tuple(byte / 255 for byte in bytes.fromhex(digits[1:].ljust(8, "f")))


def rgba(color: Any) -> tuple[float, ...]:
    if isinstance(color, str):
        return _named(color)
    return (*rgba(color[0])[:3], color[1]) if len(color) == 2 else (*color, 1.0)[:4]


def css(color: Any, alpha: float | None = None) -> str | None:
    """Return a colour as a canvas takes it, or None if it paints nothing."""
    *parts, opacity = rgba(color)
    if not opacity:
        return None
    parts.append(opacity if alpha is None else alpha)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def several(colors: Any, count: int) -> list[Any]:
    """Return a colour for each of some things, from one colour or a list that repeats."""
    is_one = isinstance(colors, str) or len(colors) and isinstance(colors[-1], int | float)
    return [colors if is_one else colors[n % len(colors)] for n in range(count)]


class ListedColormap:
    def __init__(self, colors: Any) -> None:
        self._table = np.array([*map(rgba, colors), rgba("none")])  # the last is for NaN
        self._bytes = (255 * self._table).astype(np.uint8)

    def __call__(self, shares: Any, bytes: bool = False) -> Array:
        count = len(self._table) - 1
        rows = np.clip(np.multiply(shares, count), 0, count - 1)
        rows = np.where(np.isnan(rows), count, rows).astype(int)
        return (self._bytes if bytes else self._table).take(rows, axis=0)


class LinearSegmentedColormap(ListedColormap):
    @classmethod
    def from_list(cls, name: str, colors: list[Any], N: int = 256) -> Self:
        places = np.linspace(0, len(colors) - 1, N)
        channels = np.transpose([rgba(color) for color in colors])
        return cls(np.transpose([np.interp(places, range(len(colors)), c) for c in channels]))
