"""Speed and memory beside scikit-learn and himalaya. Needs the `benchmark` extra."""

import argparse
import itertools
import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from himalaya.kernel_ridge import KernelRidgeCV
from memory_profiler import memory_usage
from sklearn.base import clone
from sklearn.decomposition import KernelPCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ExpSineSquared, RationalQuadratic, WhiteKernel
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR, OneClassSVM

import kernellab as kl

KERNEL = kl.Gaussian(8**0.5)
RIDGE = kl.KernelRidge(KERNEL, lam=0.1)
PROCESS = kl.GaussianProcess(KERNEL, lam=0.1)


def data(N: int, D: int = 8) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 2] / 2 + rng.normal(0, 0.3, N)


def race(name: str, first: Callable[[], Any], second: Callable[[], Any], rounds: int) -> None:
    """Print the ratio of two median times. The two take turns, so that noise hits both alike."""
    rest = partial(time.sleep, 0.3)  # lets the last work's BLAS threads go idle
    turns = [[timeit.timeit(f, rest, number=1) for f in (first, second)] for _ in range(rounds)]
    a, b = np.median(turns, axis=0)
    print(f"{name}: {b / a:.2f}x the speed ({a:.3f} s, {b:.3f} s)", flush=True)


def race_fits(name: str, ours: Any, peer: Any, *points: np.ndarray, rounds: int) -> None:
    name = f"{name}, beside {type(peer).__name__}"
    race(name, partial(ours.fit, *points), partial(peer.fit, *points), rounds)


def added_bytes(model: Any, N: int, new: int = 0, D: int = 8, **options: Any) -> float:
    """Return the peak of a fit, or of predicting new points: allocated, or resident if more."""
    (X, y), X_new = data(N, D), data(new, D)[0]
    # A first fit loads the code and BLAS's buffers. It is whole only if its predictions are wanted.
    first, y = slice(None if new else 1000), np.sign(y)
    before = max(memory_usage((model.fit, [X[first], y[first]]), interval=0.001))
    work = (model.predict, [X_new], options) if new else (model.fit, [X, y])
    tracemalloc.start()
    after = max(memory_usage(work, interval=0.001))
    return max((after - before) * 2**20, tracemalloc.get_traced_memory()[1])


def memory() -> None:
    models = kl.KernelRidge, kl.KernelRidgeCV, kl.KernelLogisticRegression, kl.KernelSVM
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # each in a new process
        for model in *models, kl.KernelSVR, kl.OneClassSVM, kl.KernelPCA, kl.TunedGaussianProcess:
            peak = pool.submit(added_bytes, model(KERNEL), 4000).result() / (8 * 4000**2)
            print(f"{model.__name__}, N = 4,000: peak of {peak:.2f} Gram matrices", flush=True)
        for name, job in {
            "Ridge fit, N = 10,000": partial(added_bytes, RIDGE, 10_000),
            "Predicting 200,000 from N = 1,000": partial(added_bytes, RIDGE, 1000, 200_000),
            "Std on 100,000 points": partial(added_bytes, PROCESS, 4000, 100_000, return_std=True),
        }.items():
            print(f"{name}: peak of {pool.submit(job).result() / 1e6:.0f} MB", flush=True)


def ridge_fit() -> None:
    for D in 8, 100:
        X, y = data(4000, D)
        ours = kl.KernelRidge(kl.Gaussian(D**0.5), lam=0.1)
        peer = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.5 / D)
        race_fits(f"Ridge fit, N = 4,000, D = {D}", ours, peer, X, y, rounds=15)
        np.testing.assert_allclose(ours.predict(X[:50]), peer.predict(X[:50]), atol=1e-8)


def selection() -> None:
    lams = np.geomspace(1e-4, 100, 30)
    ours = kl.KernelRidgeCV([KERNEL], lams=lams)
    grid = GridSearchCV(KernelRidge(kernel="rbf", gamma=1 / 16), {"alpha": lams}, cv=5)
    himalaya = KernelRidgeCV(lams, kernel="rbf", kernel_params={"gamma": 1 / 16}, cv=5)
    for peer in grid, himalaya:
        race_fits("30 values of lam, N = 1,000", ours, peer, *data(1000), rounds=3)


def svm() -> None:
    for C, N in itertools.product([10, 100], [200, 1000, 4000]):
        X, y = data(N)
        ours, peer = kl.KernelSVM(KERNEL, C=C), SVC(C=C, gamma=1 / 16)
        race_fits(f"SVM fit, C = {C}, N = {N:,}", ours, peer, X, y > 0, rounds=3)


def other_machines() -> None:
    for N in 200, 1000, 4000:
        X, y = data(N)
        svr, peer = kl.KernelSVR(KERNEL, C=10), SVR(C=10, gamma=1 / 16)
        race_fits(f"SVR fit, C = 10, N = {N:,}", svr, peer, X, y, rounds=3)
        np.testing.assert_allclose(svr.predict(X), peer.predict(X), atol=0.01)
        ours, peer = kl.OneClassSVM(KERNEL, nu=0.1), OneClassSVM(nu=0.1, gamma=1 / 16)
        race_fits(f"One-class fit, nu = 0.1, N = {N:,}", ours, peer, X, rounds=3)
        np.testing.assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=0.01)


