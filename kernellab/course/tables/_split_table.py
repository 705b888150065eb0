"""Split a table of numbers into X and y, after a study's checks."""

from typing import Any

import pandas as pd

from ... import _inputs
from ..._matrices import require_room
from . import _cells, _columns, _strays
from ._messages import numbered, some, stop
from ._settings import Settings


def split_table(table: pd.DataFrame, target: Any) -> tuple[Any, Any]:
    """Return X, every column but `target`, and y. Only y may be text, and nothing is dropped."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a pandas DataFrame, not {type(table).__name__}")
    require_room(f"The Gram matrix of {len(table):,} rows", len(table), len(table))
    if target not in (names := list(table)):
        stop(f"The table has no column {target!r}, only {some(names, 30)}. Check sep and skiprows.")
    spare = "Unnamed: ", f"{target}.1"  # as read_csv names them
    if odd := [x for x in names if names.count(x) > 1 or str(x).startswith(spare)]:
        stop(f"The header repeats a name, or gives none, at {some(odd)}. Rename or drop that.")
    if (gaps := table.isna().sum()).any():
        stop(f"Values are missing: {gaps[gaps > 0].to_dict()}. Fill them, or use table.dropna().")
    X, y = _inputs.points(table.drop(columns=[target]), "the table").copy(), table[target]
    cells, problems = numbered(table), list[str]()
    values = cells.apply(_cells.numbers, args=(Settings(),))
    if y.dtype != "category" and not _cells.text_of(y):
        _inputs.floats(table[[target]], "the table")
    elif y.dtype != "category":
        read = _columns.interpret(cells[target], values[target], Settings(), True, problems)
        if read.kind != "category":
            problems.append(f"The target has a {read.kind} as text, such as {y.iloc[0]!r}.")
        elif read.values.nunique() < y.nunique():
            problems.append(f"The target spells a label in two ways: {some(y.unique(), 30)}.")
    rows = _strays.stray_rows(cells, values)
    problems += [_strays.about(rows, cells)] if len(rows) else _strays.codes_for_gaps(values, [])
    if causes := [problem.split("\n")[0] for problem in problems]:  # their lines are a study's
        stop(" ".join([*causes, f"If that is right, take table.drop(columns={[target]}) as X."]))
    return X, y.to_numpy(copy=True)
