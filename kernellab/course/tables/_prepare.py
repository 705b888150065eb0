"""The steps of the pipeline that turn rows of a table into points. Saved models name `ByName`."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from skrub import TableVectorizer

from ._cells import each, label, number
from ._columns import Column
from ._dates import days
from ._later import reread, summary
from ._roles import MOST_CATEGORIES, part_of
from ._settings import Settings


@dataclass(eq=False, repr=False)
class ByName(TransformerMixin, BaseEstimator):
    """Take the columns by name, as text or already converted, and read them as in training."""

    kinds: dict[str, tuple[str, str]]  # each column's kind and form
    settings: Settings
    table_key: str
    seen: dict[str, Any]  # each column's labels or range, to check a later table against
    parts: dict[str, Any]  # those of each column that are used, where "" is the whole

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "seen" not in state:  # 0.2.0 had no doubt of marks, centuries or 45%
            old = replace(state["settings"], keep=[*state["kinds"]], last_year=2068)
            old.thousands = old.thousands or ""
            # Its gaps were exact text, so it was fitted to -999.0 as a number.
            codes = {gap: "" for gap in old.gaps if number(gap, old.decimal) is not None}
            old.gaps, old.replace = [x for x in old.gaps if x not in codes], codes | old.replace
            state |= {"seen": {}, "parts": {}, "settings": old}
        super().__setstate__(state)

    def fit(self, table: pd.DataFrame, y: Any = None) -> Self:
        # skrub works in float32, which would lose a small spread about a large value.
        self.origin_ = self._read(table).select_dtypes("number").median().fillna(0)
        return self

    def transform(self, table: pd.DataFrame) -> pd.DataFrame:
        read = self._read(table)
        read[self.origin_.index] -= self.origin_
        return read

    def made_from(self, name: str) -> dict[str, str]:
        """Return the columns that one becomes, with the part of a date that each holds."""
        return {f"{name} ({part})" if part else name: part for part in self.parts.get(name, [""])}

    def _read(self, table: pd.DataFrame) -> pd.DataFrame:
        read = reread(table, self.kinds, self.settings, self.seen)
        made = {new: _part(read[n], part) for n in read for new, part in self.made_from(n).items()}
        return pd.DataFrame(made).reset_index(drop=True)


def _part(x: pd.Series, part: str) -> pd.Series:
    x = part_of(x, part) if part else x
    if x.dtype.kind == "O":
        return each(x, _key).fillna("(gap)").astype("category")
    return days(x) if x.dtype.kind == "M" else x


def preparation(used: dict[str, Column], settings: Settings, table_key: str) -> Pipeline:
    """Standardise each number, fill its gaps with the mean and flag them; one-hot each category."""
    kinds = {name: (column.kind, column.form) for name, column in used.items()}
    parts = {name: c.parts if c.left_out else ("", *c.parts) for name, c in used.items()}
    by_name = ByName(kinds, settings, table_key, {n: summary(c) for n, c in used.items()}, parts)
    fill = SimpleImputer(strategy="constant", add_indicator=True, keep_empty_features=True)
    hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=MOST_CATEGORIES, sparse_output=False
    )
    numeric = make_pipeline(StandardScaler(), fill)
    vectorise = TableVectorizer(numeric=numeric, low_cardinality=hot, high_cardinality=hot)
    return make_pipeline(by_name, vectorise)


def _key(value: Any) -> str:
    """Spell a category alike, whether or not pandas has made 007 into 7, or TRUE into True."""
    text = re.sub(r"^0+(?=\d+$)", "", label(value))
    return text.title() if text.lower() in ("true", "false") else text
