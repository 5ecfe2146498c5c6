"""Fitted models, reduced to what prediction needs.

`columns` are positions in a feature matrix. Every rule predicts from `X[:, columns]` and the lines' tissues.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from .._names.text import bare
from ..models._linear import weighted_sum


@dataclass(frozen=True)
class LinearRule:
    columns: np.ndarray
    weights: np.ndarray
    intercept: float

    @classmethod
    def of(cls, model: BaseEstimator, columns: np.ndarray) -> "LinearRule":
        weights = np.ravel(model.coef_)
        used = np.flatnonzero(weights)
        return cls(columns[used], weights[used], np.asarray(model.intercept_).item())

    def predict(self, X: np.ndarray, tissues: np.ndarray) -> np.ndarray:
        return weighted_sum(X[:, self.columns], self.weights, self.intercept)


@dataclass(frozen=True)
class EstimatorRule:
    columns: np.ndarray
    estimator: BaseEstimator

    def predict(self, X: np.ndarray, tissues: np.ndarray) -> np.ndarray:
        return np.asarray(self.estimator.predict(X[:, self.columns]), dtype=float).reshape(len(X))


@dataclass(frozen=True)
class TissueRule:
    """The mean of a line's tissue, or of all lines where the tissue is unknown or was not seen."""

    means: dict[str, float]
    overall: float
    columns: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def fit(cls, tissues: np.ndarray, y: np.ndarray) -> "TissueRule":
        return cls(pd.Series(y).groupby(_spellings(tissues)).mean().to_dict(), float(y.mean()))

    def knows(self, tissues: np.ndarray) -> np.ndarray:
        return np.array([tissue in self.means for tissue in _spellings(tissues)], dtype=bool)

    def predict(self, X: np.ndarray, tissues: np.ndarray) -> np.ndarray:
        return np.array([self.means.get(tissue, self.overall) for tissue in _spellings(tissues)])


Rule = LinearRule | EstimatorRule | TissueRule


def columns_read(rules_by_drug: Iterable[Mapping[str, Rule]]) -> np.ndarray:
    return np.unique(np.concatenate([rule.columns for rules in rules_by_drug for rule in rules.values()]))


def linear_part(rule: Rule) -> LinearRule | None:
    """The rule's weights, if it has one per feature."""
    if isinstance(rule, EstimatorRule):
        model = rule.estimator
        is_linear = hasattr(model, "intercept_") and np.size(getattr(model, "coef_", ())) == len(rule.columns)
        return LinearRule.of(model, rule.columns) if is_linear else None
    return rule if isinstance(rule, LinearRule) else None


def _spellings(tissues: np.ndarray) -> np.ndarray:
    spelled = {tissue: tissue and bare(tissue) for tissue in set(tissues)}
    return np.array([spelled[tissue] for tissue in tissues], dtype=object)
