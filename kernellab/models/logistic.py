"""Kernel logistic regression: the probability of class +1 is 1 / (1 + exp(-f(x)))."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._linalg import expit
from .._numerics import Array
from .._solvers.newton import newton
from ..kernels import Gaussian, Kernel
from ._classifier import Classifier


@dataclass(eq=False, repr=False)
class KernelLogisticRegression(Classifier):
    """Logistic regression: minimise sum log(1 + exp(-y_n f(x_n))) + (lam/2) |w|^2, y = +-1.

    Parameters
    ----------
    kernel : the kernel k.
    lam : the penalty lambda, more than 0. scikit-learn's `C` is 1/lam.
    tol : stop once a Newton step moves no f(x_n) by more than this (relative, where |f| > 1).
    max_iter : the most Newton steps to take. It warns if they are not enough.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    lam: float = 1.0
    tol: float = 1e-6
    max_iter: int = 100

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit labels of any type by Newton's method."""
        lam = _inputs.number(self.lam, "lam", above=0)
        return self._fit(X, y, sample_weight, newton, lam, held=2)

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, in columns ordered as `classes_`.

        With three or more, each is that of one class against the rest, divided by their sum.
        """
        f = self.decision_function(X)
        if f.ndim == 1:
            return np.column_stack([expit(-f), expit(f)])
        logs = -np.logaddexp(0, -f)  # far from the data, every probability may underflow
        p = np.exp(logs - logs.max(axis=1, keepdims=True))
        return p / p.sum(axis=1, keepdims=True)
