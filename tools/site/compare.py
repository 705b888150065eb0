"""Check that the page shows what the notebook shows: the same caption, and nearly its picture."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.patheffects import AbstractPathEffect
from PIL import Image, ImageFilter

from kernellab.course._explorer.core import Explorer

from .node import Call, call_all
from .page import events

SHIFT = 2  # pixels by which ink may move: matplotlib puts an image's cells on whole pixels
PLAIN, FAINT = 40, 12  # levels of 255 in any channel: the least gap at a pixel, and over a patch
MOST_NOTICED = 30  # pixels: a missing point, letter or short thin line makes more


class _Unsnapped(AbstractPathEffect):
    def draw_path(
        self, renderer: Any, gc: Any, tpath: Any, affine: Any, rgbFace: Any = None
    ) -> None:
        gc.set_snap(False)
        renderer.draw_path(gc, tpath, affine, rgbFace)


# A canvas may have any size, so matplotlib must not fit lines, markers and letters to its pixels.
STYLE: Any = {"text.hinting": "no_hinting", "path.effects": [_Unsnapped()]}


class View(NamedTuple):
    """An event, and the notebook's frame after it."""

    file: str
    event: dict[str, Any]
    name: str
    picture: Image.Image
    words: list[str]


def _settings(explorer: Explorer) -> list[dict[str, int]]:
    """Return the start, each menu's choices, and each slider's ends where it is enabled."""
    choices: list[dict[str, int]] = [{}]
    for name, control in explorer.controls.items():
        others = [n for n, v in enumerate(control.positions()) if v is not control.value]
        choices += [{name: n} for n in others if control.is_menu]
    sliders = {name: control for name, control in explorer.controls.items() if not control.is_menu}
    ends = []
    for choice in choices:
        if sliders:
            explorer.move(**events.values(explorer, choice))
            for name in [name for name, slider in sliders.items() if not slider.disabled]:
                ends += [choice | {name: n} for n in (0, len(sliders.pop(name).positions()) - 1)]
            explorer.reset()
    return choices + ends


def _events(explorer: Explorer) -> Iterator[list[dict[str, Any]]]:
    for steps in _settings(explorer):
        yield [{"kind": "set", "steps": steps}]
    targets = explorer.hand.targets
    for left, low, right, high in targets["adding"] + targets["dragging"]:
        at = [
            [left + u * (right - left), low + v * (high - low)]
            for u, v in [(0.313, 0.787), (0.619, 0.709)]  # not midway between two steps
        ]
        yield [{"kind": "press", "at": at[0], "reach": [1e-6] * 2}, {"kind": "move", "at": at[1]}]
    for name, points in explorer.editables.items():
        yield [{"kind": "choose", "by": 1}, {"kind": "nudge", "by": [0.1, 0.1]}]
        if not points.move_only:
            yield [{"kind": "clear", "name": name}, {"kind": "add"}]


def views(explorer: Explorer, file: str) -> Iterator[View | Call]:
    """Put the lesson's own explorer through its paces, and leave it at its start."""
    for script in _events(explorer):
        yield Call("explorers:act", [file, {}, {"kind": "reset"}], [file])
        for event in script:
            refusals = events.apply(explorer, event)
            picture, caption, problems = explorer.frame
            name = explorer.settings() + f" after {event['kind']}" * (event["kind"] != "set")
            yield View(file, event, name, picture, [caption, *refusals, *problems])
        explorer.reset()


def _nearby(pixels: Any, best: Any) -> Any:
    """Return the `best` of the values within SHIFT of each pixel."""
    pixels = pixels.copy()
    for turned in SHIFT * [pixels, pixels.swapaxes(0, 1)]:
        turned[1:] = best(turned[1:], turned[:-1])
        turned[:-1] = best(turned[1:], turned[:-1])
    return pixels


def _beyond(P: Any, Q: Any) -> Any:
    """Return how far each value of P lies outside the range of Q's values near it."""
    return P - np.minimum(P, _nearby(Q, np.maximum)) + np.maximum(P, _nearby(Q, np.minimum)) - P


def noticed(one: Image.Image, other: Image.Image) -> int:
    """Count the pixels that are unlike all near them in the other picture."""
    A, B = (np.asarray(picture.filter(ImageFilter.BoxBlur(1))) for picture in (one, other))
    gaps = reduce(np.maximum, np.maximum(_beyond(A, B), _beyond(B, A)).transpose(2, 0, 1))
    return int(np.sum((gaps > PLAIN) | (_nearby(gaps, np.minimum) > FAINT)))


def _fault(view: View, reply: dict[str, Any]) -> str:
    if "error" in reply:
        return reply["error"]
    if (words := [reply["caption"], *reply["problems"]]) != view.words:
        return f"the page says {words}, and the notebook {view.words}"
    count = noticed(view.picture, reply["picture"])
    return f"the pictures differ at {count} pixels" * (count > MOST_NOTICED)


def faults(python: Path, steps: list[View | Call], pictures: Path | None = None) -> list[str]:
    """Replay `views` in the page's Python. Save each pair in `pictures`, matplotlib's on top."""
    calls = [
        Call("explorers:act", [s.file, {}, s.event], [s.file], s.picture.size)
        if isinstance(s, View)
        else s
        for s in steps
    ]
    found = []
    for n, (view, reply) in enumerate(zip(steps, call_all(python, calls))):
        if not isinstance(view, View):
            continue
        label = f"{Path(view.file).stem}-{n:03}"
        if fault := _fault(view, reply):
            found.append(f"{label}, at {view.name}: {fault}")
        if pictures and "picture" in reply:
            pair = np.vstack([np.asarray(view.picture), reply["picture"]])
            Image.fromarray(pair).save(pictures / f"{label}.png", compress_level=1)
    return found
