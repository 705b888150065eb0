"""Editable points and drags, driven by the events that the browser sends."""

import gc
import re
import weakref

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from explorers import button, opened

import kernellab as kl
from kernellab.course import drag, editable, explore, log_slider, plot_points, use_style
from tools import lessons

PLANE = np.array([[1.0, 1], [5, 5], [8, 2]])


def panel(**settings):
    use_style()
    ax = plt.figure(figsize=(4, 2), layout="none").add_axes((0.1, 0.1, 0.8, 0.8))
    ax.set(**{"xlim": (0, 10), "ylim": (0, 10)} | settings)
    return ax


def explorer(points, draw=lambda ax, points, **_: "drawn", enabled=None, **controls):
    return opened(draw, panel(), enabled=enabled, points=points, **controls)


def send(live, kind, *place, **more):
    """Send an event. A place is in tenths of the panel's width and height."""
    event = {"kind": kind, "at": [0.1 + 0.08 * p for p in place], "reach": [0.02, 0.04], **more}
    live.view.image._handle_custom_msg(event, [])


def double_click(live, *place):
    send(live, "press", *place)
    send(live, "press", *place)
    send(live, "double")


@pytest.mark.parametrize(
    "X, y, classes, want_X, want_y",
    [
        ([1, 2], [3, 4], None, [1, 2, 7], [3, 4, 6]),
        ([[1], [2]], [3, 4], None, [[1], [2], [7]], [3, 4, 6]),
        ([], [], None, [7], [6]),
        ([1, 2], None, None, [1, 2, 7], None),
        ([1, 2], [1, -1], (-1, 1), [1, 2, 7], [1, -1, 1]),
        ([[1, 1]], None, None, [[1, 1], [7, 6]], None),
        ([[1, 1]], [-1], None, [[1, 1], [7, 6]], [-1, 1]),
        ([[1, 1]], ["no"], ("no", "yes"), [[1, 1], [7, 6]], ["no", "yes"]),
    ],
)
def test_a_press_adds_a_point_that_follows_the_pointer(X, y, classes, want_X, want_y):
    points = editable(X, y, classes=classes)
    live = explorer(points)
    send(live, "press", 5, 8)
    send(live, "move", 7, 6)
    got_X, got_y = points.value
    np.testing.assert_allclose(got_X, want_X)
    assert got_y is None if want_y is None else got_y.tolist() == pytest.approx(want_y)
    assert points.value.last == len(want_X) - 1
    assert live.frame.caption == "drawn"
    button(live, "Reset").click()
    assert points.value[0].tolist() == X and points.value.last is None


def test_reset_restores_the_class_that_a_press_adds():
    points = editable(PLANE, [1, 1, -1])
    live = explorer(points)
    choice = button(live, "add class")
    assert choice.label == "+1"
    choice.label = "−1"
    send(live, "press", 3, 8)
    assert points.value[1].tolist() == [1, 1, -1, -1] and choice.label == "−1"
    button(live, "Reset").click()
    send(live, "press", 3, 8)
    assert points.value[1].tolist() == [1, 1, -1, 1] and choice.label == "+1"


def test_a_widget_that_the_user_holds_stays_in_step():
    ax, slider = panel(), widgets.IntSlider(1, max=3)
    live = opened(lambda ax, n: str(n), ax, drag(ax, x="n"), n=slider)
    slider.max, slider.value = 10, 5
    assert live.frame.caption == "5"
    send(live, "press", 8, 5)
    assert slider.value == 8
    button(live, "Reset").click()
    assert slider.value == 1


def test_a_point_is_held_where_it_was_taken_and_stays_in_the_panel():
    points = editable(PLANE)
    live = explorer(points)
    send(live, "press", 5.1, 5)
    assert points.value.last == 1
    send(live, "move", 3.1, 40)
    np.testing.assert_allclose(points.value[0], [[1, 1], [3, 10], [8, 2]])
    points.move(0, -5, 3)
    assert points.value[0][0].tolist() == [0, 3]


