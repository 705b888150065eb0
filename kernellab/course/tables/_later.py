"""A later table passes the same checks, against what training saw."""

import re
from difflib import get_close_matches
from typing import Any

import pandas as pd

from ..._numerics import warn
from . import _columns
from ._cells import each, find, folded, label, numbers, tidy
from ._dates import dates, days
from ._messages import ask, few, holds, numbered, some, stop
from ._settings import Settings, joined
from ._strays import NINES


def summary(column: _columns.Column) -> tuple[float, Any]:
    """Return a column's share of gaps, and its labels, or its range and whether it is whole."""
    gaps, x = column.values.isna().mean(), column.values.dropna()
    if column.kind == "category":
        return gaps, list(x.value_counts().index)
    x = days(x) if column.kind == "date" else x
    return gaps, None if column.left_out else (x.min(), x.max(), not (x % 1).any())


def reread(table: Any, kinds: dict[str, Any], trained: Settings, seen: dict[str, Any]) -> Any:
    if not isinstance(table, pd.DataFrame):
        stop("The model finds columns by name. Give a DataFrame, such as table.iloc[[0]].")
    found = {name: find(name, table) for name in kinds}
    if missing := [name for name in kinds if found[name] is None]:
        stop(f"The model needs the column(s) {some(missing)}, once. It got {some(table, 30)}.")
    settings, own = joined(trained, table), table.attrs.get("settings", {})
    idle = [x for x in own.get("keep", ()) if not (find(x, table) or find(x, trained.keep))]
    if idle := idle + [name for name in own.get("drop", ()) if find(name, kinds)]:
        stop(f"The settings keep or drop {some(idle)}, but the model needs just {some(kinds, 30)}.")
    table = numbered(table[[*found.values()]].set_axis([*kinds], axis=1))
    proof = _columns.proven_mark(table[[n for n in kinds if kinds[n][0] == "number"]], settings)
    if proof and settings.thousands is None and "decimal" not in own:
        settings.decimal = proof
    read, problems = {}, list[str]()
    for name, (kind, form) in kinds.items():
        cells = tidy(table[name], settings, (kind, form) != ("number", ""))
        gaps, known = seen.get(name, (1, None))
        doubts = [] if find(name, own.get("keep", ())) else problems
        if len(cells) >= 5 and not cells.count() and gaps < 0.05:
            doubts.append(ask(f"Column {name!r} is empty, unlike in training.", keep=[name]))
        if kind == "date":
            read[name] = dates(cells, settings, problems, form)[0]
            if known and len(odd := cells[_beyond(days(read[name]), *known[:2]) > 2].map(label)):
                why = f"{holds(odd)}, far outside the dates of training."
                doubts.append(ask(why, gaps=few(odd, 3), keep=[name]))
        elif kind == "category":
            cells = each(cells, label)
            read[name] = _labels(cells, known, doubts) if known else cells
        else:
            read[name] = numbers(cells, settings)
            _columns.as_number(cells, read[name], settings, problems, form)
            if known:
                doubts += _out_of_range(read[name], cells, settings, "thousands" in own, known)
    stop(*problems)
    return read


def _labels(cells: pd.Series, known: list[str], problems: list[str]) -> pd.Series:
    """Spell each label as in training. A new one must not look like a slip, or another coding."""

    def key(cell: str) -> str:
        return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", folded(cell))

    spelt, exact = {key(x): x for x in reversed(known)}, set(known)
    cells = each(cells, lambda x: x if x in exact else spelt.get(key(x), x))
    new = cells[cells.notna() & ~cells.isin(known)]
    near = {x: get_close_matches(key(x), [*spelt][-200:], 1) for x in new.unique()[:200]}
    if slips := {cell: spelt[match[0]] for cell, match in near.items() if match}:
        why = f"{holds(new[new.isin(slips)])}, which training never saw."
        same = {"If that is a misspelling": f"settings.replace |= {slips}"}
        problems.append(ask(why, same, keep=[cells.name]))
    elif new.nunique() > 1 and len(new) == cells.count():
        why = f"{holds(new)}, and none of training's {some(known, 3)}."
        same = {"To respell them, fill in": f"settings.replace |= {dict.fromkeys(near, '...')}"}
        problems.append(ask(why, same, keep=[cells.name]))
    elif len(new):
        warn(f"{holds(new)}, which training never saw. A new category gets zeros.", UserWarning)
    return cells


def _beyond(x: pd.Series, low: float, high: float) -> pd.Series:
    return (x - x.clip(low, high)).abs() / (high - low or 1)


def _out_of_range(x: pd.Series, cells: Any, settings: Any, sure: bool, known: Any) -> list[str]:
    """Ask about numbers far outside training's, or that would suit them better with other marks."""
    low, high, whole = known
    marked = cells[:0] if sure else _columns.grouped(cells, settings)
    other = x * each(marked, lambda cell: 1e3 if settings.decimal in cell else 1e-3, float)
    beyond, instead = _beyond(x, low, high), _beyond(other, low, high)
    if len(odd := marked[((instead < beyond) | whole & (x % 1 > 0))[marked.index]]):
        return [_columns.ask_mark(odd)]
    nines = [value for value in x[beyond > 0.5] if NINES.fullmatch(label(value))]
    code = x.isin(nines) | (x < 0) & (low >= 0) & x.duplicated()
    tiny = (low > 0) & (x < low / 10) & ((beyond > 0.1) | (x.median() < low / 10))
    if len(odd := x[(beyond > 2) | code | tiny]):
        why = f"{holds(odd)}, and training had {low:g} to {high:g}. Check the unit in the file."
        return [ask(why, gaps=[(x.name, label(code)) for code in few(odd, 3)], keep=[x.name])]
    return []
