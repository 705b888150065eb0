"""The models: each joins a kernel to a solver, and predicts by the same formula,

f(X) = kernel_.gram(X, X_fit_) @ dual_coef_ + intercept_
"""

# ruff: noqa: F401
from .fourier import RandomFourier
from .gp import GaussianProcess
from .logistic import KernelLogisticRegression
from .nystroem import Nystroem, NystroemRidge
from .one_class import OneClassSVM
from .pca import KernelPCA
from .ridge import KernelRidge, KernelRidgeCV
from .svm import KernelSVM
from .svr import KernelSVR
from .tuned import TunedGaussianProcess
