"""Open what a lesson defined above an exercise, as tools/site/scopes.py saved it."""

import builtins
import pickle
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from . import carried

_arrays: dict[bytes, bytes] = {}


class Saved(NamedTuple):
    values: bytes  # the globals of the lesson's functions, and its values by name
    lacking: dict[str, str]  # a sentence on each name that is left out
    hidden: set[str]  # those left out even if a function of the lesson reads them


class Builtins(dict[str, Any]):
    """The last place in which Python looks for a name, and so the one to say why it is missing."""

    def __init__(self, lacking: dict[str, str]) -> None:
        super().__init__({n: v for n, v in vars(builtins).items() if n not in lacking})
        self._lacking = lacking

    def __missing__(self, name: str) -> NoReturn:
        raise NameError(self._lacking[name])  # a KeyError becomes Python's own NameError


def array(key: bytes) -> Any:
    return carried.loads(_arrays[key])


def namespace(file: str, exercise: str) -> dict[str, Any]:
    """Return a new copy each time. As in a notebook, the lesson's functions have it as globals."""
    every, arrays = pickle.loads(Path(file).read_bytes())
    _arrays.update(arrays)
    saved: Saved = every[exercise]
    scope, values = carried.loads(saved.values)
    scope.update(values, __builtins__=Builtins(saved.lacking))
    for name in saved.hidden:
        scope.pop(name, None)
    return scope
