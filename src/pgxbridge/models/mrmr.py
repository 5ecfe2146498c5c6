"""Minimum redundancy, maximum relevance."""

import numpy as np

from ._selection import Correlations, SelectingModel


class MRMR(SelectingModel):
    """Least squares on features that are relevant to the response and not redundant with each other.

    Each step picks the feature with the highest mutual information with the response, less its mean
    mutual information with those already picked. Mutual information is ``-ln(1 - r^2) / 2``.

    Parameters
    ----------
    n_features
        How many features to pick; all that vary, if there are fewer.
    correlation
        ``"spearman"`` or ``"pearson"``.

    Attributes
    ----------
    selected_
        Column indices, in the order picked.
    coef_, intercept_
        The fit. `coef_` has one entry per column, zero where not picked.
    """

    def _select(self, correlations: Correlations) -> np.ndarray:
        relevance = np.where(correlations.varies, _mutual_information(correlations.with_response), -np.inf)
        redundancy = np.zeros_like(relevance)
        picked = np.empty(min(self.n_features, int(correlations.varies.sum())), np.intp)
        for step in range(len(picked)):
            if step:
                redundancy += _mutual_information(correlations.with_feature(picked[step - 1]))
            picked[step] = np.argmax(relevance - redundancy / max(step, 1))
            relevance[picked[step]] = -np.inf
        return picked


def _mutual_information(correlation: np.ndarray) -> np.ndarray:
    # The floor keeps a duplicated feature's redundancy finite.
    return -0.5 * np.log(np.maximum(1 - correlation * correlation, 1e-14))
