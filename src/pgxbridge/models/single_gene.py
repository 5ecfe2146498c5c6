"""A straight line on the best-correlated feature."""

from ._selection import Correlation
from .rank_multivariate import RankMultivariate


class SingleGene(RankMultivariate):
    """Least squares on the one feature most correlated with the response.

    Parameters
    ----------
    correlation
        ``"spearman"`` or ``"pearson"``.

    Attributes
    ----------
    selected_
        The column index, as an array of one.
    coef_, intercept_
        The fit. `coef_` has one entry per column, zero where not picked.
    """

    n_features = 1

    def __init__(self, correlation: Correlation = "spearman") -> None:
        self.correlation = correlation
