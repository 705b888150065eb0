"""The Nystroem method: allow bumps only on M landmarks z_m, drawn from the training points.

If their Gram matrix is R'R, the features are phi(x) = k(x) R^-1, where k(x) holds the k(x, z_m).
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs, _linalg
from .._matrices import blocks, require_room
from .._numerics import Array
from .._progress import progress
from .._solvers import nystrom
from ..kernels import Gaussian, Gram, Kernel, Points, convert, require_kernel
from ._base import KernelModel, Regressor
from ._protocol import MultiOutputMixin, TransformerMixin


def _landmarks(model: Any, points: Points, used: Any = slice(None)) -> Points:
    """Draw the landmarks from the points that are used, with no list of all the rows."""
    M = _inputs.integer(model.n_features, "n_features", least=1)
    rng = _inputs.generator(model.seed)
    rows = range(len(points)) if isinstance(used, slice) else used
    drawn = np.sort(rng.choice(len(rows), min(M, len(rows)), replace=False))
    return points[[rows[n] for n in drawn]]


def _basis(K: Gram) -> nystrom.Basis:
    return nystrom.Basis(K.symmetric(nystrom.HELD), K.rtol)


@dataclass(eq=False, repr=False)
class Nystroem(TransformerMixin, KernelModel):
    """Features whose dot products are near the kernel's values, and equal to them at a landmark.

    Parameters
    ----------
    kernel : any valid kernel k.
    n_features : the number M of landmarks, and of features. If X has fewer points, all are used.
    seed : decides which points are drawn. They are kept as `X_fit_`.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    n_features: int = 100
    seed: int = 0

    def fit(self, X: Any, y: object = None) -> Self:
        """Draw the landmarks, and find R^-1. y is not used."""
        kernel = require_kernel(self.kernel)
        basis = _basis(Gram(kernel, Z := _landmarks(self, convert(kernel, X))))
        inverse = _linalg.solve_upper(basis.R, np.eye(len(basis.R), len(Z)))
        return self._finish(X, Z, kernel, inverse, 0.0, basis.kept)

    def transform(self, X: Any) -> Array:
        """Return each point's features, as a row. Those past the landmarks' rank are 0."""
        return self._decision(X)


@dataclass(eq=False, repr=False)
class NystroemRidge(MultiOutputMixin, Regressor):
    """Kernel ridge among the sums of M bumps, fitted to all N points in blocks of rows.

    It takes N M^2 operations, and its memory does not grow with N.

    Parameters
    ----------
    kernel, lam, fit_intercept : as in `KernelRidge`.
    n_features, seed : as in `Nystroem`.
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    lam: float = 1.0
    n_features: int = 1000
    fit_intercept: bool = False
    seed: int = 0

    def _draw(self, points: Points, used: Any) -> Points:
        return _landmarks(self, points, used)

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Draw the landmarks, and fit their bumps' heights. y may have a column for each target."""
        lam = _inputs.number(self.lam, "lam", least=0)
        points, y, used, weights = self._data(X, y, sample_weight)
        require_room("The targets' products", y[:1].size, y[:1].size, held=2)
        Z, sums = self._sums(points, y, used, weights)
        beta, b = sums.solve(lam)
        beta, b = (beta, b) if y.ndim == 2 else (beta[:, 0], b[0])
        return self._finish(X, Z, self.kernel, beta, b, sums.basis.kept)

    def _sums(self, points: Points, y: Array, used: Any, weights: Array) -> tuple[Points, Any]:
        """Return the landmarks, and the one pass over the points that serves any lam."""
        intercept = _inputs.flag(self.fit_intercept, "fit_intercept")
        basis = _basis(Gram(self.kernel, Z := self._draw(points, used)))

        def parts() -> Iterator[tuple[Array, Array, Array]]:
            size = max(len(Z), points[:1].size, y[:1].size)
            for block in progress(blocks(len(weights), size, nystrom.BLOCK), "Fitting in blocks"):
                rows = block if isinstance(used, slice) else used[block]
                K = Gram(self.kernel, points[rows], Z[basis.kept]).array()
                yield K, y[rows].reshape(len(K), -1), weights[block]

        return Z, nystrom.Sums(parts(), basis, intercept)
