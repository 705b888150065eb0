"""How each class is named and drawn, in the plots and among editable points."""

from itertools import cycle
from typing import Any

_MARKERS = "so^DvPX*<>ph"  # picture.css repeats them, for the buttons


def names(classes: list[Any]) -> dict[Any, str]:
    """Return the name that a reader should see for each class, or refuse too many to draw."""
    if len(classes) > len(_MARKERS):
        raise ValueError(
            f"At most {len(_MARKERS)} classes can be told apart in a picture, and y has "
            f"{len(classes)} values"
        )
    return dict(zip(classes, ["−1", "+1"] if classes == [-1, 1] else map(str, classes)))


def looks(classes: list[Any]) -> dict[Any, dict[str, Any]]:
    """Return the style of each class's points, for `ax.plot`."""
    from .colors import CLASSES  # here, since an explorer's core must load without matplotlib

    edged = {"ls": "", "mec": "white", "mew": 0.5}
    return {
        label: edged | {"marker": marker, "color": color, "ms": 5.5 if marker in "soD" else 7}
        for label, marker, color in zip(names(classes), _MARKERS, cycle(CLASSES))
    }
