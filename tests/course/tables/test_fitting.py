"""The search, the split, the report and the saved model, against scikit-learn and plain loops."""

import io
import pickle
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from course.tables.flats import fitted
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import recall_score
from sklearn.model_selection import GroupKFold, LeaveOneOut, cross_val_predict

import kernellab as kl
from kernellab import _progress
from kernellab.course.tables import Settings, Study, _search, _words, read_table
from kernellab.course.tables._search import Classifier, Regressor
from tools import lessons


def curve(N, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, 3))
    return X, 5 + np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.1, N)


def visits(N=120):
    X, y = curve(N)
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"dose": X[:, 0].round(4), "noise": rng.normal(size=N).round(4)})
    table["ward"] = rng.choice(["007", "east", "west"], N)
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 30, N), "D")
    table["doctor"] = rng.integers(0, 9, N)
    table["y"] = (np.sin(2 * X[:, 0]) + 2 * (table["ward"] == "007") + y / 50).round(4)
    table.loc[::17, "noise"] = np.nan
    return table


@pytest.fixture(scope="module")
def run():
    text = visits().to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    own = Study(io.StringIO(text), "y", "regression", Settings(decimal=","))
    return own, *fitted(own), text


@pytest.mark.parametrize("grouped", [False, True])
def test_held_out_errors_are_those_of_refitting(grouped):
    X, y = curve(24)
    folds = list(GroupKFold(3).split(X, groups=np.arange(24) % 6)) if grouped else None
    search = Regressor((0.5, 2), (0.01, 1), folds).fit(X, y)
    spread = np.sqrt(np.trace(np.cov(X.T, ddof=0)))
    for (i, j), error in np.ndenumerate(search.errors_):
        kernel = kl.Gaussian(search.widths[i] * spread)
        ridge = kl.KernelRidge(kernel, lam=search.lams[j], fit_intercept=True)
        f = cross_val_predict(ridge, X, y, cv=folds or LeaveOneOut())
        assert error == pytest.approx(np.mean((f - y) ** 2))
        if error == search.errors_.min():
            assert search.predict(X + 1) == pytest.approx(ridge.fit(X, y).predict(X + 1))
    assert ("leave-one-out" in search.method_) != grouped


@pytest.mark.parametrize("most", [2000, 10])
def test_the_linear_classifier_is_scikit_learns_at_any_size(monkeypatch, most):
    monkeypatch.setattr(_search, "MOST_EXACT", most)
    X, _ = curve(90)
    y, X_new = np.array(["a", "b", "c"])[X.argmax(axis=1)], curve(200, 1)[0]
    ours = Classifier(None, [30.0]).fit(X + 2, y).predict(X_new + 2)
    assert ours.tolist() == RidgeClassifier(30.0).fit(X + 2, y).predict(X_new + 2).tolist()


def test_past_the_exact_size_the_held_out_errors_are_scikit_learns(monkeypatch):
    monkeypatch.setattr(_search, "MOST_EXACT", 100)
    monkeypatch.setattr(_search, "LANDMARKS_SEARCHED", 30)
    X, y = curve(300)
    search = Regressor([1], [0.01, 1]).fit(X, y)
    Z = kl.Nystroem(kl.Gaussian(search.sigma_), n_features=30).fit(X[:240]).X_fit_
    Phi = Nystroem(gamma=0.5 / search.sigma_**2, n_components=30).fit(Z).transform(X)
    for lam, error in zip(search.lams, search.errors_[0]):
        f = Ridge(lam).fit(Phi[:240], y[:240]).predict(Phi[240:])
        assert error == pytest.approx(np.mean((f - y[240:]) ** 2))


def test_a_large_table_takes_nystrom_says_so_and_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(_search, "MOST_EXACT", 500)
    monkeypatch.setattr(_search, "LANDMARKS", 150)
    monkeypatch.setattr(_progress, "PATIENCE", -1)
    search, (X, y) = Regressor().fit(*curve(1000)), curve(200, 1)
    assert "Nyström with 150 landmarks" in search.method_ and "widths" in capsys.readouterr().err
    assert np.mean((search.predict(X) - y) ** 2) < y.var() / 10


def test_preparation_learns_from_training_rows_and_keeps_a_small_spread():
    table = visits()[["dose", "noise", "ward", "y"]].assign(dose=lambda t: t["dose"] + 1e9)
    own = Study(table, "y", "regression")
    train, test = own.train[["dose", "noise"]], own.test[["dose", "noise"]]
    scaled = ((test - train.mean()) / train.std(ddof=0)).fillna(0)
    expected = np.c_[scaled, test["noise"].isna(), pd.get_dummies(own.test["ward"])].astype(float)
    points = own.preparation().fit(own.train).transform(own.test).to_numpy()
    assert points == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("key, by", [("split_by_group", "doctor"), ("split_by_time", "day")])
def test_neither_the_test_nor_a_fold_shares_a_doctor_or_sees_the_future(key, by):
    own = Study(visits(), "y", "regression", Settings(**{key: by}))
    folds, values = own.candidates()["Gaussian"].folds, own.train[by]
    assert len(folds) >= 3 and len(own.train) + len(own.test) == 120
    for seen, held in [
        (values, own.test[by]),
        *((values.iloc[a], values.iloc[b]) for a, b in folds),
    ]:
        assert len(seen) and len(held) and not set(seen) & set(held)
        assert key == "split_by_group" or seen.max() < held.min()
    assert re.search(f"{by} +left out", repr(own))


