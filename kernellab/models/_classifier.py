"""What the two classifiers share: labels, and one class against the rest."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import _inputs
from .._matrices import require_room
from .._numerics import Array
from .._progress import progress
from ..kernels import centred_gram, convert, require_kernel, uncentred
from ._base import KernelModel
from ._protocol import ClassifierMixin


class Classifier(ClassifierMixin, KernelModel):
    classes_: NDArray[Any]

    def _fit(
        self, X: Any, y: Any, sample_weight: Any, solver: Any, penalty: float, held: int
    ) -> Self:
        kernel, stopping = require_kernel(self.kernel), _inputs.stopping(self)
        points = convert(kernel, X)
        labels = _labels(self._column(X, y), len(points))
        used, weights = _inputs.weights(sample_weight, X, len(points))
        classes, index = np.unique(labels[used], return_inverse=True)
        if len(classes) == 1:
            among = "" if sample_weight is None else " among the points that have weight"
            raise ValueError(f"y has only one class{among}, {classes[0]}: a classifier needs two")
        require_room("The dual weights", len(points), len(classes), held=3)
        K, means, _ = centred_gram(kernel, points[used], held)
        fits = [
            solver(K, np.where(index == c, 1.0, -1.0), weights, penalty, *stopping)
            for c in progress([1] if len(classes) == 2 else range(len(classes)), "Classes")
        ]
        alpha, b, steps = fits[0] if len(fits) == 1 else (np.transpose(each) for each in zip(*fits))
        b, steps = uncentred(b, alpha, K, means), int(np.max(steps))
        return self._finish(X, points, kernel, alpha, b, used, classes_=classes, n_iter_=steps)

    def decision_function(self, X: Any) -> Array:
        """Return f(x) for each point of X. With two classes, it is positive for `classes_[1]`.

        With more, there is a column for each class, which was fitted against all the others.
        """
        return self._decision(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label on whose side each point of X lies, or whose f is largest."""
        f = self.decision_function(X)
        return self.classes_[f.argmax(axis=1) if f.ndim == 2 else (f > 0).astype(int)]


def _labels(y: Any, rows: int) -> NDArray[Any]:
    labels = np.asarray(y)
    _inputs.same_length("X", rows, labels)
    if labels.dtype.kind in "fc":
        _inputs.floats(labels, "y")
    try:
        classes = np.unique(labels).tolist()
    except TypeError:
        raise ValueError("y has missing labels (NaN or None), or mixes text and numbers") from None
    if any(label != label for label in np.asarray(y, dtype=object)):
        raise ValueError("y has missing labels (NaN): drop those points")
    if len(classes) > 2 and any(isinstance(label, float) and label % 1 for label in classes):
        raise ValueError(
            f"y looks continuous, with {len(classes)} values that are not all whole numbers. Use "
            "KernelRidge or KernelSVR, or, if they are classes, give them as text."
        )
    return labels
