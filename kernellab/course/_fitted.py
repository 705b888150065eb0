"""What a plot needs of a fitted model, which may lie inside pipelines and searches."""

import warnings
from typing import Any

import numpy as np

from .. import _labels
from .._numerics import Array


def _steps(model: Any) -> list[Any]:
    if hasattr(model, "best_estimator_"):
        return _steps(model.best_estimator_)
    if hasattr(model, "steps"):
        used = [step for _, step in model.steps if step not in (None, "passthrough")]
        return [part for step in used for part in _steps(step)]
    return [model]


def _dense(points: Any) -> Any:
    return points.toarray() if hasattr(points, "toarray") else np.asarray(points)


def _same(A: Array, B: Array) -> bool:
    return A.shape == B.shape and bool((np.abs(A - B) <= 1e-6 * np.abs(B).max(axis=0)).all())


class Fitted:
    """A model seen as some `transformers` and a `last` step. X is what the plot was given."""

    def __init__(self, model: Any, X: Any) -> None:
        *self.transformers, self.last = steps = _steps(model)
        seen = list(getattr(steps[0], "feature_names_in_", getattr(steps[0], "_columns", [])))
        given = list(getattr(X, "columns", []))
        self.columns = given if set(given) == set(seen) else seen  # the model judges their order
        _labels.agree("X", given, "the columns at fit", self.columns)

    def named(self, points: Array) -> Any:
        """Return the points with the column names that the model was fitted on, if any."""
        if not self.columns:
            return points
        from pandas import DataFrame

        return DataFrame(points, columns=self.columns)

    def seen(self, points: Array) -> Any:
        """Return the points as the last step sees them."""
        seen = self.named(points)
        for step in self.transformers:
            seen = step.transform(seen)
        return seen

    def transform(self, points: Array) -> Any:
        return _dense(self.seen(points))

    def training_points(self) -> Any:
        """Return the points that the model was given, or None if it does not keep them."""
        return None if self.transformers else getattr(self.last, "X_fit_", None)

    def support_vectors(self, X: Array, grid: Array) -> Array | None:
        """Return an SVM's support vectors in the plot's own coordinates, or None if unknown."""
        svm, rows = self.last, self.last.support_
        own = hasattr(svm, "X_fit_")
        vectors = _dense(svm.X_fit_[rows] if own else getattr(svm, "support_vectors_", []))
        if not vectors.size:  # SVC keeps none if its kernel is a function, so X must be trusted
            return X[rows] if len(X) == getattr(svm, "shape_fit_", X.shape)[0] else None
        if not self.transformers:
            return vectors
        # The row numbers mean nothing unless X is the training set.
        if rows.max() < len(X) and _same(self.transform(X)[rows], vectors):
            return X[rows]
        if all(hasattr(step, "inverse_transform") for step in self.transformers):
            # A step that loses information, such as PCA, undoes itself only roughly.
            if _same(self._undo(self.transform(grid)), grid):
                return self._undo(vectors)
        return None

    def _undo(self, points: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):  # some steps miss the column names
            for step in reversed(self.transformers):
                points = step.inverse_transform(points)
        return _dense(points)
