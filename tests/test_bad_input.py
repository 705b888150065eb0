"""Bad input gets an error that names the cause, and nothing is lost or changed."""

import runpy
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import kernellab as kl

X, y = kl.datasets.moons(20)
TABLE = pd.DataFrame(X, columns=["width", "height"])
HELD = [  # Gram matrices at once
    (kl.KernelRidge, 1),
    (kl.KernelRidgeCV, 3),
    (kl.KernelLogisticRegression, 2),
    (kl.KernelSVM, 1),
    (kl.KernelSVR, 1),
    (kl.TunedGaussianProcess, 2),
    (partial(kl.NystroemRidge, n_features=10**6), 5),
]
MODELS = [make for make, _ in HELD]
HELD += [(kl.OneClassSVM, 1), (partial(kl.Nystroem, n_features=10**6), 5)]
every = pytest.mark.parametrize("make", MODELS)


@every
@pytest.mark.parametrize(
    ("bad_X", "bad_y", "cause"),
    [
        (np.where(X > 1, np.nan, X), y, "X contains NaN"),
        (np.where(X > 1, np.inf, X), y, "X contains infinity"),
        (X, np.where(y > 0, np.nan, y), "y contains NaN"),
        (X, y[:17], "20 rows but y has 17"),
        ([], [], "no data"),
        (X, np.ones((20, 2, 2)), "array with dim 3"),
        (TABLE.assign(town="Leeds"), y, "column 'town' of X holds text"),
        (TABLE.assign(day=pd.Timestamp(0)), y, "column 'day' of X holds dates"),
        (TABLE.assign(age=np.nan), y, "column 'age' of X contains NaN"),
        (np.ma.masked_greater(X, 1), y, "masked"),
        ([[1, 2], [3]], [0, 1], "unequal lengths"),
    ],
)
def test_a_failed_fit_names_the_cause_and_changes_nothing(make, bad_X, bad_y, cause):
    fresh, fitted = make(), make().fit(X, y)
    before = fitted.predict(X)
    for model in fresh, fitted:
        with pytest.raises(ValueError, match=cause):
            model.fit(bad_X, bad_y)
    with pytest.raises(NotFittedError):
        fresh.predict(X)
    assert (fitted.predict(X) == before).all()


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: kl.KernelRidge(lam=-1).fit(X, y), "lam.*negative"),
        (lambda: kl.KernelRidgeCV(lams=[1, -1]).fit(X, y), "lams.*negative"),
        (lambda: kl.KernelLogisticRegression(lam=0).fit(X, y), "lam must be positive"),
        (lambda: kl.KernelSVM(C=0).fit(X, y), "C must be positive"),
        (lambda: kl.KernelSVM(C=np.inf).fit(X, y), "hard margin, use a large C"),
        (lambda: kl.KernelRidge().set_params(kernel__gamma=1), "gamma.*sigma"),
        (lambda: kl.KernelRidge().set_params(alpha=1), "alpha.*lam"),
        (lambda: kl.KernelSVM().fit(X, y**2), "one class"),
        (lambda: kl.KernelSVM().fit(X[:3], ["a", np.nan, "a"]), "missing labels"),
        (lambda: kl.KernelSVM().fit(X, X[:, 0]), "continuous.*KernelRidge"),
        (lambda: kl.KernelSVM().fit(X, y, y > 0), "one class among the points that have weight"),
        (lambda: kl.KernelSVR().fit(X, X), "y should be a 1d array"),
        (lambda: kl.KernelSVR(epsilon=-1).fit(X, y), "epsilon.*negative"),
        (lambda: kl.KernelSVR(C=0).fit(X, y), "C must be positive"),
        (lambda: kl.OneClassSVM(nu=0).fit(X), r"nu .* \(0, 1\]: got 0"),
        (lambda: kl.OneClassSVM(nu=1.01).fit(X), r"nu .* \(0, 1\]: got 1.01"),
        (lambda: kl.Nystroem(n_features=0).fit(X), "n_features must be an integer of 1"),
        (lambda: kl.Nystroem(0 * kl.Gaussian()).fit(X), "at every landmark"),
        (lambda: kl.RandomFourier(seed=None).fit(X), "seed must be a number"),
        (lambda: kl.KernelRidge().fit(X, X[:17]), "20 rows but y has 17"),
        (lambda: kl.KernelRidge(gamma=1), "gamma.*sigma"),
        (lambda: kl.KernelRidge(alpha=1), "alpha.*lam"),
        (lambda: kl.KernelRidge("rbf").fit(X, y), "kernel such as Gaussian"),
        (lambda: kl.KernelRidge(fit_intercept="no").fit(X, y), "True or False"),
        (lambda: kl.KernelRidge(kl.Custom(lambda x, z: x[0])).fit(X, y), "not symmetric"),
        (lambda: kl.datasets.parabola(noise=-1), "noise"),
    ],
)
def test_bad_settings(act, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        act()


@every
def test_other_features_at_predict(make):
    with pytest.raises(ValueError, match="1 features.*expecting 2"):
        make().fit(X, y).predict(X[0])
    for table in TABLE, pd.DataFrame(X):
        with pytest.raises(ValueError, match="order"):
            make().fit(table, y).predict(table.iloc[:, ::-1])


@every
def test_the_model_and_the_callers_arrays_are_apart(make):
    mine, targets = X.copy(), y.copy()
    model = make().fit(mine, targets)
    before = model.predict(X)
    assert (mine == X).all() and (targets == y).all()
    mine[:], targets[:] = 0, 0
    assert (model.predict(X) == before).all()


@pytest.mark.parametrize("solve", [kl.solve_primal, kl.solve_dual, kl.loo_residuals])
@pytest.mark.parametrize("order", "CF")
def test_solvers_leave_their_arguments_alone(solve, order):
    K, targets = np.array(X @ X.T, order=order), y.copy()
    solve(K, targets, 1.0)
    assert (K == X @ X.T).all() and (targets == y).all()


@pytest.mark.parametrize(
    ("act", "size"),
    [(lambda x, make=make: make().fit(x, x > 5), f"{720 * held:,} GB") for make, held in HELD]
    + [
        (lambda x: kl.Gaussian().gram(x), "720 GB"),
        (lambda x: kl.GaussianProcess().fit([0], [0]).predict(x, return_cov=True), "1,440 GB"),
        (lambda x: kl.RandomFourier(n_features=10**4).fit_transform(x), "24 GB"),
        (lambda x: kl.RandomFourier(n_features=10**10).fit(x), "320 GB"),
        (lambda x: kl.Nystroem(n_features=200).fit(x).transform(np.zeros(3 * 10**6)), "4.8 GB"),
        (lambda x: kl.polynomial_features(np.ones((1, 100)), 12), "35,[0-9,]+ GB"),
        (lambda x: kl.Polynomial(900).features(np.ones((1, 900))), r"e\+5\d\d GB"),
    ],
)
def test_a_matrix_past_the_limit_is_refused_before_it_is_allocated(act, size):
    x = np.arange(300_000.0)
    tracemalloc.start()
    with pytest.raises(ValueError, match=f"{size}.*limits.max_gigabytes.*Lesson 13"):
        act(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_the_limit_can_be_assigned(monkeypatch):
    monkeypatch.setattr(kl.limits, "max_gigabytes", 3200e-9)
    assert kl.Gaussian().gram(X).shape == (20, 20)
    with pytest.raises(ValueError, match="21 x 21"):
        kl.Gaussian().gram(range(21))


@pytest.mark.parametrize(
    ("session", "limit"),
    [(2**31, 0.82), (2**28, 0.1), (2**35, 4), ("", 4), (0, 4), ("2g", 4)],
)
def test_the_limit_fits_in_a_jupyterhub_session(session, limit, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", str(session))
    assert runpy.run_path(kl.limits.__file__)["max_gigabytes"] == limit


@pytest.mark.parametrize(("make", "held"), HELD)
def test_the_limit_counts_every_matrix_that_a_fit_holds(make, held, monkeypatch):
    monkeypatch.setattr(kl.limits, "max_gigabytes", held * 3200e-9)
    make().fit(X, y)
    with pytest.raises(ValueError, match="21 x 21"):
        make().fit(*kl.datasets.moons(21))
