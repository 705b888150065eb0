"""A weight of 2 is a repeated point, and a weight of 0 is a point left out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model, svm
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

import kernellab as kl

X, y = load_wine(return_X_y=True)
X, k = scale(X), kl.Gaussian(3)
COUNTS = np.random.default_rng(0).integers(0, 4, len(y))
every = pytest.mark.parametrize(
    "model",
    [
        kl.KernelRidge(k),
        kl.KernelRidge(k, fit_intercept=True),
        kl.NystroemRidge(k, fit_intercept=True),
        kl.KernelLogisticRegression(k),
        kl.KernelSVM(k, tol=1e-9),
        kl.KernelSVR(k, tol=1e-9),
        kl.KernelSVR(k, C=0.003, tol=1e-9),  # every weight is at a bound
        kl.OneClassSVM(k, nu=0.3, tol=1e-9),
    ],
    ids=lambda model: type(model).__name__,
)


def f(model):
    return getattr(model, "decision_function", model.predict)(X)


@every
def test_a_whole_weight_repeats_a_point(model):
    weighted = clone(model).fit(X, y, COUNTS)
    assert_allclose(
        f(weighted), f(clone(model).fit(X.repeat(COUNTS, 0), y.repeat(COUNTS))), atol=1e-7
    )
    by_formula = k.gram(X, weighted.X_fit_) @ weighted.dual_coef_ + weighted.intercept_
    assert_allclose(f(weighted), by_formula, atol=1e-12)
    assert COUNTS[getattr(weighted, "support_", [])].all()  # these are rows of X


@every
@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (COUNTS - 1, "sample_weight is negative in row"),
        (0 * COUNTS, "sample_weight is zero for all"),
        (COUNTS[1:], "178 rows but sample_weight has 177"),
        (np.where(COUNTS, 1, np.nan), "sample_weight contains NaN"),
        (2.0, "one number for each point"),
    ],
)
def test_bad_weights_are_named_and_change_nothing(model, weights, cause):
    model = clone(model).fit(X[::9], y[::9])
    before = f(model)
    with pytest.raises(ValueError, match=cause):
        model.fit(X, y, weights)
    assert (f(model) == before).all()


def test_weights_in_another_order_of_the_index_warn():
    with pytest.warns(UserWarning, match=r"sample_weight.loc\[X.index\]"):
        kl.KernelRidge().fit(pd.DataFrame(X), y, pd.Series(COUNTS)[::-1])


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (kl.KernelLogisticRegression, linear_model.LogisticRegression(solver="newton-cg")),
        (kl.KernelSVM, svm.SVC(kernel="linear")),
        (kl.KernelSVR, svm.SVR(kernel="linear")),
    ],
)
def test_any_weights_agree_with_scikit_learn(ours, peer):
    data = X, y == 1, COUNTS / 7 + 0.01
    want = f(clone(peer).set_params(tol=1e-9).fit(*data))
    assert_allclose(f(ours(kl.Linear(), tol=1e-9).fit(*data)), want, atol=1e-4)


def test_a_class_with_no_weight_is_never_predicted():
    assert set(kl.KernelSVM(k).fit(X, y, y != 1).classes_) == {0, 2}


def test_with_no_penalty_repeated_points_give_their_weighted_mean():
    with pytest.warns(kl.NumericalWarning, match="singular, of rank 2"):
        model = kl.KernelRidge(lam=0, fit_intercept=True).fit(
            [0, 0, 1], [[1, 0], [5, 4], [9, 8]], [3, 1, 2]
        )
    assert_allclose(model.predict([0, 1]), [[2, 1], [9, 8]])
