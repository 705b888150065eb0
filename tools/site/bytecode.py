"""Put bytecode in the page's archives. Python then starts in half the time."""

import base64
import zipfile
from pathlib import Path

from .node import Call, call_all
from .vendor import write_archive


def add_bytecode(python: Path) -> None:
    (compiled,) = call_all(python, [Call("compiler:bytecode", [])])
    if "error" in compiled:
        raise SystemExit(compiled["error"])
    for path in python.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        for source in sorted(compiled.keys() & members.keys()):
            name, code = compiled[source]
            members[name] = base64.b64decode(code)
            if "__pycache__" not in name:  # imported straight from the archive, it needs no source
                del members[source]
        write_archive(path, members)
