"""The mean of one-feature fits."""

import numpy as np
from sklearn.utils import Tags

from .rank_multivariate import RankMultivariate


class RankEnsemble(RankMultivariate):
    """The mean prediction of one straight line for each of the features most correlated with the response.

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

    def _weigh(self, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        return y @ Z / Z.size

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Averaging shrinks predictions towards the mean: their order is good, their R-squared is not.
        tags.regressor_tags.poor_score = True
        return tags
