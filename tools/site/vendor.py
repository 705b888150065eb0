"""Gather what the site serves beside its pages: MathJax, Pyodide and the Python packages."""

import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import files
from pathlib import Path

from tools import lessons

WEBSITE = lessons.ROOT / "tools" / "website"
MODULES = WEBSITE / "node_modules"
PAGE = Path(__file__).with_name("page")
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]  # Pyodide's


def run(program: str, *arguments: object, cwd: Path = WEBSITE, given: str = "") -> str:
    """Return what a program prints, or stop the build with its complaint."""
    found = shutil.which(program)
    if not found:
        sys.exit(f"{program} was not found. The build needs Node.js 20 or newer, with npm.")
    call = [found, *map(str, arguments)]
    done = subprocess.run(call, cwd=cwd, input=given, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(call)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def install_modules() -> None:
    lock, installed = (WEBSITE / "package-lock.json").read_bytes(), MODULES / ".installed-lock"
    if not installed.exists() or installed.read_bytes() != lock:
        run("npm", "ci", "--ignore-scripts")
        installed.write_bytes(lock)


def _numpy(cache: Path) -> Path:
    pin = WEBSITE / "numpy.txt"
    folder = cache / "numpy" / pin.read_text().rpartition(":")[2].strip()  # named for its hash
    if not any(folder.glob("*.whl")):
        options = ["--no-deps", "--only-binary=:all:", *PLATFORM, "-r", pin, "-d", folder]
        run(sys.executable, "-m", "pip", "download", *options)
    return next(folder.glob("*.whl"))


def gather(source: Path, cache: Path) -> str:
    """Put them in Sphinx's source folder, and return the name of the package's wheel."""
    install_modules()
    extra, python = source / "_extra", source / "_extra" / "python"
    python.mkdir(parents=True)
    shutil.copy(MODULES / "mathjax/es5/tex-svg-full.js", source / "_static/mathjax.js")
    shutil.copy(MODULES / "mathjax/LICENSE", source / "_static/mathjax.txt")
    for name in *PYODIDE, "python_stdlib.zip":
        shutil.copy(MODULES / "pyodide" / name, python)
    shutil.copy(WEBSITE / "NOTICE.txt", python)
    shutil.copy(_numpy(cache), python / "numpy.zip")

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", extra, cwd=lessons.ROOT)
    wheel = next(extra.glob("*.whl"))
    with zipfile.ZipFile(wheel) as whole:
        package = [name for name in whole.namelist() if name.startswith("kernellab/")]
        members = {name: whole.read(name) for name in package if "/_lessons/" not in name}
    members["kernellab/_linalg.py"] = (PAGE / "linalg.py").read_bytes()
    members["in_page.py"] = (PAGE / "exercises.py").read_bytes()
    for file in files("lazy-loader") or ():
        if file.suffix == ".py" or "LICENSE" in file.name:
            members[file.as_posix()] = file.read_binary()
    with zipfile.ZipFile(python / "kernellab.zip", "w") as light:
        for name, content in members.items():  # a ZipInfo's date is fixed, so the archive repeats
            light.writestr(zipfile.ZipInfo(name), content)
    return wheel.name
