"""Edits written as numbers, as in the website's links, and made again on other points."""

import json

import numpy as np
import pytest

from kernellab.course import editable

SETS = {
    "heights": ([0, 1, 2], [5, 6, 7], {}),
    "places": ([0, 1, 2], None, {}),
    "plane": ([[0, 0], [1, 1], [2, 0]], None, {}),
    "classes": ([[0, 0], [1, 1], [2, 0]], ["cat", "dog", "emu"], {}),
    "classes on a line": ([0, 1, 2], [-1, 1, 1], {"classes": (-1, 1)}),
}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("X, y, options", SETS.values(), ids=SETS)
def test_replayed_edits_give_the_same_points(X, y, options, seed):
    rng, (points, twin) = np.random.default_rng(seed), (editable(X, y, **options) for _ in "ab")
    for action in rng.choice(["add", "add", "move", "delete", "clear"], 12):
        count = len(points.value[0])
        if action == "add" or not count:
            label = None if points.classes is None else rng.choice(points.classes)
            points.add(*rng.random(2), label=label)
        elif action == "clear":
            points.clear()
        else:
            getattr(points, action)(rng.integers(count), *rng.random(2 * (action == "move")))
    twin.replay(json.loads(json.dumps(points.edits())), points.last)
    np.testing.assert_equal([*twin.value, twin.last], [*points.value, points.last])


@pytest.mark.parametrize(
    "edits, last",
    [
        ([[0, 1, 1], [1, "one", 1]], None),
        ([[0, float("nan"), 1]], None),
        ([[-1, 1, 1]], None),
        ([[0, 1, 1]], 3),
        ([[0, 1]], None),
        ([[n, 0, 0] for n in range(501)], None),
    ],
)
def test_bad_edits_change_nothing(edits, last):
    points = editable([0, 1, 2], [5, 6, 7])
    with pytest.raises((ValueError, TypeError, IndexError)):
        points.replay(edits, last)
    assert points.edits() == [] and points.value[0].tolist() == [0, 1, 2]


def test_points_that_only_move_are_not_deleted_by_a_replay():
    with pytest.raises(ValueError, match="only be moved"):
        editable([0, 1], move_only=True).replay([[0]], None)
