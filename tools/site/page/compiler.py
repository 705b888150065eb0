"""Compile the modules that a page imports. The build calls this, as its own Python is another."""

import base64
import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source

_USUAL = [".explorers", ".exercises", "contourpy", "numpy.random"]
_USUAL += ["kernellab.models", "kernellab.datasets", "kernellab.course.plots"]
_UNCHECKED = MAGIC_NUMBER + (1).to_bytes(12, "little")  # a header: do not compare with the source


def bytecode() -> dict[str, tuple[str, str]]:
    """For each source, by its path in its archive, return its bytecode's path and Base64."""
    for name in _USUAL:
        import_module(name, __package__)
    found = {}
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.has_location and spec.origin.endswith(".py"):
            zipped = ".zip/" in spec.origin
            path = spec.origin.split(".zip/" if zipped else "site-packages/")[-1]
            code = _UNCHECKED + marshal.dumps(spec.loader.get_code(spec.name))
            found[path] = (
                f"{path}c" if zipped else cache_from_source(path),
                base64.b64encode(code).decode(),
            )
    return found
