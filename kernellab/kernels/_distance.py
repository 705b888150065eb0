"""Distances in units of a kernel's width."""

from typing import Any

import numpy as np

from .. import _inputs, _labels, _linalg
from .._numerics import Array

Width = float | tuple[float, ...]


class LabelledWidths(tuple[float, ...]):
    """Widths that came as a Series, with the features that they are for."""

    labels: _labels.Labels


def width(sigma: Any) -> Width:
    """Return one positive number, or a tuple of them, which keeps the kernel hashable."""
    if isinstance(sigma, dict):
        raise TypeError("sigma is a dict: give a pandas Series, in the order of the columns")
    if np.asarray(sigma, dtype=object).ndim == 0:
        return _inputs.number(sigma, "sigma", above=0)
    if len(sigma) == 0:
        raise ValueError("sigma is empty: give one width, or one for each feature")
    widths = LabelledWidths(_inputs.number(each, "each of sigma", above=0) for each in sigma)
    widths.labels = sigma.labels if isinstance(sigma, LabelledWidths) else _labels.index(sigma)
    return widths if widths.labels else tuple(widths)


def for_features(sigma: Width, X: Array) -> Array:
    if isinstance(sigma, tuple) and len(sigma) != X.shape[1]:
        raise ValueError(f"sigma has {len(sigma)} widths but the points have {X.shape[1]} features")
    return np.asarray(sigma)


def squared_distances(X: Array, Z: Array, sigma: Width) -> Array:
    """Return sum_j (x_j - z_j)^2 / sigma_j^2 for each pair."""
    widths = for_features(sigma, X)
    # A matrix product pays only if there are many features and many pairs.
    squares = _by_product(X, Z, widths) if min(*X.shape, len(Z)) >= 16 else None
    return _by_differences(X, Z, widths) if squares is None else squares


def _by_differences(X: Array, Z: Array, widths: Array) -> Array:
    """Subtract first, which is right for any points. Even x / sigma loses digits far from zero."""
    least = float(widths.min())
    squares = _linalg.squared_distances(X, Z, w=(least / widths) ** 2 if widths.ndim else None)
    squares *= 1 / least
    squares *= 1 / least  # in two steps, since sigma^2 can underflow
    return squares


def _by_product(X: Array, Z: Array, widths: Array) -> Array | None:
    """Use |u|^2 + |v|^2 - 2 u.v on the centred points, except where its terms cancel.

    They do for a pair that is close beside its distance from the centre. Return None if many are.
    """
    centre = X.mean(axis=0)
    U, V = X - centre, Z - centre
    U /= widths
    V /= widths
    uu, vv = np.einsum("ij,ij->i", U, U), np.einsum("ij,ij->i", V, V)
    left = np.column_stack([-2 * U, uu, np.ones(len(U))])
    squares = _linalg.product(left, np.column_stack([V, np.ones(len(V)), vv]).T)
    close = np.flatnonzero(squares <= uu[:, None] / 8)  # the others keep all but about five bits
    if len(close) * X.shape[1] > squares.size or not np.isfinite(4 * (uu.max() + vv.max())):
        return None
    n, m = np.divmod(close, len(Z))
    squares[n, m] = (((X[n] - Z[m]) / widths) ** 2).sum(axis=1)
    return squares
