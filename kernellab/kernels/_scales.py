"""Starts for a search, with the kernel's widths at the data's scale, so that units do not count."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .._numerics import Array
from ._distance import squared_distances
from ._family import REFUSALS, Family, Part
from .base import _Constant


class Starts(NamedTuple):
    ladder: list[Array]  # with widths from beyond the points' spread down to their spacing
    narrow: list[Array]  # if each feature has a width: with that feature's standard deviation
    only_widths: bool  # whether all else that is tuned is a constant


def at_the_datas_scale(family: Family, variance: float) -> Starts:
    """Return logarithms of the kernel's numbers. The widths of several parts keep their ratios."""
    centre, (powers, offsets, constants) = family.logs.copy(), np.zeros((3, len(family.logs)))
    finest, D = 1.0, 1
    for part in family.parts:
        for setting, power in zip(part.settings, _powers(part, len(centre))):
            entries = setting.entries
            constants[entries] = isinstance(part.kernel, _Constant)
            # No guess at a period is of use.
            if power and not setting.name.endswith("__period") and np.ptp(part.X, axis=0).any():
                spreads = _spreads(part.X, np.size(setting.given))
                centre[entries], powers[entries] = power * np.log(spreads), power
                offsets[entries] = np.mean(family.logs[entries] - centre[entries]) / power
                finest, D = min(finest, _spacing(part.X, spreads)), max(D, len(spreads))
    centres = [centre]
    if constants.any() and not family.has_height:  # then they must reach y's variance themselves
        centres.append(centre + constants * (np.log(variance) - centre[constants > 0].max()))
    if not powers.any():
        return Starts(centres[1:], [], False)
    offsets -= offsets[powers != 0].mean()
    factors = np.arange(np.log(4), np.log(finest / 2), -np.log(2))
    ladder = [each + powers * (offsets + factor) for each in centres for factor in factors]
    narrow = [centres[-1] + powers * (offsets - np.log(D) / 2)] if D > 1 else []
    return Starts(ladder, narrow, bool(np.logical_or(powers, constants).all()))


def _spreads(X: Array, count: int) -> Array:
    """Return the width, or that of each feature, in which a typical point is 1 from the mean."""
    spreads = (X - X[0]).std(axis=0)
    if count != len(spreads):
        return np.full(count, np.linalg.norm(spreads))
    # The width of a constant feature is idle.
    return np.where(spreads, spreads, spreads.max()) * np.sqrt(np.count_nonzero(spreads))


def _spacing(X: Array, widths: Array) -> float:
    """Return the usual distance from a point to the nearest that differs from it."""
    squares = squared_distances(X[:: len(X) // 100 + 1], X, tuple(np.resize(widths, X.shape[1])))
    return np.sqrt(np.median(np.where(squares > 1e-24, squares, np.inf).min(axis=1)))


def _powers(part: Part, count: int) -> Array:
    """Return the power of X's unit that each field has: 1 for a sigma, -2 for a gamma, or 0.

    A user's fields may have any names. So this finds which change of them undoes a stretch of X.
    """
    settings = part.settings
    if settings and part.kernel._needs_numbers:
        U = np.random.default_rng(0).random((8, part.X.shape[1])) / np.sqrt(part.X.shape[1])

        def gram(logs: Array) -> Array:  # those of the fields, and last that of the stretch
            every = np.zeros(count)
            for setting, log in zip(settings, logs):
                every[setting.entries] = log
            return part.at(every).gram(np.exp(logs[-1]) * U).ravel()

        given = [np.log(np.abs(setting.given).max()) for setting in settings]
        for logs in np.zeros(len(given) + 1), np.append(given, 0):
            with suppress(*REFUSALS):  # of such points, or of such values
                *fields, stretch = (
                    gram(logs + d) - gram(logs - d) for d in 1e-4 * np.eye(len(logs))
                )
                powers = np.linalg.lstsq(np.transpose(fields), -stretch, rcond=1e-6)[0]
                if np.abs(powers @ fields + stretch).max() < 1e-5 * np.abs(stretch).max():
                    return powers.round(2).astype(float)
    return np.zeros(len(settings))
