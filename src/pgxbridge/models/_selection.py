"""Estimators that pick features by correlation, then fit least squares on them."""

from abc import ABCMeta, abstractmethod
from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lstsq
from sklearn.utils import check_scalar

from .._solver.blas import one_thread
from .._solver.columns import centred_ranks, moments, reciprocal
from ._linear import LinearModel

Correlation = Literal["spearman", "pearson"]


class Correlations:
    """Correlations of the columns of X with y and, on demand, with each other. A constant column's are 0."""

    def __init__(self, X: np.ndarray, y: np.ndarray, method: Correlation) -> None:
        if method not in ("spearman", "pearson"):
            raise ValueError(f"correlation must be 'spearman' or 'pearson', not {method!r}.")
        self._features, self._factor = _centred(X, method)
        response, response_factor = _centred(y.reshape(-1, 1), method)
        self.varies = self._factor > 0
        self.with_response = self._with(response[0] * response_factor)

    def with_feature(self, column: int) -> np.ndarray:
        return self._with(self._features[column] * self._factor[column])

    def strongest(self, count: int) -> np.ndarray:
        order = np.argsort(-np.abs(self.with_response), kind="stable")
        return order[self.varies[order]][:count]

    def _with(self, unit_vector: np.ndarray) -> np.ndarray:
        return (self._features @ unit_vector) * self._factor


def _centred(X: np.ndarray, method: Correlation) -> tuple[np.ndarray, np.ndarray]:
    """The columns (or their ranks) as centred rows, and the factors that give them unit length."""
    rows = centred_ranks(X.T) if method == "spearman" else (X - moments(X, np.arange(len(X)))[0]).T
    return rows, reciprocal(np.sqrt(np.einsum("ij,ij->i", rows, rows)))


class SelectingModel(LinearModel, metaclass=ABCMeta):
    """Subclasses say which features to pick, and may weigh them otherwise than by least squares."""

    n_features: int
    correlation: Correlation
    selected_: np.ndarray

    def __init__(self, n_features: int = 30, correlation: Correlation = "spearman") -> None:
        self.n_features = n_features
        self.correlation = correlation

    def fit(self, X: ArrayLike, y: ArrayLike, correlations: Correlations | None = None) -> Self:
        """Pick features and fit their weights. Constant features are never picked.

        Ranking is most of the work, so models of the same X and y can share their `correlations`.
        """
        check_scalar(self.n_features, "n_features", Integral, min_val=1)
        features, response = self._training_data(X, y)
        with one_thread():
            self.selected_ = self._select(correlations or Correlations(features, response, self.correlation))
            chosen = np.column_stack([features.take(self.selected_, axis=1), response])
            mean, sd = moments(chosen, np.arange(len(chosen)))
            standardised = (chosen - mean) * reciprocal(sd)
            weights = self._weigh(standardised[:, :-1], standardised[:, -1]) * sd[-1] / sd[:-1]
        self.coef_ = np.zeros(features.shape[1])
        self.coef_[self.selected_] = weights
        self.intercept_ = float(mean[-1] - mean[:-1] @ weights)
        return self

    @abstractmethod
    def _select(self, correlations: Correlations) -> np.ndarray: ...

    def _weigh(self, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        # The cut-off treats duplicated features, and more features than rows, as the rank loss they are.
        return lstsq(Z, y, cond=1e-9, lapack_driver="gelsy", check_finite=False)[0]
