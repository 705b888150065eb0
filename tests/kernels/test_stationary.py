"""Widths for each feature, and the Matern and periodic kernels."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import kernels as peers
from sklearn.model_selection import GridSearchCV

import kernellab as kl

X, Z = np.random.default_rng(0).normal(size=(2, 30, 3))


@pytest.mark.parametrize("sigma", [0.7, [0.5, 2, 30]])
@pytest.mark.parametrize("nu", [0.5, 1.5, 2.5, np.inf])
def test_they_agree_with_scikit_learn(sigma, nu):
    k = kl.Gaussian(sigma) if nu == np.inf else kl.Matern(sigma, nu=nu)
    assert_allclose(k.gram(X, Z), peers.Matern(sigma, nu=nu)(X, Z))


def test_the_rational_quadratic_is_scikit_learns_and_tends_to_the_gaussian():
    widths, peer = np.array([0.5, 2, 30]), peers.RationalQuadratic(1, 0.7)
    assert_allclose(
        kl.RationalQuadratic(widths, shape=0.7).gram(X, Z), peer(X / widths, Z / widths)
    )
    assert_allclose(kl.RationalQuadratic(shape=1e18).gram(X), kl.Gaussian().gram(X))


@pytest.mark.parametrize("seed", range(40))
def test_with_many_features_every_distance_keeps_its_digits(seed):
    rng = np.random.default_rng(seed)
    D, unit = rng.choice([16, 100]), 10.0 ** rng.choice([0, 0, -150, 150])
    A = rng.normal(size=(300, D)) + rng.choice([0, 1e9])
    A[: rng.choice([0, 1, 150])] += 10 ** rng.uniform(0, 9)  # an outlier, or a far cluster
    A[-1], A[-2] = A[-3], A[-4] + 1e-6
    sigma = 10 ** rng.uniform(-1, 2, rng.choice([1, D])) * np.ones(D) * unit
    A *= unit
    want = np.sqrt((((A[:, None] - A).astype(np.longdouble) / sigma) ** 2).sum(axis=2))
    K = kl.Matern(sigma, nu=0.5).gram(A, A.copy())  # its cusp magnifies any error near 0
    assert_allclose(K, np.exp(-want), rtol=0, atol=1e-14)


def test_the_periodic_kernel_is_scikit_learns_on_one_feature_and_valid_on_more():
    k, peer = kl.Periodic(1.3, sigma=0.8), peers.ExpSineSquared(0.8, 1.3)
    assert_allclose(k.gram(X[:, 0], Z[:, 0]), peer(X[:, :1], Z[:, :1]))
    assert kl.check_gram(k.gram(X)).is_psd and not kl.check_gram(peer(X)).is_psd


@pytest.mark.parametrize("k", [kl.Gaussian([3, 7]), kl.Matern([3, 7]), kl.Periodic(24)], ids=str)
def test_an_exact_shift_to_huge_timestamps_changes_nothing(k):
    near = np.arange(20.0).reshape(10, 2)
    assert_allclose(k.gram(near + 24e13), k.gram(near), rtol=1e-13)


@pytest.mark.parametrize("k", [kl.Matern(1e-200, nu=2.5), kl.Periodic(sigma=1e-200)], ids=str)
def test_a_tiny_width_gives_the_identity(k):
    assert_allclose(k.gram(X), np.eye(30))


def test_widths_are_a_value_of_the_kernel():
    widths = np.array([1.0, 2.0, 4.0])
    k = kl.Gaussian(widths)
    widths[0] = 9
    assert {k, pickle.loads(pickle.dumps(k))} == {kl.Gaussian((1, 2, 4))}
    Phi = k.taylor_features(X / 4, 14)
    assert_allclose(Phi @ Phi.T, k.gram(X / 4))


def test_a_search_finds_the_feature_that_matters():
    grid = {"kernel__sigma": [(1, 1, 1), (1, 99, 99), (99, 1, 99)]}
    search = GridSearchCV(kl.KernelRidge(kl.Matern(), lam=0.01), grid).fit(X, np.sin(2 * X[:, 0]))
    assert search.best_estimator_.kernel_ == kl.Matern([1, 99, 99])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: kl.Gaussian([1, 2]).gram(X), "2 widths but the points have 3 features"),
        (lambda: kl.Gaussian([1]).taylor_features(X, 2), "1 widths"),
        (lambda: kl.Gaussian([1, 0]), "each of sigma must be positive"),
        (lambda: kl.Matern([[1, 2]]), "each of sigma must be a number"),
        (lambda: kl.Matern([]), "sigma is empty"),
        (lambda: kl.Matern(nu=2), "nu must be 0.5, 1.5 or 2.5"),
        (lambda: kl.RationalQuadratic(shape=0), "shape must be positive"),
        (lambda: kl.Periodic(0), "period must be positive"),
        (lambda: kl.Periodic(sigma=[1, 2]), "sigma must be a number"),
    ],
)
def test_bad_parameters_are_named(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()
