"""split_table gives the clean file's X and y, or names the fault."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import kernellab as kl
from kernellab.course import split_table

HEADER = "mass,depth,price"
ROWS = ["1.5,10,2.25", "-0.5,20,3.5", "2.75,35,1.0", "4.0,15,8.5", "3.5,5,0.5", "0.25,40,6.0"]
X = [[1.5, 10], [-0.5, 20], [2.75, 35], [4, 15], [3.5, 5], [0.25, 40]]
Y = [2.25, 3.5, 1, 8.5, 0.5, 6]
LABELS = ["low", "high", "low", "high", "low", "high"]


def lines(*rows):
    return "\n".join(rows) + "\n"


def with_column(name, cells):
    return lines(f"{HEADER},{name}", *(f"{row},{cell}" for row, cell in zip(ROWS, cells)))


def with_target(cells):
    return lines(HEADER, *(f"{row.rpartition(',')[0]},{cell}" for row, cell in zip(ROWS, cells)))


CLEAN = lines(HEADER, *ROWS)


def read(text):
    return pd.read_csv(io.StringIO(text), index_col=False)


def refusal(table, target="price"):
    with pytest.raises(ValueError) as caught:
        split_table(table, target)
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        lines("", HEADER, *ROWS[:2], "", *ROWS[2:], "", ""),
        lines(HEADER, *(row + "," for row in ROWS)),
        re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    ],
    ids=["clean", "blank lines", "comma after each row", "quoted"],
)
def test_harmless_forms_give_the_clean_result(text):
    features, y = split_table(read(text), "price")
    assert features.dtype == np.float64 and features.tolist() == X and y.tolist() == Y


FAULTS = {
    "semicolons": (CLEAN.replace(",", ";"), "Check sep"),
    "title": ("Survey,,\n" + CLEAN, "skiprows"),
    "another name": (CLEAN.replace("price", "cost"), "only 'mass', 'depth', 'cost'"),
    "decimal commas": (re.sub(r"(?m)^(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN), "'mass'"),
    "decimal commas in the target": (with_target(f'"{y}"'.replace(".", ",") for y in Y), "'2,25'"),
    "currency in the target": (with_target(f"${y}" for y in Y), "'$2.25'"),
    "missing feature": (CLEAN + "1.0,,2.0\n", "{'depth': 1}"),
    "missing target": (CLEAN + "1.0,3,NA\n", "{'price': 1}"),
    "own mark for a gap": (CLEAN + "?,3,2.0\n", "'mass'"),
    "own mark in the target": (CLEAN + "1.0,3,-\n", "'-'"),
    "mostly missing target": (CLEAN + "1.0,3,?\n" * 9, "'?'"),
    "a code for a gap": (CLEAN + "1.0,-999,3\n", "-999"),
    "row numbers": (read(CLEAN).to_csv(), "'Unnamed: 0'"),
    "target twice": (with_column("price", Y), "'price.1'"),
    "text": (with_column("site", LABELS), "'site'"),
    "two spellings": (with_target(["Low", *LABELS[1:]]), "'Low'"),
    "a space in a label": (with_target(["low ", *LABELS[1:]]), "'low '"),
    "totals": (CLEAN + "11.5,125,21.75\n", "A total"),
    "infinity": (CLEAN + "1,1,inf\n", "'price' of the table contains infinity in row 6"),
    "no rows": (lines(HEADER), "empty"),
    "no features": (lines("price", "1", "2"), "feature"),
}


@pytest.mark.parametrize(("text", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named(text, cause):
    assert cause in refusal(read(text))


@pytest.mark.parametrize(
    "labels", [LABELS, [True, False] * 3, [0, 1, 2] * 2, ["1st", "2nd"] * 3, ["<5", ">9"] * 3]
)
def test_labels_come_back_as_they_are(labels):
    assert split_table(read(with_target(labels)), "price")[1].tolist() == labels


def test_a_table_past_the_limit_is_told_so_before_anything_else(monkeypatch):
    monkeypatch.setattr(kl.limits, "max_gigabytes", 8 * 4.5**2 / 1e9)
    assert "max_gigabytes" in refusal(read(with_column("site", LABELS)), "no such column")


def test_the_target_may_stand_anywhere_and_the_table_is_left_alone():
    table = read(CLEAN)
    features, y = split_table(table, "depth")
    assert features.tolist() == [[x[0], price] for x, price in zip(X, Y)]
    features[:], y[:] = 0, 0
    assert table.equals(read(CLEAN))


def test_tables_made_in_pandas():
    table = read(CLEAN)
    for same in table.convert_dtypes(), table.astype(object), table.set_axis([7] * 6):
        features, y = split_table(same, "price")
        assert features.tolist() == X and y.tolist() == Y
    assert split_table(pd.DataFrame(X), 1)[0].shape == (6, 1)
    assert "repeats a name" in refusal(table[["mass", "mass", "price"]])
    with pytest.raises(TypeError, match="DataFrame"):
        split_table(np.array(X), 0)


def test_what_only_resembles_a_total_is_accepted():
    doubling = pd.DataFrame({"n": 2 ** np.arange(16), "seconds": np.arange(16.0)})
    assert len(split_table(doubling, "seconds")[1]) == 16  # the last n is nearly the others' sum
