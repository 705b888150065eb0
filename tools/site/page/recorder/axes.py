"""A flat panel. Its place, limits and labels are those of the backdrop, and cannot change."""

import re
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from . import fields, geometry
from .artists import (
    Arrow,
    Artist,
    Line2D,
    LineCollection,
    Mark,
    Polygon,
    Rectangle,
    long_names,
    points,
)
from .geometry import Box, Transform, blend, onto
from .paints import several
from .text import Text


class Unknown:
    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"The website cannot record {type(self).__name__}.{name}")


class Axis(Unknown):
    def __init__(self, ends: Any, limits: Any, scale: tuple[Any, ...], label: str) -> None:
        self.limits, self._label = tuple(limits), label
        self._scale: Transform = getattr(geometry, scale[0])(*scale[1:])
        self.from_share = onto(*ends)
        to_share = onto(*self._scale.transform(limits)).inverted()
        self.to_pixels = self._scale + to_share + self.from_share

    def get_transform(self) -> Transform:
        return self._scale

    def get_label_text(self) -> str:
        return self._label


class Panel(Unknown):
    """What flat and 3-D panels share."""

    def __init__(self, figure: Any, corners: Any) -> None:
        self.figure, self.bbox = figure, Box(corners)
        self.transAxes = onto(*self.bbox.get_points())
        self.children: list[Any] = []

    def get_figure(self, root: bool) -> Any:
        return self.figure


