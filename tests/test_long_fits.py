"""A long fit shows its progress on stderr and gives the same answer. A short one prints nothing."""

import pytest
from numpy.testing import assert_array_equal

import kernellab as kl
from kernellab import _progress

X, y = kl.datasets.moons(40)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (kl.KernelRidge, ["Evaluating the kernel", "Factorising K"]),
        (kl.KernelRidgeCV, ["Kernels", "Finding eigenvalues"]),
        (kl.KernelLogisticRegression, ["Newton"]),
        (kl.KernelSVR, ["SMO"]),
        (kl.NystroemRidge, ["Fitting in blocks: 100%"]),
        (kl.TunedGaussianProcess, ["Tuning"]),
    ],
)
def test_only_a_long_fit_shows_progress(make, words, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "PATIENCE", 1e6)
    want = make().fit(X, y).dual_coef_
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(_progress, "PATIENCE", -1)
    assert_array_equal(make().fit(X, y).dual_coef_, want)
    out, err = capsys.readouterr()
    assert not out and all(word in err for word in words) and "\n" not in err
