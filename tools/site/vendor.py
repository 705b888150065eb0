"""Gather what the site serves beside its pages: MathJax, Pyodide and the Python packages."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import files
from pathlib import Path

from tools.lessons import ROOT

WEBSITE = ROOT / "tools" / "website"
MODULES = WEBSITE / "node_modules"
PAGE = ROOT / "tools" / "site" / "page"
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
PYODIDE += ["python_stdlib.zip"]
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]  # Pyodide's
_FETCHED = ".wasm", ".zip", ".json"
_UNUSED = re.compile(r"/(_lessons|tests|f2py|include)/|^numpy/.*\.(pyi|a|pxd)$|/$")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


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


def _wheels() -> list[Path]:
    pins = WEBSITE / "wheels.txt"
    folder = MODULES / ".wheels" / digest(pins.read_bytes())
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=MODULES) as partial:
            options = ["--no-deps", "--only-binary=:all:", *PLATFORM, "-r", pins, "-d", partial]
            run(sys.executable, "-m", "pip", "download", *options)
            shutil.copytree(partial, folder)
    return sorted(folder.glob("*.whl"))


def _members(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as whole:
        return {name: whole.read(name) for name in whole.namelist() if not _UNUSED.search(name)}


def write_archive(path: Path, members: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():  # a ZipInfo's date is fixed, so the archive repeats
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def gather_python(python: Path) -> Path:
    """Fill the site's python folder. The package's wheel goes beside it, and is returned."""
    install_modules()
    python.mkdir(parents=True)
    for name in PYODIDE:
        shutil.copy(MODULES / "pyodide" / name, python)
    shutil.copy(WEBSITE / "NOTICE.txt", python)
    libraries = {name: content for wheel in _wheels() for name, content in _members(wheel).items()}
    for file in files("lazy-loader") or ():
        if file.suffix == ".py" or "LICENSE" in file.name:
            libraries[file.as_posix()] = file.read_binary()
    write_archive(python / "libraries.zip", libraries)

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", python.parent, cwd=ROOT)
    wheel = next(python.parent.glob("*.whl"))
    ours = {name: text for name, text in _members(wheel).items() if name.startswith("kernellab/")}
    page = [ROOT / "tools/__init__.py", PAGE.with_name("__init__.py"), *sorted(PAGE.rglob("*.py"))]
    ours |= {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in page}
    write_archive(python / "kernellab.zip", ours)
    return wheel


def python_bytes(python: Path) -> int:
    """Return how much the worker fetches to start Python."""
    return sum(file.stat().st_size for file in python.iterdir() if file.suffix in _FETCHED)


def gather_scripts(static: Path) -> None:
    shutil.copy(MODULES / "mathjax/es5/tex-svg-full.js", static / "mathjax.js")
    shutil.copy(MODULES / "mathjax/LICENSE", static / "mathjax.txt")
    shutil.copy(ROOT / "kernellab/course/_explorer/gestures.js", static)