def test_a_double_click_deletes_a_point_but_not_the_one_it_added():
    points = editable(PLANE)
    live = explorer(points)
    double_click(live, 5, 5)
    double_click(live, 3, 8)
    np.testing.assert_allclose(points.value[0], [[1, 1], [8, 2], [3, 8]])


def test_move_only_points_keep_their_number():
    points = editable(PLANE, move_only=True)
    live = explorer(points)
    double_click(live, 5, 5)
    send(live, "press", 3, 8)
    send(live, "add")
    send(live, "delete")
    assert points.value[0].tolist() == PLANE.tolist()


def test_keys_pick_move_add_and_delete():
    points = editable(PLANE)
    live = explorer(points)
    send(live, "choose", by=-1)
    send(live, "nudge", by=[0.1, -0.1])
    send(live, "choose", by=1)
    send(live, "delete")
    send(live, "add")
    np.testing.assert_allclose(points.value[0], [[5, 5], [9, 1], [5, 5]])


def test_too_little_data_gives_a_sentence_and_draw_is_not_called():
    points = editable(PLANE, [1, 1, -1], least=2)
    live = explorer(points)
    points.delete(2)
    assert live.frame[1:] == ("Both classes are needed: add a point of class −1.", [])
    points.clear()
    assert live.frame[1:] == ("There are no points: add at least 2.", [])


def test_a_third_class_is_needed_too_and_is_added_by_its_button():
    points = editable(PLANE, ["cat", "dog", "fox"])
    live = explorer(points)
    points.delete(2)
    assert live.frame[1:] == ("All classes are needed: add a point of class fox.", [])
    live.view.choices[points].label = "fox"
    send(live, "press", 3, 8)
    assert live.frame[1] == "drawn" and points.value[1].tolist() == ["cat", "dog", "fox"]


def test_three_samples_on_a_line_have_a_row_each():
    heights = editable([1, 1, 1], [5, 3, 4], classes=(3, 4, 5)).places()[:, 1]
    assert heights[0] > heights[2] > heights[1]


def test_the_buttons_have_the_colours_of_their_classes():
    css = (lessons.ROOT / "kernellab/course/_explorer/picture.css").read_text("utf-8")
    drawn = [line.get_color().lower() for line in plot_points(np.eye(12, 2), range(12)).lines]
    assert re.findall(r"nth-child.*color: (#\w+)", css) == drawn


def test_a_point_too_many_is_refused_with_a_sentence():
    points = editable(np.zeros(500), np.zeros(500))
    live = explorer(points)
    send(live, "press", 5, 5)
    send(live, "move", 6, 6)
    assert "500 points are the most" in live.view.note.value
    assert points.value[0].tolist() == [0] * 500


@pytest.mark.parametrize("X, y", [(PLANE, [1, -1, 1]), (PLANE, [7, 2, 3]), PLANE.T])
def test_points_look_as_plot_points_draws_them_even_if_draw_spoils_them_and_fails(X, y):
    def draw(ax, points, n):
        points[0][:] = points[1][:] = 0
        return 1 / n

    frame = explorer(editable(X, y), draw, n=[1, 0]).move(n=0)
    ax = panel()
    plot_points(X, y, ax=ax).set(xlabel="", ylabel="")
    assert frame.problems == ["ZeroDivisionError: division by zero"]
    assert frame.picture == opened(lambda ax: None, ax).frame.picture


def test_prepared_points_load_when_their_own_controls_move():
    points = editable(lambda n: (np.arange(n), np.full(n, 1 / n)))
    live = explorer(
        points, lambda ax, points, other: str(len(points[0])), n=[2, 3, 0], other=(0, 4)
    )
    points.add(5, 5)
    assert live.move(other=1).caption == "3"
    assert live.move(n=0).problems[0].startswith("ZeroDivisionError")
    points.add(5, 5)
    assert live.move(n=3).caption == "3"
    assert live.move(n=2).caption == "4"
    assert live.reset().caption == "2"
    assert list(live.controls) == ["n", "other"] and live.editables == {"points": points}


