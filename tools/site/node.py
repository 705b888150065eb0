"""Call the page's Python from the build: the same Pyodide and painter, under Node.js."""

import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from .vendor import WEBSITE, run


class Call(NamedTuple):
    function: str  # of tools/site/page, such as "exercises:run"
    arguments: list[Any]
    files: list[str] = []  # that it opens, by their paths in the site's python folder
    size: tuple[int, int] | None = None  # of the picture to paint, if it returns a frame


def call_all(python: Path, calls: list[Call]) -> list[Any]:
    """Return each call's result, or {"error": its traceback}. A frame gains its "picture"."""
    if not calls:
        return []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "calls.json").write_text(json.dumps(calls))
        run("node", WEBSITE / "node/call.js", python.resolve(), folder)
        results = json.loads(Path(folder, "results.json").read_text("utf-8"))
        for n, (call, result) in enumerate(zip(calls, results)):
            if call.size and "error" not in result:
                pixels = Path(folder, f"{n}.rgba").read_bytes()
                result["picture"] = Image.frombytes("RGBA", call.size, pixels).convert("RGB")
    return results
