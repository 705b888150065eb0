"""Build the course and its docs as a static website, with working sliders and exercises."""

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

from tools import lessons, site_cache
from tools.site import docs, exercises, limits, pages, search, vendor

MARKER = ".kernellab-site"
CACHE = lessons.ROOT / ".site-cache"
WORKERS = min(os.cpu_count() or 1, 4)


def write_lessons(source: Path, cache: Path, with_sliders: list[Path]) -> None:
    starters = {path: exercises.starters(path) for path in lessons.find()}
    every = {name: cell for cells in starters.values() for name, cell in cells.items()}
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a core to a lesson
    pool = ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"))
    try:
        trial = pool.submit(exercises.try_all, every, source / "_extra/python", cache)
        jobs = {pool.submit(site_cache.refresh, path, cache): path for path in with_sliders}
        faults = trial.result()
        exercises.require_enough(faults)
        for done, job in enumerate(as_completed(jobs), 1):
            if error := job.exception():
                raise RuntimeError(f"{jobs[job].name} could not be baked") from error
            print(f"[{done}/{len(jobs)}] {jobs[job].stem}: {job.result()} frames drawn", flush=True)
        written = [
            pool.submit(pages.write_page, p, source, cache if p in with_sliders else None, faults)
            for p in starters
        ]
        for page in written:
            page.result()
    finally:
        pool.shutdown(cancel_futures=True)
    checked = {
        f"{p.stem}.html": [n for n in names if not faults.get(n)] for p, names in starters.items()
    }
    (source / "_static/catalogue.js").write_text(f"export const EXERCISES = {json.dumps(checked)};")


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


def build(out: Path, cache: Path, with_sliders: list[Path]) -> str:
    """Build the site, and return its sizes in words. If that fails, `out` is left as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        for folder in "_static", "_templates":
            shutil.copytree(vendor.WEBSITE / folder, source / folder)
        shutil.copy(vendor.WEBSITE / "conf.py", source)
        print("Gathering the libraries", flush=True)
        docs.write_docs(source, vendor.gather(source, cache))
        print("Trying the exercises, and drawing the frames", flush=True)
        write_lessons(source, cache, with_sliders)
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
    parser.add_argument(
        "--only", nargs="*", metavar="NN", help="give sliders to these lessons only"
    )
    parser.add_argument(
        "--cache", type=Path, default=CACHE, metavar="DIR", help="default: .site-cache"
    )
    args = parser.parse_args()
    out, start = args.out, time.perf_counter()
    if out.is_file() or out.is_dir() and any(out.iterdir()) and not (out / MARKER).exists():
        sys.exit(f"{out} holds something that is not an earlier build. Name a new folder.")
    with_sliders = [] if args.only == [] else lessons.find(*args.only or [])
    sizes = build(out, args.cache.resolve(), with_sliders)
    print(f"{out / 'index.html'}: built in {time.perf_counter() - start:.0f} s; {sizes}")


if __name__ == "__main__":
    main()
