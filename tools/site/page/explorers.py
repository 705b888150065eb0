"""Run a lesson's explorer: its own core and `draw`, on axes that record."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from kernellab.course._explorer.control import Control
from kernellab.course._explorer.core import Explorer

from . import carried, events


class Steps(Control):
    """A control whose value is one of a list."""

    def __init__(self, description: str, step: int, steps: list[Any], settings: list[Any]) -> None:
        self.description, self.step, self._steps, self._settings = (
            description,
            step,
            steps,
            settings,
        )

    def setting(self) -> Any:
        return self._settings[self.step]

    @property
    def value(self) -> Any:
        return self._steps[self.step]

    @value.setter
    def value(self, value: Any) -> None:  # by identity, since a choice may be an array
        self.step = [setting is value for setting in self._steps].index(True)


class Menu(Steps):
    is_menu = True

    def shown(self) -> str:
        return str(self.step)


_open: dict[str, Explorer] = {}


def act(file: str, view: dict[str, Any], event: dict[str, Any]) -> dict[str, Any]:
    """Return the frame after an event. An explorer that is not yet open starts from `view`."""
    reply: dict[str, Any] = {}
    refusals = []
    if file not in _open:
        backdrop, given = carried.loads(Path(file).read_bytes())
        _open[file], reply["backdrop"] = Explorer(*given), np.frombuffer(backdrop, np.uint8)
        refusals = _restore(_open[file], view)
    explorer: Any = _open[file]
    for name, index in view.get("classes", {}).items():
        points = explorer.editables[name]
        explorer.hand.labels[points] = points.classes[index]
    refusals += events.apply(explorer, event)
    inputs = explorer.controls | explorer.editables
    return reply | {
        "marks": explorer.frame.picture,
        "caption": explorer.frame.caption,
        "problems": refusals + explorer.frame.problems,
        "targets": explorer.hand.targets,
        "steps": {name: control.step for name, control in explorer.controls.items()},
        "edits": {name: _as_text(points) for name, points in explorer.editables.items()},
        "off": [name for name, part in inputs.items() if part.disabled],
    }


def _as_text(points: Any) -> str:
    """Return the edits as they stand in a link, or nothing if there are none."""
    edits = [[n, *(json.loads(f"{v:.7g}") for v in rest)] for n, *rest in points.edits()]
    touched = edits or points.last is not None
    return json.dumps([points.last, *edits], separators=(",", ":")) if touched else ""


def _restore(explorer: Explorer, view: dict[str, Any]) -> list[str]:
    edited = {name: text for name, text in view.get("edits", {}).items() if text}
    explorer.move(**events.values(explorer, view.get("steps", {})))
    refusals = []
    for name, text in edited.items():
        try:
            last, *edits = json.loads(text)
            explorer.editables[name].replay(edits, last)
        except (ValueError, TypeError, LookupError):
            refusals.append(f"The link's {name} could not be read, so these are the lesson's.")
    return refusals
