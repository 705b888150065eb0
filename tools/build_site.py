"""Build the course and its docs as a static website, with live explorers and exercises."""

import argparse
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path

if not all(map(find_spec, ["sphinx", "myst_nb", "furo", "bs4", "pylatexenc", "hatchling"])):
    sys.exit('The build needs Sphinx and other libraries: pip install -e ".[site]"')

from tools import lessons
from tools.site import bytecode, docs, exercises, limits, pages, search, vendor

MARKER = ".kernellab-site"
PLAYGROUND = "06"  # the home page opens on this lesson's first explorer
WORKERS = min(os.cpu_count() or 1, 4)


def write_lessons(source: Path) -> dict[Path, pages.Page]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a core to a lesson
    pool, written = ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn")), {}
    try:
        jobs = {pool.submit(pages.write_page, path, source): path for path in lessons.find()}
        for done, job in enumerate(as_completed(jobs), 1):
            written[jobs[job]] = page = job.result()
            count = f"{len(page.explorers)} explorer(s) agree with the notebook"
            print(f"[{done}/{len(jobs)}] {jobs[job].stem}: {count}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return dict(sorted(written.items()))


def write_catalogue(source: Path, written: dict[Path, pages.Page]) -> None:
    """Tell the pages' scripts what only the build knows."""
    checked = {
        f"{path.stem}.html": [
            name for name in exercises.starters(path) if not page.faults.get(name)
        ]
        for path, page in written.items()
    }
    facts = {"EXERCISES": checked, "PYTHON_BYTES": vendor.python_bytes(source / "_extra/python")}
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in facts.items()]
    (source / "_static/catalogue.js").write_text("".join(lines))


def publish(built: Path, out: Path) -> None:
    """Replace the earlier build, whose files the marker lists. Others, such as CNAME, stay."""
    earlier = (out / MARKER).read_text("utf-8").splitlines() if (out / MARKER).exists() else []
    names = sorted(path.name for path in built.iterdir())
    for path in out.glob("*"):
        if path.name in earlier + names or path.match("[0-9][0-9]_*.html"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).write_text("\n".join(names), "utf-8")
    shutil.copytree(built, out, dirs_exist_ok=True)


def build(out: Path) -> str:
    """Build the site, and return its sizes in words. If that fails, `out` is left as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        for folder in "_static", "_templates":
            shutil.copytree(vendor.WEBSITE / folder, source / folder)
        shutil.copy(vendor.WEBSITE / "conf.py", source)
        print("Gathering the libraries", flush=True)
        vendor.gather_scripts(source / "_static")
        wheel = vendor.gather_python(source / "_extra/python")
        bytecode.add_bytecode(source / "_extra/python")
        print("Running the lessons, and checking their explorers and exercises", flush=True)
        written = write_lessons(source)
        exercises.require_enough(
            {n: f for page in written.values() for n, f in page.faults.items()}
        )
        write_catalogue(source, written)
        docs.write_docs(source, wheel.name, written[lessons.find(PLAYGROUND)[0]].explorers[0])
        print("Writing the pages", flush=True)
        options = ["-q", "-W", "-j", WORKERS, "-d", Path(scratch, "doctrees")]
        vendor.run(sys.executable, "-m", "sphinx", *options, source, built)
        search.index(built)
        sizes = limits.check(built)
        publish(built, out)
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path, help="a new folder, or an earlier build")
    args = parser.parse_args()
    out, start = args.out, time.perf_counter()
    if out.is_file() or out.is_dir() and any(out.iterdir()) and not (out / MARKER).exists():
        sys.exit(f"{out} holds something that is not an earlier build. Name a new folder.")
    sizes = build(out)
    print(f"{out / 'index.html'}: built in {time.perf_counter() - start:.0f} s; {sizes}")


if __name__ == "__main__":
    main()
