"""What all models share: scikit-learn's protocol around a frozen kernel, and one prediction."""

import copy
from typing import Any, Self

import numpy as np

from .. import _inputs, _labels
from .._matrices import ALL
from .._numerics import Array, no_overflow
from ..kernels import Gram, Kernel, Points, convert, fields, replaced, require_kernel
from ._protocol import (
    BaseEstimator,
    MultiOutputMixin,
    RegressorMixin,
    check_is_fitted,
    column_or_1d,
    validate_data,
)


class KernelModel(BaseEstimator):
    kernel: Kernel
    kernel_: Kernel
    X_fit_: Points
    dual_coef_: Array
    intercept_: float
    _columns: _labels.Labels
    _is_sparse = False  # whether it has `support_`

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        _inputs.refuse_foreign(kwargs, cls)
        return super().__new__(cls)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters, with the kernel's own as `kernel__sigma` and the like."""
        params = super().get_params(deep=False)
        inner = fields(params.get("kernel")) if deep else {}
        return params | {name: value for name, (value, _) in inner.items()}

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A kernel is frozen, so `kernel__sigma` gives the model a new one."""
        for name in sorted(name for name in params if name.startswith("kernel__")):
            kernel = params.get("kernel", getattr(self, "kernel", None))
            known = list(fields(kernel))
            if name not in known:
                _inputs.refuse_foreign(name.split("__")[-1:], object)
                raise ValueError(f"Invalid parameter {name!r}: the kernel has {known}")
            params["kernel"] = replaced(kernel, name, params.pop(name))
        _inputs.refuse_foreign(params, type(self))
        return super().set_params(**params)

    def _column(self, X: Any, y: Any) -> Any:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        _inputs.same_rows("X", X, y)
        return y if np.asarray(y).ndim == 1 else column_or_1d(y, warn=True)

    def _targets(self, X: Any, y: Any, rows: int) -> Array:
        """Return one target as a 1-D array, or a column for each if the model takes several."""
        shape = np.asarray(y).shape
        if len(shape) != 2 or shape[1] == 1 or not isinstance(self, MultiOutputMixin):
            return _inputs.targets(self._column(X, y), "X", rows)
        _inputs.same_rows("X", X, y)
        _inputs.same_length("X", rows, y := _inputs.floats(y, "y"))
        return y

    def _finish(
        self, X: Any, points: Points, k: Kernel, alpha: Array, b: Any, used: Any = ALL, **more: Any
    ) -> Self:
        """Store f(x) = sum alpha_n k(x, x_n) + b, where alpha has a row for each point `used`."""
        every = np.zeros((len(points), *alpha.shape[1:]))
        every[used] = alpha
        if self._is_sparse:
            more["support_"] = np.flatnonzero(every.reshape(len(every), -1).any(axis=1))
        more |= {"X_fit_": copy.deepcopy(points), "intercept_": b if np.ndim(b) else float(b)}
        return self._keep(X, points, k, dual_coef_=every, **more)

    def _keep(self, X: Any, points: Points, k: Kernel, **fitted: Any) -> Self:
        """Store a fit all at once, so that one that fails changes nothing."""
        model = copy.copy(self)
        for stale in "feature_names_in_", "n_features_in_":
            model.__dict__.pop(stale, None)
        if hasattr(X, "columns") or points.ndim == 2:
            validate_data(model, X if hasattr(X, "columns") else points, skip_check_array=True)
        model.kernel_, model._columns = k, _labels.features(X, points)
        self.__dict__ = vars(model) | fitted
        return self

    def _new_points(self, X: Any) -> Points:
        check_is_fitted(self)
        if table := hasattr(X, "columns"):  # first, so that a stray column of text is named as such
            validate_data(self, X, reset=False, skip_check_array=True)
        points = convert(self.kernel_, X)
        if not table and points.ndim == 2:
            validate_data(self, points, reset=False, skip_check_array=True)
        # scikit-learn compares only a table's labels, and only if they are text.
        _labels.agree("X", _labels.features(X, points), "the columns at fit", self._columns)
        return points

    def _against_fit(self, X: Any) -> Gram:
        """Return the matrix of k(x, x_n): a row for each new point, a column for each one used."""
        points = self._new_points(X)
        return Gram(self.kernel_, points, self.X_fit_[self._used])

    @property
    def _used(self) -> Any:
        return getattr(self, "support_", ALL)

    def _decision(self, X: Any) -> Array:
        """Return kernel_.gram(X, X_fit_) @ dual_coef_ + intercept_."""
        f = self._against_fit(X) @ self.dual_coef_[self._used]
        f += self.intercept_
        return no_overflow(f, "The predictions")


class Regressor(RegressorMixin, KernelModel):
    def _data(self, X: Any, y: Any, sample_weight: Any) -> tuple[Points, Array, Any, Array]:
        """Return the points, the targets, which of them have weight, and those weights."""
        points = convert(require_kernel(self.kernel), X)
        y = self._targets(X, y, len(points))
        return points, y, *_inputs.weights(sample_weight, X, len(points))

    def predict(self, X: Any) -> Array:
        """Return f(x) = sum alpha_n k(x, x_n) + b for each point of X."""
        return self._decision(X)
