"""What is no measurement: a row that sums up others, a note, or a code for a gap."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ._cells import label
from ._messages import ask, holds, some

_WORDS = re.compile(
    r"(?i)(^|\s)((sub-?)?totals?|sum(me)?|gesamt|ergebnis|average|mean|mittelwert|合计|总计|小计|汇总"
    r"|平均值?):?($|\s)|^(avg|median|min|max|std|st(d\.?)? ?dev)$"
)
NINES = re.compile(r"-9|-?9{2,}[78]?(\.9+)?")
_CODE = re.compile(r"-.*|9+[78]?|7+|8+")


def stray_rows(cells: pd.DataFrame, values: pd.DataFrame) -> pd.Index:
    """Return the rows that sum up others, and those that have words where others have numbers."""
    X, text = values.loc[:, 2 * values.count() > cells.count()], cells.notna() & values.isna()
    found = (text[X.columns].sum(axis=1) > 1) | (cells.count(axis=1) == 1) & (cells.shape[1] > 2)
    found &= X.isna().all(axis=1) & text.any(axis=1) & ~cells.duplicated(keep=False)
    marked = cells.isna().any(axis=1)  # a summary has a gap or a word in place of a label
    lone = pd.Series(False, cells.index)  # or a label that no other row has
    for name in cells.columns[text.any()]:
        counts = cells[name][text[name]].value_counts()
        words = [x for x in counts.index if _WORDS.search(str(x))]
        names = 2 * len(counts) > len(cells)  # among names or titles, a word says little
        once = [x for x in words if counts[x] == 1 and (_WORDS.fullmatch(x) or not names)]
        lone |= cells[name].isin([] if names else counts.index[counts == 1])
        marked, found = marked | lone | cells[name].isin(words), found | cells[name].isin(once)
    X = X[X.nunique().nlargest(10).index]
    for turn, step in enumerate((1, -1, 1)):  # a total hides the sums that would show another
        if (rest := X[~found].iloc[::step]).size and (turn < 2 or found.any()):
            found[rest.index[_add_up(rest, marked[rest.index].to_numpy())]] = True
    ends = found | lone  # a block of such rows at either end is all of one kind
    for block in ends.cummin(), ends[::-1].cummin():
        found |= block & found[block].any()
    return cells.index[found]


def _luck(table: pd.DataFrame) -> tuple[Any, Any]:
    """Return each number's rounding error, and the chance that it would match a sum by luck."""
    X = table.to_numpy()
    digits: Any = sum(X.round(digits) != X for digits in range(7))
    slack = np.where(digits < 7, 0.501 * 10.0**-digits, 1e-6 * abs(X))
    grain = table.apply(lambda x: x.drop_duplicates().sort_values().diff().min()).to_numpy()
    low, median, high = table.quantile([0.25, 0.5, 0.75]).to_numpy()
    spread = np.maximum(high - low, abs(X - median))
    shared = table.apply(lambda x: x.map(x.value_counts() - 1)).to_numpy(float) / len(X)
    luck = np.maximum(np.maximum(2 * slack, grain) / (spread + slack + 1e-300), shared)
    luck[(table.diff() == 0).to_numpy() | ~(luck < 1)] = 1  # a run of one value has that mean
    return slack, luck


def _add_up(table: pd.DataFrame, marked: Any) -> Any:
    """Return which rows are the sum or the mean of a run of rows, in too many columns for luck."""
    X, N, n, there = table.to_numpy(), len(table), np.arange(len(table)), table.notna().to_numpy()
    sums, counts = (np.vstack([0 * there[:1], A]).cumsum(axis=0) for A in (np.nan_to_num(X), there))
    slack, luck = _luck(table)
    places = np.where(np.minimum(n, N - 1 - n) < 4, 1, 30 * N)  # a summary is usually at an end
    places = places * np.where(marked, max(marked.mean(), 0.02), 1)
    after = np.maximum.accumulate(np.r_[0, (n + 1) * marked])[:-1]
    order = np.argsort(sums[:, 0])
    start = order[np.searchsorted(sums[order, 0], sums[:-1, 0] - X[:, 0] - 1e-6).clip(max=N)]
    runs: Any = [  # for each row: where a run starts and ends, and how many rows could do as well
        (0 * n, n, places),  # all the rows above
        (0 * n, 0 * n + N, places),  # all rows
        (start, n, 300 * N),  # as many rows above as add up to it, in the first column
        (after, n, np.where(marked, 10 * marked.sum(), np.inf)),  # those since the last marked row
    ]
    found = np.zeros(N, bool)
    for a, b, tries in runs:
        total, count = sums[b] - sums[a], counts[b] - counts[a]
        fits = (np.minimum(abs(total - X), abs(total / count.clip(1) - X)) <= slack) & (count > 2)
        rare = np.where(fits, luck, 1).prod(axis=1) < 1e-3 / tries
        found |= rare & (fits.sum(axis=1) > 0.6 * there.sum(axis=1))
    return found


def about(rows: pd.Index, table: pd.DataFrame) -> str:
    last = "The last row" if rows[-1] == table.index[-1] else "The last of them"
    why = f"A total, an average or a note seems to stand in {table.index.name} {some(rows)}. "
    why += f"{last} holds {some(map(label, table.loc[rows[-1]]), 6)}."
    return ask(why, drop_rows=rows.tolist(), keep_rows=rows.tolist())


def far_values(x: pd.Series) -> list[float]:
    """Return up to three values at each end of the range that recur, and lie far from the rest."""
    counts, found = x.value_counts().sort_index(), []
    for side, k in product([counts, counts.iloc[::-1]], range(1, min(4, len(counts) - 1))):
        codes, rest = side.index[:k], side.index[k:]
        # Where all else is positive, a negative code need not be so far away.
        reach = min(4, len(rest) - 1) if codes.max() < 0 <= rest.min() else len(rest) * 9 // 10
        ratio = abs(codes[-1] - rest[0]) / abs(rest[reach] - rest[0])
        coded = k == 1 or all(_CODE.fullmatch(label(code)) for code in codes)
        recur = coded and side.iloc[:k].min() > 1
        usual = codes[0] == 0 and 2 * side.iloc[0] > counts.sum()  # as on days with no rain
        nines = len(rest) > 2 and all(NINES.fullmatch(label(code)) for code in codes)
        if ratio >= (1 if nines or len(rest) >= 10 else 15) and (nines or recur and not usual):
            found += list(codes)
    return found


def codes_for_gaps(table: dict[Any, pd.Series], keep: list[str]) -> Iterator[str]:
    """Ask about each far value. It is offered as a gap only where it is a column's extreme."""
    asked = {name: x for name, x in table.items() if name not in keep}
    far = {code: name for name, x in asked.items() for code in far_values(x)}
    for code, name in far.items():
        having = [other for other, values in table.items() if (values == code).any()]
        ends = [n for n, x in asked.items() if n == name or code and code in (x.min(), x.max())]
        gaps = [label(code)] if ends == having else [(end, label(code)) for end in ends]
        why = f"{holds(table[name][table[name] == code])}, far from all its other values."
        why += f" It is an extreme of {some(ends)}." if len(ends) > 1 else ""
        yield ask(why, gaps=gaps, keep=ends)
