import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR

import kernellab as kl
from kernellab.course import (
    colors,
    plot_boundary,
    plot_fit,
    plot_gram,
    plot_points,
    printed_warnings,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# The widest street between these classes runs from width = 100 to 120. Rows 2 to 5 stand on it.
TABLE = pd.DataFrame({"width": [70, 70, 100, 100, 120, 120, 150, 150], "height": [4, 6] * 4})
SIDES = np.repeat(["a", "b"], 4)


def test_the_bumps_add_up_to_the_fit():
    x, y = kl.datasets.sine(7)
    ax = plt.subplots()[1]
    assert plot_fit(kl.KernelRidge(kl.Gaussian(0.1)).fit(x, y), x, y, ax=ax, bumps=True) is ax
    points, fit = ax.lines
    assert_allclose(points.get_xydata(), np.column_stack([x, y]))
    assert_allclose(np.sum(ax.collections[0].get_segments(), axis=0)[:, 1], fit.get_ydata()[::2])


def test_the_boundary_and_margins_lie_where_the_svm_puts_them():
    X, y = [[-1, 0], [1, 0], [3, 1]], ["a", "b", "b"]
    ax = plot_boundary(kl.KernelSVM(kl.Linear(), C=100).fit(X, y), X, y)
    _, boundary, margins = ax.collections
    for path, place in zip([*boundary.get_paths(), *margins.get_paths()], [0, -1, 1], strict=True):
        assert_allclose(path.vertices[:, 0], place, atol=1e-9)
    assert ax.lines[-1].get_xydata().tolist() == X[:2]


def test_a_gram_matrix_has_row_zero_on_top_and_zero_in_the_middle_of_its_scale():
    ax = plot_gram([[1, -3, 0], [0, 2, 0]])
    assert ax.get_ylim() == (1.5, -0.5) and ax.collections[0].get_clim() == (-3, 3)


def test_the_wrong_number_of_features_is_named():
    with pytest.raises(ValueError, match="1 feature.*X has 2"):
        plot_fit(kl.KernelRidge().fit(*kl.datasets.xor()))


def test_a_warning_is_printed_without_its_file(capsys):
    with printed_warnings():
        kl.solve_dual(np.ones((2, 2)), [1, 2], 0)
    assert capsys.readouterr().out.startswith("NumericalWarning: K is singular, of rank 1")


def searched(model):
    return GridSearchCV(model, {}, cv=2)


WRAPPERS = {
    "alone": lambda svm: svm,
    "scaled": lambda svm: make_pipeline(StandardScaler(), svm),
    "tables throughout": lambda svm: make_pipeline(StandardScaler(), svm).set_output(
        transform="pandas"
    ),
    "nested": lambda svm: make_pipeline("passthrough", make_pipeline(MinMaxScaler(), PCA()), svm),
    "searched": searched,
    "searched pipeline": lambda svm: searched(make_pipeline(StandardScaler(), svm)),
    "search in a pipeline": lambda svm: make_pipeline(StandardScaler(), searched(svm)),
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize("X", [TABLE, TABLE.to_numpy(), TABLE[::-1] + 1, TABLE[::7], None])
@pytest.mark.parametrize(
    "svm", [kl.KernelSVM(kl.Linear()), SVC(kernel="linear")], ids=["ours", "SVC"]
)
def test_a_wrapped_svm_keeps_its_margins_and_rings_whatever_points_are_drawn(wrap, X, svm):
    model = wrap(clone(svm).set_params(C=1e3, tol=1e-6)).fit(TABLE, SIDES)
    ax = plt.subplots(subplot_kw={"xlim": (60, 160), "ylim": (3, 7)} if X is None else {})[1]
    _, boundary, margins = plot_boundary(model, X, ax=ax).collections
    paths = [*boundary.get_paths(), *margins.get_paths()]
    for path, place in zip(paths, [110, 100, 120], strict=True):
        assert_allclose(path.vertices[:, 0], place, atol=0.01)
    rings = {tuple(ring) for ring in ax.lines[-1].get_xydata().round(6)}
    assert rings <= {(100, 4), (100, 6), (120, 4), (120, 6)}
    assert {width for width, _ in rings} == {100, 120}


@pytest.mark.parametrize(
    "step",
    [PolynomialFeatures(), PCA(1), make_column_transformer((StandardScaler(), ["width"]))],
    ids=lambda step: type(step).__name__,
)
def test_behind_a_step_that_cannot_be_undone_only_the_training_points_get_rings(step):
    model = make_pipeline(step, kl.KernelSVM(kl.Linear())).fit(TABLE, SIDES)
    (rings,) = plot_boundary(model, TABLE).lines
    assert_allclose(rings.get_xydata(), TABLE.iloc[model[-1].support_])
    with pytest.warns(UserWarning, match="pass the training points"):
        assert not plot_boundary(model, TABLE + 1, ax=plt.subplots()[1]).lines


def test_an_svc_whose_kernel_is_a_function_gets_its_rings():
    X, y = kl.datasets.xor(20)
    model = SVC(kernel=kl.Gaussian().gram).fit(X, y)
    assert_allclose(plot_boundary(model, X).lines[-1].get_xydata(), X[model.support_])


def test_columns_in_another_order_are_refused():
    model = make_pipeline(StandardScaler(), kl.KernelSVM()).fit(TABLE, SIDES)
    with pytest.raises(ValueError, match="same order"):
        plot_boundary(model, TABLE[["height", "width"]], SIDES)


def test_a_pipeline_fitted_on_a_table_draws_its_fit_and_bumps_in_the_tables_units():
    x, y = kl.datasets.sine(7)
    table = pd.DataFrame({"year": 2000 + 10 * x.ravel()})
    model = make_pipeline(StandardScaler(), kl.KernelRidge(kl.Gaussian(0.5))).fit(table, y)
    ax = plot_fit(model, table["year"], y, bumps=True)
    years, fit = ax.lines[-1].get_data()
    unscaled = kl.KernelRidge(kl.Gaussian(0.5 * table["year"].std(ddof=0))).fit(table.values, y)
    assert_allclose(fit, unscaled.predict(years), atol=1e-9)
    assert_allclose(np.sum(ax.collections[0].get_segments(), axis=0)[:, 1], fit[::2], atol=1e-9)


@pytest.mark.parametrize("plot, X", [(plot_fit, TABLE[["width"]]), (plot_boundary, TABLE)])
def test_a_pipeline_without_x_or_limits_asks_for_x(plot, X):
    model = make_pipeline(StandardScaler(), kl.KernelRidge()).fit(X, range(8))
    with pytest.raises(ValueError, match=f"{plot.__name__} needs X"):
        plot(model)


def test_bumps_need_a_kernel_model():
    with pytest.raises(ValueError, match="bumps needs a fitted kernel model"):
        plot_fit(Ridge().fit([[0], [1]], [0, 1]), [0, 1], bumps=True)


@pytest.mark.parametrize("X", [[], np.empty((0, 1)), np.empty((0, 2)), TABLE[:0]])
def test_no_points_draw_nothing(X):
    assert not plot_points(X, []).lines
    with pytest.raises(ValueError, match="0 rows but y has 1"):
        plot_points(X, [1])
    assert len(plot_fit(kl.KernelRidge().fit([0], [1]), X, []).lines) == 1
    assert plot_boundary(kl.KernelRidge().fit([[0, 0]], [1]), X, []).collections


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    "value, color, name",
    [
        (1, colors.POSITIVE, "+1"),
        (-1.0, colors.NEGATIVE, "−1"),
        (0, colors.NEGATIVE, "0"),
        (True, colors.POSITIVE, "True"),
        (False, colors.NEGATIVE, "False"),
        ("cat", colors.DATA, "cat"),
    ],
)
def test_one_class_alone_keeps_its_colour(count, value, color, name):
    (line,) = plot_points(TABLE[:count], [value] * count).lines
    assert (line.get_color(), line.get_label()) == (color, f"class {name}")
    assert_allclose(line.get_xydata(), TABLE[:count])


def test_one_class_alone_takes_its_side_from_the_model():
    model = kl.KernelLogisticRegression().fit(TABLE, SIDES)
    assert plot_boundary(model, TABLE[4:], SIDES[4:]).lines[0].get_color() == colors.POSITIVE


@pytest.mark.parametrize("y, cause", [(range(13), "12 classes.*13"), ([1, 1, np.nan], "missing")])
def test_labels_that_cannot_be_drawn_are_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        plot_points(np.eye(len(y), 2), y)


@pytest.mark.parametrize("x", [[0.3], [0.3, 0.3], [0.3, 0.1 + 0.2]])
def test_one_point_or_two_alike_get_a_curve_and_a_shade_around_them(x):
    y = np.ones(len(x))
    grid, fit = plot_fit(kl.KernelRidge().fit(x, y), x, y, bumps=True).lines[-1].get_data()
    assert_allclose(grid[[0, -1]], [-0.7, 1.3])
    assert_allclose(fit, len(x) / (len(x) + 1) * np.exp(-((grid - 0.3) ** 2) / 2))
    X = np.column_stack([x, x])
    ax = plot_boundary(kl.KernelRidge().fit(X, y), X, y, ax=plt.subplots()[1])
    assert_allclose([ax.get_xlim(), ax.get_ylim()], [[-0.7, 1.3]] * 2)


def test_two_classes_on_one_spot_have_no_boundary():
    X, y = [[1, 2], [1, 2]], [-1, 1]
    ax = plot_boundary(kl.KernelSVM().fit(X, y), X, y)
    assert len(ax.collections) == 1 and ax.lines[-1].get_xydata().tolist() == X


CORNERS, NAMES = np.array([[0.0, 0], [4, 0], [0, 4]]), ["a", "b", "c"]


def test_twelve_classes_have_twelve_markers_and_the_first_seven_their_own_colours():
    lines = plot_points(np.eye(12, 2), range(12)).lines
    assert len({line.get_marker() for line in lines}) == 12
    assert len({line.get_color() for line in lines[:7]}) == 7


@pytest.mark.parametrize(
    "model",
    [
        kl.KernelSVM(kl.Gaussian(3)),
        make_pipeline(StandardScaler(), kl.KernelLogisticRegression()),
        SVC(decision_function_shape="ovo"),  # its three columns are pairs, not classes
        KNeighborsClassifier(1),
    ],
    ids=lambda model: type(model).__name__,
)
def test_each_of_three_classes_lies_in_a_region_of_its_own_colour(model):
    ax = plot_boundary(model.fit(CORNERS, NAMES), CORNERS, NAMES)
    regions = [each for each in ax.collections if each.filled]
    for region, line, want in zip(regions, ax.lines[:3], np.eye(3), strict=True):
        assert_allclose(region.get_paths()[0].contains_points(CORNERS), want)
        assert to_hex(region.get_facecolor()[0]).upper() == line.get_color()


def test_two_of_three_classes_keep_their_looks():
    ax = plot_boundary(kl.KernelLogisticRegression().fit(CORNERS, NAMES), CORNERS[1:], NAMES[1:])
    assert [line.get_color() for line in ax.lines] == list(colors.CLASSES[1:3])


def test_a_class_that_the_model_lacks_does_not_shift_the_colours():
    X = np.vstack([[9, 9], CORNERS])
    ax = plot_boundary(kl.KernelLogisticRegression().fit(X[1:], [1, 2, 3]), X, range(4))
    shades = [to_hex(each.get_facecolor()[0]).upper() for each in ax.collections if each.filled]
    lacking, *others = (line.get_color() for line in ax.lines)
    assert others == shades and lacking not in shades


def heights(shade, x):
    corners = shade.get_paths()[0].vertices
    return np.unique(corners[corners[:, 0] == x, 1])


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_band_reaches_two_standard_deviations(wrap):
    x = pd.DataFrame({"x": [0.0, 0, 10, 10]})
    model = wrap(kl.GaussianProcess(kl.Gaussian(0.01), lam=2)).fit(x, [1, 3, 1, 3])
    (band,) = plot_fit(model, x).collections
    assert_allclose(heights(band, 0), 1 + np.array([-2, 2]) * 0.5**0.5)  # by hand
    assert not plot_fit(model, x, ax=plt.subplots()[1], band=False).collections


@pytest.mark.parametrize("svr", [kl.KernelSVR(kl.Linear()), SVR(kernel="linear")], ids=str)
def test_a_tube_just_holds_two_points(svr):
    x = [[0], [1]]
    (tube,) = plot_fit(clone(svr).set_params(epsilon=0.25).fit(x, [0, 1]), x).collections
    assert_allclose([heights(tube, 0), heights(tube, 1)], [[0, 0.5], [0.5, 1]], atol=1e-9)


def test_a_one_class_svm_has_a_boundary_and_rings_but_no_margins():
    X, _ = kl.datasets.moons()
    model = kl.OneClassSVM().fit(X)
    ax = plot_boundary(model)
    _, boundary = ax.collections
    assert_allclose(model.decision_function(boundary.get_paths()[0].vertices), 0, atol=0.02)
    assert len(ax.lines[0].get_xdata()) == len(model.support_)


@pytest.mark.parametrize("plot, X", [(plot_fit, CORNERS[:, 0]), (plot_boundary, CORNERS)])
def test_several_targets_are_refused(plot, X):
    with pytest.raises(ValueError, match="draws one target"):
        plot(kl.KernelRidge().fit(X, np.eye(3)))
