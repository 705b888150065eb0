"""Lines, patches and collections. Each turns itself into marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernellab._numerics import Array

from .paints import css, several

Mark = dict[str, Any]

_FAR = 1e6  # pixels: a canvas drops a path that goes much further
_CLOSE = 79  # matplotlib's code for the end of a polygon
_SHORT = {
    "c": "color", "colors": "color", "lw": "linewidth", "linewidths": "linewidth",
    "ls": "linestyle", "linestyles": "linestyle", "ms": "markersize", "mew": "markeredgewidth",
    "mfc": "markerfacecolor", "mec": "markeredgecolor", "fc": "facecolor", "ec": "edgecolor",
    "fontsize": "size", "fontweight": "weight",
}  # fmt: skip
_DASHES = {"--": "dashed", ":": "dotted", "-.": "dashdot"}


def points(x: Any, y: Any) -> Array:
    return np.column_stack(np.broadcast_arrays(np.ravel(x), np.ravel(y))).astype(float)


def long_names(style: dict[str, Any]) -> dict[str, Any]:
    return {_SHORT.get(name, name): value for name, value in style.items() if value is not None}


class Artist:
    zorder = 1.0
    usual_width = "lines.linewidth"
    takes = ""  # the keywords of its kind that are recorded

    def __init__(self, **style: Any) -> None:
        self.style = long_names(style)
        known = f"alpha clip_on color label transform zorder {self.takes}".split()
        if unknown := sorted(self.style.keys() - set(known)):
            raise TypeError(f"The website cannot draw a {type(self).__name__} with {unknown[0]}=")

    def set_alpha(self, alpha: float) -> None:
        self.style["alpha"] = alpha

    def marks(self, ax: Any) -> Iterator[Mark]:
        clip = ax.bbox.extents.tolist() if self.style.get("clip_on", True) else None
        for shape in self.shapes(ax):
            yield {"z": self.style.get("zorder", self.zorder), "clip": clip} | shape

    def shapes(self, ax: Any) -> Iterator[Mark]:
        raise NotImplementedError

    def pixels(self, ax: Any, xy: Any) -> Array:
        placed = self.style.get("transform", ax.transData).transform(xy)
        return np.where(np.isinf(placed), np.nan, placed).clip(-_FAR, _FAR)

    def paint(self, color: Any) -> str | None:
        return css(color, self.style.get("alpha"))

    def pen(self, ax: Any, color: Any) -> Mark:
        """Return how a line or an edge is stroked."""
        rc, kind = ax.figure.rc, self.style.get("linestyle", "-")
        width = self.style.get("linewidth", rc[self.usual_width]) * ax.figure.point
        if kind in ("", "None", "none") or not width:
            return {}
        pattern = [] if kind in ("-", "solid") else rc[f"lines.{_DASHES.get(kind, kind)}_pattern"]
        return {"stroke": self.paint(color), "width": width, "dash": [width * p for p in pattern]}


class Line2D(Artist):
    zorder = 2
    takes = (
        "linewidth linestyle solid_capstyle "
        "marker markersize markerfacecolor markeredgecolor markeredgewidth"
    )

    def __init__(self, x: Any, y: Any, **style: Any) -> None:
        super().__init__(**style)
        self.set_data(x, y)

    def set_data(self, x: Any, y: Any) -> None:
        self.xy = points(x, y)

    def shapes(self, ax: Any) -> Iterator[Mark]:
        get, rc, point = self.style.get, ax.figure.rc, ax.figure.point
        xy, color = self.pixels(ax, self.xy), get("color", "black")
        if len(xy) > 1 and (pen := self.pen(ax, color)):
            cap = "butt" if pen["dash"] else get("solid_capstyle", "projecting")
            yield pen | {"xy": ax.figure.bbox.cut(xy) if pen["dash"] else xy, "cap": cap}
        if len(xy) and (marker := ax.figure.markers[get("marker", "None")]):
            width = get("markeredgewidth", rc["lines.markeredgewidth"]) * point
            yield marker | {
                "xy": marker["xy"] * get("markersize", rc["lines.markersize"]) * point,
                "at": xy,
                "fill": marker["fill"] and self.paint(get("markerfacecolor", color)),
                "stroke": width and self.paint(get("markeredgecolor", color)),
                "width": width,
            }


class LineCollection(Artist):
    zorder = 2
    takes = "linewidth linestyle"

    def __init__(self, segments: Any, **style: Any) -> None:
        super().__init__(**style)
        self.segments = np.array(segments, dtype=float)

    def shapes(self, ax: Any) -> Iterator[Mark]:
        colors = several(self.style.get("color", ax.figure.first_color), len(self.segments))
        for xy, color in zip(self.pixels(ax, self.segments) if colors else [], colors):
            yield self.pen(ax, color) | {"xy": xy}


class Polygon(Artist):
    takes = "linewidth linestyle facecolor edgecolor fill"
    join, usual_width = "miter", "patch.linewidth"

    def __init__(self, xy: Any, codes: Any = None, **style: Any) -> None:
        super().__init__(**style)
        self.xy, self.codes = np.array(xy, dtype=float).reshape(-1, 2), codes
        if codes is None and len(self.xy):
            self.codes = np.array([1, *[2] * (len(self.xy) - 1), _CLOSE], np.uint8)
            self.xy = np.vstack([self.xy, self.xy[:1]])

    def shapes(self, ax: Any) -> Iterator[Mark]:
        get, filled = self.style.get, self.style.get("fill", True)
        face = get("color", get("facecolor", ax.figure.first_color)) if filled else "none"
        edge = get("color", get("edgecolor", "none" if filled else "black"))
        shape = {"xy": self.pixels(ax, self.xy), "codes": self.codes, "join": self.join}
        yield shape | self.pen(ax, edge) | {"fill": self.paint(face)}


class Rectangle(Polygon):
    def __init__(self, xy: Any, width: float, height: float, **style: Any) -> None:
        super().__init__(xy + points([0, width, width, 0], [0, 0, height, height]), **style)


class Circle(Polygon):
    def __init__(self, xy: Any, radius: float, **style: Any) -> None:
        turn = np.linspace(0, 2 * np.pi, 120, endpoint=False)
        super().__init__(xy + radius * points(np.cos(turn), np.sin(turn)), **style)


class Arrow(Artist):
    """The arrow of an annotation, whose head is sized in points."""

    zorder = 3
    takes = "arrowstyle linewidth shrinkA shrinkB"
    usual_width = "patch.linewidth"

    def __init__(self, start: Any, end: Any, **style: Any) -> None:
        super().__init__(clip_on=False, **style)
        if style.get("arrowstyle") not in ("->", "-|>"):
            raise ValueError("The website draws the arrow styles '->' and '-|>' only")
        self.ends = np.array([start, end], dtype=float)

    def shapes(self, ax: Any) -> Iterator[Mark]:
        get, point, (start, end) = self.style.get, ax.figure.point, self.pixels(ax, self.ends)
        if not ax.bbox.padded(1).contains(*end):  # matplotlib then draws none
            return
        pen: Mark = self.pen(ax, get("color", "black")) | {"cap": "round"}
        along = (end - start) / (np.hypot(*end - start) or 1)
        across, size = along[::-1] * [-1, 1], ax.figure.rc["font.size"] * point
        # The tip stands back by as much as a sharp corner would stick out.
        tip = end - along * (get("shrinkB", 2) * point + pen["width"] * 5**0.5 / 2)
        head = tip + size * np.array([[-0.4, 0.2], [0, 0], [-0.4, -0.2]]) @ [along, across]
        yield pen | {"xy": np.array([start + along * get("shrinkA", 2) * point, tip])}
        if get("arrowstyle") == "->":
            yield pen | {"xy": head}
        else:
            yield pen | {"xy": head[[0, 1, 2, 0]], "fill": pen["stroke"]}
