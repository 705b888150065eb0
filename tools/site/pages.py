"""Turn a lesson into its web page's source, with its pictures and its download."""

import base64
import io
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat.v4 import new_markdown_cell
from PIL import Image

from kernellab._command.saved import task
from kernellab.course import exercise
from kernellab.course.exercises import Choice, Written
from tools import lessons
from tools.lessons.refresh import lighten

from . import exercises, explorer_markup, lesson, markup, scopes
from .docs import relink
from .explorers import Export
from .questions import question_box
from .vendor import digest


class Page(NamedTuple):
    explorers: list[str]  # the HTML of each
    faults: exercises.Faults


def _fold_code(cell: Any) -> None:
    """Fold what Jupyter folds, under the comment that Jupyter shows. MyST-NB escapes it."""
    cell.metadata.tags = []
    if lessons.is_folded(cell):
        label = cell.source.partition("\n")[0].lstrip("# ")
        cell.metadata.tags = ["hide-input"]
        cell.metadata.mystnb = {"code_prompt_show": label, "code_prompt_hide": label}


def _figure(png: bytes, width: int, alt: str, extra: Path) -> str:
    picture, file = Image.open(io.BytesIO(lighten(png))).convert("RGB"), io.BytesIO()
    picture.save(file, "webp", lossless=True)  # of a picture in few colours, smaller than lossy
    url = f"figures/{digest(file.getvalue())}.webp"
    (extra / url).write_bytes(file.getvalue())
    return markup.figure(url, picture.size, width, alt)


def _replace_pictures(cell: Any, made: Export | None, extra: Path) -> list[str]:
    """Swap each saved picture for a file, or for the cell's explorer. Return the latter's HTML."""
    shown = []
    for output in (output for output in cell.outputs if "image/png" in output.get("data", {})):
        alt = cell.metadata.kernellab.alt
        if made:
            still = _figure(made.still, made.width, alt, extra)
            shown.append(html := explorer_markup.explorer(made, f"explorer-{cell.id}", still, alt))
        else:
            png = base64.b64decode(output.data["image/png"])
            html = _figure(png, output.metadata["image/png"]["width"], alt, extra)
        output.data, output.metadata = {"text/html": html}, {}
    return shown


def _box(name: str, starter: str, faults: exercises.Faults, known: str) -> str:
    found: Any = exercise(name)
    if isinstance(found, Choice | Written):
        return question_box(found)
    return markup.exercise_box(found, starter, None if faults[name] else known)


def write_page(path: Path, source: Path) -> Page:
    """Run and check a lesson, and write its page into Sphinx's source folder."""
    extra = source / "_extra"
    for folder in "figures", "notebooks":
        (extra / folder).mkdir(exist_ok=True)
    shutil.copy(path, extra / "notebooks")
    exports = lesson.prepare(path, extra / "python")
    known = scopes.file_name(path)
    page = Page([], exercises.try_all(exercises.starters(path), extra / "python", known))
    notebook, cells = lessons.read(path), []
    for index, cell in enumerate(notebook.cells):
        if "notebook-only" in cell.metadata.get("tags", []):
            continue
        if name := task(cell):
            cell = new_markdown_cell(_box(name, cell.source, page.faults, known))
        elif cell.cell_type == "code":
            page.explorers.extend(_replace_pictures(cell, exports.get(index), extra))
            _fold_code(cell)
        else:
            cell.source = relink(cell.source, path, source)
        cells.append(cell)
    notebook.cells = [cells[0], new_markdown_cell(markup.download(path.name)), *cells[1:]]
    nbformat.write(notebook, source / path.name)
    return page
