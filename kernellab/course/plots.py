"""The figures that recur. Each takes `ax=` and returns it, and keeps limits and labels it has."""

import inspect
import warnings
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .. import _inputs
from .._numerics import Array
from . import colors
from ._classes import looks, names
from ._fitted import Fitted


def _labelled(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    ax = plt.gca() if ax is None else ax
    for axis, label in (ax.xaxis, xlabel), (ax.yaxis, ylabel):
        if not axis.get_label_text():
            axis.set_label_text(label)
    return ax


def _is_empty(X: Any) -> bool:
    return np.asarray(X, dtype=object).shape[:1] == (0,)


def _with_features(X: Any, count: int, plot: str) -> Array:
    if _is_empty(X):
        return np.empty((0, count))
    X = _inputs.points(X)
    if X.shape[1] != count:
        raise ValueError(f"{plot} draws points of {count} feature(s), but X has {X.shape[1]}")
    return X


def _points_of(fitted: Fitted, X: Any, y: Any, ax: Axes, count: int, plot: str) -> Array:
    """Return X, or else the model's own points. With its limits set, a plot needs neither."""
    _inputs.same_rows("X", X, y)
    X = fitted.training_points() if X is None else X
    free = [ax.get_autoscalex_on(), ax.get_autoscaley_on()][:count]
    if X is None and (y is not None or any(free)):
        raise ValueError(
            f"{plot} needs X, since this model holds no training points in their own units: "
            f"fit it, and call {plot}(model, X, y)"
        )
    return _with_features([] if X is None else X, count, plot)


def _span(
    values: Array, free: bool, limits: tuple[float, float], pad: float
) -> tuple[float, float]:
    """Return the stretch of one axis to draw: around the values, unless its limits are set."""
    if not free or not len(values):
        return limits
    low, high = values.min(), values.max()
    rounding = 1e-12 * abs(high)
    room = pad * (high - low) if high - low > rounding else max(1, 1e3 * rounding)
    return low - room, high + room


def _draw_classes(ax: Axes, X: Array, y: Any, known: Any = ()) -> None:
    """Draw the classes. Each keeps the look that it has when all the known ones are there."""
    y = np.ravel(y)
    _inputs.same_length("X", len(X), y)
    present = np.unique(y).tolist()
    if any(value != value for value in present):
        raise ValueError("y has missing labels (NaN): drop those points")
    known = np.asarray(known).tolist()
    # The model's classes come first, as they do in its shading. Other labels are not its own.
    shared = list(dict.fromkeys(known + present)) if set(known) & set(present) else []
    options = [shared, [-1, 1], [0, 1], present]
    classes = next((c for c in options if len(c) > 1 and set(present) <= set(c)), [])
    styles = looks(classes)
    lone = looks([-1, 1])[1] | {"color": colors.DATA}  # a lone "cat" has no side
    for value in present:
        name = names(classes)[value] if classes == [-1, 1] and value is not True else str(value)
        label = "class " + name.replace("$", r"\$")  # a label is text, never maths
        ax.plot(*X[y == value].T, **styles.get(value, lone), label=label)


def plot_points(X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw y against X if X has one feature, or the classes in the plane if it has two."""
    if _is_empty(X):
        _inputs.same_length("X", 0, np.ravel(y))
        return plt.gca() if ax is None else ax
    _inputs.same_rows("X", X, y)
    X = _inputs.points(X)
    if X.shape[1] == 1:
        ax = _labelled(ax, "$x$", "$y$")
        ax.plot(X, _inputs.targets(y, "X", len(X)), "o", color=colors.DATA, label="training points")
    else:
        ax = _labelled(ax, "$x_1$", "$x_2$")
        _draw_classes(ax, _with_features(X, 2, "plot_points"), y)
    return ax


def plot_fit(
    model: Any,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    bumps: bool = False,
    band: bool = True,
) -> Axes:
    """Draw a fitted model of one feature across the axes, and the points X, y if given.

    With `bumps`, also draw each term alpha_n k(x, x_n), coloured by the sign of alpha_n. With
    `band`, shade 2 standard deviations of a Gaussian process's f, or an SVR's tube, on each side.
    """
    ax, fitted = _labelled(ax, "$x$", "$y$"), Fitted(model, X)
    x, last = _points_of(fitted, X, y, ax, 1, "plot_fit"), fitted.last
    if bumps and not (hasattr(last, "kernel_") and hasattr(last, "X_fit_")):
        raise ValueError(f"bumps needs a fitted kernel model, such as kl.KernelRidge: got {last!r}")
    if y is not None:
        plot_points(x, y, ax=ax)
    grid = np.linspace(*_span(x, ax.get_autoscalex_on(), ax.get_xlim(), 0), 300)
    f = np.ravel(model.predict(fitted.named(grid[:, None])))
    if len(f) != len(grid):
        raise ValueError(f"plot_fit draws one target, but this model has {len(f) // len(grid)}")
    ax.plot(grid, f, color=colors.FIT, label="fit", zorder=2.2)
    if bumps:
        K = last.kernel_.gram(fitted.transform(grid[::2, None]), last.X_fit_)
        lines = LineCollection(
            [np.column_stack([grid[::2], term]) for term in (K * last.dual_coef_).T],
            colors=np.where(last.dual_coef_ > 0, colors.POSITIVE, colors.NEGATIVE).tolist(),
            linewidths=0.6,
            alpha=0.35,
            zorder=1,
        )
        ax.add_collection(lines, autolim=False)
    shade: dict[str, Any] = {"color": colors.FIT, "alpha": 0.18, "lw": 0}
    if band and "return_std" in inspect.signature(last.predict).parameters:
        _, sd = last.predict(fitted.seen(grid[:, None]), return_std=True)
        ax.fill_between(grid, f - 2 * sd, f + 2 * sd, label="± 2 sd", **shade)
    elif band and hasattr(last, "epsilon") and hasattr(last, "support_"):
        ax.fill_between(grid, f - last.epsilon, f + last.epsilon, label="tube, ± ε", **shade)
    return ax


def plot_boundary(
    model: Any, X: ArrayLike | None = None, y: ArrayLike | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a fitted model of two features, and the points X, y if given.

    The shade is f(x), in bands of 0.5 from -2 to 2, and the solid line is f = 0. An SVM, also in
    a pipeline or a search, gets dashed margins at f = +-1 and a ring on each support vector.
    With three or more classes, each region has the colour of the class predicted there.
    """
    ax, fitted = _labelled(ax, "$x_1$", "$x_2$"), Fitted(model, X)
    X = _points_of(fitted, X, y, ax, 2, "plot_boundary")
    u = np.linspace(*_span(X[:, 0], ax.get_autoscalex_on(), ax.get_xlim(), 0.1), 70)
    v = np.linspace(*_span(X[:, 1], ax.get_autoscaley_on(), ax.get_ylim(), 0.1), 70)
    grid = np.stack(np.meshgrid(u, v), axis=-1).reshape(-1, 2)
    classes, is_svm = getattr(model, "classes_", ()), hasattr(fitted.last, "support_")
    if len(classes) > 2:
        _draw_regions(ax, u, v, model, fitted.named(grid))
    else:
        f = getattr(model, "decision_function", model.predict)(fitted.named(grid))
        _draw_levels(ax, u, v, np.ravel(f), margins=[-1, 1] if is_svm and len(classes) else [])
    if y is not None:
        _draw_classes(ax, X, y, classes)
    if is_svm:
        support = fitted.support_vectors(X, grid)
        if support is None:
            warnings.warn(
                "To ring the support vectors, pass the training points as X", stacklevel=2
            )
        else:
            ax.plot(*support.T, "o", ms=9.5, mfc="none", mec=colors.DATA, mew=0.8)
    return ax


def _draw_levels(ax: Axes, u: Array, v: Array, f: Array, margins: list[int]) -> None:
    if len(f) != len(u) * len(v):
        raise ValueError("plot_boundary draws one target, but this model has several")
    f = f.reshape(len(v), len(u))
    shades = colors.SIGNED(0.5 + 0.055 * np.r_[-5:0, 1:6])
    ax.contourf(u, v, f, np.linspace(-2, 2, 9), colors=shades, extend="both", zorder=0.8)
    for levels, style, width in ([0], "solid", 2), (margins, "dashed", 1):
        if reached := [level for level in levels if f.min() < level < f.max()]:
            ax.contour(u, v, f, reached, colors=colors.FIT, linestyles=style, linewidths=width)


def _draw_regions(ax: Axes, u: Array, v: Array, model: Any, grid: Any) -> None:
    """Shade where each class leads. Scores give smooth borders, if they are what decides."""
    wins = model.predict(grid)[:, None] == model.classes_
    F = model.decision_function(grid) if hasattr(model, "decision_function") else wins
    if F.shape != wins.shape or not wins[range(len(F)), F.argmax(axis=1)].all():
        F = wins
    F = F.T.reshape(-1, len(v), len(u)).astype(float)
    for c, look in enumerate(looks(model.classes_.tolist()).values()):
        lead = F[c] - np.delete(F, c, axis=0).max(axis=0)
        if lead.max() > 0:
            ax.contourf(u, v, lead, [0, lead.max()], colors=look["color"], alpha=0.2, zorder=0.8)
        if lead.min() < 0 < lead.max():
            ax.contour(u, v, lead, [0], colors=colors.FIT, linewidths=1.5)


def plot_gram(K: ArrayLike, *, ax: Axes | None = None, colorbar: bool = True) -> Axes:
    """Draw a matrix with row 0 at the top: zero is white, the largest |entry| is full colour."""
    K = _inputs.floats(K, "K")
    if K.ndim != 2:
        raise ValueError(f"K must be a matrix: got shape {K.shape}")
    ax = _labelled(ax, "column $m$", "row $n$")
    largest = np.abs(K).max() or 1.0
    if ax.get_autoscale_on():
        ax.set(xlim=(-0.5, K.shape[1] - 0.5), ylim=(len(K) - 0.5, -0.5), aspect="equal")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(MaxNLocator(5, integer=True))
    edges = [np.arange(n + 1) - 0.5 for n in K.shape[::-1]]
    mesh = ax.pcolormesh(*edges, K, cmap=colors.SIGNED, vmin=-largest, vmax=largest)
    if colorbar:
        ax.figure.colorbar(mesh, ax=ax, label="$K_{nm}$")
    return ax
