"""Imports run one way, load no more than is used, and change nothing."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import numpy_alone
import pytest

import kernellab as kl

PACKAGE = Path(kl.__file__).parent
# Each may import those before it.
ROOMS = """_numerics _progress limits _linalg _labels _inputs _matrices features gram _solvers solve
kernels models mmd datasets __init__ course _command __main__""".split()


def module_of(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def imports(path):
    """Yield the full dotted name of all that a file imports, even in a function or for mypy."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module_of(path): list(imports(path)) for path in sorted(PACKAGE.rglob("*.py"))}


def room_of(name):
    parts = name.split(".")[1:]
    return parts if parts and parts[0] in ROOMS else ["__init__"]


@pytest.mark.parametrize("module", IMPORTS)
def test_imports_run_one_way_and_take_no_private_name_from_another_room(module):
    own = f"{module}.__init__".split(".")[1]
    for name in IMPORTS[module]:
        if name.startswith("kernellab"):
            room, *inside = room_of(name)
            assert ROOMS.index(room) <= ROOMS.index(own), name
            assert room == own or not any(part.startswith("_") for part in inside), name


def test_no_files_import_each_other_in_a_circle():
    graph = {
        module: {name if name in IMPORTS else name.rpartition(".")[0] for name in names}
        for module, names in IMPORTS.items()
    }
    order = list(TopologicalSorter(graph).static_order())  # a circle raises, and names its files
    assert order.index("kernellab.kernels._blocks") < order.index("kernellab.kernels.base")


@pytest.mark.parametrize(
    ("library", "seam"), [("scipy", "kernellab._linalg"), ("sklearn", "kernellab.models._protocol")]
)
def test_one_file_of_the_maths_imports_the_library(library, seam):
    maths = [module for module in IMPORTS if room_of(module)[0] not in ("course", "_command")]
    assert {m for m in maths for name in IMPORTS[m] if name.split(".")[0] == library} == {seam}


def test_importing_every_file_installs_no_hook():
    code = f"""import importlib, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
import anywidget, matplotlib.pyplot, matplotlib_inline.backend_inline, skrub  # not our hooks
def hooks():
    events = [hook for each in shell.events.callbacks.values() for hook in each]
    ours = [f for f in sys.meta_path if "kernellab" in f.__module__]
    return events, ours, sys.excepthook, sys.displayhook, sys.getprofile(), sys.gettrace()
before = hooks()
for name in {list(IMPORTS)}:
    importlib.import_module(name)
assert hooks() == before, hooks()"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_kernels_and_data_sets_need_numpy_alone():
    code = f"""import sys, kernellab as kl
assert "numpy" not in sys.modules
{numpy_alone.PRELUDE}
X, y = kl.datasets.moons(3)
print(kl.Gaussian(2)([0, 0], [2, 2]), kl.check_gram(kl.Polynomial().gram(X)).is_psd)"""
    value, valid = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert float(value) == pytest.approx(1 / 2.718281828) and valid == "True"


def test_an_exercise_is_judged_with_numpy_alone():
    code = f"""{numpy_alone.PRELUDE}
from kernellab.course import exercise
exercise("sigma-from-gamma").check(1 / 16**0.5)"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "sigma-from-gamma: correct.\n"


def test_a_solver_needs_numpy_alone():
    code = f"""{numpy_alone.PRELUDE}
import kernellab as kl
print(*kl.solve_dual([[3]], [1], 1))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0.25\n"
