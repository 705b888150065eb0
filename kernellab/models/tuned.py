"""A Gaussian process that chooses its kernel's numbers and its noise, by the highest evidence.

The gradient is tr((aa' - (K + lam I)^-1) dK) / 2, where a = (K + lam I)^-1 y. Since dK comes from
differences of the kernel's values, no kernel needs a derivative.
"""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._numerics import Array, warn
from ..kernels import Family, Gaussian, Kernel, Points, convert, fields, require_kernel
from ._search import HELD
from ._tuning import Tuned, tune
from .gp import GaussianProcess


@dataclass(eq=False, repr=False)
class TunedGaussianProcess(GaussianProcess):
    """A `GaussianProcess` about the mean of y, with the kernel and noise of highest evidence.

    Parameters
    ----------
    kernel : the form of k, and a start for its widths, constants, period, shape and height.
    lam : a start for the variance of the noise. Shares of y's variance are tried in any case.
    fixed : the fields to leave as they are, such as "kernel__k2__period" or "lam".
    restarts : how many more searches to make, from random starts. The best wins.
    seed : decides those starts.

    Attributes
    ----------
    kernel_, lam_ : the tuned kernel, with its height, and the tuned noise variance.
    log_evidence_ : that of y minus its mean, which is `intercept_`.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    lam: float | None = None  # type: ignore[assignment]
    fixed: Collection[str] = ()
    restarts: int = 0
    seed: int = 0

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Search for the highest evidence, and fit with what is found. Warn if the search fails."""
        kernel, fixed = require_kernel(self.kernel), self._fixed()
        lam = None if self.lam is None else _inputs.number(self.lam, "lam", least=0)
        restarts = _inputs.integer(self.restarts, "restarts", least=0)
        rng = np.random.default_rng(_inputs.integer(self.seed, "seed", least=0))
        points = convert(kernel, X)
        y = _inputs.targets(self._column(X, y), "X", len(points))
        mean = y.mean()
        if np.ptp(y) == 0:
            warn("y has one value alone, so nothing was tuned.", UserWarning)
            lam = 1.0 if lam is None else lam
            return self._condition(X, points, kernel, y, lam, mean, lam_=lam)

        def tuned_on(rows: Any) -> Tuned:
            family = Family(kernel, points[rows], fixed, HELD)
            return tune(family, y[rows] - mean, lam, "lam" in fixed, restarts, rng)

        found = tuned_on(slice(None))
        if found.is_pressed and len(rows := _distinct(points, y)) < len(y):
            warn(
                f"{len(y) - len(rows)} rows repeat others in both X and y, so the evidence rises "
                "without limit as lam falls. The tuning took each row once.",
                UserWarning,
            )
            found = tuned_on(rows)
        _report(found)
        return self._condition(X, points, found.kernel, y, found.lam, mean, lam_=found.lam)

    def _fixed(self) -> list[str]:
        given: Any = self.fixed
        fixed = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
        known = ["lam", "kernel", *fields(self.kernel)]
        for name in fixed:
            if name not in known:
                raise ValueError(f"fixed names {name!r}, which is not among the fields: {known}")
        if "lam" in fixed and self.lam is None:
            raise ValueError("fixed names 'lam', but lam is None: give the noise variance to keep")
        return fixed


def _distinct(points: Points, y: Array) -> list[int]:
    return list({repr(row): n for n, row in enumerate(zip(points.tolist(), y.tolist()))}.values())


def _report(found: Tuned) -> None:
    if found.trouble:
        warn(
            f"The search for the highest evidence failed: {found.trouble}. Centre and scale the "
            "inputs, start from another kernel or lam, or name some fields in `fixed`."
        )
    elif not found.explains:
        warn(
            "The search found nothing that explains y better than noise alone. Either y does not "
            "depend on X, or the search needs another kernel, another start, or restarts.",
            UserWarning,
        )
