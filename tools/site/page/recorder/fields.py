"""Values on a grid, as contours or as an image."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernellab._numerics import Array

from .artists import Artist, Mark, Polygon
from .paints import several

_ENDLESS = 1e250


def _tracer(x: Any, y: Any, z: Any) -> Any:
    from contourpy import contour_generator  # here, since most explorers need none

    kinds: Any = {"line_type": "ChunkCombinedCode", "fill_type": "ChunkCombinedCode"}
    return contour_generator(x, y, z, **kinds)


class Contour(Polygon):
    zorder = 2
    join, usual_width = "round", "lines.linewidth"


class Band(Polygon):
    def shapes(self, ax: Any) -> Iterator[Mark]:
        return (shape | {"seamless": True} for shape in super().shapes(ax))


def contours(x: Any, y: Any, z: Any, levels: Any, *, colors: Any, **style: Any) -> Iterator[Artist]:
    tracer, style = _tracer(x, y, z), {"fill": False} | style
    for level, color in zip(levels, several(colors, len(levels))):
        (xy,), (codes,) = tracer.lines(level)
        if xy is not None:
            dashes = {"linestyles": "dashed" if level < 0 else "solid"}
            yield Contour(xy, codes, color=color, **dashes | style)


def bands(
    x: Any,
    y: Any,
    z: Any,
    levels: Any,
    *,
    colors: Any = None,
    cmap: Any = None,
    vmin: float | None = None,
    vmax: float | None = None,
    extend: str = "neither",
    **style: Any,
) -> Iterator[Artist]:
    below, above = extend in ("both", "min"), extend in ("both", "max")
    edges = np.array([*[-_ENDLESS] * below, *levels, *[_ENDLESS] * above], dtype=float)
    if colors is None:
        low, high = levels[0] if vmin is None else vmin, levels[-1] if vmax is None else vmax
        colors = cmap(((edges[:-1] + edges[1:]) / 2 - low) / (high - low))
    edges[0] -= np.min(z) == edges[0]  # the lowest band includes its lower edge
    tracer = _tracer(x, y, z)
    for low, high, color in zip(edges, edges[1:], several(colors, len(edges) - 1)):
        (xy,), (codes,) = tracer.filled(low, high)
        if xy is not None:
            yield Band(xy, codes, facecolor=color, **style)


def _edges(given: Any, count: int) -> Array:
    """Return the edges of some cells, from their edges or their centres."""
    given = np.asarray(given, dtype=float)
    if len(given) > count:
        return given
    middles = (given[:-1] + given[1:]) / 2
    return np.r_[2 * given[0] - middles[0], middles, 2 * given[-1] - middles[-1]]


class Mesh(Artist):
    """Coloured cells between some edges."""

    takes = "cmap vmin vmax"

    def __init__(self, x: Any, y: Any, values: Any, **style: Any) -> None:
        super().__init__(**style)
        self.set_data(x, y, values)

    def set_data(self, x: Any, y: Any, values: Any) -> None:
        self.values = np.array(values, dtype=float)
        self.edges = _edges(x, self.values.shape[1]), _edges(y, len(self.values))

    def shapes(self, ax: Any) -> Iterator[Mark]:
        values, ends = self.values, []
        low, high = self.style.get("vmin", values.min()), self.style.get("vmax", values.max())
        for way, (edges, axis) in enumerate(zip(self.edges, (ax.xaxis, ax.yaxis))):
            placed = axis.to_pixels.transform(edges)
            ends.append(placed[[0, -1]])
            shares = (placed - placed[0]) / (placed[-1] - placed[0])
            if np.ptp(np.diff(shares)) > 1e-6:  # an image's cells are all of one size
                cells = np.searchsorted(shares, (np.arange(600) + 0.5) / 600) - 1
                values = values.take(cells, axis=1 - way)
        pixels = self.style["cmap"]((values - low) / (high - low or 1), bytes=True)
        yield {"pixels": pixels, "size": values.shape[::-1], "box": np.ravel(ends, "F").tolist()}
