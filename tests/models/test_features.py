"""The Nystroem method and random Fourier features."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_approximation as peers
from sklearn.datasets import load_diabetes, load_digits
from sklearn.linear_model import Ridge

import kernellab as kl
from kernellab._solvers import nystrom

X, y = load_diabetes(return_X_y=True)
k = kl.Gaussian(0.2)


def test_on_the_same_landmarks_the_dot_products_are_scikit_learns():
    digits, _ = load_digits(return_X_y=True)
    ours = kl.Nystroem(kl.Gaussian(30), n_features=80).fit(digits)
    peer = peers.Nystroem(gamma=1 / 1800, n_components=80).fit(ours.X_fit_)
    Phi, Psi = ours.transform(digits[:200]), peer.transform(digits[:200])
    assert_allclose(Phi @ Phi.T, Psi @ Psi.T, atol=1e-12)


def test_the_seed_draws_different_rows_of_x():
    rows = [kl.Nystroem(n_features=50, seed=s).fit(range(60)).X_fit_.ravel() for s in (0, 0, 1)]
    assert len(set(rows[0]) & set(range(60))) == 50 and set(rows[0]) == set(rows[1]) != set(rows[2])


def test_features_past_the_rank_are_zero_and_the_rest_are_exact():
    Phi = kl.Nystroem(kl.Linear(), n_features=30).fit_transform(X)
    assert Phi.shape == (442, 30) and not Phi[:, 10:].any()
    assert_allclose(Phi @ Phi.T, X @ X.T, atol=1e-13)


@pytest.mark.parametrize("intercept", [False, True])
def test_ridge_in_many_blocks_is_scikit_learns_on_the_same_landmarks(intercept, monkeypatch):
    monkeypatch.setattr(nystrom, "BLOCK", 1)
    order = np.argsort(y)  # so that the first block is unlike the others
    data = X[order], np.column_stack([y, 1e6 + y])[order], np.arange(442) % 3
    ours = kl.NystroemRidge(k, lam=0.1, n_features=50, fit_intercept=intercept).fit(*data)
    phi = peers.Nystroem(gamma=12.5, n_components=50).fit(ours.X_fit_).transform
    peer = Ridge(0.1, fit_intercept=intercept).fit(phi(data[0]), *data[1:])
    assert_allclose(ours.predict(X), peer.predict(phi(X)), rtol=1e-9)


def test_the_gradient_of_the_loss_is_zero():
    model = kl.NystroemRidge(k, lam=0.3, n_features=40, fit_intercept=True).fit(X, y)
    Z, residual = model.X_fit_, y - model.predict(X)
    assert_allclose(k.gram(Z, X) @ residual, 0.3 * k.gram(Z) @ model.dual_coef_, atol=1e-7)
    assert abs(residual.sum()) < 1e-7


def test_one_pass_serves_every_penalty_and_target():
    Z, Y = X[:40], np.column_stack([y, y**2])
    basis = nystrom.Basis(k.gram(Z), rtol=1e-13)
    K, K_zz = k.gram(X, Z[basis.kept]), k.gram(Z[basis.kept])
    sums = nystrom.Sums(iter([(K.copy(), Y, np.ones(442))]), basis, intercept=False)
    for lam in 1e-3, 1, 100:
        want = np.linalg.solve(K.T @ K + lam * K_zz, K.T @ Y)
        assert_allclose(K @ sums.solve(lam)[0], K @ want, rtol=1e-6)


def test_ten_times_the_rows_need_no_more_memory():
    peaks = []
    for N in 60_000, 600_000:
        table = pd.DataFrame(np.random.default_rng(0).normal(size=(N, 20)))
        target = table[0] ** 2
        tracemalloc.start()
        kl.NystroemRidge(kl.Gaussian(4), n_features=50).fit(table, target)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 1e6


@pytest.mark.parametrize("make", [kl.Nystroem, kl.NystroemRidge])
def test_a_kernel_that_is_not_valid_is_named(make):
    with pytest.warns(kl.NumericalWarning, match="not positive semidefinite"):
        make(kl.Sigmoid(scale=100, c=1)).fit(X, y)


WIDTHS = np.linspace(0.1, 0.4, 10)


@pytest.mark.parametrize(
    "kernel",
    [k, kl.Gaussian(WIDTHS), *(kl.Matern(WIDTHS, nu=nu) for nu in (0.5, 1.5, 2.5))],
    ids=range(5),
)
def test_the_waves_average_to_the_kernel(kernel):
    Phi = kl.RandomFourier(kernel, n_features=100_000).fit_transform(X[:20])
    assert_allclose(Phi @ Phi.T, kernel.gram(X[:20]), atol=4 / 100_000**0.5)


@pytest.mark.parametrize("n", [1, 3])
def test_an_odd_number_of_waves_is_right_on_average(n):
    x = [0.3, 1.0]
    draws = [kl.RandomFourier(n_features=n, seed=seed).fit_transform(x) for seed in range(2000)]
    assert draws[0].shape == (2, n)
    assert_allclose(np.mean([P @ P.T for P in draws], axis=0), kl.Gaussian().gram(x), atol=0.06)


def test_the_waves_are_as_close_as_scikit_learns():
    def gap(sampler):
        Phi = sampler.fit_transform(X)
        return np.mean((Phi @ Phi.T - k.gram(X)) ** 2)

    ours = np.mean([gap(kl.RandomFourier(k, seed=seed)) for seed in range(10)])
    assert ours < np.mean([gap(peers.RBFSampler(gamma=12.5, random_state=s)) for s in range(10)])


class Changed(kl.Gaussian):
    def formula(self, X, Z):
        return super().formula(X, Z) ** 2


@pytest.mark.parametrize("kernel", [kl.Polynomial(), kl.Periodic(), k + k, Changed()], ids=str)
def test_a_kernel_with_no_known_waves_is_refused_by_name(kernel):
    with pytest.raises(ValueError, match="has no random Fourier features.*Nystroem") as refusal:
        kl.RandomFourier(kernel).fit(X)
    assert str(kernel) in str(refusal.value)


def test_waves_far_from_zero_are_right_or_loud():
    x, model = np.arange(5.0), kl.RandomFourier().fit([0])
    near, far = model.transform(x), model.transform(x + 1.8e9)
    assert_allclose(far @ far.T, near @ near.T, atol=1e-6)
    with pytest.warns(kl.NumericalWarning, match="Centre"):
        model.transform(x + 1e14)


@pytest.mark.parametrize("make", [kl.Nystroem, kl.RandomFourier])
def test_a_table_comes_out_with_named_columns(make):
    table = make(n_features=2).set_output(transform="pandas").fit_transform(pd.DataFrame(X))
    assert list(table) == [f"{make.__name__.lower()}{n}" for n in range(2)]
