"""The evidence as a landscape, and a walk up it.

A place x holds the logarithms of the kernel's numbers, and last that of r: the noise variance over
the mean prior variance. The height is no variable, since it follows from those.
"""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .. import _linalg
from .._matrices import triangle
from .._numerics import Array
from .._progress import progress
from .._solvers.evidence import Evidence
from ..kernels import REFUSALS, Family, Kernel

HELD = 2  # K, and its factor
SHARES = 0.5, 0.03, 1e-3, 1e-5, 1e-7  # the values of r at which a walk may start
NEAR = 3.0  # a start takes the highest r whose log evidence is this near the best
STEP = 1e-5  # of the differences
REACH = np.log(1e8)  # how far a variable may go in one round
ROUNDS, STEPS = 5, 200  # how often the optimiser is started afresh, and how long it runs


class Place(NamedTuple):
    evidence: float
    x: Array
    trouble: str = ""  # why this may be no peak
    slopes: Array = np.zeros(1)


def best(places: Iterable[Place]) -> Place:
    return max(places, key=lambda place: place.evidence)


class Search:
    """`y` has mean 0. `lam` is the noise variance if that is fixed. log r stays above `floor`."""

    def __init__(self, family: Family, y: Array, lam: float | None, floor: float) -> None:
        self.family, self.y, self.lam, self.floor = family, y, lam, floor
        self._has_r = lam is None or lam > 0 and family.has_height
        self._ticks = progress(itertools.count(), "Tuning")

    def _evidence(self, K: Array, log_r: float) -> Evidence:
        next(self._ticks)
        if not K.trace() > 0:
            raise ValueError("the kernel gives the points no variance")
        rho = np.exp(log_r) * K.diagonal().mean() if self._has_r else self.lam or 0.0
        h = 1.0 if not self.family.has_height else self.lam / rho if self.lam else None
        return Evidence(K, self.y, rho, h)

    def model(self, x: Array) -> tuple[Kernel, float]:
        """Return the kernel and lam."""
        evidence = self._evidence(triangle(self.family.gram(x[:-1])), x[-1])
        lam = evidence.h * evidence.rho if self.lam is None else self.lam
        return self.family.kernel(x[:-1], evidence.h), float(lam)

    def start(self, logs: Array, lam: float | None = None) -> Place:
        """Return a place with this kernel, and the best of a few noises and the one given."""
        places, lam = [], lam or self.lam
        try:
            K = triangle(self.family.gram(logs))
            # The given noise may be meant beside the kernel's height, or beside y's.
            given = [lam / K.diagonal().mean(), lam / self.y.var()] if lam and K.trace() > 0 else []
            for r in sorted([*SHARES, *given], reverse=True)[: None if self._has_r else 1]:
                x = np.append(logs, max(np.log(r), self.floor))
                places.append(Place(self._evidence(K, x[-1]).value, x))
        except REFUSALS as error:  # and a lower noise would fail too
            places.append(Place(-np.inf, logs, str(error) or repr(error)))
        # The evidence is flat in a noise that is too low to matter, so no walk can raise it.
        enough = best(places).evidence - NEAR
        return next(place for place in places if place.evidence >= enough)

    def at(self, x: Array) -> Place:
        """Return a place with its gradient."""
        K = triangle(self.family.gram(x[:-1]))
        evidence = self._evidence(K, x[-1])
        rises, traces, by_log_rho = evidence.gradient(self.family.changes(x[:-1], STEP))
        # With lam fixed, h falls as rho rises. And rho rises with K's diagonal, as it does with r.
        by_log_r = (by_log_rho - evidence.by_log_h * bool(self.lam)) * self._has_r
        slopes = np.append((rises + by_log_r * traces / K.trace()) / STEP, by_log_r)
        return Place(evidence.value, x.copy(), slopes=slopes)

    def walk(self, start: Place, steps: int) -> Place:
        """Run the optimiser once. Return the highest place seen, and any wall that it met."""
        if start.evidence == -np.inf:
            return start
        seen, wall, scale = [], "", np.sqrt(len(self.y))  # this scale makes the first step about 1

        def loss(x: Array) -> tuple[float, Array]:
            nonlocal wall
            try:
                seen.append(place := self.at(x))
            except REFUSALS as error:
                wall = f"it stopped where {str(error) or repr(error)}"
                return scale, 0 * x  # a high loss sends the optimiser back, where infinity stops it
            return (start.evidence - place.evidence) / scale, -place.slopes / scale

        low = start.x - REACH
        low[-1] = max(low[-1], self.floor)
        _linalg.minimise(loss, start.x, low, start.x + REACH, steps)
        return best(seen or [start._replace(slopes=start.x + np.inf)])._replace(trouble=wall)

    def climb(self, top: Place) -> Place:
        """Walk to a peak. The optimiser may stall anywhere, so its own verdict is not used."""
        for _ in range(ROUNDS):
            before, top = top, self.walk(top, STEPS)
            free = top.slopes[:-1] if self.is_pressed(top) else top.slopes
            if top.evidence > -np.inf and np.abs(free).max(initial=0) < 0.1:
                return top._replace(trouble="")
            if top.evidence <= before.evidence + 1e-3:  # a very sharp peak, or else a wall
                return top
        return top._replace(trouble="the evidence was still rising")

    def is_pressed(self, place: Place) -> bool:
        """Whether the evidence would rise with less noise than the floor allows."""
        return bool(place.slopes[-1] < 0 and place.x[-1] <= self.floor)
