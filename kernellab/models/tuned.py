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
from .._numerics import warn
from ..kernels import Gaussian, Kernel, convert, fields, require_kernel
from ._tuning import tune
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
        seed = _inputs.integer(self.seed, "seed", least=0)
        points = convert(kernel, X)
        y = self._targets(X, y, len(points))
        if np.ptp(y):
            kernel, lam = tune(points, y - y.mean(), kernel, lam, fixed, restarts, seed)
        else:
            warn("y has one value alone, so nothing was tuned.", UserWarning)
            lam = 1.0 if lam is None else lam
        return self._condition(X, points, kernel, y, lam, y.mean(), lam_=lam)

    def _fixed(self) -> list[str]:
        fixed = _inputs.several(self.fixed)
        known = ["lam", "kernel", *fields(self.kernel)]
        for name in fixed:
            if name not in known:
                raise ValueError(f"fixed names {name!r}, which is not among the fields: {known}")
        if "lam" in fixed and self.lam is None:
            raise ValueError("fixed names 'lam', but lam is None: give the noise variance to keep")
        return fixed
