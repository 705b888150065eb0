"""Where the search for the highest evidence starts, and whether its end can be trusted."""

import numpy as np

from .._numerics import TRUSTED, Array, warn
from ..kernels import Family, Kernel, Points, at_the_datas_scale
from ._search import HELD, Place, Search, best


def tune(
    X: Points,
    y: Array,
    given: Kernel,
    lam: float | None,
    fixed: list[str],
    restarts: int,
    seed: int,
) -> tuple[Kernel, float]:
    """Return the kernel and the noise for a y about 0. Warn if they may not be the best."""
    with np.errstate(all="ignore"):
        variance = float(np.mean(y**2))
    if not 0 < variance < np.inf:
        raise ValueError("The variance of y is beyond float64: change y's unit")
    family, kept = Family(given, X, fixed, HELD), lam if "lam" in fixed else None
    least = 2 * len(y) / TRUSTED  # the share of noise that leaves four correct digits
    search = Search(family, y, kept, np.log(least) if kept is None else -np.inf)
    peak = _highest(search, lam, restarts, np.random.default_rng(seed))
    kernel, noise = search.model(peak.x)
    if search.is_pressed(peak) and peak.slopes[-1] < -1:
        rows = list({repr(row): n for n, row in enumerate(zip(X.tolist(), y.tolist()))}.values())
        if len(rows) < len(y):
            warn(
                f"{len(y) - len(rows)} rows repeat others in both X and y, so the evidence rises "
                "without limit as lam falls. The tuning took each row once.",
                UserWarning,
            )
            del family, search  # frees their matrices
            return tune(X[rows], y[rows], given, lam, fixed, restarts, seed)
        if noise > 1e-4 * variance:
            peak = peak._replace(trouble="the kernel is so tall that rounding keeps lam up")
        else:  # y has no noise, and the height was lowered only to lower lam with it
            search = Search(family, y, max(noise, 10 * least * variance), search.floor)
            peak = search.climb(search.start(peak.x[:-1]))
            kernel, noise = search.model(peak.x)
    alone = max(variance, kept or 0)  # the noise of a model that has nothing else
    if peak.trouble:
        warn(
            f"The search for the highest evidence failed: {peak.trouble}. Centre and scale the "
            "inputs, start from another kernel or lam, or name some fields in `fixed`."
        )
    elif peak.evidence < 0.01 - len(y) * (np.log(2 * np.pi * alone) + variance / alone) / 2:
        warn(
            "The search found nothing that explains y better than noise alone. Either y does not "
            "depend on X, or the search needs another kernel, another start, or restarts.",
            UserWarning,
        )
    return kernel, noise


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
