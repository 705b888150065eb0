"""Text, set from the outlines of matplotlib's own letters. A formula is one such outline."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .artists import Artist, Mark


class Glyph(NamedTuple):
    """Lengths are in units of the font's size."""

    xy: Any
    codes: Any
    advance: float
    ascent: float
    descent: float


def pieces(text: str) -> list[str]:
    return [text] if text.count("$") > 1 else list(text)


class Text(Artist):
    zorder = 3
    takes = "ha va size weight rotation"

    def __init__(self, x: float, y: float, text: object, **style: Any) -> None:
        super().__init__(**{"clip_on": False} | style)
        self.xy, self.text = (x, y), str(text)

    def shapes(self, ax: Any) -> Iterator[Mark]:
        get = self.style.get
        try:
            row = [ax.figure.glyphs[p, get("weight", "normal")] for p in pieces(self.text)]
        except KeyError as lack:
            raise ValueError(f"The website has no outline of {lack}, for {self.text!r}") from None
        if not row:
            return
        lefts = np.cumsum([0, *(glyph.advance for glyph in row)])
        top, bottom = max(glyph.ascent for glyph in row), -max(glyph.descent for glyph in row)
        angle = np.radians(get("rotation", 0))
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        xy = np.vstack([glyph.xy + (left, 0) for glyph, left in zip(row, lefts)]) @ turn
        corners = [[0, bottom], [0, top], [lefts[-1], bottom], [lefts[-1], top]] @ turn
        (left, low), (right, high) = corners.min(axis=0), corners.max(axis=0)
        across = {"left": left, "center": (left + right) / 2, "right": right}
        up = {"bottom": low, "baseline": low - bottom, "center": (low + high) / 2, "top": high}
        xy -= across[get("ha", "left")], up[get("va", "baseline")]
        size = get("size", ax.figure.rc["font.size"]) * ax.figure.point
        yield {
            "xy": self.pixels(ax, self.xy) + size * xy,
            "codes": np.concatenate([glyph.codes for glyph in row]),
            "fill": self.paint(get("color", "black")),
        }
