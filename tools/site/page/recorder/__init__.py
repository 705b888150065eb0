"""The part of matplotlib that the explorers use. It draws nothing, and records marks for paint.js.

A mark is a dict, with lengths in the pixels of matplotlib's picture, and y upwards. It has a `z` to
sort by, and may have a `clip` box. An image has `pixels`, their `size` and a `box`. A path has
`xy`, and may have matplotlib's `codes`, a `fill`, a `stroke` with its `width`, `dash`, `cap` and
`join`, and places `at` which to repeat it. One that touches its neighbours is `seamless`.

In a page, this one module stands for matplotlib and for each of its modules.
"""

import sys
from typing import NoReturn

from .artists import Circle, Line2D, LineCollection, Rectangle
from .axes import Axes
from .paints import LinearSegmentedColormap, ListedColormap
from .solid import Axes3D, Poly3DCollection
from .stage import Figure

__all__ = ["Axes", "Circle", "Figure", "Line2D", "LineCollection", "Rectangle"]
__all__ += ["Axes3D", "LinearSegmentedColormap", "ListedColormap", "Poly3DCollection"]

matplotlib = pyplot = colors = sys.modules[__name__]
MaxNLocator = None  # plots.py imports it, for axes that have no limits yet


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"The website has no matplotlib {name!r}. The notebook has.")
