"""What one cell or name says: its text, its label, its number and unit."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

_WIDE = str.maketrans("−–－＋．，", "---+.,")  # float() reads wide digits itself
_AMOUNT = re.compile(  # a sign, a currency, digits, and a unit
    r"([-+]?)([A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|) ?([-+]?[\d.,'’ ]*\d\.?(?:[eE][-+]?\d+)?) ?"
    r"([^\d\s.,-]\D{0,7}(?:(?<=m)[23])?|)"
)


def each(column: pd.Series, function: Callable[[Any], Any], dtype: Any = object) -> pd.Series:
    """Apply a function once to each different value, and leave the gaps."""
    codes, values = pd.factorize(column)
    results = np.array([*map(function, np.asarray(values, dtype=object)), None], dtype=dtype)
    return pd.Series(results[codes], index=column.index, name=column.name, dtype=dtype)


def label(value: Any) -> str:
    """Return a value as text, without what no eye can see: spacing, and how an accent is stored."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def folded(value: Any) -> str:
    """Return text without what the eye overlooks: also case, the width of letters, a full stop."""
    return unicodedata.normalize("NFKC", label(value)).casefold().rstrip(".")


def find(name: Any, names: Iterable[Any]) -> Any:
    """Return the column of this name, or the only one that differs from it just in case."""
    key = folded(name)
    alike = [other for other in names if folded(other) == key]
    exact = [other for other in alike if label(other) == label(name)] or alike
    return exact[0] if len(exact) == 1 else None


def tidy(column: pd.Series, settings: Any, as_text: bool) -> pd.Series:
    """Return the column with its text tidied and respelt, and every mark of a gap made a gap."""
    pairs = (gap if isinstance(gap, tuple) else (column.name, gap) for gap in settings.gaps)
    gaps = {"", *(gap for name, gap in pairs if folded(name) == folded(column.name))}
    codes = {number(gap, settings.decimal) for gap in gaps} - {None}

    def cell(value: Any) -> Any:
        text = settings.replace.get(old := label(value), old)
        if text in gaps or codes and number(text, settings.decimal) in codes:  # -200 is -200.0
            return None
        return text if text != old or isinstance(value, str | bool | np.bool_) else value

    if not (as_text or settings.replace):
        with suppress(ValueError):
            return (x := _at_once(column.mask(column.isin(gaps)), settings)).mask(x.isin(codes))
    return column if column.dtype.kind == "M" else each(column, cell)


def _at_once(cells: pd.Series, settings: Any) -> pd.Series:
    """Return the numbers of a column that can be nothing else, as most are. This is quick."""
    if cells.dtype.kind not in "iuf":
        there, form = cells.dropna(), settings.date_format or ""
        text = "\n".join(["", *map(str, there.tolist()), ""])
        text = text.translate(str.maketrans(".,", ",.")) if settings.decimal == "," else text
        # 007 may be a code, 1.584 over a thousand, and 2020.10 a month.
        unsure = not re.search(r"\.(\d\d?|\d{4,})\n", text) or re.fullmatch(r"%.\.%.", form)
        if re.search(r"[^-0-9.\n]|\n0\d", text) or "." in text and unsure:
            raise ValueError("These cells must be read one by one")
        return pd.Series(text.split(), there.index, float, cells.name).reindex(cells.index)
    return cells.astype(float)


def amount(cell: Any, units: Iterable[str] = ()) -> tuple[str, str]:
    """Return the digits of text such as -$1,200 or 7 kg, with their sign, and its unit."""
    text, named = cell.translate(_WIDE) if isinstance(cell, str) else "", ""
    for unit in sorted(units, key=len, reverse=True):
        if unit in text:
            text, named = text.replace(unit, "").strip(), unit + named
    match = _AMOUNT.fullmatch(re.sub(r"^\((.+)\)$|^(.*\d)-$", r"-\1\2", text))  # as in accounts
    return (match[1] + match[3], match[2] + match[4] + named) if match else ("", "")


@functools.cache
def _plain(decimal: str, thousands: str | None) -> tuple[re.Pattern[str], dict[int, Any]]:
    """Return the pattern of a number with these marks, and what to change for float()."""
    marks = "., '’".replace(decimal, "") if thousands is None else thousands
    group = f"[{re.escape(marks)}]" if marks else "(?!)"
    whole = rf"\d*|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}}"
    pattern = re.compile(rf"[-+]?(?=[.,]?\d)({whole})([{decimal}]\d*)?([eE][-+]?\d+)?")
    return pattern, str.maketrans(decimal, ".", marks)


def number(cell: Any, decimal: str, thousands: str | None = None, units: Any = ()) -> float | None:
    """Return a cell's number; 45% is 0.45. With no `thousands`, any other mark may group."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float | np.number) else None
    pattern, marks = _plain(decimal, thousands)
    digits = pattern.fullmatch(cell) or pattern.fullmatch(amount(cell, units)[0])
    scale = 100 if "%" in cell and "%" not in units else 1
    return float(digits[0].translate(marks)) / scale if digits else None


def numbers(cells: pd.Series, settings: Any) -> pd.Series:
    marks, typed = (settings.decimal, settings.thousands, settings.units), cells.dtype.kind in "iuf"
    values = cells.astype(float) if typed else each(cells, lambda x: number(x, *marks), float)
    return values.where(values.abs() < np.inf)


def text_of(cells: pd.Series) -> list[str]:
    return [x for x in cells.tolist() if isinstance(x, str)] if cells.dtype.kind == "O" else []
