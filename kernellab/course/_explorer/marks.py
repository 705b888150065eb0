"""How editable points look."""

from typing import Any

from matplotlib.lines import Line2D

from .. import colors
from .._classes import looks
from .points import Editable


def mark(points: Editable, ax: Any) -> None:
    places, edged = points.places(), {"ls": "", "mec": "white", "mew": 0.5}
    groups: list[tuple[Any, Any]] = [(places, {"ls": "", "marker": "o", "color": colors.DATA})]
    if points.classes is not None:
        labels, styles = points.value[1], looks(points.classes.tolist()).items()
        groups = [(places[labels == label], style) for label, style in styles]
    elif points.on_line:
        groups = [(places, edged | {"marker": "^", "color": colors.MARK, "ms": 9})]
    for group, style in groups:
        x, y = group.T
        ax.add_artist(Line2D(x, y, zorder=10, transform=points.transform(ax), **style))
