"""How two pictures are told apart."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from kernellab.course import colors
from tools.site.compare import MOST_NOTICED, noticed


def picture(change=lambda ax: None, shift=0, color=colors.FIT, lw=2):
    figure = Figure((4, 2), dpi=144, layout="none")
    ax = figure.add_axes((0.1 + shift / 576, 0.15, 0.8, 0.8), xlim=(0, 6), ylim=(-2, 2))
    x = np.linspace(0, 6)
    ax.plot(x, np.sin(x), color=color, lw=lw)
    change(ax)
    (canvas := FigureCanvasAgg(figure)).draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def test_a_shift_of_a_pixel_is_not_noticed():
    assert noticed(picture(), picture(shift=1)) <= MOST_NOTICED


@pytest.mark.parametrize(
    "other",
    [
        {"change": lambda ax: ax.plot(1, -1, "o", ms=2.5, color=colors.OTHER)},
        {"change": lambda ax: ax.plot([1, 1.3], [-1, -1.2], lw=0.6, color=colors.TRUTH)},
        {"change": lambda ax: ax.text(1, -1, "1", size=9)},
        {"change": lambda ax: ax.axvspan(1, 2, color=colors.FIT, alpha=0.08, lw=0)},
        {"color": colors.NEGATIVE},
        {"lw": 1},
        {"shift": 5},
    ],
    ids=["dot", "thin line", "letter", "pale band", "colour", "width", "place"],
)
def test_a_small_change_is_noticed_from_either_side(other):
    assert noticed(picture(), picture(**other)) > MOST_NOTICED
    assert noticed(picture(**other), picture()) > MOST_NOTICED
