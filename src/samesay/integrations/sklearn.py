"""A transformer and a classifier for scikit-learn. Both take texts: a sequence, or a table of one column."""

from typing import Any, Self

import numpy as np

from samesay.errors import InputError, require_extra
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.tasks.classifying import Classifier
from samesay.text import check_texts

require_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d


class _ReadsTexts(BaseEstimator):
    def __init__(self, model: ModelLike = DEFAULT_MODEL) -> None:
        self.model = model

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, True, False
        return tags

    def __sklearn_clone__(self) -> Self:
        """A loaded model never changes, so clones share it."""
        clone = type(self)(self.model)
        return (
            clone.set_output(**config) if (config := getattr(self, "_sklearn_output_config", None)) else clone
        )


class SamesayVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _ReadsTexts):
    """A unit vector for each text. `model` is a name, a folder or a loaded model. Fitting only loads it."""

    def fit(self, X: Any, y: Any = None) -> Self:
        _texts(X)
        self.model_ = resolve(self.model)
        self._n_features_out = self.model_.encode([]).shape[1]
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.encode(_texts(X))


class SamesayClassifier(ClassifierMixin, _ReadsTexts):
    """`samesay.Classifier` as an estimator. `model` is a name, a folder or a loaded model."""

    def fit(self, X: Any, y: Any) -> Self:
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        self.classifier_ = Classifier(_texts(X), numbers, self.model)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.classifier_.probabilities(_texts(X))[:, np.argsort(self.classifier_.classes)]

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _texts(X: Any) -> list[str]:
    cells = np.asarray(X, object)
    if cells.ndim == 2 and cells.shape[1] != 1:
        raise InputError(f"`X` must be one column of texts, not {cells.shape[1]:,}. Use a ColumnTransformer.")
    return check_texts(cells.ravel() if cells.ndim in (1, 2) else X, "X")
