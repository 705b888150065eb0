"""What nbval cannot see in a running lesson: its controls, and cells that are run again."""

import itertools
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from ipywidgets import Widget

from tools import lessons
from tools.lessons.rerun import Run

pytestmark = pytest.mark.slow

# Explorers in which a warning is the lesson, and what it must say.
ON_PURPOSE = {"07": "not positive semidefinite"}
SIZE = re.compile(r"^N = (\d[\d_]*)(?= *(#|$))", re.M)


@pytest.fixture(scope="module", params=lessons.find(), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def run(path):
    yield Run(lessons.read(path).cells)
    Widget.close_all()  # or ipywidgets keeps every lesson's data alive


def sweeps(explorer):
    """Under each combination of the choices, yield each enabled slider's frames at both ends."""
    controls = explorer.controls
    choices = {n: c.positions() for n, c in controls.items() if c.is_menu or type(c.value) is bool}
    start = {name: control.value for name, control in controls.items()}
    for combination in itertools.product(*choices.values()):
        chosen = dict(zip(choices, combination))
        for name, control in controls.items():
            explorer.place(**start | chosen)
            if name not in choices and not control.disabled:
                low, *_, high = control.positions()
                yield chosen, name, explorer.move(**{name: low}), explorer.move(**{name: high})
    explorer.reset()


def test_every_control_works_after_run_all(path, run):
    explorers, cells = run.explorers, run.cells
    assert explorers
    for index, explorer in explorers.items():
        first = explorer.frame
        stills = [o.data for o in cells[index].outputs if "image/png" in o.get("data", {})]
        assert repr(explorer) == stills[0]["text/plain"]
        assert not lessons.is_cut_off(first.picture), f"cell {index}"
        for chosen, name, *ends in sweeps(explorer):
            where = f"cell {index}, {name}, {chosen}"
            assert ends[0].picture != ends[1].picture, where
            for frame in ends:
                assert frame.caption, where
                for problem in frame.problems:
                    assert re.search(ON_PURPOSE.get(path.name[:2], "^$"), problem), where
        assert explorer.frame == first


def by_hand(points):
    """Yield awkward data that a hand can make from these points."""
    X, y = points.value
    rng = np.random.default_rng(0)
    low, high = points.limits
    N = len(X) if points.move_only else 300
    places = rng.uniform(low, high, (N, 2))
    crowd = (places if X.shape[1:] == (2,) else places[:, 0]).reshape(N, *X.shape[1:])
    labels = places[:, 1] if points.classes is None else np.resize(points.classes, N)
    choices = (
        [np.arange(N), np.zeros(N, int)]
        if points.move_only
        else [[], [0], [0, 0], [0, 1], [0, 2, 4], slice(None)]
    )
    for rows in choices:
        yield crowd[rows], None if y is None else labels[rows]
    if y is not None and not points.move_only:
        yield crowd[[0, 0]], labels[:2]  # one place with two targets


def test_any_data_by_hand_give_a_picture_or_a_sentence(run):
    for index, explorer in run.explorers.items():
        for points in explorer.editables.values():
            given = points.value
            for X, y in by_hand(points):
                points.load(X, y)
                _, caption, problems = explorer.render()
                where = f"cell {index}, {len(X)} points: {caption} {problems}"
                assert caption and not re.search(r"\bnan\b|Error|encountered in", where), where
            points.load(*given)
            explorer.reset()


def test_any_cell_can_be_run_again_after_run_all(run):
    if faults := list(run.faults()):
        pytest.fail("\n".join(["Run again after Run All,", *reversed(faults)]), pytrace=False)


def code(path):
    return [cell for cell in lessons.read(path).cells if cell.cell_type == "code"]


@pytest.mark.parametrize(
    "sized",
    [path for path in lessons.find() if any(SIZE.search(cell.source) for cell in code(path))],
    ids=lambda path: path.stem,
)
def test_a_lesson_runs_with_half_as_many_points_again(sized):
    cells = lessons.read(sized).cells
    for cell in cells:
        cell.source = SIZE.sub(lambda size: f"N = {int(size[1]) * 3 // 2}", cell.source)
    for index, output in lessons.run_all(cells, {}):
        assert all(explorer.frame.caption for explorer in output.explorers), f"cell {index}"


def test_nbval_goes_red_on_a_wrong_gaussian(tmp_path):
    # The notebook imports the package from its own folder first.
    shutil.copy(lessons.find("06")[0], tmp_path)
    package = shutil.copytree(lessons.ROOT / "kernellab", tmp_path / "kernellab")
    with (package / "kernels" / "stationary.py").open("a", encoding="utf-8") as file:
        file.write("\n_right = Gaussian.formula\nGaussian.formula = lambda *a: _right(*a) ** 2\n")
    command = [sys.executable, "-m", "pytest", "--nbval", "-x", "06_kernel_ridge.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and re.search(r"1 failed, \d+ passed", done.stdout)
