"""Editable points: the data of an explorer, as one more control."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import _inputs
from ..._numerics import Array
from .._classes import names

MOST = 500


class Points(tuple[Any, Any]):
    """The pair (X, y), and the index of the point last touched."""

    last: int | None = None


def _floats(values: Any, name: str) -> Array:
    return np.array(_inputs.floats(values, name) if np.size(values) else values, dtype=float)


class Editable:
    """A control for `explore`: points that the learner adds, drags and deletes.

    `draw` gets them as one argument, `X, y = points`, and `points.last` is the index of the point
    last touched, or None. The explorer draws them. A later cell reads the control's `value`.

    Parameters
    ----------
    X : N places on a line, or (N, 2) in the plane. Or a function of other controls that returns
        X or (X, y). The learner's edits outlast a slider, and each choice of a menu has its own.
    y : heights if X is 1-D, labels if it is (N, 2) or `classes` is given, or None.
    ax : the panel that holds the points. By default the first.
    classes : the labels, two or more, if y holds labels. By default those in y.
    least : with fewer points than this, a sentence is shown and `draw` is not called.
    move_only : the learner can neither add nor delete.
    """

    def __init__(
        self,
        X: ArrayLike | Callable[..., Any],
        y: ArrayLike | None = None,
        *,
        ax: Any = None,
        classes: Sequence[Any] | None = None,
        least: int = 1,
        move_only: bool = False,
    ) -> None:
        if classes is not None and not len(classes) == len(set(classes)) >= 2:
            raise ValueError(f"classes must be two or more different labels: got {classes!r}")
        if callable(X) and y is not None:
            raise ValueError("X is a function, so it must return y too: leave y out")
        self.ax, self.move_only = ax, move_only
        self.least = _inputs.integer(least, "least", least=0)
        self.classes = None if classes is None else np.unique(classes)
        self.source = X if callable(X) else None
        self.disabled = False
        self.limits = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])  # two corners
        self.listeners: list[Callable[[], None]] = []
        self.last: int | None = None
        self._X: Any = None
        self._y: Any = None
        # An edit gives a point its own (row of X, y), or None to delete it, whatever is prepared
        # later. A prepared point's number is its row, and an added one's is above MOST.
        self._edits: dict[int, Any] = {}
        self._all_edits: dict[object, dict[int, Any]] = {}  # for each data set
        self._numbers: list[int] = []  # of the points that are there now
        if self.source is None:
            self.load(X, y)

    def load(self, X: Any, y: Any = None, *, chosen: object = ()) -> None:
        """Take other points of the same form, under the edits made to the data set `chosen`."""
        X, classes = _floats(X, "X"), self.classes
        if X.ndim == 0 or X.shape[1:] not in [(), (1,), (2,)]:
            raise ValueError(f"editable points have one or two features: X has shape {X.shape}")
        if len(X) > MOST:
            raise ValueError(f"at most {MOST} points can be editable: X has {len(X)}")
        if self._X is not None and len(X) == 0:
            X, y = self._X[:0], None if self._y is None else []
        if y is None and classes is not None:
            if len(X):
                raise ValueError("with classes, y must give each point's label")
            y = []
        if y is not None:
            y = np.ravel(y)
            _inputs.same_length("X", len(X), y)
            if classes is None and X.shape[1:] == (2,):
                classes = np.unique(y)
                if len(classes) < 2 and set(y.tolist()) <= {-1, 1}:
                    classes = np.array([-1, 1], dtype=np.result_type(y, np.int8))
                if len(classes) < 2:
                    raise ValueError(f"y must have two classes or more, but has {len(classes)}")
            if classes is None:
                y = _floats(y, "y")
            elif strangers := set(y.tolist()) - set(classes.tolist()):
                raise ValueError(f"y holds {strangers.pop()!r}, not one of {classes.tolist()}")
            else:
                y = y.astype(np.result_type(y, classes) if len(y) else classes.dtype)
                names(classes.tolist())  # refuses more than can be drawn
        if self._X is not None and (
            X.shape[1:] != self._X.shape[1:] or (y is None) != (self._y is None)
        ):
            raise ValueError("each set of points must have the form of the first, in X and in y")
        edits = self._all_edits.setdefault(chosen, {})
        last = self._numbers[self.last] if edits is self._edits and self.last is not None else None
        self.classes, self._prepared, self._edits = classes, (X, y), edits
        self._merge(last)

    def _merge(self, last: int | None) -> None:
        X, y = self._prepared
        every = dict(enumerate(zip(X, [None] * len(X) if y is None else y))) | self._edits
        self._numbers = sorted(number for number in every if every[number])
        self._X = np.array([every[n][0] for n in self._numbers]).reshape(-1, *X.shape[1:])
        self._y = None if y is None else np.array([every[n][1] for n in self._numbers], y.dtype)
        self.last = self._numbers.index(last) if last in self._numbers else None

    def _edit(self, edits: dict[int, Any], last: int | None = None) -> None:
        self._edits.update(edits)
        self._merge(last)
        for listener in self.listeners:
            listener()

    def setting(self) -> Points:
        """Return a copy of the points, as `draw` gets them."""
        if self._X is None:
            raise ValueError("these points follow other controls: pass them to explore first")
        points = Points((self._X.copy(), None if self._y is None else self._y.copy()))
        points.last = self.last
        return points

    value = property(setting)

    def add(self, x: float, y: float = 0.0, *, label: Any = None) -> None:
        """Put a point last. `label` is by default the second class. On a line, y is not used."""
        self._check_count_is_free()
        if len(self._X) >= MOST:
            raise ValueError(f"{MOST} points are the most: delete one before you add another.")
        row, target = self._split(x, y)
        if self.classes is not None:
            target = self.classes[1] if label is None else label
            if target not in self.classes.tolist():
                raise ValueError(f"label must be one of {self.classes.tolist()}: got {label!r}")
        number = max([MOST, *self._edits]) + 1
        self._edit({number: (row, target)}, number)

    def move(self, index: int, x: float, y: float = 0.0) -> None:
        """Put a point at (x, y), or as near as the panel's limits allow."""
        number, (row, height) = self._numbers[index], self._split(x, y)
        self._edit({number: (row, height if self.classes is None else self._y[index])}, number)

    def touch(self, index: int) -> None:
        """Make a point the one last touched."""
        self._edit({}, self._numbers[index])

    def delete(self, index: int) -> None:
        self._check_count_is_free()
        self._edit({self._numbers[index]: None})

    def clear(self) -> None:
        self._check_count_is_free()
        self._edit(dict.fromkeys([*range(MOST), *self._edits]))

    def reset(self) -> None:
        for edits in self._all_edits.values():
            edits.clear()
        self._edit({})

    def edits(self) -> list[list[Any]]:
        """Return the edits to the present data set, as numbers that `replay` takes.

        Each is a point's number and, unless it is deleted, its x, its y and its class's index.
        """
        classes = [] if self.classes is None else self.classes.tolist()
        places, edits = self.places().tolist(), []
        for number in sorted(self._edits):
            if edit := self._edits[number]:
                label = [classes.index(edit[1])] if classes else []
                edits.append([number, *places[self._numbers.index(number)], *label])
            elif number < len(self._prepared[0]):
                edits.append([number])
        return edits

    def replay(self, edits: list[list[Any]], last: int | None) -> None:
        """Make some `edits` again, and touch the point of index `last`. Bad ones change nothing."""
        made: dict[int, Any] = {}
        for number, *place in edits:
            made[number := _inputs.integer(number, "a point's number", least=0)] = None
            if place:
                row, height = self._split(*place[:2])
                made[number] = row, height if self.classes is None else self.classes[int(place[2])]
        after = dict.fromkeys(self._numbers, True) | made
        numbers = sorted(number for number in after if after[number])
        if numbers != self._numbers:
            self._check_count_is_free()
        if len(numbers) > MOST:
            raise ValueError(f"at most {MOST} points can be editable: got {len(numbers)}")
        self._edit(made, None if last is None else numbers[last])

    def _check_count_is_free(self) -> None:
        if self.move_only:
            raise ValueError("These points can only be moved.")

    def _split(self, x: float, y: float) -> tuple[Array, float]:
        """Return a place, kept within the limits, as a row of X and a height."""
        place = np.clip([_inputs.number(x, "x"), _inputs.number(y, "y")], *self.limits)
        return (place if self._in_plane else place[0].reshape(self._X.shape[1:])), place[1]

    @property
    def _in_plane(self) -> bool:
        return self._X.shape[1:] == (2,)

    @property
    def on_line(self) -> bool:
        return not self._in_plane and (self._y is None or self.classes is not None)

    def lack(self) -> str:
        """Return a sentence on why there is nothing to draw yet, or an empty one."""
        count = len(self._X)
        if count < self.least:
            have = {0: "are no points", 1: "is 1 point"}.get(count, f"are {count} points")
            return f"There {have}: add at least {self.least - count}{' more' * bool(count)}."
        if absent := [name for name, label in self.names().items() if label not in self._y]:
            which = "Both" if len(self.names()) == 2 else "All"
            return f"{which} classes are needed: add a point of class {' and of '.join(absent)}."
        return ""

    def names(self) -> dict[str, Any]:
        """Return the classes, by the names that a reader should see."""
        labels = [] if self.classes is None else self.classes.tolist()
        return {name: label for label, name in names(labels).items()}

    def places(self) -> Array:
        """Return where each point is drawn. On a line, its height is a fraction of the panel's."""
        if self._in_plane:
            return self._X
        heights = np.full(len(self._X), 0.04) if self.on_line else self._y
        if self.classes is not None:
            heights = heights + 0.06 * np.searchsorted(self.classes, self._y)
        return np.column_stack([self._X, heights])

    def transform(self, ax: Any) -> Any:
        """Return the map from `places` to pixels."""
        return ax.get_xaxis_transform() if self.on_line else ax.transData


editable = Editable
