"""Run a lesson with the real libraries, and save and check what its page needs of that run."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import matplotlib as mpl

from tools import lessons

from . import compare, explorers, scopes, vendor
from .carry import NotCarried


@mpl.rc_context(compare.STYLE)
def prepare(path: Path, python: Path, pictures: Path | None = None) -> dict[int, explorers.Export]:
    """Return each explorer by its cell's index. Its file goes in the site's `python` folder.

    So does the file of what the lesson defines above each exercise.
    """
    cells, namespace = lessons.read(path).cells, dict[str, Any]()
    sources, exports, steps = dict[str, str](), {}, list[Any]()
    known = scopes.Scopes(cells, sources, namespace)
    for index, output in lessons.run_all(cells, namespace):
        sources[lessons.file_name(index)] = cells[index].source
        known.note(index)
        for explorer in output.explorers:
            file = python / f"{path.name[:2]}-{cells[index].id}.explorer"
            try:
                exports[index] = explorers.export(explorer, file, sources, namespace)
            except (NotCarried, ValueError) as error:
                raise SystemExit(f"{path.name}, cell {index}: {error}") from None
            steps += compare.views(explorer, file.name)
    known.write(python / scopes.file_name(path))
    if faults := compare.faults(python, steps, pictures):
        raise SystemExit(
            "\n".join([f"In {path.name}, the page differs from the notebook:", *faults[:10]])
        )
    return exports


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Check a lesson's explorers as the website's build does, and save the "
        "pictures: matplotlib's above, and the page's below."
    )
    parser.add_argument("lesson", metavar="NN")
    parser.add_argument("out", metavar="DIR", type=Path)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        vendor.gather_python(python := Path(scratch, "python"))
        for path in lessons.find(args.lesson):
            for index, made in prepare(path, python, args.out).items():
                size = (python / made.file).stat().st_size
                print(f"{path.name}, cell {index}: agrees; {made.file} has {size / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
