"""Find out which exercises work in a page, by running each one in Pyodide."""

from pathlib import Path
from typing import Any

import numpy as np

from kernellab._command.saved import task
from kernellab.course import exercise
from kernellab.course.exercises import Code, Number
from kernellab.course.exercises._computed import Computed
from tools import lessons
from tools.site.node import Call, call_all

Faults = dict[str, dict[str, str] | None]  # by name: None, or "why" and any "library" that it lacks


def starters(path: Path) -> dict[str, str]:
    return {name: cell.source for cell in lessons.read(path).cells if (name := task(cell))}


def _answer(name: str) -> Any:
    found: Any = exercise(name)
    return None if isinstance(found, Code) else np.asarray(found.solve(), dtype=float).tolist()


def try_all(cells: dict[str, str], python: Path) -> Faults:
    """Try each starter cell, right answer and known mistake, with the site's `python` folder."""
    cells = {name: cell for name, cell in cells.items() if isinstance(exercise(name), Computed)}
    calls = [Call("exercises:trial", [name, cell, _answer(name)]) for name, cell in cells.items()]
    return dict(zip(cells, call_all(python, calls)))


def require_enough(faults: Faults) -> None:
    """Report the trial. Stop unless every `Number` works, and two thirds of all."""
    failed = {name: fault for name, fault in faults.items() if fault}
    print(f"{len(faults) - len(failed)} of {len(faults)} exercises run in the page", flush=True)
    for name, fault in failed.items():
        print(f"  {name} needs the notebook: {fault['why']}")
    if numbers := [name for name in failed if isinstance(exercise(name), Number)]:
        raise SystemExit(f"Every Number must run in the page, and these do not: {numbers}")
    if 3 * len(failed) > len(faults):
        raise SystemExit("Under two thirds of the exercises run in the page.")
