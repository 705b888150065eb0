"""The page's renderer, as the core of an explorer knows it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .artists import Mark
from .axes import Unknown
from .geometry import Box, onto


class Figure(Unknown):
    """What the build learnt of the lesson's figure. `point` is the pixels in a printer's point."""

    def __init__(self, size: Any, point: float, rc: Any, markers: Any, glyphs: Any) -> None:
        self.bbox, self.transFigure = Box([[0, 0], size]), onto(0, np.array(size))
        self.point, self.rc, self.markers, self.glyphs = point, rc, markers, glyphs
        self.first_color = rc["patch.facecolor"]


class Stage:
    def __init__(self, ax: Any, panels: list[Any]) -> None:
        self.ax, self.panels = ax, panels

    def open(self, first: Callable[[], object], homes: dict[Any, Any]) -> None:
        """The build has made the room."""

    def mark(self, points: Any, ax: Any) -> None:
        from kernellab.course._explorer.marks import mark  # it imports matplotlib: this package

        mark(points, ax)

    def render(self, painter: Callable[[], object]) -> list[Mark]:
        for panel in self.panels:
            panel.wipe()
        painter()
        return [mark for panel in self.panels for mark in panel.marks()]