def test_the_report_of_a_regression(run, capsys):
    own, fits, model, _ = run
    own.report(fits, model)
    said = capsys.readouterr().out
    kernel, linear = ((fits[n].predict(own.test) - own.y_test) ** 2 for n in ("Gaussian", "linear"))
    gap = pd.Series(kernel - linear)
    assert re.search(f"Gaussian minus linear +{gap.mean():.4g} +{gap.sem():.4g}\n", said)
    assert model is fits["Gaussian"]
    assert ("does not tell" in said) == (abs(gap.mean()) <= 2 * gap.sem())
    assert f"root mean squared error is {np.sqrt(kernel.mean()):.4g}" in said
    rises = own.importance(model)["rise"]
    assert list(rises.index[:2]) == ["ward", "dose"] and rises["noise"] < rises["dose"] / 5


def test_the_verdict_and_its_standard_error_count_groups_not_rows():
    # Three groups of 20 alike rows: as much evidence as the three differences -3, -1 and 1.
    kernel = np.repeat([1.0, 3.0, 5.0], 20)
    losses = {"constant": kernel + 9, "linear": np.full(60, 4.0), "Gaussian": kernel}
    by_group = _words.comparison(losses, np.arange(60) // 20, classes=False)
    assert re.search(f"minus linear +-1 +{2 / 3**0.5:.4g}\nThis test does not tell", by_group)
    assert "The kernel beats" in _words.comparison(losses, np.arange(60), classes=False)


def test_the_report_of_classes_keeps_long_names_apart(capsys):
    names = np.array([f"A very long name, {n}, with $x^$ at its very end" for n in "ab"])
    own = Study(visits().assign(y=lambda t: names[(t["y"] > 0.5) * 1]), "y", "classification")
    fits, model = fitted(own)
    own.report(fits, model)
    said, recalls = (
        capsys.readouterr().out,
        recall_score(own.y_test, model.predict(own.test), average=None),
    )
    for name, recall in zip(names, recalls):
        assert re.search(f"{re.escape(name)} +{sum(own.y_test == name)} +{recall:.0%}", said)
    figure, axes = plt.subplots(1, 2)
    own.plot(model, axes)
    figure.canvas.draw()
    plt.close(figure)
    assert len({label.get_text()[:-2] for label in axes[0].get_yticklabels()}) == 2
    assert sum(int(text.get_text()) for text in axes[0].texts) == len(own.test)


def test_the_model_predicts_raw_rows_by_name(run):
    own, _, model, text = run
    expected, raw = model.predict(own.table), read_table(io.StringIO(text))
    by_pandas = pd.read_csv(io.StringIO(text), sep=";", decimal=",")
    for rows in raw, by_pandas, raw.iloc[:, -2::-1], raw.rename(columns=str.upper):
        assert model.predict(rows) == pytest.approx(expected)
    numbered = raw["ward"] == "007"
    assert model.predict(raw[numbered].assign(ward=7)) == pytest.approx(expected[numbered])


def test_models_of_another_table_are_not_reported(run):
    _, fits, model, _ = run
    with pytest.raises(ValueError, match="another table"):
        Study(visits(100), "y", "regression").report(fits, model)


def test_the_model_loads_in_a_new_process(run, tmp_path):
    own, _, model, text = run
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model))
    (tmp_path / "new.csv").write_text(text)
    code = """import pickle, sys, pandas as pd
model = pickle.load(open(sys.argv[1] + "/model.pkl", "rb"))
print(*model.predict(pd.read_csv(sys.argv[1] + "/new.csv", sep=";")))"""
    said = subprocess.check_output([sys.executable, "-c", code, tmp_path], cwd=lessons.ROOT)
    assert list(map(float, said.split())) == pytest.approx(model.predict(own.table))


def test_after_the_marked_cell_fails_no_cell_reports_on_the_last_table(tmp_path):
    code = r"""import sys, matplotlib, lessons
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
matplotlib.use("agg")
shell = InteractiveShell.instance()
cells = [c.source for c in lessons.read(lessons.find("14")[0]).cells if c.cell_type == "code"]
marked, *later = cells[["YOUR DATA" in cell for cell in cells].index(True) :]
assert shell.run_cell(cells[0]).success
for fault in '"missing.csv"', r'"C:\Users\me.csv"':
    with capture_output():
        assert shell.run_cell(marked).success
        assert not shell.run_cell(marked.replace("source = penguins", "source = " + fault)).success
    for cell in later:
        with capture_output() as seen:
            shell.run_cell(cell)
        assert seen.stdout.startswith("Mend the cell marked"), (fault, cell, seen.stdout)
        assert seen.stdout.strip().count("\n") == 0
"""
    paths = f"import sys; sys.path[:0] = {[str(lessons.ROOT), str(lessons.ROOT / 'tools')]}\n"
    paths += f"import os; os.environ['IPYTHONDIR'] = {str(tmp_path)!r}\n"
    done = subprocess.run([sys.executable, "-c", paths + code], capture_output=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr.decode()
