"""scikit-learn regressors. Arrays in, arrays out: they know nothing of AnnData."""

from .elastic_net import ElasticNet, elastic_net_path
from .mrmr import MRMR
from .rank_ensemble import RankEnsemble
from .rank_multivariate import RankMultivariate
from .single_gene import SingleGene

__all__ = [
    "MRMR",
    "ElasticNet",
    "RankEnsemble",
    "RankMultivariate",
    "SingleGene",
    "elastic_net_path",
]
