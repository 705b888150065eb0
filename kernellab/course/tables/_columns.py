"""What a column holds: numbers, dates or labels. Every cell must read in one way, and only one."""

import re
import statistics
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ._cells import amount, each, folded, label, number, numbers, text_of
from ._dates import dates
from ._messages import ask, few, holds, some
from ._settings import Settings

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # a small number, or over a thousand
_OTHER = {".": ",", ",": "."}
_MARKS = "settings.decimal = {!r}\nsettings.thousands = {!r}".format


@dataclass
class Column:
    values: pd.Series
    kind: str  # "number", "date" or "category"
    form: str = ""  # a date's form, or a number's unit
    left_out: str = ""  # why
    counter: bool = False  # whether it counts the rows
    parts: tuple[str, ...] = ()  # those of a date that are used, such as its weekday

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and not (self.values % 1).any()


def proven_mark(table: pd.DataFrame, settings: Settings) -> str | None:
    """Return the decimal mark, if some numbers read with one alone, as 12.5 and 1.200,5 do."""
    sample = table.iloc[:: len(table) // 2000 + 1]
    cells = (cell for _, column in sample.items() for cell in set(text_of(column)))
    reads = ([d for d in ".," if number(x, d, None, settings.units) is not None] for x in cells)
    return statistics.mode([marks[0] for marks in reads if len(marks) == 1] or [None])


def category(cells: pd.Series, settings: Settings, problems: list[str]) -> Column:
    values = each(cells, lambda cell: re.sub(r"^(-?\d+)[.,]0+$", r"\1", label(cell)))  # 7.0 is 7
    usual = {folded(x): x for x in values.value_counts().index[::-1]}
    slips = {x: usual[folded(x)] for x in values.dropna().unique() if usual[folded(x)] != x}
    if slips and cells.name not in settings.categories and 2 * len(usual) <= len(values):
        why = f"{holds(values[values.isin(slips)])} beside {some(slips.values(), 3)}."
        same = {"If these spellings mean the same": f"settings.replace |= {slips}"}
        problems.append(ask(why, same, categories=[cells.name]))
    return Column(values, "category")


def interpret(
    cells: pd.Series, values: pd.Series, settings: Settings, proven: bool, problems: list[str]
) -> Column:
    """`values` are the tidy cells that read as numbers. `proven` says so of the decimal mark."""
    odd = cells[cells.notna() & values.isna()]
    if (len(odd) or settings.date_format) and (found := dates(cells, settings, problems)):
        return Column(found[0], "date", found[1])
    if _are_labels(cells, odd, settings):
        return category(cells, settings, problems)
    if settings.thousands is None and len(marked := grouped(cells, settings)):
        # 1.584 beside 503 is in doubt. Beside 2.5 or 1584, its mark cannot group thousands.
        rest = values.drop(marked.index).dropna()
        unsure = not proven or rest.any() and settings.decimal in marked.iloc[0]
        if unsure and ((rest % 1 == 0) & (rest < 1000)).all():
            problems.append(ask_mark(marked))
    return as_number(cells, values, settings, problems)


def _are_labels(cells: pd.Series, odd: pd.Series, settings: Settings) -> bool:
    """Whether these are codes such as 01067, a few ranks such as 1st, or mostly not numbers."""
    if odd.empty and any(re.fullmatch(r"0\d\d+", x) for x in text_of(cells.head(1000))):
        return True
    # What looks like a number has either decimal mark, and no unit or one of the two commonest.
    words = odd.index[numbers(odd, Settings(decimal=_OTHER[settings.decimal])).isna()]
    units = _units(cells.drop(words), settings)
    like = cells[units.index[units.isin(["", *units.value_counts().index[:2]])]]
    if cells.nunique() <= 12 and cells[units.index[units == ""]].nunique() < 3:
        if len(odd) or units.nunique() > 1:
            return True
    return 2 * len(like) < cells.count() and 2 * like.nunique() <= cells.nunique()


def grouped(cells: pd.Series, settings: Settings) -> pd.Series:
    """Return the cells such as 1.584, which can be read in two ways."""
    text = set(filter(re.compile(r"[.,]\d{3}(?!\d)").search, text_of(cells)))
    return cells[cells.isin([x for x in text if _GROUPED.fullmatch(amount(x, settings.units)[0])])]


def ask_mark(cells: pd.Series) -> str:
    mark, other = ".," if "." in amount(cells.iloc[0])[0] else ",."
    answers = {f"If {mark!r} groups thousands": _MARKS(other, mark)}
    why = f"{holds(cells)}, which can be read in two ways."
    return ask(why, answers | {"If it marks decimals": _MARKS(mark, "")})


def _units(cells: pd.Series, settings: Settings) -> pd.Series:
    """Return the unit of each cell that is not a gap."""
    if not text_of(cells := cells.dropna()):
        return pd.Series("", cells.index, object)
    return each(cells, lambda cell: amount(cell, settings.units)[1])


def as_number(
    cells: pd.Series, values: pd.Series, settings: Settings, problems: list[str], known: Any = None
) -> Column:
    """Check that the cells are all numbers, of one unit. A model knows that of its training."""
    units, other = _units(cells[values.notna()], settings), _OTHER[settings.decimal]
    unit = known or next(filter(None, units.value_counts().index), "")
    name = [cells.name] if known is None else []  # a model cannot drop a column
    if len(odd := cells.dropna().drop(units.index[units.isin(["", unit])]).map(label)):
        why = f"{holds(odd)} among numbers" + (f" in {unit!r}." if unit else ".")
        why += " In the file, use one unit, and a plain minus sign."
        swapped = number(odd.iloc[0], other) is not None and pd.isna(values[odd.index[0]])
        marks = {"If the marks are the other way round": _MARKS(other, settings.decimal)}
        lines = marks if swapped else {}
        problems.append(ask(why, lines, gaps=few(odd, 20), categories=name, drop=name))
    bare = units.index[units == ""]
    mixed = known == "" or values[bare].any() and (known is None or text_of(cells[bare]))
    settled = any(x in unit for x in settings.units) or unit == "%" and cells.name in settings.keep
    if unit and mixed and not settled:
        why = f"Column {cells.name!r} has numbers in {unit!r}, and others with no unit."
        shares = {"If 45% is 0.45 among the others": f"settings.keep += {[cells.name]}"}
        problems.append(ask(why, shares if unit == "%" else {}, units=[unit], categories=name))
    return Column(values, "number", unit)
