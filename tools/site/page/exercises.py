"""Run an exercise's cell as a notebook would. This file runs in Pyodide, with numpy alone."""

import ast
import contextlib
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from kernellab.course import colors, exercise  # noqa: F401  `_undone` must find colors loaded
from kernellab.course.exercises import Code, Result, Status
from kernellab.course.exercises._answers import UNTOUCHED
from kernellab.course.exercises._feedback import collected

from . import recorder, scopes

CELL = "<your answer>"
MOST_CHARACTERS = 10_000
UNCHECKED = "Nothing was checked. To check an answer, end the cell with task.check(...)."
NO_FIGURES = "This box cannot draw figures. Print the numbers here, or plot them in the notebook."


class Printed(io.StringIO):
    """Keeps the start of the output, so that a loop that prints cannot fill the memory."""

    def write(self, text: str) -> int:
        room = MOST_CHARACTERS - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n(and more)")
        return len(text)


@contextlib.contextmanager
def _undone() -> Iterator[None]:
    """Undo a cell's settings, and its assignments to modules: the explorers use the same ones."""
    names = [n for n in sys.modules if n.startswith("kernellab")]
    names += ["math", "numpy", "numpy.linalg", "numpy.random"]
    before = [(vars(m), dict(vars(m))) for m in map(sys.modules.get, names) if m]
    try:
        with np.errstate(), np.printoptions(), warnings.catch_warnings():
            yield
    finally:
        for now, then in before:
            for name in now.keys() - then.keys():
                if not isinstance(now[name], ModuleType):  # an import binds its module only once
                    del now[name]
            now.update(then)


def _execute(source: str, namespace: dict[str, Any]) -> Any:
    """Return the value of the last expression, unless a semicolon follows it."""
    tree = ast.parse(source, CELL)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, CELL, "exec"), namespace)
    if not isinstance(last, ast.Expr):
        return None
    value = eval(compile(ast.Expression(last.value), CELL, "eval"), namespace)
    rest = source.encode().splitlines()[(last.end_lineno or 1) - 1][last.end_col_offset :]
    return None if rest.lstrip().startswith(b";") else value


def _describe(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == CELL]
    cause = traceback.format_exception_only(error)
    module = str(error.name) if isinstance(error, ImportError) else ""
    drawing = module.startswith(("matplotlib", "mpl_toolkits", recorder.__name__))
    if drawing or isinstance(error, AttributeError) and error.obj is recorder:
        cause = [NO_FIGURES]
    return "".join(
        ["The cell stopped with an error.\n", *traceback.format_list(frames[-3:]), *cause]
    )


def run(name: str, source: str, file: str) -> dict[str, Any]:
    """Return what the cell showed, and its last verdict on the exercise or else its error.

    `file` holds what the lesson has defined above the exercise.
    """
    printed, verdicts, message = Printed(), dict[str, Result](), UNCHECKED
    collected.set(verdicts)
    linecache.cache[CELL] = (len(source), None, source.splitlines(True), CELL)  # for tracebacks
    namespace = scopes.namespace(file, name)
    namespace["task"] = exercise(name)
    with _undone(), contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        try:
            value = _execute(source, namespace)
            if value is not None and not any(value is v for v in verdicts.values()):
                print(repr(value))
        except BaseException as error:
            message = _describe(error)
            verdicts.clear()
    if (verdict := verdicts.pop(name, None)) is not None:
        message = verdict.message.replace(UNTOUCHED, "Replace the ..., and press Check again.")
    elif verdicts:
        message = f"The cell checks {', '.join(verdicts)}, but this box is for {name}."
    status = None if verdict is None else verdict.status
    return {"status": status, "message": message, "printed": printed.getvalue()}


def trial(name: str, starter: str, file: str, answer: Any) -> dict[str, Any] | None:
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
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        importer = [path for path in files if "/kernellab/" in path][-1]
        # If it is the package that imports a library, then the page lacks a stand-in.
        own = "/exercises/_content/" in importer
        return {
            "why": f"{importer.split('/')[-1]} imports {error.name}",
            "library": own and error.name,
        }
    if not result:
        return {"why": f"the right answer gets: {result.message}"}
    if (first := run(name, starter, file))["status"] is not Status.untouched:
        return {"why": f"the starter cell gets: {first['message']}"}
    return None