def lines(*given: Any, **style: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Read the arguments of `plot`. Yield each line's coordinates, and its style."""
    style = long_names(style)
    if isinstance(given[-1], str):
        given, (marker, dashes) = given[:-1], re.split("(--|-\\.|-|:|$)", given[-1])[:2]
        style = {"marker": marker or "None", "linestyle": dashes} | style
    columns = [np.asarray(values, dtype=float) for values in given]
    columns = [np.atleast_1d(c)[:, None] if c.ndim < 2 else c for c in columns]
    if len(columns) == 1:
        columns.insert(0, np.arange(len(columns[0]))[:, None])
    for coordinates in zip(*(column.T for column in np.broadcast_arrays(*columns))):
        yield coordinates, style


class Axes(Panel):
    name = "rectilinear"

    def __init__(
        self, figure: Any, corners: Any, axes: Any, title: str, cycle: list[str], blanks: Any
    ) -> None:
        """`blanks` are the backdrop's empty lines and images, which a frame may fill."""
        super().__init__(figure, corners)
        ends = self.bbox.get_points().T
        self.xaxis, self.yaxis = x, y = [Axis(e, *axis) for e, axis in zip(ends, axes)]
        self.viewLim = Box(np.transpose([x.limits, y.limits]))
        self.transData = blend(x.to_pixels, y.to_pixels)
        self._title, self._cycle, self._blanks = title, cycle, blanks

    def wipe(self) -> None:
        self.lines, self.images = (
            [blank and kind(*blank[0], **blank[1]) for blank in blanks]
            for kind, blanks in zip((Line2D, fields.Mesh), self._blanks)
        )
        self.children, self._colored = [*filter(None, self.lines + self.images)], 0

    def marks(self) -> Iterator[Mark]:
        for child in self.children:
            yield from child.marks(self)

    def get_title(self) -> str:
        return self._title

    def get_xlim(self) -> tuple[float, float]:
        return self.xaxis.limits

    def get_ylim(self) -> tuple[float, float]:
        return self.yaxis.limits

    def get_xaxis_transform(self) -> Transform:
        return blend(self.xaxis.to_pixels, self.yaxis.from_share)

    def get_yaxis_transform(self) -> Transform:
        return blend(self.xaxis.from_share, self.yaxis.to_pixels)

    def get_autoscale_on(self) -> bool:
        return False

    get_autoscalex_on = get_autoscaley_on = get_autoscale_on

    def add_artist(self, artist: Artist, autolim: bool = False) -> Any:
        self.children.append(artist)
        return artist

    add_patch = add_collection = add_artist

    def plot(self, *given: Any, **style: Any) -> list[Line2D]:
        made = [self.add_artist(Line2D(*xy, **look)) for xy, look in lines(*given, **style)]
        for line in made:
            if "color" not in line.style:
                line.style["color"] = self._cycle[self._colored % len(self._cycle)]
                self._colored += 1
        return made

    def scatter(self, x: Any, y: Any, *, c: Any, **style: Any) -> None:
        xy, style = points(x, y), {"zorder": 1} | style
        for place, color in zip(xy, several(c, len(xy))):
            self.add_artist(Line2D(*place, marker="o", color=color, **style))

    def axvline(self, x: float, **style: Any) -> None:
        self.add_artist(Line2D(x, [0, 1], transform=self.get_xaxis_transform(), **style))

    def axhline(self, y: float, **style: Any) -> None:
        self.add_artist(Line2D([0, 1], y, transform=self.get_yaxis_transform(), **style))

    def axvspan(self, left: float, right: float, **style: Any) -> None:
        style["transform"] = self.get_xaxis_transform()
        self.add_artist(Rectangle((left, 0), right - left, 1, **style))

    def vlines(self, x: Any, low: Any, high: Any, **style: Any) -> None:
        ends = np.broadcast_arrays(points(x, low), points(x, high))
        self.add_artist(LineCollection(np.stack(ends, axis=1), **style))

    def errorbar(self, x: Any, y: Any, yerr: Any, *, capsize: float = 0, **style: Any) -> None:
        self.plot(x, y, **style)
        self.vlines(x, y - yerr, y + yerr, **style)
        for end in y - yerr, y + yerr:
            self.plot(x, end, "_", markersize=2 * capsize, **style)

    def fill(self, x: Any, y: Any, **style: Any) -> None:
        self.add_artist(Polygon(points(x, y), **style))

    def fill_between(self, x: Any, one: Any, other: Any = 0, **style: Any) -> None:
        self.add_artist(Polygon(np.vstack([points(x, one), points(x, other)[::-1]]), **style))

    def bar(self, x: Any, height: Any, width: float = 0.8, *, color: Any, **style: Any) -> None:
        tops = points(x, height)
        for (middle, top), face in zip(tops, several(color, len(tops))):
            self.add_artist(Rectangle((middle - width / 2, 0), width, top, fc=face, **style))

    def stairs(self, heights: Any, edges: Any, *, fill: bool = False, **style: Any) -> None:
        x, y = np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0]
        self.add_artist(Polygon(points(x, y), lw=0, **style) if fill else Line2D(x, y, **style))

    def arrow(
        self, x: float, y: float, dx: float, dy: float, *, width: float, **style: Any
    ) -> None:
        head, length = style.pop("head_width", 3 * width), np.hypot(dx, dy) or 1e-12
        tip = length + (0 if style.pop("length_includes_head", False) else 1.5 * head)
        side = np.array(
            [[0, width / 2], [tip - 1.5 * head, width / 2], [tip - 1.5 * head, head / 2]]
        )
        outline = np.vstack([side, [tip, 0], side[::-1] * [1, -1]])
        self.add_artist(Polygon(outline @ [[dx, dy], [-dy, dx]] / length + (x, y), **style))

    def annotate(self, text: str, xy: Any, xytext: Any, *, arrowprops: dict[str, Any]) -> None:
        if text:
            raise ValueError("The website draws an annotation's arrow only: use text for its words")
        self.add_artist(Arrow(xytext, xy, **arrowprops))

    def text(self, x: float, y: float, text: object, **style: Any) -> None:
        self.add_artist(Text(x, y, text, **style))

    def contour(self, *given: Any, **style: Any) -> None:
        self.children += fields.contours(*given, **style)

    def contourf(self, *given: Any, **style: Any) -> None:
        self.children += fields.bands(*given, **style)

    def pcolormesh(self, x: Any, y: Any, values: Any, **style: Any) -> None:
        self.add_artist(fields.Mesh(x, y, values, **style))

    def imshow(self, values: Any, *, clim: Any, interpolation: str, **style: Any) -> None:
        y, x = (np.arange(count + 1) - 0.5 for count in np.shape(values))
        self.pcolormesh(x, y, values, vmin=clim[0], vmax=clim[1], **{"zorder": 0} | style)
