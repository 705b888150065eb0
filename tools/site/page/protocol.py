"""What stands in for kernellab/models/_protocol.py in a page, which has no scikit-learn."""

import inspect
import warnings
from typing import Any, Self

import numpy as np


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


def _defaults(model: Any) -> dict[str, Any]:
    _, *parameters = inspect.signature(type(model).__init__).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return dict(sorted((p.name, p.default) for p in named))


class BaseEstimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _defaults(self)}

    def set_params(self, **params: Any) -> Self:
        known = list(_defaults(self))
        for name, value in params.items():
            if name not in known:
                raise ValueError(
                    f"Invalid parameter {name!r} for estimator {self}. "
                    f"Valid parameters are: {known}."
                )
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        shown = [
            f"{name}={getattr(self, name)!r}"
            for name, default in _defaults(self).items()
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"


def _paired(y: Any, predicted: Any) -> tuple[Any, Any]:
    """Return both with a column for each target, so that neither is broadcast."""
    y, f = (np.reshape(each, (len(each), -1)) for each in (y, predicted))
    if y.shape != f.shape:
        raise ValueError(f"y has shape {np.shape(y)}, but the predictions have {f.shape}")
    return y, f


class RegressorMixin:
    def score(self: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R^2, averaged over the targets: 1 is a perfect fit, and 0 is that of y's mean."""
        y, f = _paired(np.asarray_chkfinite(y, dtype=float), self.predict(X))
        if len(y) < 2:
            warnings.warn("R^2 is not well-defined with less than two samples.", stacklevel=2)
            return np.nan
        mean = np.average(y, 0, sample_weight)
        error, spread = (np.average((y - guess) ** 2, 0, sample_weight) for guess in (f, mean))
        return float(np.mean([1 - e / s if s else e == 0 for e, s in zip(error, spread)]))


class ClassifierMixin:
    def score(self: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of the points whose label is predicted."""
        y, f = _paired(y, self.predict(X))
        return float(np.average((y == f)[:, 0], weights=sample_weight))


class MultiOutputMixin:
    """Marks a model that takes a column of y for each target."""


class OutlierMixin:
    def fit_predict(self: Any, X: Any, y: Any = None, **options: Any) -> Any:
        return self.fit(X, **options).predict(X)


class TransformerMixin:
    @property
    def _n_features_out(self: Any) -> int:
        return self.dual_coef_.shape[1]

    def fit_transform(self: Any, X: Any, y: Any = None, **options: Any) -> Any:
        return self.fit(X, y, **options).transform(X)

    def get_feature_names_out(self: Any, input_features: Any = None) -> Any:
        """Return a name for each column of `transform`: "kernelpca0", "kernelpca1" and so on."""
        check_is_fitted(self)
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{n}" for n in range(self._n_features_out)], dtype=object)


def check_is_fitted(model: Any) -> None:
    if not any(name.endswith("_") and not name.startswith("__") for name in vars(model)):
        raise NotFittedError(
            f"This {type(model).__name__} instance is not fitted yet. Call 'fit' with appropriate "
            "arguments before using this estimator."
        )


def column_or_1d(y: Any, *, warn: bool = False) -> Any:
    y = np.asarray(y)
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise ValueError(f"y should be a 1d array, got an array of shape {y.shape} instead.")
    if warn and y.ndim == 2:
        message = "A column-vector y was passed when a 1d array was expected. Use y.ravel()."
        warnings.warn(message, stacklevel=2)
    return y.ravel()


def validate_data(model: Any, X: Any, *, reset: bool = True, skip_check_array: bool = True) -> Any:
    """Keep the number of features, or check it. A page has no tables, so features have no names."""
    D = np.shape(X)[1]
    if reset:
        model.n_features_in_ = D
    elif D != getattr(model, "n_features_in_", D):
        raise ValueError(
            f"X has {D} features, but {type(model).__name__} is expecting "
            f"{model.n_features_in_} features as input."
        )
    return X
