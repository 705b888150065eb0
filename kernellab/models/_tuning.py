"""Where the search for the highest evidence starts, and whether its end can be trusted."""

import numpy as np

from .._numerics import TRUSTED, Array, warn
from ..kernels import Family, Kernel, at_the_datas_scale
from ._search import Place, Search, best


def tune(
    family: Family, y: Array, lam: float | None, keep: bool, restarts: int, rng: np.random.Generator
) -> tuple[Kernel, float]:
    """Return the kernel and the noise, for a y of mean 0. Warn if they may not be the best."""
    with np.errstate(all="ignore"):
        noise_alone = -len(y) * (np.log(2 * np.pi * y.var()) + 1) / 2
    if not np.isfinite(noise_alone):
        raise ValueError("The variance of y is beyond float64: change y's unit")
    least = 2 * len(y) / TRUSTED  # the share of noise that leaves four correct digits
    search = Search(family, y, lam if keep else None, -np.inf if keep else np.log(least))
    peak = _highest(search, lam, restarts, rng)
    kernel, lam = search.model(peak.x)
    if search.is_pressed(peak) and peak.slopes[-1] < -1:
        if lam > 1e-4 * y.var():
            peak = peak._replace(trouble="the kernel is so tall that rounding keeps lam up")
        else:  # y has no noise, and the height was lowered only to lower lam with it
            search = Search(family, y, max(lam, 10 * least * y.var()), search.floor)
            peak = search.climb(search.start(peak.x[:-1]))
            kernel, lam = search.model(peak.x)
    if peak.trouble:
        warn(
            f"The search for the highest evidence failed: {peak.trouble}. Centre and scale the "
            "inputs, start from another kernel or lam, or name some fields in `fixed`."
        )
    elif peak.evidence < noise_alone + 0.01:
        warn(
            "The search found nothing that explains y better than noise alone. Either y does not "
            "depend on X, or the search needs another kernel, another start, or restarts.",
            UserWarning,
        )
    return kernel, lam


def _highest(search: Search, lam: float | None, restarts: int, rng: np.random.Generator) -> Place:
    """Score several starts by their evidence alone, and climb from the best."""
    scaled = at_the_datas_scale(search.family)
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