def mauna_loa() -> None:
    """Rasmussen and Williams's kernel, from their section 5.4.3."""
    year, ppm = kl.datasets.co2()
    season = 2.4**2 * kl.Gaussian(90) * kl.Periodic(1, sigma=1.3)
    swings = 0.66**2 * kl.RationalQuadratic(1.2, shape=0.78)
    kernel = 66**2 * kl.Gaussian(67) + season + swings + 0.18**2 * kl.Gaussian(0.134)
    ours = kl.TunedGaussianProcess(kernel, lam=0.19**2, fixed=["kernel__k1__k1__k2__k2__period"])
    theirs = 66**2 * RBF(67) + 2.4**2 * RBF(90) * ExpSineSquared(1.3, 1, periodicity_bounds="fixed")
    theirs += 0.66**2 * RationalQuadratic(1.2, 0.78) + 0.18**2 * RBF(0.134) + WhiteKernel(0.19**2)
    peer = GaussianProcessRegressor(theirs)
    race_fits("Tuning on Mauna Loa", ours, peer, year[:, None], ppm - ppm.mean(), rounds=3)
    print(f"  log evidence {ours.log_evidence_:.2f}, {peer.log_marginal_likelihood_value_:.2f}")


def tuning() -> None:
    for N, D in itertools.product([600, 2000], [6, 10]):
        X, y = data(N + 1000, D)
        y -= y[:N].mean()
        ours = kl.TunedGaussianProcess(kl.Gaussian((1.0,) * D))
        peer = GaussianProcessRegressor(1 * RBF(np.ones(D)) + WhiteKernel())
        race_fits(f"Tuning {D} widths, N = {N:,}", ours, peer, X[:N], y[:N], rounds=1)
        print(f"  log evidence {ours.log_evidence_:.2f}, {peer.log_marginal_likelihood_value_:.2f}")
        print(f"  test R² {ours.score(X[N:], y[N:]):.4f}, {peer.score(X[N:], y[N:]):.4f}")
        print(f"  in other units, the predictions move by {moved(ours, X, y, N):.0e}", flush=True)
    x, noise = np.random.default_rng(0).random(1600), np.random.default_rng(1).normal(0, 0.2, 1600)
    y = np.sin(60 * x) + noise
    ours = kl.TunedGaussianProcess().fit(x[:600], y[:600])
    print(f"A wiggly curve: test R² {ours.score(x[600:], y[600:]):.4f}")
    print(f"  in other units, the predictions move by {moved(ours, x, y, 600):.0e}")


def moved(model: Any, X: np.ndarray, y: np.ndarray, N: int) -> float:
    """Return how far the test predictions move, beside the largest, with 1,000 X and 1e-4 y."""
    other = clone(model).fit(1000 * X[:N], 1e-4 * y[:N]).predict(1000 * X[N:]) / 1e-4
    return np.abs(other - model.predict(X[N:])).max() / np.abs(other).max()


def nystroem() -> None:
    for D in 8, 100:
        X, y = data(2_000_000, D)
        few = X[:200_000], y[:200_000]
        ours = kl.NystroemRidge(kl.Gaussian(D**0.5), n_features=500)
        features = Nystroem(gamma=0.5 / D, n_components=500, random_state=0)
        peer = make_pipeline(features, Ridge(fit_intercept=False))
        race_fits(f"500 landmarks, 200,000 rows, D = {D}", ours, peer, *few, rounds=5)
        test = X[-10_000:], y[-10_000:]
        print(f"  test R² {ours.score(*test):.3f}, {peer.score(*test):.3f}")
        race("  beside 2 million rows", partial(ours.fit, *few), partial(ours.fit, X, y), rounds=1)
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            for N in 200_000, 2_000_000:
                peak = pool.submit(added_bytes, clone(ours), N, D=D).result()
                print(f"  {N:,} rows: peak of {peak / 1e6:.0f} MB beyond the data", flush=True)


def gaussian_process() -> None:
    X, y = data(4000)
    peer = GaussianProcessRegressor(RBF(8**0.5), alpha=0.1, optimizer=None)
    race_fits("Gaussian process fit, N = 4,000", PROCESS, peer, X, y, rounds=5)
    np.testing.assert_allclose(PROCESS.predict(X[:50], True), peer.predict(X[:50], True), atol=1e-8)
    parts = np.split(data(100_000)[0], 10)  # the peer would hold several 3.2 GB matrices at once
    ours = partial(PROCESS.predict, np.vstack(parts), True)
    race("Its std on 100,000 points", ours, lambda: [peer.predict(p, True) for p in parts], 1)


def pca() -> None:
    X, _ = data(4000)
    ours = kl.KernelPCA(KERNEL, n_components=5)
    peer = KernelPCA(5, kernel="rbf", gamma=1 / 16, random_state=0)
    race_fits("5 principal components, N = 4,000", ours, peer, X, rounds=5)
    np.testing.assert_allclose(ours.transform(X[:50]), peer.transform(X[:50]), atol=1e-8)


def two_samples() -> None:
    X, _ = data(2000)
    gram, test = partial(KERNEL.gram, X), partial(kl.mmd_test, KERNEL, X[:1000], X[1000:])
    race("The Gram matrix of 1,000 + 1,000, beside 999 permutations", gram, test, rounds=5)


def growth() -> None:
    small, large = (partial(RIDGE.fit, *data(N)) for N in (1000, 10_000))
    race("Ridge fit, N = 1,000, beside N = 10,000", small, large, rounds=3)


if __name__ == "__main__":
    exact = memory, ridge_fit, selection, svm, other_machines, gaussian_process, pca, two_samples
    parts = {part.__name__: part for part in (*exact, growth, mauna_loa, tuning, nystroem)}
    warnings.simplefilter("ignore", ConvergenceWarning)  # scikit-learn's, of each idle feature
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for name in parser.parse_args().only:
        parts[name]()
