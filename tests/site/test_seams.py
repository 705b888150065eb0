"""A page's stand-ins for scipy and scikit-learn give those libraries' answers."""

import ast
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls, rosen, rosen_der
from scipy.spatial.distance import cdist

import kernellab as kl
from kernellab import _linalg, models
from kernellab.models import _protocol
from tools.site.page import linalg, protocol

MODELS = [name for name, value in vars(models).items() if isinstance(value, type)]
SIZES = [1, 5, linalg.BLOCK, 2 * linalg.BLOCK + 1]


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def gram(N):
    return kl.Gaussian().gram(normal(N, 3)) + 0.1 * np.eye(N)


def spoilt(A):
    """Return A with NaN below its diagonal, where nothing may read."""
    return np.asfortranarray(np.where(np.tri(len(A), k=-1), np.nan, A))


def both(name, *values, **options):
    """Return the stand-in's answer, then scipy's. Each may overwrite its own copies."""
    return [
        getattr(module, name)(*(np.copy(value) for value in values), **options)
        for module in (linalg, _linalg)
    ]


def close(ours, theirs, atol=1e-11):
    assert np.shape(ours) == np.shape(theirs)
    assert_allclose(ours, theirs, rtol=1e-9, atol=atol, equal_nan=False)


@pytest.mark.parametrize("original, stand_in", [(_linalg, linalg), (_protocol, protocol)])
def test_a_stand_in_has_every_name_that_its_original_offers(original, stand_in):
    tree = ast.parse(Path(original.__file__).read_text(encoding="utf-8"))
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {node.id for node in nodes if isinstance(node.ctx, ast.Load)}
    imported = {n.asname or n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
    offered = {name for name in vars(original) if name[0] != "_"} - (imported & used)
    assert len(offered) > 5 and offered <= set(vars(stand_in))


@pytest.mark.filterwarnings("error")
def test_extreme_numbers_neither_overflow_nor_cancel():
    close(*both("expit", [-1e4, -40.0, 0.0, 40.0, 1e4]), atol=0)
    for size in 0, 1e-200, 1, 1e200:
        close(*both("length", size * normal(9)), atol=0)
    for w in None, np.array([1, 0.5, 1e-6]):
        close(*both("squared_distances", 1e9 + normal(7, 3), 1e9 + normal(4, 3), w=w), atol=0)


@pytest.mark.parametrize("N", SIZES)
def test_products_are_scipys(N):
    K, A, v = gram(N), normal(7, N), normal(N)
    close(*both("largest_column_sum", A))
    close(*both("product", A, K))
    close(*both("times_symmetric", K, v))
    for trans in False, True:
        close(*both("times_upper", spoilt(K), v, trans=trans))
    S = linalg.add_square(None, A)
    assert linalg.add_square(S, K) is S
    close(np.tril(S), np.tril(_linalg.add_square(_linalg.add_square(None, A), K)))


@pytest.mark.parametrize("N", SIZES)
def test_factors_and_solutions_are_scipys_and_read_one_triangle(N):
    K = gram(N)
    (R, exists), (theirs, _) = both("cholesky", spoilt(K))
    assert exists and not linalg.cholesky(-K)[1]
    close(np.triu(R), np.triu(theirs))
    close(*np.triu(both("invert_cholesky", spoilt(R))))
    for B, trans in product([normal(N), normal(N, 3)], [False, True]):
        close(*both("solve_upper", spoilt(R), B, trans=trans))
        a = spoilt(R).T if trans else spoilt(R)
        expected = scipy.linalg.solve_triangular(a, B, lower=trans, check_finite=False)
        close(linalg.solve_triangular(a, B, lower=trans), expected)
    close(*both("solve", normal(N, N), normal(N)))
    (mu, V), (theirs, _) = both("eigen", spoilt(K))
    close(mu, theirs)
    close(V * mu @ V.T, K)


def test_a_singular_system_gives_no_numbers():
    assert both("solve", np.ones((2, 2)), np.ones(2)) == [None, None]
    for x in both("solve_upper", np.diag([1.0, 0.0]), np.ones(2)):
        assert not np.isfinite(x).all()
    with pytest.raises(np.linalg.LinAlgError):
        linalg.solve_triangular(np.diag([1.0, 0.0]), np.ones(2))


@pytest.mark.parametrize("shape", [(1, 1), (9, 4), (4, 4), (4, 9)])
def test_qr_is_scipys(shape):
    A = normal(*shape)
    for ours, theirs in zip(*both("qr_times", A, normal(len(A)))):
        close(ours, theirs)
    for size in 1e-200, 1, 1e200:
        (Q, R, order), (*_, theirs) = both("qr_pivoted", size * A)
        assert_array_equal(order[: len(R)], theirs[: len(R)])
        close(Q @ np.triu(R) / size, A[:, order])


@pytest.mark.parametrize("K", [gram(40), np.eye(5), normal(9, 3) @ normal(9, 3).T])
def test_pivoted_cholesky_keeps_the_rows_that_scipy_keeps(K):
    for ours, theirs in zip(*both("cholesky_pivoted", spoilt(K), tol=1e-10)):
        close(ours, theirs)


@pytest.mark.parametrize("high", [5.0, 0.5])
def test_minimise_gets_as_low_as_scipy_within_the_bounds(high):
    def lowest(module):
        def loss(x):
            assert (-2 <= x).all() and (x <= high).all()
            seen.append(rosen(x))
            return seen[-1], rosen_der(x)

        seen = []
        module.minimise(loss, np.array([-1.2, 0.4, 0]), np.full(3, -2), np.full(3, high), 200)
        return min(seen)

    close(lowest(linalg), lowest(_linalg), atol=1e-6)


@pytest.mark.parametrize("K", [gram(150), np.eye(60), normal(60, 2) @ normal(60, 2).T])
def test_lanczos_finds_the_largest_eigenvalues_even_past_the_rank(K):
    mu, V = linalg.lanczos(K.dot, normal(len(K)), 4, 0)
    close(mu, np.linalg.eigvalsh(K)[-4:])
    close(K @ V, V * mu)
    close(V.T @ V, np.eye(4))


def test_cdist_is_scipys():
    X, Z = normal(7, 3), np.arange(12).reshape(4, 3)
    close(linalg.cdist(X, Z), cdist(X, Z))
    close(linalg.cdist(X, Z, "sqeuclidean"), cdist(X, Z, "sqeuclidean"))
    with pytest.raises(ValueError, match="one width"):
        linalg.cdist(X, Z.T)


PLANE = {
    "scattered": normal(6, 2),
    "collinear": normal(6, 1) * [1, 0.3] + 0.1,
    "coincident": np.tile(normal(3, 2), (2, 1)),
    "on a grid": np.array(list(product([0, 0.3, 0.6], [0, 0.3]))),
    "all at the origin": np.zeros((6, 2)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("X", PLANE.values(), ids=PLANE)
def test_nnls_finds_scipys_nearest_average_for_every_labelling(X):
    for y in product([-1, 1], repeat=6):
        A, b = np.vstack([y, X.T * y, np.ones(6)]), np.eye(4)[-1]
        x, residual = linalg.nnls(A, b)
        assert x.min() >= 0
        close(A @ x, A @ nnls(A, b)[0])
        close(residual, np.linalg.norm(A @ x - b))


@pytest.mark.parametrize("N, M", list(product([1, 5, 21], [1, 8, 40, 100])))
def test_nnls_is_scipys_at_any_shape(N, M):
    A, b = normal(N, M), normal(N)
    x, residual = linalg.nnls(A, b)
    assert x.min() >= 0
    close(A @ x, A @ nnls(A, b)[0])
    close(residual, nnls(A, b)[1])


# Both Pythons run this. `fitted` holds the models that the real libraries fitted.
USES = """
import numpy as np
import kernellab as kl

X, y = kl.datasets.moons(70)
new, labels = kl.datasets.moons(30, seed=1)

def fit(name):
    changes = {"lams": (0.1, 1.0)} if name == "KernelRidgeCV" else {"kernel__sigma": 0.7}
    return getattr(kl, name)().set_params(**changes).fit(X, y)

def refusal(call, *values, **options):
    try:
        call(*values, **options)
    except ValueError as error:
        return type(error).__name__, str(error)

def uses(model):
    method = "transform" if hasattr(model, "transform") else "predict"
    calls = dict.fromkeys([method, "decision_function", "predict_proba"], (new,))
    calls |= {"score": (new, labels, np.arange(30)), "fit_transform": (X,), "fit_predict": (X,)}
    numbers = {name: getattr(model, name)(*calls[name]) for name in calls if hasattr(model, name)}
    return numbers, [
        repr(model),
        repr(model.get_params()),
        refusal(getattr(model, method), np.ones((2, 3))),
        refusal(getattr(type(model)(), method), new),
        refusal(model.set_params, colour=1),
        method == "transform" and list(model.get_feature_names_out()),
    ]

def others():
    many = kl.datasets.moons(520)[0]
    return [
        kl.solve_primal(kl.polynomial_features(X, 3), y, lam=0.1),
        kl.solve_primal(kl.polynomial_features(X[:8], 5), y[:8], lam=0.1),
        kl.solve_dual(kl.Gaussian().gram(X), y, lam=0.1),
        kl.KernelRidge().fit(X, X**2).score(new, new**2),
        kl.GaussianProcess().fit(X, y).predict(new, return_std=True),
        kl.KernelPCA(n_components=3).fit(many).transform(new),
        kl.mmd_test(kl.Gaussian(), X, new).p_value,
    ]
"""
PAGE = f"""
import pickle, sys
sys.modules.update(scipy=None, sklearn=None, pandas=None)
from tools.site.page import linalg, protocol
sys.modules.update({{"kernellab._linalg": linalg, "kernellab.models._protocol": protocol}})
{USES}
fitted = pickle.load(sys.stdin.buffer)
answers = {{name: (uses(fit(name)), uses(model)) for name, model in fitted.items()}}
pickle.dump((answers, others()), sys.stdout.buffer)
"""


@pytest.fixture(scope="module")
def here():
    exec(USES, names := {})
    return names


@pytest.fixture(scope="module")
def page(here):
    fitted = pickle.dumps({name: here["fit"](name) for name in MODELS})
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", PAGE], input=fitted, capture_output=True, cwd=root)
    assert run.returncode == 0, run.stderr.decode()
    return pickle.loads(run.stdout)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_fitted_or_unpickled_in_a_page_behaves_as_with_the_libraries(name, here, page):
    numbers, words = here["uses"](here["fit"](name))
    atol = 1e-3 if name == "TunedGaussianProcess" else 1e-6  # two optimisers stop a little apart
    for page_numbers, page_words in page[0][name]:
        assert page_words == words and page_numbers.keys() == numbers.keys()
        for method in numbers:
            close(page_numbers[method], numbers[method], atol)


def test_the_solvers_in_a_page_give_the_libraries_answers(here, page):
    for ours, theirs in zip(page[1], here["others"](), strict=True):
        close(ours, theirs)
