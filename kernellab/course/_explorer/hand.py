"""What a press, a drag or a key on the picture does. Places are fractions of the figure."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._numerics import Array
from .control import Control
from .drag import Drag
from .points import Editable

_HALF_TURN = 180  # degrees, for a drag across the whole of a 3-D panel


class Hand:
    def __init__(
        self,
        panels: list[Any],
        editables: Sequence[Editable],
        drags: Sequence[Drag],
        controls: dict[str, Control],
        set_sliders: Callable[..., object],
    ) -> None:
        if not all(isinstance(drag, Drag) for drag in drags):
            raise TypeError("after draw and ax, only drag(...) goes without a name")
        self._figure = panels[0].get_figure(root=True)
        self.homes = {p: panels[0] if p.ax is None else p.ax for p in editables}
        self.drags, self._controls, self._set_sliders = drags, controls, set_sliders
        self._panels = [*self.homes.values(), *(drag.panel for drag in drags)]
        for ax in self._panels:
            if not hasattr(ax, "viewLim") or ax.get_figure(root=True) is not self._figure:
                raise ValueError("editable and drag each need one panel of the explorer's figure")
        if any(ax.name != "rectilinear" for ax in self.homes.values()):
            raise ValueError("editable points need a flat panel: name one with ax=")
        for name in (name for drag in drags for name in drag.sliders.values()):
            if not isinstance(getattr(controls.get(name), "value", None), int | float | np.number):
                raise ValueError(f"drag names {name!r}, which is not a slider of numbers")
        self.labels: dict[Editable, Any] = {}  # the class that a press adds, if not the second
        self.reset()

    def reset(self) -> None:
        self.labels.clear()
        self._follow: Callable[[Array], None] | None = None
        self._active = next(iter(self.homes), None)
        self._grabs: list[tuple[Editable, int] | None] = [None, None]  # of the last two presses

    def survey(self) -> None:
        """Note where things lie in the frame just drawn. `targets` is what a browser needs."""
        to_figure = self._figure.transFigure.inverted()
        self._boxes = {ax: ax.bbox.transformed(to_figure).frozen() for ax in self._panels}
        self._maps = {ax: (ax.transData + to_figure).frozen() for ax in self._panels}
        self._live = [points for points in self.homes if not points.disabled]
        self._marks: dict[tuple[Editable, Any], Array] = {}  # those in view, by their index
        for points in self._live:
            ax = self.homes[points]
            points.limits = np.sort(ax.viewLim.get_points(), axis=0)
            marks = (points.transform(ax) + to_figure).transform(points.places())
            low, high = self._boxes[ax].padded(1e-6).get_points()
            inside = np.flatnonzero(((low <= marks) & (marks <= high)).all(axis=1))
            self._marks |= {(points, int(index)): marks[index] for index in inside}
        adding = [self.homes[points] for points in self._live if not points.move_only]
        self.targets = {
            "marks": np.round(list(self._marks.values()), 4).tolist(),
            "ring": self._marks[self._ringed].tolist() if self._ringed in self._marks else None,
            "adding": [list(self._boxes[ax].extents) for ax in adding],
            "dragging": [list(self._boxes[d.panel].extents) for d in self.drags],
            "keys": bool(self.homes),
        }

    @property
    def _ringed(self) -> Any:
        return self._active, self._active and self._active.last

    def act(self, event: dict[str, Any]) -> None:
        match event:
            case {"kind": "press", "at": at, "reach": reach}:
                self._press(np.array(at), np.array(reach))
            case {"kind": "move", "at": at} if self._follow:
                self._follow(np.array(at))
            case {"kind": "double"}:  # the first press of the two must not have added the point
                if (grab := self._grabs[0]) and grab == self._grabs[1] and not grab[0].move_only:
                    self._grabs, self._follow = [None, None], None
                    grab[0].delete(grab[1])
            case {"kind": "choose", "by": by}:
                self._choose(by)
            case {"kind": "nudge" | "add" | "delete"} if self._live:
                self._edit_by_key(event)

    def _press(self, at: Array, reach: Array) -> None:
        gaps = {key: np.hypot(*(mark - at) / reach) for key, mark in self._marks.items()}
        grab = min((key for key in gaps if gaps[key] <= 1), key=gaps.__getitem__, default=None)
        self._grabs, self._follow = [self._grabs[1], grab], None
        if grab:
            self._active, index = grab
            self._hold(*grab, offset=self._marks[grab] - at)
            self._active.touch(index)
            return
        for points in self._live:
            if not points.move_only and self._boxes[self.homes[points]].contains(*at):
                self._add(points, at)
                self._hold(points, len(points.places()) - 1, offset=np.zeros(2))
                return
        for drag in self.drags:
            if self._boxes[drag.panel].contains(*at):
                self._follow = self._driver(drag, at)
                self._follow(at)
                return

    def _data(self, ax: Any, at: Array) -> Array:
        return self._maps[ax].inverted().transform(np.clip(at, *self._boxes[ax].get_points()))

    def _add(self, points: Editable, at: Array) -> None:
        self._active = points
        points.add(*self._data(self.homes[points], at), label=self.labels.get(points))

    def _hold(self, points: Editable, index: int, offset: Array) -> None:
        def follow(at: Array) -> None:
            if points.last == index:  # or else the points have been replaced meanwhile
                points.move(index, *self._data(self.homes[points], at + offset))

        self._follow = follow

    def _driver(self, drag: Drag, origin: Array) -> Callable[[Array], None]:
        """Return the function that sets a drag's sliders from the pointer's place."""
        ax = drag.panel
        start = {name: self._controls[name].value for name in drag.sliders.values()}

        def follow(at: Array) -> None:
            values = {}
            for way, name in drag.sliders.items():
                if ax.name == "3d":
                    share = (at - origin)[way] / self._boxes[ax].size[way]
                    target = start[name] - _HALF_TURN * share
                else:
                    target = self._data(ax, at)[way]
                control, steps = self._controls[name], self._controls[name].positions()
                scaled = (ax.xaxis, ax.yaxis)[way].get_transform().transform([*steps, target])
                value = steps[np.nanargmin(np.abs(scaled[:-1] - scaled[-1]))]  # nearest on the page
                if value != control.value and not control.disabled:
                    values[name] = value
            if values:
                self._set_sliders(**values)

        return follow

    def _choose(self, by: int) -> None:
        if every := list(self._marks):
            place = every.index(self._ringed) + by if self._ringed in every else min(by, 0)
            self._active, index = every[place % len(every)]
            self._active.touch(index)

    def _edit_by_key(self, event: dict[str, Any]) -> None:
        points, index = self._ringed
        if event["kind"] == "add":
            points = points if points in self._live else self._live[0]
            self._add(points, self._boxes[self.homes[points]].get_points().mean(axis=0))
        elif self._ringed not in self._marks:
            self._choose(1)
        elif event["kind"] == "delete":
            points.delete(index)
        else:
            ax = self.homes[points]
            at = self._marks[points, index] + self._boxes[ax].size * event["by"]
            points.move(index, *self._data(ax, at))
