"""Turn a lesson's live explorer into the file that a page opens, and the facts for its HTML."""

import ast
from pathlib import Path
from typing import Any, NamedTuple

from kernellab.course._explorer.core import Explorer
from kernellab.course._explorer.points import Editable
from kernellab.course._explorer.stage import DENSITY
from kernellab.course._explorer.still import encode
from kernellab.course._explorer.words import instructions

from . import backdrop, carry, stand_ins
from .page.explorers import Menu, Steps
from .page.recorder.stage import Stage
from .page.wire import pack


class Field(NamedTuple):
    """A control, as the page shows it."""

    description: str
    labels: list[str]
    start: int
    is_slider: bool
    disabled: bool


class Export(NamedTuple):
    file: str
    still: bytes  # the first frame, as a PNG
    fields: dict[str, Field]
    classes: dict[str, list[str]]  # of each set of points that can be added to
    points: list[str]  # the names of the editable points
    help: str
    caption: str
    size: list[float]  # in the marks' pixels
    width: int  # in CSS pixels


def _field(explorer: Explorer, name: str) -> tuple[Field, list[Any]]:
    """Return a control's field, and what `draw` gets at each of its steps."""
    control, labels, settings = explorer.controls[name], [], []
    start, label = control.value, control.shown()
    for position in control.positions():
        control.value = position
        labels.append(control.shown())
        settings.append(control.setting())
    control.value = start
    if label not in labels or len(set(labels)) < len(labels):
        raise ValueError(f"{name} must start on one of its steps, and each must have its own label")
    is_slider = not (control.is_menu or isinstance(start, bool))
    field = Field(control.description, labels, labels.index(label), is_slider, control.disabled)
    return field, settings


def _strings(cells: dict[str, str]) -> list[str]:
    nodes = (node for source in cells.values() for node in ast.walk(ast.parse(source)))
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def export(
    explorer: Explorer, file: Path, cells: dict[str, str], namespace: dict[str, Any]
) -> Export:
    """Call this right after the explorer's cell, while the namespace is as `draw` knows it."""
    stage: Any = explorer.stage
    fields, recipes = {}, dict[int, Any]()
    for name, control in explorer.controls.items():
        fields[name], settings = _field(explorer, name)
        kind = Menu if control.is_menu else Steps
        recipes[id(control)] = (
            kind,
            (control.description, fields[name].start, control.positions(), settings),
        )
    for points in explorer.editables.values():
        recipes[id(points)] = object.__new__, (Editable,), vars(points) | {"listeners": []}
    with stage.backdrop():
        recipes[id(stage.figure)] = stand_ins.figure(stage.figure, _strings(cells))
        recipes |= {id(ax): stand_ins.panel(ax) for ax in stage.panels}
    with stage.backdrop():
        marks = pack(backdrop.trace(stage.figure))
    recipes[id(stage)] = Stage, (stage.ax, stage.panels)
    draw, *rest = explorer.given
    saved = carry.dumps(
        (marks, (draw, stage, *rest)), cells, namespace, lambda v: recipes.get(id(v))
    )
    file.write_bytes(saved)
    classes = {name: list(p.names()) for name, p in explorer.editables.items() if not p.move_only}
    size, (still, caption, _) = stage.figure.bbox.size.tolist(), explorer.reset()
    width = round(size[0] / DENSITY)
    return Export(
        file.name,
        encode(still, "png"),
        fields,
        classes,
        [*explorer.editables],
        instructions(explorer),
        caption,
        size,
        width,
    )
