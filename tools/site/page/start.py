"""JavaScript's way in. Importing this puts the page's stand-ins in the place of three libraries."""

import json
import sys
from pkgutil import resolve_name
from typing import Any

from kernellab import _progress, limits

from . import linalg, protocol, recorder
from .wire import pack

_MATPLOTLIB = "", ".axes", ".collections", ".colors", ".lines", ".pyplot", ".ticker"


class Absent:
    """The last to be asked for a module. Pyodide's own refusal gives advice that fails here."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        if name in ("scipy", "sklearn", "pandas"):
            cause = f"No module named {name!r}. This page has numpy alone; the notebook has more."
            raise ImportError(cause, name=name)


sys.meta_path.append(Absent)
sys.modules |= {"kernellab._linalg": linalg, "kernellab.models._protocol": protocol}
sys.modules |= {f"matplotlib{part}": recorder for part in _MATPLOTLIB}
_progress.PATIENCE = float("inf")  # the page has no tqdm, and shows by itself that it is busy
limits.max_gigabytes = 0.5  # WebAssembly addresses 4 GB at most, and a phone gives less


def call(function: str, arguments: str) -> bytes:
    """Call a function of this package, named as in "exercises:run"."""
    return pack(resolve_name(f"{__package__}.{function}")(*json.loads(arguments)))
