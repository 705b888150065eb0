"""A Gram matrix, or a function of strings, serves every model as the kernel itself does."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import kernellab as kl

X, y = load_wine(return_X_y=True)
X, ROWS = scale(X), np.arange(len(y))
K = kl.Gaussian(3).gram(X)


def gaussian_of_names(s, t):
    return K[int(s), int(t)]


def outputs(model, points):
    method = next(m for m in ("decision_function", "transform", "predict") if hasattr(model, m))
    return getattr(model, method)(points)


@pytest.mark.parametrize(
    "model",
    [
        kl.KernelRidge(),
        kl.KernelLogisticRegression(),
        kl.KernelSVM(tol=1e-9),
        kl.KernelSVR(tol=1e-9),
        kl.OneClassSVM(tol=1e-9),
        kl.KernelPCA(),
        kl.Nystroem(n_features=9),
        kl.NystroemRidge(n_features=9),
        kl.GaussianProcess(),
        kl.TunedGaussianProcess(fixed="kernel__k1__k2"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_model_takes_rows_and_strings_within_the_algebra(model):
    results = []
    for k, points in [
        (kl.Gaussian(3), X),
        (kl.Precomputed(K), ROWS),
        (kl.Custom(gaussian_of_names), ROWS.astype(str)),
        (kl.Precomputed(K).compose(int), list(map(str, ROWS))),
    ]:
        fitted = clone(clone(model).set_params(kernel=2 * k + 1)).fit(points[::4], y[::4])
        results.append(outputs(pickle.loads(pickle.dumps(fitted)), points[1::9]))
    assert_allclose(results[1:], [results[0]] * 3, atol=1e-5)


def test_cross_validation_agrees_with_scikit_learns():
    want = cross_val_score(SVC(kernel="precomputed"), K, y == 1)
    assert_allclose(cross_val_score(kl.KernelSVM(kl.Precomputed(K)), ROWS, y == 1), want)


def test_it_is_a_frozen_value():
    mine = K.copy()
    k = kl.Precomputed(mine)
    mine[:] = 0
    assert k(3, 5) == K[3, 5] and repr(k) == "Precomputed(<178 x 178>)"
    assert {k, pickle.loads(pickle.dumps(k))} == {kl.Precomputed(K)} and k != kl.Precomputed(mine)
    assert clone(kl.KernelRidge(k)).kernel.K is k.K
    with pytest.raises(ValueError, match="read-only"):
        k.K[0, 0] = 2


def test_a_float32_matrix_of_low_rank_passes_for_valid():
    k = kl.Precomputed(X.astype(np.float32) @ X.T.astype(np.float32))
    for make in kl.KernelRidge, kl.NystroemRidge, kl.KernelSVR:
        want = make(kl.Linear()).fit(X, y).predict(X)
        assert_allclose(make(1 * k).fit(ROWS, y).predict(ROWS), want, atol=5e-3)


def test_a_matrix_that_is_not_valid_is_named():
    with pytest.warns(kl.NumericalWarning, match="not positive semidefinite"):
        kl.KernelRidge(kl.Precomputed(1 - K)).fit(ROWS, y)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [(K[:5], "square"), (K[0], "square"), (np.triu(K), "not symmetric"), (K * np.nan, "NaN")],
)
def test_a_bad_matrix_is_named(matrix, cause):
    with pytest.raises(ValueError, match=cause):
        kl.Precomputed(matrix)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (ROWS + 1, "178 is not a row number of K, whose rows are 0 to 177"),
        (ROWS - 1, "-1 is not a row number"),
        (ROWS / 2, "0.5 is not a row number"),
        (K, "row numbers of K, such as np.arange"),
        (y == 1, "not a mask"),
    ],
)
def test_bad_row_numbers_are_named(points, cause):
    model = kl.KernelRidge(2 * kl.Precomputed(K)).fit(ROWS, y)
    for act in model.predict, lambda rows: model.fit(rows, y):
        with pytest.raises(ValueError, match=cause):
            act(points)


def test_its_copy_obeys_the_size_limit(monkeypatch):
    monkeypatch.setattr(kl.limits, "max_gigabytes", 1e-4)
    with pytest.raises(ValueError, match="178 x 178.*limit"):
        kl.Precomputed(K)
