"""Rounding and overflow, and how the package says that a number may be wrong."""

import sys
import warnings
from types import FrameType

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

EPS = float(np.finfo(float).eps)
TRUSTED = 2e10  # up to this condition number, rounding leaves a prediction four correct digits
SINGULAR = 1e14  # past this, a factorisation may have succeeded on rounding noise alone
TOLERATED = 2e-5  # the largest estimate of a relative error that passes for four correct digits
CURE = "Raise lam, or centre and scale the inputs."


class NumericalWarning(UserWarning):
    """A result may be inaccurate. The message names the cause and the cure."""


def warn(message: str, category: type[Warning] = NumericalWarning) -> None:
    """Warn from the caller's line: Python shows a warning only once for each line."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("kernellab."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def warn_ill_conditioned(matrix: str, cond: float) -> None:
    size = f"about 1e{np.log10(cond):.0f}" if cond < SINGULAR else "over 1e14"
    warn(
        f"{matrix} is ill-conditioned (condition number {size}): rounding may leave fewer than "
        f"four correct digits. {CURE}"
    )


def warn_small_fit() -> None:
    warn(
        "The targets are large beside the part of them that the model can fit, so its terms cancel "
        "and rounding may leave fewer than four correct digits. If y lies far from 0, fit an "
        "intercept or subtract its mean. Otherwise raise lam."
    )


def warn_indefinite() -> None:
    warn(
        "K is not positive semidefinite, so this is no valid kernel on these points and the fit "
        "need not minimise the loss. Use a valid kernel, such as Gaussian (lesson 09)."
    )


def largest(values: Array) -> float:
    """Return the largest |entry|, with no copy of the array."""
    return float(max(values.max(), -values.min()))


def fit_size(f: Array, y: Array) -> Array:
    """Return what each column's digits are counted against. A fit of zero has none of its own."""
    return np.maximum(np.abs(f).max(axis=0), 1e-9 * np.abs(y).max(axis=0))


def eigenvalue_rounding(N: int, eps: float = EPS) -> float:
    """How far rounding moves an eigenvalue, beside the largest, if the entries are good to eps."""
    return 10 * max(N * EPS, N**0.5 * eps)


def no_overflow(values: Array, what: str) -> Array:
    if np.isfinite(values).all():
        return values
    if np.isinf(values).any():
        raise ValueError(f"{what} overflow float64: scale the inputs down, or lower the degree")
    raise ValueError(f"{what} include NaN, from an overflow or an undefined step such as 0/0")
