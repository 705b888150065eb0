"""From a table as read to columns that are fit for a model, or to all that is wrong with it."""

from difflib import get_close_matches
from typing import Any

import pandas as pd

from ..._inputs import several
from . import _columns, _roles, _strays
from ._cells import find, label, number, numbers, tidy
from ._columns import Column
from ._file import LEAST_ROWS
from ._messages import ask, some, stop
from ._settings import GAPS, Settings

MOST_CLASSES = 200


def match_names(names: list[str], target: str, settings: Settings) -> str:
    """Return the target's name in the table. Those in `settings` are changed to the table's too."""
    if (name := find(target, names)) is None:
        lines = {f"For {x!r}": f"target = {x!r}" for x in get_close_matches(target, names)}
        if len(names) == 1:
            lines["If spaces separate the columns"] = 'settings.sep = " "'
        listed = f"settings.names = {[f'column {n + 1}' for n in range(len(names))]}"
        lines["If these are data, write the columns' names into this, as for names="] = listed
        stop(ask(f"The table has no column {target!r}. Its columns are {some(names, 30)}.", lines))
    for key in "drop", "keep", "categories", "split_by_group", "split_by_time":
        asked = [] if (given := getattr(settings, key)) is None else several(given)
        may = [other for other in names if other != name or key in ("keep", "categories")]
        if None in (found := [find(one, may) for one in asked]):
            stop(f"settings.{key} has {asked[found.index(None)]!r}, not one of {some(may, 30)}.")
        setattr(settings, key, found[0] if isinstance(given, str) else given and found)
    return name


def survey(table: Any, target: str, classes: bool, settings: Settings, problems: list[str]) -> Any:
    """Return each column, on the rows that have a target. `settings` gains the decimal mark."""
    labels = {*settings.categories, *settings.drop, settings.split_by_group, classes and target}
    proof = _columns.proven_mark(table.drop(columns=[*labels], errors="ignore"), settings)
    proven = bool(proof) or settings.decimal == ","
    settings.decimal = "," if proof == "," and settings.thousands is None else settings.decimal
    cells = pd.DataFrame({name: tidy(x, settings, name in labels) for name, x in table.items()})
    if classes and (NA := table[target].isin(["NA"]) & cells[target].isna()).any():
        common = 2 * NA.sum() >= cells[target].value_counts().min()  # it may be North America
        if target in settings.categories:
            cells.loc[NA, target] = "NA"
        elif common and (gap := (target, "NA")) not in settings.gaps:
            problems.append(ask(f"{NA.sum()} targets are 'NA'.", categories=[target], gaps=[gap]))
    values = pd.DataFrame({name: numbers(column, settings) for name, column in cells.items()})
    rows = cells[target].dropna().index
    strays = _strays.stray_rows(cells, values).intersection(rows).difference(settings.keep_rows)
    problems += [_strays.about(strays, table)] if len(strays) else []
    if (N := len(rows := rows.difference(strays).rename(table.index.name))) < LEAST_ROWS:
        stop(*problems, f"Training and testing need {LEAST_ROWS} rows with a target, not {N}.")
    columns: dict[str, Column] = {}
    for name, x in cells.loc[rows].items():
        if name in labels:
            heard = [] if name in settings.drop else problems
            columns[name] = _columns.category(x, settings, heard)
        else:
            columns[name] = _columns.interpret(x, values[name][rows], settings, proven, problems)
    if wrong := _check_target(columns[target], classes):
        stop(*problems, wrong)
    Y, records = _roles.coded(columns[target]), (~cells.loc[rows].duplicated()).sum()
    features = {name: column for name, column in columns.items() if name != target}
    for column in features.values():
        column.left_out = _roles.why_left_out(column, Y, records, settings, problems)
    problems += _roles.recurring(features, Y, settings)
    measured = {n: c.values for n, c in columns.items() if c.kind == "number" and not c.left_out}
    stop(*problems, *_strays.codes_for_gaps(measured, settings.keep))
    return columns


def _check_target(target: Column, classes: bool) -> str:
    y, start = target.values, f"The target {target.values.name!r}"
    if not classes and target.kind != "number":
        why = f"{start} holds no numbers, but {some(y.astype(str).unique(), 3)}."
        return ask(why, {"If these are classes": 'problem = "classification"'})
    if classes and y.nunique() > (most := min(len(y) // 2, MOST_CLASSES)):
        why = f"{start} has {y.nunique()} classes, and these rows allow {most}."
        return ask(why, {"If it is an amount": 'problem = "regression"'})
    return f"{start} has one value only. Choose another." if y.nunique() == 1 else ""


def unused(table: pd.DataFrame, columns: dict[str, Column], settings: Settings) -> list[Any]:
    """Return the entries of the settings that the table gave no occasion for."""
    marks = [gap for gap in settings.gaps if gap not in GAPS] + [*settings.replace]
    texts = {name: set(map(label, x.unique())) for name, x in table.items() if marks}
    forms = " ".join(column.form for column in columns.values())

    def met(mark: Any) -> bool:
        names, cell = ([find(mark[0], texts)], mark[1]) if type(mark) is tuple else (texts, mark)
        same = {cell, number(cell, settings.decimal)} - {None}
        cells = (x for name in names for x in texts.get(name, ()))
        return any(same & {x, number(x, settings.decimal)} for x in cells)

    uses: dict[Any, bool] = {mark: met(mark) for mark in marks}
    uses |= {unit: unit in forms for unit in settings.units}
    uses[settings.date_format] = any(column.kind == "date" for column in columns.values())
    uses[settings.last_year] = "%y" in forms
    return [entry for entry, used in uses.items() if entry and not used]
