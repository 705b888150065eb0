"""An orthographic 3-D panel. Its panes and axes turn with the view, so it draws them too.

A `place` is a point in the panel's box, which runs from -1/2 to 1/2 along each axis.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kernellab._numerics import Array

from .artists import Artist, Line2D, Mark, Polygon
from .axes import Panel, lines
from .geometry import Box, Transform, linear, onto
from .text import Text

_BEHIND = -1e8  # the z of the box, which is under the data whatever their zorder
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_TICK = np.array([[-0.008], [0.016]])  # how far a tick's ends lie outside the box


class Poly3DCollection(Polygon):
    takes = "linewidth facecolor edgecolor"
    join = "round"

    def __init__(self, verts: Any, **style: Any) -> None:
        if len(verts) != 1 or "zorder" in style:
            raise ValueError("The website draws a Poly3DCollection of one polygon, with no zorder")
        self.xyz = np.array([*verts[0], verts[0][0]], dtype=float)
        super().__init__(self.xyz[:-1, :2], **style)


@dataclass(slots=True)  # so that setting any other attribute raises
class Axis3D:
    limits: tuple[float, float]
    autoscale: bool
    ticks: dict[float, str]  # with their labels
    auto_ticks: bool
    tickpad: float
    label_text: str
    labelpad: float
    rotate_label: bool | None
    styles: dict[str, dict[str, Any]]  # of its pane, grid, line, tick, number and label

    get_transform = staticmethod(linear)

    def set(self, *, ticks: Any = None, **given: Any) -> None:
        if ticks is not None:
            self.set_ticks(ticks)
        for name, value in given.items():
            if name not in ("label_text", "rotate_label"):
                raise TypeError(f"The website cannot set a 3-D axis's {name}")
            setattr(self, name, value)

    def set_ticks(self, ticks: Any) -> None:
        low, high = self.limits  # for other ticks, matplotlib changes the limits or the format
        if any(tick % 1 or abs(tick) >= 1000 or not low <= tick <= high for tick in ticks):
            raise ValueError(f"The website needs small whole ticks within the limits, not {ticks}")
        self.ticks = {tick: str(int(tick)).replace("-", "−") for tick in ticks}
        self.auto_ticks = False


class Axes3D(Panel):
    name = "3d"

    def __init__(self, figure: Any, corners: Any, window: Any, axes: Any, box: Any) -> None:
        """`window` is the part of the view that the panel shows. `box` has the keys used below."""
        super().__init__(figure, corners)
        self.viewLim, self._axes, self._box = Box(window), axes, box
        self.transData: Transform = onto(*self.viewLim.get_points()).inverted() + self.transAxes
        self.wipe()

    def __setattr__(self, name: str, value: Any) -> None:
        if "zaxis" in vars(self):  # the last that `wipe` sets: a new name would have no effect
            getattr(self, name)
        super().__setattr__(name, value)

    def wipe(self) -> None:
        self.children = []
        self.view_init(*self._box["view"])
        self.xaxis, self.yaxis, self.zaxis = map(replace, self._axes)

    def view_init(self, elev: float, azim: float) -> None:
        if abs(elev) >= 90:
            raise ValueError(f"The website needs elev between -90 and 90, not {elev}")
        tilt, turn = np.radians([elev, azim])
        eye = np.array([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        self._to_view = (np.array([right, np.cross(eye, right)]) * self._box["edges"]).T
        self._far = np.where(eye < -1e-9, 0.5, -0.5)  # the corner where the panes meet
        if abs(eye[1]) > 1 - 1e-12:  # both ends of x are as far, and matplotlib takes the upper
            self._far[0] = 0.5

    def set_yticks(self, ticks: Any) -> None:
        self.yaxis.set_ticks(ticks)

    def set_zlim(self, limits: tuple[float, float]) -> None:
        if self.zaxis.auto_ticks or limits[0] >= limits[1]:
            raise ValueError("The website's set_zlim needs fixed zticks, and limits that increase")
        self.zaxis.limits, self.zaxis.autoscale = limits, False

    def plot(self, x: Any, y: Any, z: Any, *form: str, color: Any, **style: Any) -> None:
        for xyz, look in lines(*map(np.ravel, (x, y, z)), *form, color=color, **style):
            self.children.append((Line2D([], [], **look), np.column_stack(xyz)))

    def add_collection3d(self, polygon: Poly3DCollection, *, autolim: bool = True) -> None:
        """`autolim` has no effect, as in matplotlib when the limits are fixed."""
        if any(isinstance(child, Polygon) for child, _ in self.children):
            raise ValueError("The website cannot sort by depth, so it draws one Poly3DCollection")
        polygon.zorder = self._box["zorder"]
        self.children.append((polygon, polygon.xyz))

    def plot_surface(
        self, x: Any, y: Any, z: Any, *, color: Any, shade: bool, **style: Any
    ) -> None:
        if shade or np.shape(z) != (2, 2):
            raise ValueError("The website's plot_surface needs a 2 by 2 grid, and shade=False")
        corners = np.dstack([x, y, z])[[0, 0, 1, 1], [0, 1, 1, 0]]
        self.add_collection3d(Poly3DCollection([corners], facecolor=color, **style))

    def project(self, xyz: Any) -> Array:
        """Return where some points of the data lie in the view, which `transData` takes."""
        low, high = np.transpose([axis.limits for axis in (self.xaxis, self.yaxis, self.zaxis)])
        return ((xyz - low) / (high - low) - 0.5) @ self._to_view

    def marks(self) -> Iterator[Mark]:
        axes = self.xaxis, self.yaxis, self.zaxis
        if self.children and any(axis.autoscale for axis in axes):
            raise ValueError("The website cannot autoscale a 3-D panel: set xlim, ylim and zlim")
        parts = [part for way, axis in enumerate(axes) for part in self._parts(way, axis)]
        for layer, part in parts:
            yield from (mark | {"z": _BEHIND + layer, "clip": None} for mark in part.marks(self))
        for child, xyz in self.children:
            child.xy = self.project(xyz)
            yield from child.marks(self)

    def _parts(self, way: int, axis: Axis3D) -> Iterator[tuple[int, Artist]]:
        """Yield an axis's pane (layer 0), its grid (layer 1), and its line, ticks and text."""
        styles, far, view, (low, high) = axis.styles, self._far, self._to_view, axis.limits
        along, side = np.eye(3)[[way, 1 if way == 0 else 0]]
        across = 1 - along
        # The line is the edge of a pane that lies opposite the far corner, along `side`.
        middle = far * (across - 2 * side)
        step = np.sign(middle) * self._box["point"]

        def line(places: Any, kind: str) -> Line2D:
            return Line2D(*(places @ view).T, **styles[kind])

        yield 0, Polygon(np.insert(_SQUARE, way, far[way], axis=1) @ view, **styles["pane"])
        yield 2, line(middle + np.outer([-0.5, 0.5], along), "line")
        for tick, number in axis.ticks.items():
            if abs(share := (tick - low) / (high - low) - 0.5) <= 0.5 + 1e-10:
                if styles["grid"]:
                    yield 1, line(share * along + np.array([middle, far * across, -middle]), "grid")
                place = middle + share * along
                yield 2, line(place + _TICK * np.sign(middle) * side, "tick")
                x, y = (place + (axis.tickpad + 8) * step) @ view
                yield 2, Text(x, y, number, **styles["number"])
        turns = len(axis.label_text) > 4 if axis.rotate_label is None else axis.rotate_label
        angle = 90 - np.degrees(np.arctan2(*view[way])) % 180 if turns else 0  # never upside down
        x, y = (middle + (axis.labelpad + 21) * step) @ view
        yield 2, Text(x, y, axis.label_text, rotation=angle, **styles["label"])
