"""The models agree with scikit-learn on well-scaled data, and work inside its tools."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_ridge, linear_model, svm
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris, load_linnerud
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import kernellab as kl

X, y = kl.datasets.moons(80, noise=0.3)
X_new, _ = kl.datasets.moons(30, seed=1)
CLASSIFIERS = [kl.KernelLogisticRegression, kl.KernelSVM]
REGRESSORS = [kl.KernelRidge, kl.KernelSVR, kl.NystroemRidge]
MODELS = [*REGRESSORS, kl.KernelRidgeCV, kl.TunedGaussianProcess, *CLASSIFIERS]
OTHERS = [kl.GaussianProcess, kl.OneClassSVM, kl.Nystroem, kl.RandomFourier]


def decision(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def test_ridge_agrees_with_scikit_learn():
    peer = kernel_ridge.KernelRidge(alpha=0.1, kernel="rbf", gamma=2).fit(X, y)
    ours = kl.KernelRidge(kl.Gaussian(0.5), lam=0.1).fit(X, y)
    assert_allclose(ours.predict(X_new), peer.predict(X_new))


def test_the_intercept_is_exact_and_unpenalised():
    x, y = kl.datasets.parabola()
    kernel = kl.Polynomial(2)
    peer = linear_model.Ridge(5).fit(kernel.features(x), y + 100)
    ours = kl.KernelRidge(kernel, lam=5, fit_intercept=True).fit(x, y + 100)
    assert_allclose(ours.predict(x), peer.predict(kernel.features(x)))


def test_selection_agrees_with_scikit_learn():
    kernels, lams = [kl.Polynomial(d) for d in (1, 3, 6)], [0.01, 1, 100]
    ours = kl.KernelRidgeCV(kernels, lams=lams, fit_intercept=True).fit(X, y)
    peers = [linear_model.RidgeCV(lams, store_cv_results=True) for _ in kernels]
    mse = [p.fit(k.features(X), y).cv_results_.mean(axis=0) for p, k in zip(peers, kernels)]
    assert_allclose(ours.loo_mse_, mse, rtol=1e-6)
    best = np.min(mse, axis=1).argmin()
    assert (ours.kernel_, ours.lam_) == (kernels[best], peers[best].alpha_)
    assert_allclose(ours.predict(X_new), peers[best].predict(kernels[best].features(X_new)))


@pytest.mark.parametrize("lam", [1e-3, 1, 100])
def test_logistic_regression_agrees_with_scikit_learn(lam):
    k = kl.Polynomial(3)
    peer = linear_model.LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12)
    want = peer.fit(k.features(X), y).predict_proba(k.features(X_new))
    ours = kl.KernelLogisticRegression(k, lam=lam).fit(X, y)
    assert_allclose(ours.predict_proba(X_new), want, atol=1e-7)


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_the_svm_agrees_with_scikit_learn(C):
    peer = svm.SVC(C=C, gamma=2, tol=1e-8).fit(X, y)
    ours = kl.KernelSVM(kl.Gaussian(0.5), C=C, tol=1e-8).fit(X, y)
    assert_allclose(ours.decision_function(X_new), peer.decision_function(X_new), atol=1e-4)
    assert set(ours.support_) == set(peer.support_)


def test_separable_data_give_the_widest_margin():
    x, labels = [-3.0, -1, 1, 4], [0, 0, 1, 1]
    model = kl.KernelSVM(kl.Linear(), C=1e6).fit(x, labels)
    assert_allclose(model.decision_function(x), x)
    model = kl.KernelLogisticRegression(kl.Linear(), lam=1e-10).fit(x, labels)
    w = model.decision_function([1])[0]
    assert 1e-10 * w == pytest.approx(2 / (1 + np.exp(w)), rel=1e-5)  # the gradient is zero


@pytest.mark.parametrize(
    ("twice", "once"),
    [
        (kl.KernelSVM(C=1, tol=1e-8), kl.KernelSVM(C=2, tol=1e-8)),
        (kl.KernelLogisticRegression(lam=2), kl.KernelLogisticRegression(lam=1)),
    ],
)
def test_repeating_every_point_doubles_the_loss(twice, once):
    twice.fit(np.tile(X, (2, 1)), np.tile(y, 2))
    assert_allclose(decision(twice, X_new), decision(once.fit(X, y), X_new), atol=1e-5)


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_one_point_with_both_labels_is_undecided(make):
    assert_allclose(decision(make().fit([1, 1], [0, 1]), [1, 2]), 0, atol=1e-9)


@pytest.mark.parametrize("make", CLASSIFIERS)
@pytest.mark.parametrize("kernel", [kl.Linear(), kl.Gaussian()])
@pytest.mark.parametrize("offset", [1e3, 1e5, 1e6, 1e7, 1e8, 1e10])
def test_an_offset_changes_nothing_or_far_out_warns(make, kernel, offset, recwarn):
    want = decision(make(kernel).fit(X, y), X_new)
    got = decision(make(kernel).fit(X + offset, y), X_new + offset)
    if recwarn:
        assert offset > 1e5 and "Centre" in str(recwarn[-1].message)
    else:
        assert_allclose(got, want, atol=5e-3)


def test_separable_data_at_an_offset_need_no_more_penalty():
    model, sides = kl.KernelLogisticRegression(kl.Linear(), lam=1e-8), X[:, 0] > 0
    apart = X + np.outer(sides, [1, 0])
    want = decision(model.fit(apart, sides), X_new)
    assert_allclose(decision(model.fit(apart + 1e5, sides), X_new + 1e5), want, atol=5e-3)


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_a_solver_that_stops_short_says_what_to_do(make):
    with pytest.warns(kl.NumericalWarning, match="did not converge.*scale.*max_iter"):
        make(max_iter=1).fit(X, y)


@pytest.mark.parametrize("make", MODELS)
def test_one_formula_through_pickle_clone_and_pipeline(make):
    model = make().fit(X, y)
    want = model.kernel_.gram(X_new, model.X_fit_) @ model.dual_coef_ + model.intercept_
    for twin in model, pickle.loads(pickle.dumps(model)), clone(model).fit(X, y):
        assert_allclose(decision(twin, X_new), want, atol=1e-12)
    scores = cross_val_score(make_pipeline(StandardScaler(), make()), 1e3 * X, y)
    assert scores.mean() > (0.8 if is_classifier(model) else 0.4)


@pytest.mark.parametrize("make", [*REGRESSORS, *CLASSIFIERS])
def test_a_grid_search_really_varies_sigma(make):
    sigmas = [0.01, 0.5, 50]
    search = GridSearchCV(make(), {"kernel__sigma": sigmas}).fit(X, y)
    want = [cross_val_score(make(kl.Gaussian(sigma)), X, y).mean() for sigma in sigmas]
    assert_allclose(search.cv_results_["mean_test_score"], want)
    assert np.ptp(want) > 0.1 and search.best_estimator_.kernel == kl.Gaussian(0.5)


def test_the_parts_of_a_composite_are_parameters():
    model = kl.KernelRidge(kl.Linear() + 2 * kl.Gaussian())
    model.set_params(kernel__k2__k2__sigma=3, kernel__k1__c=1)
    assert model.kernel == kl.Linear(c=1) + 2 * kl.Gaussian(3)
    with pytest.raises(ValueError, match="kernel__k2__k2__sigma"):
        model.set_params(kernel__sigma=1)


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_labels_of_any_type(make):
    words = np.where(y > 0, "upper", "lower")
    want = np.where(make().fit(X, y).predict(X_new) > 0, "upper", "lower")
    assert (make().fit(X, words).predict(X_new) == want).all()


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (kl.KernelSVM, svm.SVC(kernel="linear", tol=1e-8)),
        (
            kl.KernelLogisticRegression,
            linear_model.LogisticRegression(solver="newton-cg", tol=1e-12),
        ),
    ],
)
def test_three_classes_are_each_fitted_against_the_rest(ours, peer):
    flowers, kinds = load_iris(return_X_y=True)
    kinds, k = np.array(["z", "a", "m"])[kinds], kl.Polynomial(2, scale=0.1)
    model, Phi = ours(k, tol=1e-8).fit(flowers, kinds), k.features(flowers)
    peer = OneVsRestClassifier(peer).fit(Phi, kinds)
    assert_allclose(model.decision_function(flowers), peer.decision_function(Phi), atol=2e-3)
    assert (model.predict(flowers) == peer.predict(Phi)).all()
    if ours is kl.KernelSVM:
        assert set(model.support_) == {n for each in peer.estimators_ for n in each.support_}
    else:
        assert_allclose(model.predict_proba(flowers), peer.predict_proba(Phi), atol=1e-6)


def test_probabilities_that_all_underflow_still_sum_to_one():
    model = kl.KernelLogisticRegression().fit([0, 1, 2], [0, 1, 2])
    model.intercept_ = np.log([1, 1, 2]) - 2000
    assert_allclose(model.predict_proba([99]), [[0.25, 0.25, 0.5]])


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("make", [kl.KernelRidge, kl.NystroemRidge])
def test_several_weighted_targets_agree_with_scikit_learn(make, intercept):
    body, Y = load_linnerud(return_X_y=True)
    k, weights = kl.Polynomial(2, scale=1e-4), np.linspace(0, 3, len(Y))
    peer = linear_model.Ridge(0.1, fit_intercept=intercept).fit(k.features(body), Y, weights)
    ours = make(k, lam=0.1, fit_intercept=intercept).fit(body, Y, weights)
    assert_allclose(ours.predict(body), peer.predict(k.features(body)), rtol=1e-8)


@pytest.mark.parametrize("make", [kl.KernelRidge, kl.NystroemRidge])
def test_a_single_column_of_targets_still_gives_a_flat_prediction(make):
    with pytest.warns(UserWarning, match="column-vector"):
        assert make().fit(X, y[:, None]).predict(X_new).shape == (30,)


EXCEPTIONS = {
    "check_fit1d": "a 1-D array is N points of one feature",
    "check_fit2d_predict1d": "a 1-D array is N points of one feature",
}


# A weight equals a repeat only as far as the solver has converged.
ESTIMATORS = [
    make(tol=1e-10) if "tol" in make().get_params() else make()
    for make in (*MODELS, *OTHERS, kl.KernelPCA)
]


@pytest.mark.filterwarnings("ignore:The search found nothing")  # many checks use a random y
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=lambda _: EXCEPTIONS)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)
