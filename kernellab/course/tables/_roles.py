"""What each column is for: a feature, an identifier, or nothing. Which parts of a date count."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ._cells import each, label
from ._columns import Column
from ._file import require_size
from ._messages import ask, stop
from ._settings import Settings, split_by

MOST_CATEGORIES = 30  # the rarest of a column's categories share the last coordinate
CYCLES = {"hour": 1, "weekday": 7, "day": 31, "month": 365}  # in days
_WHO = r"^(patient|subject|participant|respondent|mrn|pid).?(id|no|nr|number)?\.?$"
_ID = re.compile(rf"(?i:(\b|_)id(\b|_)|{_WHO})|[a-z]I[dD]$|编号")
_COUNTER = re.compile(
    r"(?i)Unnamed: \d+|序号|#|((s[lr]?\.? ?)?no|nr|number|index|row.?(names?|number)?)\.?"
)


def coded(target: Column) -> pd.DataFrame:
    """Return the target as numbers that no outlier rules: its ranks, or its commonest classes."""
    if target.kind == "number":
        return target.values.rank().to_frame()
    common = target.values.value_counts().index[:10]
    return pd.DataFrame({name: target.values == name for name in common}, dtype=float)


def within(x: pd.Series, size: int, Y: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Return Y less its mean over rows with one label, or `size` near numbers; and those groups."""
    x = x[Y.index] if x.dtype.kind == "O" else (x[Y.index].rank() - 1) // size
    groups = Y.groupby(pd.factorize(x)[0])
    return Y - groups.transform("mean"), groups.ngroups


def explained(x: pd.Series, size: int, Y: pd.DataFrame) -> float:
    """Return the share of Y's variance that x explains, or 0 if luck may do as much (an F-test)."""
    (rest, k), N, total = within(x, size, Y), len(Y), Y.var().sum()
    left = rest.var().sum() / total if 1 < k < N and total else 1
    sure = left < 1 and stats.beta.cdf(left, (N - k) / 2, (k - 1) / 2) < 1e-3
    return 1 - left * (N - 1) / (N - k) if sure else 0


def _named(column: Column) -> bool:
    x = column.values
    if not _ID.search(str(x.name)):
        return False
    return (column.kind == "category" or column.is_whole) and x.nunique() >= 5


def _names_groups(column: Column, Y: pd.DataFrame) -> bool:
    """Whether it has many labels that go with Y. Numbers are labels if near ones say little."""
    x, values = column.values, column.values.nunique()
    if column.kind == "category":
        return values > MOST_CATEGORIES and explained(x, 1, Y) > 0
    if not (12 < values <= len(Y) / 2 and column.is_whole):
        return False
    return explained(x.astype(object), 1, Y) > max(0.4, 2 * explained(x, 4 * len(Y) // values, Y))


def recurring(features: dict[str, Column], Y: pd.DataFrame, settings: Settings) -> Iterator[str]:
    """Ask once about rows that belong together. A patient's age recurs as the patient does."""
    if split_by(settings):
        return
    asked = {n: c for n, c in features.items() if not c.left_out and n not in settings.keep}
    if found := [name for name, c in asked.items() if _named(c) or _names_groups(c, Y)]:
        name = max(found, key=lambda n: (_named(asked[n]), asked[n].values.nunique()))
        why = f"The values of {name!r} recur, so a random split would test on those it trained on."
        new = {"If later rows will have new values": f"settings.split_by_group = {name!r}"}
        yield ask(why, new, keep=found)


def why_left_out(column: Column, Y: Any, records: int, settings: Settings, problems: Any) -> str:
    """Return why a column is no feature, or nothing. `records` counts the different rows."""
    name, counts, N = str(column.values.name), column.values.value_counts(), len(Y)
    named, text = _named(column), column.kind == "category"
    distinct = len(counts) > 0.9 * max(records, 20) and column.is_whole
    dense = distinct and (np.ptp(counts.index) < 1.5 * records or name.startswith("Unnamed: "))
    column.counter = dense or distinct and bool(_COUNTER.fullmatch(name))
    if name in settings.drop:
        return "as you asked" + (", an identifier" if named and len(counts) > 12 else "")
    if counts.empty:
        return "empty"
    if name in settings.keep or name == split_by(settings):
        return "" if name in settings.keep else "splits the rows"
    if counts.max() == N or dense and _COUNTER.fullmatch(name):
        return "row number" if dense else "constant"
    if (named or text) and len(counts) > max(N / 2, 12) and counts.max() <= max(N / 10, 5):
        return "identifier or free text"
    if column.counter and not 1500 < counts.index.min() < 2100 and explained(column.values, 3, Y):
        why = f"Column {name!r} seems to count the rows, and goes with the target. It may "
        why += "measure something, or the file may just be sorted."
        problems.append(ask(why, keep=[name], drop=[name]))
    return ""


def part_of(dates: pd.Series, part: str) -> pd.Series:
    return each(getattr(dates.dt, part.replace("weekday", "day_of_week")), label)


def _cycles(dates: pd.Series, features: list[Column], Y: pd.DataFrame, all_: bool) -> Iterator[str]:
    """Yield the parts of a date that explain some of what the features leave of Y."""
    for feature in features:
        Y = within(feature.values, max(len(Y) // 8, 20), Y)[0]
    for part, days in CYCLES.items():
        # Within one cycle, the count of days serves.
        if (dates.max() - dates.min()).days > days:
            if all_ or explained(part_of(dates, part), 1, Y):
                yield part


def used(columns: dict[str, Column], Y: pd.DataFrame, keep: list[str]) -> dict[str, Column]:
    """Return the features, each date with its parts. Y has the training rows alone."""
    features = [column for column in columns.values() if not column.left_out]
    for name, column in columns.items():
        if column.kind == "date" and column.left_out in ("", "splits the rows"):
            column.parts = tuple(_cycles(column.values[Y.index], features, Y, name in keep))
    if not (found := {name: c for name, c in columns.items() if not c.left_out or c.parts}):
        why = {name: column.left_out for name, column in columns.items()}
        stop(ask(f"No column is left to predict from. Left out: {why}.", keep=[*why]))
    sizes = (c.values.nunique() if c.kind == "category" else 1 for c in features)
    D = sum(min(size, MOST_CATEGORIES) for size in sizes)
    require_size(coordinates=D * len(next(iter(found.values())).values))
    return found
