"""The one file of the maths that imports scikit-learn: what makes a model an estimator."""

from typing import Any

import numpy as np
from sklearn import base
from sklearn.base import (  # noqa: F401
    BaseEstimator,
    ClassifierMixin,
    MultiOutputMixin,
    OutlierMixin,
    RegressorMixin,
)
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data  # noqa: F401


class TransformerMixin(base.TransformerMixin):
    @property
    def _n_features_out(self: Any) -> int:
        return self.dual_coef_.shape[1]

    def get_feature_names_out(self: Any, input_features: Any = None) -> Any:
        """Return a name for each column of `transform`: "kernelpca0", "kernelpca1" and so on."""
        check_is_fitted(self)
        if hasattr(self, "n_features_in_"):  # this refuses other features than fit saw
            base.OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{n}" for n in range(self._n_features_out)], dtype=object)
