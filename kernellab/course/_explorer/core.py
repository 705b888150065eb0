"""Controls and points in, frames out. Nothing here imports a widget or matplotlib."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from .._problems import collected_warnings
from .control import Control
from .drag import Drag
from .freeze import Freezer
from .hand import Hand
from .points import Editable


class Frame(NamedTuple):
    picture: Any
    caption: str
    problems: list[str]


class Renderer(Protocol):
    ax: Any  # the first argument of `draw`
    panels: list[Any]  # the same axes, in a flat list

    def open(self, first: Callable[[], object], homes: dict[Editable, Any]) -> None:
        """Make room for what `first` draws, and for the editable points on their panels."""

    def render(self, painter: Callable[[], object]) -> Any:
        """Wipe the last frame, and return the picture of what `painter` draws."""

    def mark(self, points: Editable, ax: Any) -> None:
        """Draw editable points."""


class Explorer:
    def __init__(
        self,
        draw: Callable[..., object],
        stage: Renderer,
        inputs: dict[str, Control | Editable],
        fixed: dict[str, Any],
        enabled: dict[str, Callable[..., bool]],
        drags: Sequence[Drag] = (),
    ) -> None:
        """Draw the first frame. An error in that frame raises."""
        self.stage, self._inputs = stage, inputs
        self.given = draw, inputs, fixed, enabled, drags  # enough to make it on another stage
        self.controls = {name: c for name, c in inputs.items() if isinstance(c, Control)}
        self.editables = {name: c for name, c in inputs.items() if isinstance(c, Editable)}
        self._start = {name: control.value for name, control in self.controls.items()}
        self._freezer = Freezer(draw)
        self._draw, self._fixed = self._freezer.draw, self._freezer.keep(fixed)
        if unknown := enabled.keys() - inputs.keys():
            raise ValueError(f"enabled names {sorted(unknown)}, which are not controls")
        self._rules = {name: self._rule(rule, "enabled", inputs) for name, rule in enabled.items()}
        prepared = [points for points in self.editables.values() if points.source]
        self._sources = {p: self._rule(p.source, "editable", self.controls) for p in prepared}
        self._loaded_for: dict[Editable, list[Any]] = {}
        self._drawn = self._taken_by(draw)
        inspect.signature(draw).bind_partial(None, **dict.fromkeys([*fixed, *self._drawn]))
        self._paused = False
        self.on_frame: Callable[[], object] = lambda: None

        editables = list(self.editables.values())
        self.hand = Hand(stage.panels, editables, drags, self.controls, self.move)
        self.place()
        with collected_warnings():  # the frame below reports them
            stage.open(self._paint, self.hand.homes)
        self.refresh()
        for points in editables:
            points.listeners.append(self.refresh)

    def _rule(self, rule: Any, owner: str, known: dict[str, Any]) -> tuple[Any, list[str]]:
        """Return a function of controls, cut loose from the notebook, and those controls' names."""
        parameters = inspect.signature(rule).parameters
        needed = {name for name, p in parameters.items() if p.default is p.empty}
        if unknown := needed - known.keys():
            raise ValueError(f"{owner} names {sorted(unknown)}, which are not controls")
        return self._freezer.keep(rule), [name for name in parameters if name in known]

    def _taken_by(self, draw: Callable[..., object]) -> list[str]:
        """Return the controls that `draw` gets. It may leave out those that only choose points."""
        parameters = inspect.signature(draw).parameters
        takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        spare = {name for _, names in self._sources.values() for name in names} - parameters.keys()
        return [name for name in self._inputs if takes_all or name not in spare]

    def _values(self, names: list[str]) -> dict[str, Any]:
        return {name: self._inputs[name].setting() for name in names}

    def arguments(self) -> dict[str, Any]:
        """Return what `draw` gets after the axes."""
        return self._fixed | self._values(self._drawn)

    def _paint(self) -> None:
        self.place()
        self._freezer.undo_edits()
        lacks = [points.lack() for points in self.editables.values() if not points.disabled]
        caption = next(filter(None, lacks), "") or self._draw(self.stage.ax, **self.arguments())
        self._paint_points(caption if isinstance(caption, str) else "")

    def _paint_points(self, caption: str = "") -> None:
        self._caption = caption
        for points, ax in self.hand.homes.items():
            if not points.disabled:
                self.stage.mark(points, ax)

    def render(self) -> Frame:
        """Draw the present settings. An error leaves the backdrop and points, and is reported."""
        errors = []
        with collected_warnings() as warned:
            try:
                picture = self.stage.render(self._paint)
            except Exception as error:
                errors.append(f"{type(error).__name__}: {error}")
                picture = self.stage.render(self._paint_points)
        return Frame(picture, self._caption, errors + warned)

    def refresh(self, change: object = None) -> None:
        if not self._paused:
            self.frame = self.render()
            self.hand.survey()
            self.on_frame()

    def _set(self, values: dict[str, Any], undone: Iterable[Editable] = ()) -> None:
        """Set controls, and undo the edits of some points. Both may call `refresh`, which waits."""
        self._paused = True
        try:
            for points in undone:
                points.reset()
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._paused = False

    def place(self, **values: Any) -> None:
        """Set controls, load the points that follow them, and enable what applies. Do not draw."""
        self._set(values)
        for points, (source, names) in self._sources.items():
            controls = [self.controls[name] for name in names]
            # A choice may be an array, so it is compared by its name.
            key = [c.shown() if c.is_menu else repr(c.value) for c in controls]
            if self._loaded_for.get(points) != key:
                data = source(**self._values(names))
                X, y = data if isinstance(data, tuple) else (data, None)
                points.load(X, y, chosen=tuple(c.shown() for c in controls if c.is_menu))
                self._loaded_for[points] = key
        for name, (rule, names) in self._rules.items():
            self._inputs[name].disabled = not rule(**self._values(names))

    def move(self, **values: Any) -> Frame:
        """Set several controls, and draw once."""
        self._set(values)
        self.refresh()
        return self.frame

    def reset(self) -> Frame:
        """Go back to the start: the controls, the points, and the class that a press adds."""
        self.hand.reset()
        self._set(self._start, undone=self.editables.values())
        return self.move()

    def settings(self) -> str:
        """Return the controls that apply, with their values, as one line."""
        live = [control for control in self.controls.values() if not control.disabled]
        return ", ".join(f"{control.description} = {control.shown()}" for control in live)

    def __repr__(self) -> str:
        return "\n".join([self.frame.caption or self.settings(), *self.frame.problems])