def test_disabled_points_are_out_of_reach():
    points = editable(PLANE)
    live = explorer(points, enabled={"points": lambda on: on}, on=False)
    send(live, "press", 3, 8)
    assert len(points.value[0]) == 3
    live.move(on=True)
    send(live, "press", 3, 8)
    assert len(points.value[0]) == 4


def test_a_panel_without_limits_takes_them_from_the_starting_points():
    ax, points = plt.subplots()[1], editable([10, 20], [0, 100])
    opened(lambda ax, points: ax.plot(*points), ax, points=points)
    points.move(1, 1000, 1000)
    points.move(1, 1000, 1000)
    assert (ax.get_xlim(), ax.get_ylim()) == ((9.5, 20.5), (-5, 105))


def test_a_drag_sets_two_sliders_to_their_nearest_steps_in_one_frame():
    ax, calls = panel(xlim=(1e-4, 10), xscale="log"), []
    sliders = {"lam": log_slider(1, 1e-4, 10, per_decade=1), "n": (0, 10, 2)}
    live = opened(lambda ax, **v: calls.append(v), ax, drag(ax, x="lam", y="n"), **sliders)
    live.move(n=0)
    live.move(n=2)
    calls.clear()
    send(live, "press", 3.2, 7.7)  # 10^-2.4 is nearer 0.01 on the page, and 0.001 by subtraction
    send(live, "move", 3.3, 7.8)
    assert calls == [{"lam": 0.01, "n": 8}]
    assert live.view.image.help == "Click or drag in the picture to set λ and n."


def test_a_drag_turns_a_3d_panel_by_the_motion():
    ax = plt.figure(figsize=(3, 3), layout="none").add_axes((0.1, 0.1, 0.8, 0.8), projection="3d")
    sliders = {"turn": (-180, 180), "tilt": (-90, 90)}
    turning = drag(ax, x="turn", y="tilt")
    live = opened(lambda ax, turn, tilt: ax.view_init(tilt, turn), ax, turning, **sliders)
    send(live, "press", 2, 5)
    send(live, "move", 7, 4)
    assert live.settings() == "turn = -90, tilt = 18"


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: editable(np.ones((2, 3))), "one or two features"),
        (lambda: editable([1, np.nan]), "NaN"),
        (lambda: editable([1, 2], [1]), "lengths"),
        (lambda: editable(PLANE, [2, 2, 2]), "two classes or more"),
        (lambda: editable(np.eye(13, 2), range(13)), "At most 12 classes"),
        (lambda: editable([1, 2], [0, 1], classes=(-1, 1)), "y holds 0"),
        (lambda: editable([1, 2], classes=(-1, 1)), "each point's label"),
        (lambda: editable(np.ones(501)), "at most 500"),
        (lambda: explorer(editable(lambda size: [1])), "size"),
        (lambda: explorer(editable([1], ax=panel())), "explorer's figure"),
        (lambda: explorer(editable([1], ax=plt.subplots(2)[1])), "one panel"),
        (lambda: drag(panel()), "name a slider"),
        (lambda: explore(lambda ax, n: 0, ax := panel(), drag(ax, x="m"), n=(0, 3)), "'m'"),
    ],
)
def test_bad_input_is_refused_by_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_close_leaves_only_the_users_widgets_and_frees_the_figure(monkeypatch):
    slider, points, made = widgets.IntSlider(), editable(PLANE, [1, 1, -1]), []
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    live = explorer(points, mine=slider, made=(0, 3), choice=["a", "b"])
    figure = weakref.ref(live.stage.figure)
    live.view.close()
    assert {widget.comm for widget in made} == {None} and slider.comm
    del live, made[:]
    gc.collect()
    assert figure() is None
    slider.value = 3
    points.add(1, 2)


def test_the_manuals_examples_draw():
    shown, names = [], {}
    manual = (lessons.ROOT / "docs/explorers.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        shown += lessons.run_cell(example, "manual", names).explorers
    assert [live.frame.problems for live in shown] == [[]] * 3
    assert names["data"].value[0].tolist() == kl.datasets.sine(12)[0].tolist()
