"""A kernel's fields, and those of its parts, named as in a search: `kernel__k2__sigma`."""

import dataclasses
from typing import Any

from .base import Kernel


def fields(kernel: Any, prefix: str = "kernel") -> dict[str, tuple[Any, Any]]:
    """Return the value and the declared type of each."""
    found: dict[str, Any] = {}
    if isinstance(kernel, Kernel) and dataclasses.is_dataclass(kernel):
        for field in (field for field in dataclasses.fields(kernel) if field.init):
            name, value = f"{prefix}__{field.name}", getattr(kernel, field.name)
            found |= {name: (value, field.type)} | fields(value, name)
    return found


def replaced(kernel: Any, name: str, value: Any, prefix: str = "kernel") -> Any:
    """Return a kernel with one field changed."""
    if name == prefix:
        return value
    first = name.removeprefix(f"{prefix}__").split("__")[0]
    part = replaced(getattr(kernel, first), name, value, f"{prefix}__{first}")
    return dataclasses.replace(kernel, **{first: part})
