"""Turn a lesson into its web page's source, with its pictures and its download."""

import base64
import json
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell
from PIL import Image

from kernellab._command.saved import task
from kernellab.course import exercise
from kernellab.course.exercises import Choice, Written
from tools import lessons, site_cache
from tools.site import markup
from tools.site.docs import relink
from tools.site.exercises import Faults
from tools.site.questions import question_box


def _fold_code(cell: Any) -> None:
    """Fold what Jupyter folds, under the comment that Jupyter shows. MyST-NB escapes it."""
    cell.metadata.tags = []
    if lessons.is_folded(cell):
        label = cell.source.partition("\n")[0].lstrip("# ")
        cell.metadata.tags = ["hide-input"]
        cell.metadata.mystnb = {"code_prompt_show": label, "code_prompt_hide": label}


def _replace_pictures(cell: Any, cached: Path | None, extra: Path, folder: str) -> None:
    """Swap each saved picture for a file, or for the explorer in the folder `cached`."""
    baked = json.loads((cached / "baked.json").read_text()) if cached else None
    for output in cell.outputs:
        if "image/png" not in output.get("data", {}):
            continue
        width, alt = output.metadata["image/png"]["width"], cell.metadata.kernellab.alt
        if cached and baked:
            for frame in baked["frames"]:
                shutil.copy(cached / frame["file"], extra / folder)
            html = markup.explorer(baked, folder, width, alt)
        else:
            url = f"{folder}{site_cache.digest(output.data['image/png'])}.png"
            (extra / url).write_bytes(base64.b64decode(output.data["image/png"]))
            with Image.open(extra / url) as picture:
                html = markup.figure(url, picture.size, width, alt)
        output.data, output.metadata = {"text/html": html}, {}


def _box(name: str, starter: str, faults: Faults) -> str:
    found: Any = exercise(name)
    if isinstance(found, Choice | Written):
        return question_box(found)
    return markup.exercise_box(found, starter, faults[name])


def write_page(path: Path, source: Path, cache: Path | None, faults: Faults) -> None:
    """Write into Sphinx's source folder. With no cache, explorers stay the saved stills."""
    extra, folder = source / "_extra", f"frames/{path.name[:2]}/"
    (extra / folder).mkdir(parents=True, exist_ok=True)
    (extra / "notebooks").mkdir(exist_ok=True)
    shutil.copy(path, extra / "notebooks")
    cached = site_cache.folders(path, cache) if cache else {}
    notebook, cells = lessons.read(path), []
    for index, cell in enumerate(notebook.cells):
        if "notebook-only" in cell.metadata.get("tags", []):
            continue
        if name := task(cell):
            cell = new_markdown_cell(_box(name, cell.source, faults))
        elif cell.cell_type == "code":
            _replace_pictures(cell, cached.get(index), extra, folder)
            _fold_code(cell)
        else:
            cell.source = relink(cell.source, path, source)
        cells.append(cell)
    notebook.cells = [cells[0], new_markdown_cell(markup.download(path.name)), *cells[1:]]
    nbformat.write(notebook, source / path.name)
