"""Four correct digits or a warning, and none below a condition number of 1e10 for modest y."""

import warnings

import exact
import numpy as np
import pytest
from scipy.linalg import null_space

import kernellab as kl


def listen(compute):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = compute()
    assert all(w.category is kl.NumericalWarning for w in caught)
    return result, bool(caught)


def problem(seed):
    rng = np.random.default_rng(seed)
    N, D = rng.integers(3, 9), rng.integers(1, 4)
    scale, offset = 10 ** rng.uniform(-2, 2), rng.choice([0, 10 ** rng.uniform(0, 9)])
    U, U_test = rng.normal(size=(N, D)), rng.normal(size=(4, D))
    if rng.random() < 0.3:
        U[0] = U[1]
    if rng.random() < 0.15:
        U[N // 2 :] += 10 ** rng.uniform(1, 7)  # two far clusters
    y = np.sin(U.sum(axis=1)) + rng.choice([0, 0.5]) * rng.normal(size=N) + rng.choice([0, 1e3])
    kernel = [
        kl.Gaussian(scale * 10 ** rng.uniform(-0.5, 2)),
        kl.Polynomial(rng.integers(2, 7), scale=rng.choice([1, scale**-2])),
        kl.Linear(c=rng.choice([0.0, 1.0])),
    ][rng.choice(3, p=[0.45, 0.35, 0.2])]
    lam, intercept = 10 ** rng.uniform(-14, 1), bool(rng.integers(2))
    return kernel, offset + scale * U, y, offset + scale * U_test, lam, intercept


def verdicts(kernel, X, y, X_test, lam, intercept):
    """Yield each route's name, relative error, whether it warned, and the condition number."""
    K, K_test = exact.gram(kernel, X, X), exact.gram(kernel, X_test, X)
    with_b = exact.predict(K, K_test, y, lam, intercept)
    plain = exact.predict(K, K_test, y, lam)
    residuals = exact.loo(K, y, lam, intercept)
    model = kl.KernelRidge(kernel, lam=lam, fit_intercept=intercept)
    routes = {
        "model": (lambda: model.fit(X, y).predict(X_test), with_b),
        "dual": (lambda: kernel.gram(X_test, X) @ kl.solve_dual(kernel.gram(X), y, lam), plain),
        "loo": (
            lambda: kl.loo_residuals(kernel.gram(X), y, [lam], fit_intercept=intercept)[0],
            residuals,
        ),
    }
    if hasattr(kernel, "features"):
        phi = kernel.features
        routes["primal"] = lambda: phi(X_test) @ kl.solve_primal(phi(X), y, lam), plain
    for name, (compute, want) in routes.items():
        got, warned = listen(compute)
        yield name, exact.relative_error(got, want), warned, exact.condition(K, lam)
    every = kl.NystroemRidge(kernel, lam=lam, fit_intercept=intercept)  # all are landmarks
    got, warned = listen(lambda: every.fit(X, y).predict(X_test))
    # It solves the primal, which the intercept makes singular but for lam.
    yield "Nystroem", exact.relative_error(got, with_b), warned, float(K.trace()) / lam


@pytest.mark.parametrize("seed", range(150))
def test_right_or_loud(seed):
    for name, error, warned, cond in verdicts(*problem(seed)):
        assert warned or error < 1e-4, name
        assert not (warned and cond < 1e10), name


@pytest.mark.parametrize("make", [kl.KernelRidge, kl.NystroemRidge])
@pytest.mark.parametrize("seed", range(2000, 2080))
def test_weights_and_a_second_target_are_right_or_loud(seed, make):
    kernel, X, y, X_test, lam, intercept = (problem if seed % 3 else large_targets)(seed)
    weights = 10 ** np.random.default_rng(seed).uniform(-2, 2, len(y))
    Y, model = np.column_stack([1e6 * X[:, 0], y]), make(kernel, lam=lam, fit_intercept=intercept)
    got, warned = listen(lambda: model.fit(X, Y, weights).predict(X_test))
    K, K_test = exact.gram(kernel, X, X), exact.gram(kernel, X_test, X)
    for f, column in zip(got.T, Y.T):
        want = exact.predict(K, K_test, column, lam, intercept, weights)
        assert warned or exact.relative_error(f, want) < 1e-4
    assert not (warned and seed % 3 and K.trace() / lam < 1e7)


@pytest.mark.parametrize("seed", range(3000, 3060))
def test_a_few_landmarks_are_right_or_loud(seed):
    kernel, X, y, X_test, lam, intercept = problem(seed)
    model = kl.NystroemRidge(kernel, lam=lam, n_features=2, fit_intercept=intercept)
    got, warned = listen(lambda: model.fit(X, y).predict(X_test))
    if warned:
        assert float(exact.gram(kernel, X, X).trace()) / lam > 1e8
        return
    Z = model.X_fit_[model.dual_coef_ != 0]  # one that rounding cannot tell apart is dropped
    inverse = exact.mp.matrix(exact.gram(kernel, Z, Z).tolist()) ** -1
    projected = np.array(inverse.tolist()) @ exact.gram(kernel, Z, X)
    K, K_test = (exact.gram(kernel, A, Z) @ projected for A in (X, X_test))
    assert exact.relative_error(got, exact.predict(K, K_test, y, lam, intercept)) < 1e-4


def large_targets(seed):
    """The targets hold a large part that no feature can fit, beside a small part that one can."""
    rng = np.random.default_rng(seed)
    N, D = rng.integers(7, 12), rng.integers(1, 3)
    kernel = [kl.Linear(), kl.Linear(c=1), kl.Polynomial(2, c=0)][rng.integers(3)]
    X, X_test = rng.normal(size=(N, D)), rng.normal(size=(20, D))
    Phi = kernel.features(X)
    unfittable = null_space(Phi.T) @ rng.normal(size=N - Phi.shape[1])
    y = 10 ** rng.uniform(0, 8) * unfittable + Phi @ rng.normal(size=Phi.shape[1])
    return kernel, X, y, X_test, 10 ** rng.uniform(-8, 0), rng.random() < 0.25


@pytest.mark.parametrize("seed", range(60))
def test_targets_that_are_large_beside_the_fit_are_right_or_loud(seed):
    _, _, y, _, lam, _ = case = large_targets(seed)
    for name, error, warned, _ in verdicts(*case):
        assert warned or error < 1e-4, name
        assert not (warned and np.abs(y).max() / lam < 1e8), name


@pytest.mark.parametrize("N", [60, 100, 700])
def test_a_small_slope_on_a_large_offset_warns_and_each_cure_works(N):
    t = np.linspace(-1, 1, N)
    y, model = 1013 + 0.1 * t, kl.KernelRidge(kl.Linear(), lam=1e-9 * N)
    with pytest.warns(kl.NumericalWarning, match="targets are large.*intercept.*mean.*raise lam"):
        model.fit(t, y)
    np.testing.assert_allclose(model.fit(t, y - y.mean()).predict(t), 0.1 * t, atol=1e-6)
    np.testing.assert_allclose(model.set_params(fit_intercept=True).fit(t, y).predict(t), y)
    raised = kl.KernelRidge(kl.Linear(), lam=0.01).fit(t, y)
    np.testing.assert_allclose(raised.predict(t), 0.1 * t * (t @ t) / (t @ t + 0.01), atol=1e-6)


def test_a_fit_that_is_zero_by_symmetry_is_silent():
    X, y = kl.datasets.xor(4, noise=0)
    np.testing.assert_allclose(kl.KernelRidge(kl.Linear()).fit(X, y).predict(X), 0, atol=1e-14)


@pytest.mark.parametrize("seed", range(1000, 1030))
def test_selection_is_right_or_loud(seed):
    kernel, X, y, _, lam, intercept = problem(seed)
    lams = [lam, 100 * lam, 1e4 * lam]
    model, warned = listen(
        lambda: kl.KernelRidgeCV([kernel], lams=lams, fit_intercept=intercept).fit(X, y)
    )
    K = exact.gram(kernel, X, X)
    mse = np.array([np.mean(exact.loo(K, y, lam, intercept) ** 2) for lam in lams])
    trusted = np.isfinite(model.loo_mse_[0])
    if not warned or not trusted.all():
        np.testing.assert_allclose(model.loo_mse_[0, trusted], mse[trusted], rtol=2e-4)
        assert mse[lams.index(model.lam_)] <= mse[trusted].min() * (1 + 2e-4)
    assert not (warned and exact.condition(K, lam) < 1e10)


WAVE = np.array([0.3, 1, -0.5, 0.2, -1, 0.6])
STEPS = np.arange(6.0)[:, None]
PIXELS = np.random.default_rng(0).integers(0, 256, (6, 3), dtype=np.uint8)


@pytest.mark.parametrize(
    ("kernel", "X", "lam"),
    [
        (kl.Gaussian(40), 1.8e9 + 30 * STEPS, 1e-3),
        (kl.Gaussian(1), STEPS + 1e9 * (STEPS > 2), 1e-3),
        (kl.Gaussian(1), (900 + STEPS / 7).astype(np.float32), 1e-7),
        (kl.Polynomial(3, scale=1e-5), PIXELS, 0.1),
        (kl.Linear(), PIXELS, 0.1),
        (kl.Gaussian(100), PIXELS, 0.1),
        (kl.Gaussian(0.8), STEPS, 1e-14),
    ],
    ids="timestamps far-clusters float32 uint8-poly uint8-linear uint8-gaussian tiny-lam".split(),
)
def test_hard_inputs_are_right_in_silence(kernel, X, lam):
    K = exact.gram(kernel, X, X)
    got = kl.KernelRidge(kernel, lam=lam).fit(X, WAVE).predict(X)
    assert exact.relative_error(got, exact.predict(K, K, WAVE, lam)) < 1e-6
    residuals = kl.loo_residuals(kernel.gram(X), WAVE, [lam])[0]
    assert exact.relative_error(residuals, exact.loo(K, WAVE, lam)) < 1e-6


@pytest.mark.parametrize("intercept", [False, True])
def test_repeated_points_at_lam_zero_give_the_limit_and_the_rank(intercept):
    X, X_test, kernel = STEPS.clip(1, 4), STEPS + 0.5, kl.Gaussian()
    with pytest.warns(kl.NumericalWarning, match="singular, of rank 4"):
        model = kl.KernelRidge(kernel, lam=0, fit_intercept=intercept).fit(X, WAVE)
    K, K_test = exact.gram(kernel, X, X), exact.gram(kernel, X_test, X)
    want = exact.predict(K, K_test, WAVE, 1e-40, intercept)
    assert exact.relative_error(model.predict(X_test), want) < 1e-10


def test_repeated_points_with_spare_features_make_the_primal_warn():
    x, kernel = np.array([1.3, 1.3, 2.1, 4.7]), kl.Polynomial(5)
    with pytest.warns(kl.NumericalWarning, match="ill-conditioned"):
        kl.solve_primal(kernel.features(x), WAVE[:4], 1e-12)


def test_calendar_years_warn_in_the_dual_and_the_primal():
    years = 2000 + np.arange(12.0)
    with pytest.warns(kl.NumericalWarning, match="ill-conditioned.*centre and scale"):
        kl.KernelRidge(kl.Polynomial(3), lam=1e-3).fit(years, np.sin(years))
    with pytest.warns(kl.NumericalWarning, match="centre and scale"):
        kl.solve_primal(kl.polynomial_features(years, 6), np.sin(years), 0)


@pytest.mark.parametrize("lam", [0.01, 100])
def test_an_indefinite_kernel_is_solved_unclipped_and_named(lam):
    K = np.tanh(STEPS * STEPS.T)
    with pytest.warns(kl.NumericalWarning, match="not positive semidefinite") as caught:
        model = kl.KernelRidge(kl.Sigmoid(), lam=lam).fit(STEPS, WAVE)
    np.testing.assert_allclose((K + lam * np.eye(6)) @ model.dual_coef_, WAVE)
    assert [w.filename for w in caught] == [__file__]


def test_scores_equal_within_rounding_go_to_the_largest_lam():
    model = kl.KernelRidgeCV(kl.Gaussian(1e-3), lams=[0.3, 7, 0.01]).fit(STEPS, WAVE)  # K = I
    assert model.lam_ == 7
    np.testing.assert_allclose(model.loo_mse_, np.mean(WAVE**2))


def test_integers_that_float64_rounds_are_named():
    with pytest.warns(kl.NumericalWarning, match="Subtract the smallest"):
        kl.Gaussian().gram(2**60 + np.arange(3))
