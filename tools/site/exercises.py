"""Find out which exercises work in a page, by running each one in Pyodide."""

from pathlib import Path
from typing import Any

import numpy as np

from kernellab._command.saved import task
from kernellab.course import exercise
from kernellab.course.exercises import Code
from kernellab.course.exercises._computed import Computed
from tools import lessons
from tools.site.node import Call, call_all

Faults = dict[str, dict[str, str] | None]  # by name: None, or "why" and any "library" it imports


def starters(path: Path) -> dict[str, str]:
    return {name: cell.source for cell in lessons.read(path).cells if (name := task(cell))}


def _answer(name: str) -> Any:
    found: Any = exercise(name)
    return None if isinstance(found, Code) else np.asarray(found.solve(), dtype=float).tolist()


def try_all(cells: dict[str, str], python: Path, scopes: str) -> Faults:
    """Try each starter cell, right answer and known mistake, with the site's `python` folder.

    `scopes` names the file there of what the lesson defines.
    """
    calls = {
        name: Call("exercises:trial", [name, cell, scopes, _answer(name)], [scopes])
        for name, cell in cells.items()
        if isinstance(exercise(name), Computed)
    }
    replies = call_all(python, [*calls.values()])
    faults = [{"why": reply["error"]} if reply and "error" in reply else reply for reply in replies]
    return dict(zip(calls, faults))


def require_enough(faults: Faults) -> None:
    """Report the trial. Stop if an exercise fails, unless it imports scikit-learn itself."""
    failed = {name: fault for name, fault in faults.items() if fault}
    print(f"{len(faults) - len(failed)} of {len(faults)} exercises run in the page", flush=True)
    broken = []
    for name, fault in failed.items():
        if fault.get("library") == "sklearn":
            print(f"  {name} needs the notebook: {fault['why']}")
        else:
            broken.append(f"  {name}: {fault['why']}")
    if broken:
        raise SystemExit("\n".join(["These exercises must run in the page, and do not:", *broken]))
