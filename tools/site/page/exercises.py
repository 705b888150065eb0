"""Run an exercise's cell as a notebook would. This file runs in Pyodide, with numpy alone."""

import contextlib
import io
import linecache
import traceback
from typing import Any

import numpy as np

import kernellab as kl
from kernellab.course import exercise
from kernellab.course.exercises import Code, Result, Status
from kernellab.course.exercises._answers import UNTOUCHED
from kernellab.course.exercises._feedback import collected

CELL = "<your answer>"
MOST_CHARACTERS = 10_000


class Printed(io.StringIO):
    """Keeps the start of the output, so that a loop that prints cannot fill the memory."""

    def write(self, text: str) -> int:
        room = MOST_CHARACTERS - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n(and more)")
        return len(text)


def run(name: str, source: str) -> dict[str, Any]:
    """Return what the cell printed, and its last verdict on the exercise or else its error."""
    printed, verdicts = Printed(), dict[str, Result]()
    collected.set(verdicts)
    linecache.cache[CELL] = (len(source), None, source.splitlines(True), CELL)  # for tracebacks
    namespace = {"__name__": "__main__", "np": np, "kl": kl, "exercise": exercise}
    message = "Nothing was checked. Keep the cell's last two lines, with task.check(...)."
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            exec(compile(source, CELL, "exec"), namespace)
        except BaseException as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == CELL]
            lines = traceback.format_list(frames[-3:]) + traceback.format_exception_only(error)
            message = "The cell stopped with an error.\n" + "".join(lines)
            verdicts.clear()
    if (verdict := verdicts.get(name)) is not None:
        message = verdict.message.replace(UNTOUCHED, "Replace the ..., and press Check again.")
    status = None if verdict is None else verdict.status
    return {"status": status, "message": message, "printed": printed.getvalue()}


def trial(name: str, starter: str, answer: Any) -> dict[str, Any] | None:
    """Say why an exercise cannot be done here, if it cannot.

    `answer` is the value found by the Python that builds the site: integers here have 32 bits.
    """
    task: Any = exercise(name)
    try:
        result = task.judge(task.solve if isinstance(task, Code) else answer)
        for mistake in task.mistakes.values():
            if task.judge(mistake):
                return {"why": "a mistake passes"}
    except ImportError as error:
        return {"why": f"it imports {error.name}", "library": error.name}
    if not result:
        return {"why": f"the right answer gets: {result.message}"}
    if (first := run(name, starter))["status"] is not Status.untouched:
        return {"why": f"the starter cell gets: {first['message']}"}
    return None
