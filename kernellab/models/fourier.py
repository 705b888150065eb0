"""Random Fourier features: k(x, z) is the mean of cos(omega.(x - z)), for a random frequency omega.

And that wave is the dot product of (cos omega.x, sin omega.x) with the same pair at z.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from .. import _inputs
from .._matrices import require_room
from .._numerics import EPS, TOLERATED, Array, largest, no_overflow, warn
from ..kernels import Gaussian, Kernel, Matern, convert, for_features, require_kernel
from ._base import KernelModel
from ._protocol import TransformerMixin


@dataclass(eq=False, repr=False)
class RandomFourier(TransformerMixin, KernelModel):
    """Features whose dot products miss the kernel's values by about 1 / sqrt(n_features).

    Parameters
    ----------
    kernel : a `Gaussian` or a `Matern`.
    n_features : how many: the cosines of half as many frequencies, then their sines.
    seed : decides the frequencies.

    Attributes
    ----------
    frequencies_, phases_ : feature j is sqrt(2 / n_features) cos(frequencies_[j].x - phases_[j]).
    """

    kernel: Kernel = Gaussian()
    _: KW_ONLY
    n_features: int = 100
    seed: int = 0

    def fit(self, X: Any, y: object = None) -> Self:
        """Draw the frequencies. Only the number of X's features counts, and y is not used."""
        kernel = require_kernel(self.kernel)
        if not (isinstance(kernel, Gaussian | Matern) and kernel._valid):
            raise ValueError(
                f"{kernel!r} has no random Fourier features here: only Gaussian and Matern do. "
                "Nystroem takes any valid kernel."
            )
        J, odd = divmod(_inputs.integer(self.n_features, "n_features", least=1), 2)
        rng = _inputs.generator(self.seed)
        points = convert(kernel, X)
        require_room("The frequencies", 2 * J + odd, points.shape[1] + 1, held=2)
        omega = rng.standard_normal((J + odd, points.shape[1])) / for_features(kernel.sigma, points)
        if isinstance(kernel, Matern):  # Student's t, where the Gaussian's frequencies are normal
            omega *= np.sqrt(2 * kernel.nu / rng.chisquare(2 * kernel.nu, (J + odd, 1)))
        # A feature left over is halfway between a cosine and a sine, which is right on average.
        phases = np.repeat([0, np.pi / 2, np.pi / 4], [J, J, odd])
        omega = np.vstack([omega[:J], omega])
        return self._keep(X, points, kernel, frequencies_=omega, phases_=phases)

    def transform(self, X: Any) -> Array:
        """Return each point's features, as a row."""
        points = self._new_points(X)
        require_room("The features", len(points), len(self.phases_))
        angles = points @ self.frequencies_.T
        if EPS * no_overflow(np.array(largest(angles)), "The angles") > TOLERATED:
            warn(
                "The points lie so many widths from 0 that rounding may leave fewer than four "
                "correct digits of a wave. Centre the inputs."
            )
        angles -= self.phases_
        Phi = np.cos(angles, out=angles)
        Phi *= np.sqrt(2 / len(self.phases_))
        return Phi

    @property
    def _n_features_out(self) -> int:
        return len(self.phases_)
