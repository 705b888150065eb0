"""The page's 3-D panel puts things where matplotlib does, and refuses what it cannot draw."""

from itertools import product
from typing import Any

import numpy as np
import pytest
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.proj3d import proj_transform
from numpy.testing import assert_allclose

from tools.site import stand_ins
from tools.site.page.recorder import Poly3DCollection
from tools.site.page.recorder.text import Text

TRIANGLE = np.eye(3)


def real_axes() -> Any:
    ax: Any = Figure((6, 4), layout="none").add_axes((0.1, 0, 0.6, 0.9), projection="3d")
    ax.set(xlim=(0, 4), ylim=(-3, 16), zlim=(-2, 6), xticks=[0, 2], yticks=[-1], zticks=[0, 5, 6])
    ax.set(xlabel="across", ylabel="y", zlabel="height", proj_type="ortho")
    ax.set_box_aspect((5, 4, 3), zoom=0.9)
    return ax


def stand_in(ax: Any) -> Any:
    kind, arguments = stand_ins.panel(ax)
    return kind(*arguments)


def turned(elev: int, azim: int) -> tuple[Any, Any]:
    """Return both panels, after changes that come later than the measuring."""
    ax = real_axes()
    panel = stand_in(ax)
    for each in ax, panel:
        each.view_init(elev, azim)
        each.set_yticks([-2, 10])
        each.set_zlim((-1, 5))
        each.xaxis.labelpad = 12
    ax.figure.draw_without_rendering()
    return ax, panel


@pytest.mark.parametrize(("elev", "azim"), [(0, -90), (30, -60), (10, -165), (-40, 25), (80, 130)])
def test_points_land_on_matplotlibs_pixels(elev: int, azim: int) -> None:
    ax, panel = turned(elev, azim)
    xyz = np.random.default_rng(0).uniform(-5, 15, (20, 3))
    want = ax.transData.transform(np.transpose(proj_transform(*xyz.T, ax.M)[:2]))
    assert_allclose(panel.transData.transform(panel.project(xyz)), want)


@pytest.mark.parametrize(("elev", "azim"), [*product([-20, 0, 30], [-150, -90, -60, 0, 40, 90])])
def test_panes_lines_and_text_are_where_matplotlib_puts_them(elev: int, azim: int) -> None:
    ax, panel = turned(elev, azim)
    for way, name in enumerate(["xaxis", "yaxis", "zaxis"]):
        real = getattr(ax, name)
        pane, line, *rest = (part for _, part in panel._parts(way, getattr(panel, name)))
        for end in np.min, np.max:
            assert_allclose(end(pane.xy, axis=0), end(real.pane.xy, axis=0), atol=1e-9)
        assert_allclose(np.sort(line.xy, 0), np.sort(real.line.get_xydata(), 0), atol=1e-9)
        texts = [part for part in rest if isinstance(part, Text)]
        ticks = real.majorTicks[:2]  # z's third is beyond its limits
        wanted = [*(tick.label1 for tick in ticks), real.label]
        for text, want in zip(texts, wanted, strict=True):
            assert text.text == want.get_text()
            assert_allclose(text.xy, want.get_position(), atol=1e-9)
            if np.ptp(line.xy, axis=0).any():  # an axis that points at the viewer has no direction
                assert np.cos(np.radians(text.style["rotation"] - want.get_rotation())) > 0.9999


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda ax: ax.set_proj_type("persp"), "perspective"),
        (lambda ax: ax.view_init(roll=10), "roll"),
        (lambda ax: ax.invert_xaxis(), "inverted"),
        (lambda ax: ax.set_title("a"), "title"),
        (lambda ax: ax.plot([0], [0], [0]), "outside draw"),
    ],
)
def test_the_build_names_what_the_page_would_leave_out(change: Any, named: str) -> None:
    change(ax := real_axes())
    with pytest.raises(ValueError, match=named):
        stand_ins.panel(ax)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda ax: ax.view_init(0, 0, roll=10), "roll"),
        (lambda ax: ax.plot(0, 0, 0, color="black", zdir="x"), "zdir"),
        (lambda ax: ax.scatter(0, 0, 0), "scatter"),
        (lambda ax: ax.xaxis.set(visible=False), "visible"),
        (lambda ax: ax.set_yticks([0.5]), "whole ticks"),
        (lambda ax: setattr(ax, "elev", 0), "elev"),
        (lambda ax: Poly3DCollection([TRIANGLE], shade=True), "shade"),
        (lambda ax: Poly3DCollection([TRIANGLE] * 2), "one polygon"),
    ],
)
def test_a_frame_names_what_it_cannot_record(call: Any, named: str) -> None:
    with pytest.raises((AttributeError, TypeError, ValueError), match=named):
        call(stand_in(real_axes()))
