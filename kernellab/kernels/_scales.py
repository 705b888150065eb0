"""Starts for a search, with the kernel's widths at the data's scale, so that units do not count."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .._numerics import Array
from ._distance import squared_distances
from ._family import Family, Setting
from .base import _Constant


class Starts(NamedTuple):
    ladder: list[Array]  # with widths from beyond the points' spread down to their spacing
    narrow: list[Array]  # if each feature has a width: with that feature's standard deviation
    only_widths: bool  # whether all else that is tuned is a constant


def at_the_datas_scale(family: Family) -> Starts:
    """Return logarithms of the kernel's numbers. The widths of several parts keep their ratios."""
    centre, powers = family.logs.copy(), np.zeros(len(family.logs))
    offsets, finest = np.zeros(len(centre)), 1.0
    for setting in family.settings:
        if (power := _power(setting)) and (spreads := _spreads(setting)).any():
            X, entries = setting.part.X, setting.entries
            spreads[spreads == 0] = spreads.max()  # the width of a constant feature is idle
            centre[entries], powers[entries] = power * np.log(spreads), power
            offsets[entries] = np.mean(family.logs[entries] - centre[entries]) / power
            finest = min(finest, _spacing(X, np.resize(spreads, X.shape[1])))
    if not powers.any():
        return Starts([], [], False)
    offsets -= offsets[powers != 0].mean()
    factors = np.arange(np.log(4), np.log(finest / 2), -np.log(2))
    others = [setting for setting in family.settings if not powers[setting.entries].any()]
    only_widths = all(isinstance(setting.part.kernel, _Constant) for setting in others)
    D = max(np.count_nonzero(powers[setting.entries]) for setting in family.settings)
    narrow = [centre + powers * (offsets - np.log(D) / 2)] if D > 1 else []
    return Starts([centre + powers * (offsets + factor) for factor in factors], narrow, only_widths)


def _spreads(setting: Setting) -> Array:
    """Return the width, or that of each feature, in which a typical point is 1 from the mean."""
    spreads = (setting.part.X - setting.part.X[0]).std(axis=0)
    if np.size(setting.given) == len(spreads):
        return spreads * np.sqrt(np.count_nonzero(spreads))
    return np.full(np.size(setting.given), np.linalg.norm(spreads))


def _spacing(X: Array, widths: Array) -> float:
    """Return the usual distance from a point to the nearest that differs from it."""
    squares = squared_distances(X[:: len(X) // 100 + 1], X, tuple(widths))
    return np.sqrt(np.median(np.where(squares > 1e-24, squares, np.inf).min(axis=1)))


def _power(setting: Setting) -> int:
    """Return the power of X's unit that a field has: 1 for a sigma, -2 for a gamma, or else 0.

    A user's field may have any name, so this tries which change of it undoes a stretch of X.
    A period is left out, since no guess at one is of use.
    """
    part, ones = setting.part, np.ones(np.size(setting.given))
    if not part.kernel._needs_numbers or setting.name.endswith("__period"):
        return 0
    U = np.random.default_rng(0).random((4, part.X.shape[1])) / np.sqrt(part.X.shape[1])

    def gram(stretch: float, size: float) -> Array:
        return setting.put(part.kernel, size * ones, part.name).gram(stretch * U)

    for power in 1, -2, -1, 2:
        with suppress(ValueError):  # the kernel may refuse such points, or such a value
            K, stretched, undone = gram(1, 1), gram(2, 1), gram(2, 2.0**power)
            if np.abs(undone - K).max() < 1e-9 * np.abs(stretched - K).max():
                return power
    return 0
