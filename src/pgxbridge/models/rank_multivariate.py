"""Least squares on the best-correlated features."""

import numpy as np

from ._selection import Correlations, SelectingModel


class RankMultivariate(SelectingModel):
    """One least-squares fit on the features most correlated with the response.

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
        return correlations.strongest(self.n_features)
