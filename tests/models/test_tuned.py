"""The Gaussian process that tunes itself, against scikit-learn and the evidence's definition."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.datasets import load_diabetes
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, WhiteKernel

import kernellab as kl
from kernellab.kernels import Family
from kernellab.models import _search

Tuned = kl.TunedGaussianProcess
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
rng = np.random.default_rng(0)
x = rng.random(150)
wiggly = 5 + np.sin(60 * x) + rng.normal(0, 0.2, 150)
X = rng.normal(size=(200, 6))
wave_and_slope = np.sin(3 * X[:, 0]) + X[:, 1] + rng.normal(0, 0.03, 200)
t, s = kl.datasets.sine(30)


def evidence(kernel, lam, X, y):
    return multivariate_normal(cov=kernel.gram(X) + lam * np.eye(len(y))).logpdf(y - y.mean())


@dataclass(frozen=True)
class Laplace(kl.Kernel):
    gamma: float = 1
    order: int = 1

    def formula(self, X, Z):
        return np.exp(-self.gamma * np.abs(X[:, None] - Z).sum(axis=2)) ** self.order


@dataclass(frozen=True)
class Rough(kl.Kernel):
    exponent: float = 1.0

    def formula(self, X, Z):
        if self.exponent > 1.5:
            raise ValueError("exponent is over 1.5")
        return np.exp(-(np.abs(X - Z.T) ** self.exponent))


class Pair(NamedTuple):
    height: float
    share: float


@dataclass(frozen=True)
class Odd(kl.Kernel):
    """Two widths that are of use only together, beside fields in unusual containers."""

    a: float = 1.0
    b: float = 1.0
    pair: Pair = Pair(1.0, 0.5)
    tilt: pd.Series = field(default_factory=lambda: pd.Series({"flat": 0.1}))

    def formula(self, X, Z):
        assert self.pair.share < 1e9
        bell = np.exp(-(((X[:, None] - Z) / [self.a, self.b]) ** 2).sum(axis=2))
        return self.pair.height * bell + self.pair.share * self.tilt["flat"]


def test_mauna_loa_reaches_scikit_learns_evidence_with_the_period_fixed():
    trend, fading = 66**2 * kl.Gaussian(67), 2.4**2 * kl.Gaussian(90)
    swings = 0.66**2 * kl.RationalQuadratic(1.2, shape=0.78)
    k = trend + fading * kl.Periodic(1, sigma=1.3) + swings + 0.18**2 * kl.Gaussian(0.134)
    year, ppm = kl.datasets.co2()
    model = Tuned(k, lam=0.19**2, fixed=["kernel__k1__k1__k2__k2__period"]).fit(year, ppm)
    assert evidence(k, 0.19**2, year, ppm) == pytest.approx(-116.6, abs=0.05)
    assert model.log_evidence_ > -114.7
    assert model.log_evidence_ == pytest.approx(evidence(model.kernel_, model.lam_, year, ppm))
    assert model.kernel_.k1.k1.k2.k2.period == 1 and model.kernel == k


def test_on_the_diabetes_data_it_is_scikit_learns_process():
    body, y = load_diabetes(return_X_y=True)
    peer = GaussianProcessRegressor(1 * RBF() + WhiteKernel(), normalize_y=True)
    mean, std = peer.fit(body[:300], y[:300]).predict(body[300:], return_std=True)
    model = Tuned().fit(body[:300], y[:300])
    ours, sd = model.predict(body[300:], return_std=True)
    assert_allclose([ours, np.sqrt(sd**2 + model.lam_)], [mean, std], rtol=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_on_few_points_the_search_does_not_start_where_the_noise_is_too_low_to_rise(seed):
    draw = np.random.default_rng(seed)
    points = draw.uniform(-1, 1, (1040, 3))[:40]
    y = np.sin(3 * points[:, 0]) + points[:, 1] + 0.1 * draw.standard_normal(40)
    peer = GaussianProcessRegressor(1 * RBF(np.ones(3)) + WhiteKernel(0.1)).fit(
        points, y - y.mean()
    )
    model = Tuned(kl.Gaussian([1, 1, 1])).fit(points, y)
    assert model.log_evidence_ > peer.log_marginal_likelihood_value_ - 0.01


def test_a_wave_in_one_of_six_features_does_not_pass_for_noise():
    y = wave_and_slope - wave_and_slope.mean()
    peer = GaussianProcessRegressor(1 * RBF(np.ones(6)) + WhiteKernel()).fit(X, y)
    model = Tuned(kl.Gaussian(np.ones(6))).fit(X, y)
    assert model.log_evidence_ > peer.log_marginal_likelihood_value_ - 0.5
    assert model.lam_ == pytest.approx(0.03**2, rel=0.3)


@pytest.mark.parametrize(
    ("lam", "fixed"), [(None, []), (0.3, []), (None, ["kernel__k1__k1"]), (0.3, ["kernel__k1__k1"])]
)
def test_the_gradient_is_that_of_the_definition_by_differences(lam, fixed, monkeypatch):
    monkeypatch.setattr(_search, "STEP", 1e-7)
    k = 2 * kl.Matern([1, 2]) + kl.Periodic(3) * kl.RationalQuadratic() * kl.Linear(c=1).compose(
        abs
    )
    points, y = rng.normal(size=(300, 2)), np.sin(np.arange(300.0))  # two blocks
    search = _search.Search(Family(k, points, fixed, 2), y - y.mean(), lam, -np.inf)
    place = search.at(np.append(search.family.logs, -1))
    assert place.evidence == pytest.approx(evidence(*search.model(place.x), points, y))
    for slope, step in zip(place.slopes, 1e-5 * np.eye(len(place.x)), strict=True):
        up, down = (evidence(*search.model(place.x + d), points, y) for d in (step, -step))
        assert slope == pytest.approx((up - down) / 2e-5, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("k", "points", "y"),
    [
        (kl.Gaussian(), x, wiggly),
        (2 * kl.Matern() + 1, x + 1.8e6, wiggly),
        (Laplace(), x, wiggly),
        (kl.Gaussian().compose(abs), x, wiggly),
        (kl.Gaussian(), np.append(x, 1e4), np.append(wiggly, 5)),
        (kl.Gaussian([1] * 6), X, wave_and_slope),
        (Odd(), X[:60, :2], wave_and_slope[:60] + 0.1 * X[:60, 5]),
    ],
    ids="plain algebra own composed outlier six odd".split(),
)
@pytest.mark.parametrize(("a", "b"), [(1e3, 1e-4), (1e-6, 1e8)])
def test_the_units_do_not_matter(k, points, y, a, b):
    want = Tuned(k).fit(points, y).predict(points, return_std=True)
    got = Tuned(k).fit(a * points, b * y).predict(a * points, return_std=True)
    assert_allclose(np.divide(got, b), want, atol=1e-3 * y.std())
    assert np.std(want[0] - y) < 0.4 * y.std()


@pytest.mark.parametrize("k", [kl.Gaussian(), Laplace(), kl.Polynomial(3)], ids=str)
@pytest.mark.parametrize("fixed", [(), "lam"])
def test_no_small_change_raises_the_evidence(k, fixed):
    model = Tuned(k, lam=0.1, fixed=fixed).fit(t, s)
    plain = kl.GaussianProcess(model.kernel_, lam=model.lam_)
    numbers = {n: v for n, v in plain.get_params().items() if isinstance(v, float) and n != fixed}
    assert len(numbers) >= 2 and (model.lam_ == 0.1) == bool(fixed)
    for name, value in numbers.items():
        for factor in 0.98, 1.02:
            moved = plain.set_params(**numbers | {name: factor * value})
            assert evidence(moved.kernel, moved.lam, t, s) < model.log_evidence_ + 1e-4, name


def test_counts_zeros_labels_and_fixed_fields_are_left():
    k = Laplace(order=2) * kl.Polynomial(3, c=0) + kl.Matern(pd.Series({"t": 0.7}), nu=2.5)
    tuned = Tuned(k, fixed=["kernel__k1__k2__scale"]).fit(t, s).kernel_.k2
    assert (tuned.k1.k1.order, tuned.k1.k2) == (2, kl.Polynomial(3, c=0))
    assert tuned.k2.nu == 2.5 and tuned.k2.sigma != (0.7,) and tuned.k2.sigma.labels == ["t"]


def test_a_fixed_constant_is_not_undone_by_the_height():
    assert Tuned(9 * kl.Gaussian(), fixed="kernel__k1__value").fit(t, s).kernel_(0, 0) == 9
    assert Tuned(fixed="kernel").fit(t, s).kernel_ == kl.Gaussian()


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_beside_a_fixed_constant_the_others_reach_the_scale_of_y(unit):
    want = Tuned().fit(t, s).predict(t)
    got = Tuned(1 * kl.Gaussian() + 0, fixed="kernel__k2").fit(t, unit * s).predict(t)
    assert_allclose(got / unit, want, atol=1e-3)


def test_a_column_in_large_units_does_not_hide_the_others_from_a_linear_kernel():
    columns, y = X[:, :3] * [1, 200, 1], 3 * X[:, 0] + 2 * X[:, 1] + 0.1 * X[:, 5]
    peer = GaussianProcessRegressor(1 * DotProduct() + WhiteKernel()).fit(columns, y - y.mean())
    model = Tuned(kl.Linear(c=1)).fit(columns, y)
    assert model.log_evidence_ > peer.log_marginal_likelihood_value_ - 0.5


def test_repeated_rows_do_not_pass_for_an_absence_of_noise():
    body, y = load_diabetes(return_X_y=True)
    rows = np.random.default_rng(0).integers(200, size=200)  # a bootstrap sample
    with pytest.warns(UserWarning, match="rows repeat others"):
        model = Tuned().fit(body[rows], y[rows])
    once = np.unique(rows)
    assert model.lam_ == pytest.approx(Tuned().fit(body[once], y[once]).lam_, rel=0.02)


@pytest.mark.filterwarnings("error")
def test_a_fixed_noise_that_is_too_large_is_not_blamed_on_x():
    assert Tuned(lam=1.5, fixed="lam").fit(t, s).score(t, s) > 0.5


def test_far_from_the_data_predictions_and_draws_return_to_the_mean():
    model = Tuned().fit(x, wiggly)
    for mean in model.predict([9]), model.predict([9], True)[0], model.predict([9], False, True)[0]:
        assert mean == pytest.approx(wiggly.mean())
    assert model.sample([9], 4000, seed=0).mean() == pytest.approx(wiggly.mean(), abs=0.06)


def test_without_noise_it_interpolates_and_its_band_is_honest_outside():
    model, beyond = Tuned().fit(x, np.sin(6 * x)), np.linspace(1.1, 5, 50)
    assert_allclose(model.predict(t), np.sin(6 * t), atol=1e-3)
    mean, std = model.predict(beyond, return_std=True)
    assert np.all(np.abs(mean - np.sin(6 * beyond)) < 3 * std)


def test_restarts_find_a_period_that_one_search_misses():
    days = np.random.default_rng(1).uniform(0, 6, 40)
    y = np.sin(np.pi * days) + 0.3 * np.cos(3 * np.pi * days) + rng.normal(0, 0.1, 40)
    with pytest.warns(UserWarning, match="better than noise"):
        Tuned(kl.Periodic(0.5)).fit(days, y)
    first, second = (Tuned(kl.Periodic(0.5), restarts=30).fit(days, y).kernel_ for _ in "12")
    assert first == second and first.k2.period % 2 == pytest.approx(0, abs=0.03)


def test_a_part_with_nothing_to_tune_is_not_computed_at_every_step():
    calls = []
    Tuned(kl.Gaussian() + 2 * kl.Custom(lambda a, b: calls.append(0) or min(a, b))).fit(t, s)
    assert len(calls) == 2 * 30**2  # for the search, and for the fit


def test_a_search_that_meets_a_wall_or_runs_out_of_steps_says_so(monkeypatch):
    with pytest.warns(kl.NumericalWarning, match="failed: it stopped where exponent is over 1.5"):
        Tuned(Rough()).fit(t, t**2)
    monkeypatch.setattr(_search, "STEPS", 1)
    with pytest.warns(kl.NumericalWarning, match="failed: the evidence was still rising"):
        Tuned(kl.Gaussian([1] * 6)).fit(X, wave_and_slope)


def test_a_kernel_too_tall_for_its_noise_says_so():
    with pytest.warns(kl.NumericalWarning) as caught:
        Tuned(kl.Gaussian() + 1e12, fixed="kernel__k2").fit(t, s)
    assert "rounding keeps lam up" in str(caught[0].message)


def test_a_constant_y_is_predicted_with_a_word():
    with pytest.warns(UserWarning, match="one value"):
        assert_allclose(Tuned().fit(t, np.full(30, 0.1)).predict([0.5, 9]), 0.1)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Tuned(fixed=["sigma"]), "fixed names 'sigma'.*kernel__sigma"),
        (Tuned(fixed=["lam"]), "lam is None"),
        (Tuned(lam=-1), "lam.*negative"),
        (Tuned(restarts=-1), "restarts"),
        (Tuned(Rough(2.0)), "nowhere to start, since exponent is over 1.5"),
        (Tuned(0 * kl.Gaussian()), "no variance"),
    ],
)
def test_bad_settings_are_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(t, s)
