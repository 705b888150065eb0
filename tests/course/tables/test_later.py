"""A later table gets the predictions of the clean one, a row for a row, or a stop."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from course.tables.flats import FLATS, HEADER, fitted, opened, pasted, spelt, study, written

from kernellab.course.tables import Settings, read_table
from tools import lessons

TRAINED = FLATS.assign(debt=FLATS["debt"].abs().round().astype(int), zone=[1, 2, 3, 12] * 10)
NEW = TRAINED[:12].round({"area": 0}).astype({"area": "Int64"})


@pytest.fixture(scope="module")
def model():
    text = written(TRAINED, sep=";", decimal=",", date_format="%d.%m.%Y") + "Source: a survey\n"
    return fitted(study(text, categories=["zone"], skipfooter=1))[0]["Gaussian"]


SAME = {
    "other marks and dates": written(NEW),
    "other case": spelt("heating", str.upper, NEW),
    "codes that gained .0": spelt("zone", float, NEW),
    "thousands, as in training": spelt("debt", "{:,}".format, NEW, sep=";").replace(",", "."),
    "dates that alone would read two ways": written(
        NEW[NEW.listed.dt.day < 13], date_format="%d.%m.%Y"
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_what_reads_in_one_way_gives_the_same_predictions(model, name):
    rows = NEW[NEW.listed.dt.day < 13] if "alone" in name else NEW
    assert model.predict(read_table(opened(SAME[name]))) == pytest.approx(model.predict(rows))


ASKED = {
    "1,584 for 1584": (spelt("debt", "{:,}".format, NEW), "two ways"),
    "a slip in a label": (written(NEW).replace("oil", "oill"), "{'oill': 'oil'}"),
    "a code for a gap": (written(NEW.fillna({"area": -999})), "-999"),
    "a word for a gap": (written(NEW.astype({"area": object}).fillna({"area": "no"})), "'no'"),
    "a unit": (spelt("area", "{} m²".format, NEW), "no unit"),
}


@pytest.mark.parametrize(("text", "cause"), ASKED.values(), ids=ASKED)
def test_a_doubt_stops_and_its_lines_reach_the_model(model, text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        model.predict(read_table(opened(text)))
    table = read_table(opened(text), pasted(str(caught.value))["settings"])
    assert model.predict(table) == pytest.approx(model.predict(NEW))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (NEW.assign(area=NEW["area"] * 10.76), "Check the unit"),
        (NEW.assign(debt=NEW["debt"] / 1e4), "Check the unit"),
        (NEW.assign(area=[0.09, *[90] * 11]), "holds 0.09 "),
        (NEW.assign(heating=["A", "B"] * 6), "none of training's"),
        (NEW.assign(listed="01.01.1900"), "far outside the dates"),
        (read_table(NEW, Settings(keep=["aera"])), "'aera'"),
        (read_table(NEW, Settings(drop=["area"])), "keep or drop 'area'"),
        (NEW.assign(debt=None), "'debt' is empty"),
        (NEW.assign(listed="soon"), "'soon'"),
        (NEW.drop(columns="area"), "'area'"),
        (NEW.iloc[0], "DataFrame"),
    ],
)
def test_what_training_never_saw_stops(model, rows, cause):
    with pytest.raises(ValueError, match=cause):
        model.predict(rows)


def test_a_new_category_gets_zeros_and_is_named(model):
    with pytest.warns(UserWarning, match="'solar'"):
        points = model[0].transform(NEW.assign(heating="solar"))
    assert points.filter(like="heating").shape[1] > 1 and not points.filter(like="heating").any(
        axis=None
    )


def test_rows_stay_in_line_with_the_file():
    text = f"Title\n{HEADER}\n\n1,2,a,,\nunits,,,,\n,,,,\n3,4,b,,\n\n"
    table = read_table(opened(text), Settings(skiprows=[4]))
    assert table["area"].fillna("").tolist() == ["", "1", "", "3"]
    assert np.array_equal(table.index, range(4))


def test_the_lesson_overwrites_nothing_and_predicts_in_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mine = {"model.pkl": "mine", "second.csv": written(NEW).replace("\n", "\n,,,,,\n", 2)}
    for name, text in mine.items():
        Path(name).write_text(text, encoding="utf-8")
    cells = [c.source for c in lessons.read(lessons.find("14")[0]).cells if c.cell_type == "code"]
    own = study(written(TRAINED) + "1,2,oil,,3,4\n", skipfooter=1)
    space = {"own": own, "model": fitted(own)[1]}
    exec(cells[0].replace("use_style()", ""), space)
    exec(cells[-2].replace("folder = None", 'folder = Path(".")'), space)
    exec(cells[-1].replace("own.test.head(3)", '"second.csv"'), space)

    assert all(Path(name).read_text(encoding="utf-8") == text for name, text in mine.items())
    saved = Path(re.search("saved as (.*)", capsys.readouterr().out)[1])
    expected = pickle.loads(saved.read_bytes()).predict(NEW)
    assert space["predictions"].isna().tolist() == [True, False, True] + [False] * 11
    assert space["predictions"].dropna().tolist() == pytest.approx(expected)


def test_a_model_of_0_2_0_keeps_its_exact_gaps():
    table = read_table(opened(written(FLATS.fillna({"area": -999.0}))))
    step = study(table, keep=["area"]).preparation()[0].fit(table)
    state = {key: x for key, x in vars(step).items() if key not in ("seen", "parts")}
    step.__setstate__(state | {"settings": Settings(gaps=["-999"])})
    points = step.transform(table[:2].assign(area=["-999.0", "-999"]))["area"]
    assert points[0] == pytest.approx(-999 - step.origin_["area"]) and np.isnan(points[1])
