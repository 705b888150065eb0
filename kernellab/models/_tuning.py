"""Where the search for the highest evidence starts, and whether its end can be trusted."""

from typing import NamedTuple

import numpy as np

from .._numerics import TRUSTED, Array
from ..kernels import Family, Kernel, at_the_datas_scale
from ._search import Place, Search, best


class Tuned(NamedTuple):
    kernel: Kernel
    lam: float
    trouble: str  # why the search failed, if it did
    is_pressed: bool  # whether the evidence would rise with less noise than rounding allows
    explains: bool  # whether it beats noise alone


def tune(
    family: Family, y: Array, lam: float | None, keep: bool, restarts: int, rng: np.random.Generator
) -> Tuned:
    """Tune for a y about 0, from the noise variance `lam`. With `keep`, that is fixed."""
    with np.errstate(all="ignore"):
        variance = float(np.mean(y**2))
    if not 0 < variance < np.inf:
        raise ValueError("The variance of y is beyond float64: change y's unit")
    least = 2 * len(y) / TRUSTED  # the share of noise that leaves four correct digits
    search = Search(family, y, lam if keep else None, -np.inf if keep else np.log(least))
    peak = _highest(search, lam, restarts, rng)
    kernel, lam = search.model(peak.x)
    pressed = search.is_pressed(peak) and bool(peak.slopes[-1] < -1)
    if pressed and lam > 1e-4 * variance:
        peak = peak._replace(trouble="the kernel is so tall that rounding keeps lam up")
    elif pressed:  # y has no noise, and the height was lowered only to lower lam with it
        search = Search(family, y, max(lam, 10 * least * variance), search.floor)
        peak = search.climb(search.start(peak.x[:-1]))
        kernel, lam = search.model(peak.x)
    noise = max(variance, lam * keep)
    noise_alone = -len(y) * (np.log(2 * np.pi * noise) + variance / noise) / 2
    return Tuned(kernel, lam, peak.trouble, pressed, peak.evidence > noise_alone + 0.01)


def _highest(search: Search, lam: float | None, restarts: int, rng: np.random.Generator) -> Place:
    """Score several starts by their evidence alone, and climb from the best."""
    scaled = at_the_datas_scale(search.family, search.y.var())
    given = search.start(search.family.logs, lam)
    starts = [place for place in map(search.start, scaled.ladder) if not place.trouble]
    # Even the path must not depend on the units, or it could end on another peak.
    start = best(starts if starts and scaled.only_widths else [given, *starts])
    if start.trouble:
        raise ValueError(f"The search has nowhere to start, since {start.trouble}")
    peak = search.climb(start)
    # From wide starts, a wave in one of many features passes for noise. A few steps show if it did.
    for rival in given, *(search.walk(search.start(logs), 10) for logs in scaled.narrow):
        if rival.evidence > peak.evidence + 0.01:
            peak = search.climb(rival)
    for _ in range(restarts):
        logs = start.x[:-1] + rng.normal(0, 1.5, len(start.x) - 1)
        peak = best([peak, search.climb(search.start(logs))])
    return peak
