"""The kernels and their algebra, and all that a model needs of them."""

# ruff: noqa: F401
from ._blocks import Gram, Points
from ._centring import centred_gram, tested_gram, uncentred
from ._distance import for_features
from ._family import REFUSALS, Family
from ._fields import fields, replaced
from ._scales import at_the_datas_scale
from .base import Kernel, convert, convert_both, require_kernel
from .custom import Custom
from .dot import Linear, Polynomial, Sigmoid
from .precomputed import Precomputed
from .stationary import Gaussian, Matern, Periodic, RationalQuadratic

# Pickles of release 0.1.0 look for the composites here.
from .base import _Composed, _Constant, _Exp, _Power, _Product, _Sum  # isort: skip
