"""One contract for every kernel, then each kernel's own formula and the algebra."""

import itertools
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.preprocessing import PolynomialFeatures

import kernellab as kl

rng = np.random.default_rng(0)
X, Z = rng.normal(size=(9, 3)), rng.normal(size=(4, 3))


def laplace(x, z):
    return np.exp(-np.abs(x - z).sum())


def shared_letters(s, t):
    return len(set(s) & set(t))


def bell(x, z):
    return math.exp(-(math.dist(x, z) ** 2) / 2)


def on_circles(turns):
    return np.concatenate([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


G, L = kl.Gaussian(), kl.Linear()
VALID = {
    kl.Linear(scale=2, c=3): lambda x, z: 2 * x @ z + 3,
    kl.Polynomial(3, scale=0.5, c=2): lambda x, z: (x @ z / 2 + 2) ** 3,
    kl.Gaussian(2): lambda x, z: bell(x / 2, z / 2),
    kl.Matern(2, nu=0.5): lambda x, z: math.exp(-math.dist(x, z) / 2),
    kl.Periodic(3, sigma=2): lambda x, z: bell(on_circles(x / 3) / 2, on_circles(z / 3) / 2),
    kl.RationalQuadratic(2, shape=3): lambda x, z: (1 + math.dist(x, z) ** 2 / 24) ** -3,
    kl.Custom(laplace): laplace,
    G + L: lambda x, z: bell(x, z) + x @ z,
    G * L: lambda x, z: bell(x, z) * (x @ z),
    np.float64(2) * G: lambda x, z: 2 * bell(x, z),
    1 + G * 3 + 2: lambda x, z: 3 * bell(x, z) + 3,
    (L + 1) ** 3: lambda x, z: (x @ z + 1) ** 3,
    L.exp(): lambda x, z: math.exp(x @ z),
    G.compose(np.sin): lambda x, z: bell(np.sin(x), np.sin(z)),
    L.compose(np.sum) + kl.Custom(laplace): lambda x, z: sum(x) * sum(z) + laplace(x, z),
}
INVALID = {
    kl.Sigmoid(scale=2, c=1): lambda x, z: math.tanh(2 * x @ z + 1),
    kl.Polynomial(2, c=-1): lambda x, z: (x @ z - 1) ** 2,
}


@pytest.mark.parametrize(("k", "formula"), (VALID | INVALID).items(), ids=itertools.count())
def test_contract(k, formula):
    want = [[formula(x, z) for z in Z] for x in X]
    assert_allclose(k.gram(X, Z), want)
    assert_allclose([[k(x, z) for z in Z] for x in X], want)
    assert_allclose(k.gram(X), [[formula(x, z) for z in X] for x in X])
    assert_allclose(k.gram(X[:, 0]), k.gram(X[:, :1]))
    assert kl.check_gram(k.gram(X)).is_psd == (k in VALID)
    twin = pickle.loads(pickle.dumps(k))
    assert twin == k and hash(twin) == hash(k)
    with pytest.raises(AttributeError):
        setattr(k, next(iter(vars(k))), 1)
    with pytest.raises(ValueError, match=r"\.gram"):
        k(X, Z)
    with pytest.raises(ValueError, match="3 features but Z has 2"):
        k.gram(X, Z[:, :2])


def test_matrices_of_many_blocks_agree_with_scikit_learn():
    X = rng.normal(size=(700, 2))
    K = kl.Gaussian(0.5).gram(X)
    assert_allclose(K, rbf_kernel(X, gamma=2), atol=1e-12)
    assert_allclose(kl.Polynomial(3).gram(X), polynomial_kernel(X, gamma=1), atol=1e-10)
    assert_allclose(kl.Sigmoid().gram(X), sigmoid_kernel(X, gamma=1, coef0=0), atol=1e-12)
    assert (K == K.T).all()


@pytest.mark.parametrize(("D", "degree", "c"), list(itertools.product([1, 3], [1, 2, 7], [0, 2])))
def test_features_have_the_kernel_as_inner_product(D, degree, c):
    for k in kl.Polynomial(degree, scale=0.7, c=c), kl.Linear(scale=3, c=c):
        A, B = X[:, :D], Z[:, :D]
        assert_allclose(k.features(A) @ k.features(B).T, k.gram(A, B), atol=1e-10)
    want = PolynomialFeatures(degree).fit_transform(X[:, :D])
    assert_allclose(kl.polynomial_features(X[:, :D], degree), want)


def test_taylor_features_give_the_truncated_series_and_tend_to_the_kernel():
    k, U = kl.Gaussian(2), X / 2
    outer = np.exp(-(U**2).sum(axis=1) / 2)
    Phi = k.taylor_features(X, 3)
    series = sum((U @ U.T) ** n / math.factorial(n) for n in range(4))
    assert_allclose(Phi @ Phi.T, np.outer(outer, outer) * series)
    Phi = k.taylor_features([20.0, 21.0], 400)
    assert_allclose(Phi @ Phi.T, k.gram([20.0, 21.0]))


def test_strings_reach_a_custom_kernel_unchanged_and_no_other():
    k = 2 * kl.Custom(shared_letters) + kl.Linear().compose(len)
    assert k("0101", "10") == 2 * 2 + 4 * 2
    model = kl.KernelRidge(k, lam=1e-6).fit(["0101", "11"], [1, 2])
    assert_allclose(model.predict(["11", "0101"]), [2, 1], rtol=1e-4)
    for numeric in G, G + k, k * G:
        with pytest.raises(ValueError, match="text"):
            numeric.gram(["0101", "11"])


def test_compose_takes_a_list_of_functions_of_one_feature():
    circle = G.compose(lambda x: [np.cos(x), np.sin(x)])
    assert circle(0.3, 1.0) == pytest.approx(math.exp(math.cos(0.7) - 1))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: G - L, "Subtracting"),
        (lambda: -G, "negating"),
        (lambda: -2 * G, "negative"),
        (lambda: G + -1, "negative"),
        (lambda: G**0.5, "power must be an integer"),
        (lambda: kl.Polynomial(2.5), "degree"),
        (lambda: kl.Polynomial(0), "degree"),
        (lambda: kl.Polynomial(c=-1).features(X), "c is negative"),
        (lambda: kl.Polynomial(400).gram(10 * X), "overflow"),
        (lambda: kl.polynomial_features([1e200], 2), "overflow"),
        (lambda: kl.Gaussian(0), "sigma must be positive"),
        (lambda: kl.Gaussian(np.nan), "sigma must be finite"),
        (lambda: kl.Gaussian(gamma=1), "gamma.*sigma = 1/sqrt"),
        (lambda: kl.Custom(np.multiply).gram(X), "one number"),
        (lambda: kl.Custom(lambda x, z: np.nan).gram(X), "NaN"),
    ],
)
def test_refusals_name_the_cause(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()
