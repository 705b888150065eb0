"""One clean table, the ways to write it, and a learner who pastes what a message offers."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from kernellab.course.tables import Settings, Study

N = 40
rng = np.random.default_rng(0)
FLATS = pd.DataFrame(
    {
        "area": rng.uniform(30, 160, N).round(1),
        "debt": rng.normal(0, 3000, N).round(2),
        "heating": rng.choice(["oil", "none", "#2 gas", "Fernwärme"], N),
        "listed": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 700, N), "D"),
        "rent": rng.integers(300, 2000, N),
    }
)
FLATS.loc[3, "area"] = FLATS.loc[5, "heating"] = FLATS.loc[8, "listed"] = None


def written(table=FLATS, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def spelt(name, form, table=FLATS, **options):
    return written(table.assign(**{name: table[name].map(form, na_action="ignore")}), **options)


CLEAN = written()
HEADER, _, BODY = CLEAN.partition("\n")


def opened(source):
    return io.StringIO(source) if isinstance(source, str) else source


def study(source, target="rent", problem="regression", **settings):
    return Study(opened(source), target, problem, Settings(**settings))


def refusal(source, target="rent", problem="regression", **settings):
    with pytest.raises(ValueError) as caught:
        study(source, target, problem, **settings)
    assert caught.value._render_traceback_() == str(caught.value).split("\n")
    return str(caught.value)


def pasted(message, answer=0, **space):
    """Paste one answer to each problem: the one in this place, or the last."""
    space["settings"] = Settings()
    for problem in message.split("\n\n"):
        answers = re.findall(r":\n((?:[\w.]+ [+|]?= .*\n?)+)", problem)
        exec("".join(answers[: answer + 1][-1:]), space)
    return space


def cured(source, answer=0, target="rent", problem="regression"):
    """Return the study after one round of pasted lines."""
    space = pasted(refusal(source, target, problem), answer, target=target, problem=problem)
    return Study(opened(source), space["target"], space["problem"], space["settings"])


def assert_clean(own, expected=FLATS):
    table = own.table.rename(columns=str.lower)
    for name in expected:
        assert table[name].isna().tolist() == expected[name].isna().tolist(), name
        assert table[name].dropna().tolist() == expected[name].dropna().tolist(), name


def fitted(own):
    prepare = own.preparation()
    X = prepare.fit_transform(own.train)
    fits = {name: make_pipeline(prepare, f.fit(X, own.y)) for name, f in own.candidates().items()}
    return fits, own.choose(fits)
