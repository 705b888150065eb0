"""The Gaussian process, against scikit-learn, closed forms and high precision."""

import pickle
import warnings

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import kernellab as kl

x, y = kl.datasets.sine(15)
grid = np.linspace(-0.2, 1.2, 400)


def test_mean_std_and_evidence_agree_with_scikit_learn():
    X, t = kl.datasets.moons(300)
    X_new = np.random.default_rng(0).normal(size=(8000, 2))  # more than one block
    peer = GaussianProcessRegressor(3 * kernels.Matern([0.5, 2]), alpha=0.1, optimizer=None)
    ours = pickle.loads(
        pickle.dumps(kl.GaussianProcess(3 * kl.Matern([0.5, 2]), lam=0.1).fit(X, t))
    )
    assert_allclose(ours.predict(X_new, True), peer.fit(X, t).predict(X_new, True), atol=1e-10)
    assert_allclose(ours.predict(X_new), peer.predict(X_new), atol=1e-10)
    assert ours.log_evidence_ == pytest.approx(peer.log_marginal_likelihood_value_)


def test_the_covariance_agrees_with_scikit_learn():
    X, t = load_diabetes(return_X_y=True)
    peer = GaussianProcessRegressor(3 * kernels.RBF(0.2), alpha=0.1, optimizer=None)
    want = peer.fit(X[:300], t[:300]).predict(X[300:], return_cov=True)
    model = kl.GaussianProcess(3 * kl.Gaussian(0.2), lam=0.1).fit(X[:300], t[:300])
    mean, covariance = model.predict(X[300:], return_cov=True)
    assert_allclose(mean, want[0])
    assert_allclose(covariance, want[1], atol=1e-10)
    assert (covariance == covariance.T).all()


@pytest.mark.parametrize("fitted", [False, True])
def test_draws_on_a_dense_grid_have_the_right_mean_and_covariance(fitted):
    peer = GaussianProcessRegressor(kernels.RBF(0.3), alpha=0.1, optimizer=None)
    ours = kl.GaussianProcess(kl.Gaussian(0.3), lam=0.1)
    if fitted:
        peer.fit(x[:, None], y), ours.fit(x, y)
    mean, covariance = peer.predict(grid[:, None], return_cov=True)
    draws = ours.sample(grid, 5000, seed=0)
    std = np.sqrt(covariance.diagonal())
    assert np.abs((draws.mean(axis=0) - mean) / std).max() < 4 / 5000**0.5
    assert np.abs((np.cov(draws.T) - covariance) / np.outer(std, std)).max() < 6 / 5000**0.5
    assert_allclose(ours.sample(grid, 2, seed=0), draws[:2], atol=1e-6)
    assert not np.allclose(ours.sample(grid, 2, seed=1), draws[:2])


def test_without_noise_brownian_motion_is_a_bridge_between_its_points():
    model = kl.GaussianProcess(kl.Custom(min), lam=0).fit([1, 3], [0, 4])
    mean, std = model.predict([1, 1.5, 2, 3, 7], return_std=True)
    assert_allclose(mean, [0, 1, 2, 4, 4], atol=1e-12)
    assert_allclose(std**2, [0, 0.5 * 1.5 / 2, 0.5, 0, 4], atol=1e-12)
    assert_allclose(model.predict([1.5, 2, 7], return_cov=True)[1][0], [0.375, 0.25, 0], atol=1e-12)
    assert_allclose(model.sample([3], 4, seed=0), np.full((4, 1), 4), atol=1e-6)


def test_a_repeated_point_without_noise_warns_and_adds_nothing():
    with pytest.warns(kl.NumericalWarning, match="singular"):
        model = kl.GaussianProcess(lam=0).fit([0, 0], [2, 2])
    assert_allclose(model.predict(grid, True)[1] ** 2, 1 - np.exp(-(grid**2)), atol=1e-12)
    assert model.log_evidence_ == -np.inf


@pytest.mark.parametrize("seed", range(60))
def test_the_std_is_never_nan_and_is_right_or_loud(seed):
    rng = np.random.default_rng(seed)
    offset, sigma = rng.choice([0, 1.7e9]), 10 ** rng.uniform(-2, 1.5)
    size, lam = 10 ** rng.uniform(0, 10), rng.choice([0, 1e-12, 1e-8, 1e-4, 1])
    old = offset + rng.uniform(0, 3, 6)
    new = old if seed % 2 and lam else offset + rng.uniform(0, 3, 6)
    with warnings.catch_warnings(record=True) as loud:
        warnings.simplefilter("always")
        model = kl.GaussianProcess(size * kl.Gaussian(sigma), lam=lam).fit(old, rng.normal(size=6))
        std = model.predict(new, return_std=True)[1]
    assert np.all(std >= 0) and np.isfinite(model.sample(new, 2, seed=0)).all()
    with mpmath.workdps(80):

        def gram(A, B):
            rows = [[((mpmath.mpf(a) - b) / sigma) ** 2 for b in B] for a in A]
            return mpmath.matrix(rows).apply(lambda square: mpmath.exp(-square / 2) * size)

        explained = (
            gram(new, old) * (gram(old, old) + mpmath.eye(6) * float(lam)) ** -1 * gram(old, new)
        )
        exact = np.array([float(mpmath.sqrt(size - explained[n, n])) for n in range(6)])
    assert loud or np.abs(std - exact).max() < 1e-4 * exact.max()
    assert not (loud and size < 1e3 and lam >= 1e-4)


def test_it_takes_strings():
    k = kl.Custom(lambda s, t: len(set(s) & set(t)))
    mean, std = kl.GaussianProcess(k, lam=1).fit(["ab"], [3]).predict(["bcd"], True)
    assert_allclose([mean[0], std[0] ** 2], [1 * 3 / (2 + 1), 3 - 1 / (2 + 1)])


def test_a_kernel_that_fails_only_on_new_points_is_named():
    model = kl.GaussianProcess(kl.Sigmoid(), lam=1e-3).fit([1], [1])
    with pytest.warns(kl.NumericalWarning, match="not positive semidefinite"):
        assert model.predict([2], return_std=True)[1] == 0
    with pytest.warns(kl.NumericalWarning, match="not positive semidefinite"):
        model.sample([1, 2], 1, seed=0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kl.GaussianProcess(lam=-1).fit(x, y), "lam must be 0 or more"),
        (lambda: kl.GaussianProcess().fit(np.zeros(30_000), np.zeros(30_000)), "limit"),
        (lambda: kl.GaussianProcess().sample(np.zeros(15_000), 1, seed=0), "limit"),
        (lambda: kl.GaussianProcess().sample(x, 10**9, seed=0), "limit"),
        (lambda: kl.GaussianProcess().fit(x, y).predict(x, True, True), "not both"),
        (lambda: kl.GaussianProcess().sample(x, 0, seed=0), "n must be an integer of 1"),
        (lambda: kl.GaussianProcess().fit(x, y).sample(np.eye(2), 1, seed=0), "2 features"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
