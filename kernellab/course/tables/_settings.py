"""What a learner may say about a table. A misspelt setting raises an AttributeError."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ..._inputs import integer, several
from ._cells import label
from ._messages import some, stop

GAPS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?")


@dataclass(slots=True)
class Settings:
    """How to read a table, and what to do with its columns. docs/tables.md gives each field."""

    encoding: str = "utf-8"
    sep: str | None = None
    sheet: str | int = 0
    skiprows: int | list[int] = 0
    skipfooter: int = 0
    names: list[str] | None = None
    decimal: str = "."
    thousands: str | None = None
    date_format: str | None = None
    units: list[str] = field(default_factory=list)
    gaps: list[Any] = field(default_factory=lambda: list(GAPS))
    replace: dict[str, str] = field(default_factory=dict)
    drop: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    split_by_group: str | None = None
    split_by_time: str | None = None
    drop_rows: list[int] = field(default_factory=list)
    keep_rows: list[int] = field(default_factory=list)
    ragged: bool = False
    last_year: int | None = None

    def __setstate__(self, state: Any) -> None:
        Settings.__init__(self, **state[1])  # a saved model may lack the newer fields


def checked(given: Settings | None) -> Settings:
    """Return a copy in which each field has one form, so that none can be passed over."""
    new: dict[str, Any] = {}
    for key, x in asdict(given or Settings()).items():
        if x is None or key in ("sheet", "ragged"):
            new[key] = x
        elif key in ("units", "gaps", "drop", "keep", "categories", "names"):
            new[key] = [tuple(map(label, i)) if type(i) is tuple else label(i) for i in several(x)]
        elif key in ("skiprows", "skipfooter", "drop_rows", "keep_rows", "last_year"):
            items = [integer(item, key, least=0) for item in several(x)]
            new[key] = items if np.iterable(x) or key.endswith("_rows") else items[0]
        else:
            new[key] = {label(a): label(b) for a, b in x.items()} if key == "replace" else str(x)
    if new["decimal"] not in (".", ",") or new["decimal"] == new["thousands"]:
        stop('Set settings.decimal to "." or ",", and thousands to another mark.')
    for drop, keep in ("drop", "keep"), ("drop_rows", "keep_rows"):
        if both := set(new[drop] or ()) & set(new[keep] or ()):
            stop(f"settings.{drop} and settings.{keep} both have {some(both)}. Choose one.")
    codes = re.findall("%(.?)", new["date_format"] or "")
    clock = "M" in codes and not {"H", "I", "S"} & {*codes}
    if clock or len(codes) > len({*codes} & {*"aAbBdfGHIjmMpSuUVwWyYzZ"}):
        stop("In settings.date_format, use each of %d, %m (month), %Y, %H and %M (minute) once.")
    if new["split_by_group"] and new["split_by_time"]:
        stop("Split by a group or by time. Both are set.")
    return Settings(**{key: x for key, x in new.items() if x is not None})


def split_by(settings: Settings) -> str | None:
    return settings.split_by_group or settings.split_by_time


def stated(settings: Settings) -> dict[str, Any]:
    """Return the fields that differ from their defaults."""
    return {key: x for key, x in asdict(settings).items() if x != getattr(Settings(), key)}


def joined(settings: Settings, table: Any) -> Settings:
    """Return the settings, with those that `read_table` noted on a table."""
    more = table.attrs.get("settings", {})
    lists = {key: getattr(settings, key) + x for key, x in more.items() if isinstance(x, list)}
    # The two marks go together: a table that states one does not inherit the other.
    marks = {"decimal": ".", "thousands": None} if {"decimal", "thousands"} & set(more) else {}
    respelt = {"replace": settings.replace | more.get("replace", {})}
    return replace(settings, **marks | more | lists | respelt)
