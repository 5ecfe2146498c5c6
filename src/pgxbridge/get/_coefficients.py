"""The weights of fitted models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .._schema import features, responses
from ..tl._predictor import Predictor, check_predictor
from ..tl._rules import linear_part

_COLUMNS = ["drug", "model", "feature", "gene", "kind", "coefficient", "per_sd", "intercept"]


def coefficients(predictor: Predictor, *, drugs: str | Sequence[str] | None = None) -> pd.DataFrame:
    """The non-zero weights of a predictor's linear models, strongest first.

    A positive weight means sensitive.

    Returns
    -------
    ``drug, model, feature, gene, kind``, then ``coefficient`` (per unit of the feature), ``per_sd`` (per
    training standard deviation) and the model's ``intercept``.
    """
    check_predictor(predictor)
    described = predictor.features
    genes = described[features.GENE].astype(object).fillna(described.index.to_series()).to_numpy()
    kinds, sd = features.kinds_of(described), described["sd"].to_numpy()
    rows = []
    for key, drug in responses.choose_drugs(predictor.drugs, drugs).items():
        for model, fitted in predictor.rules[key].items():
            if rule := linear_part(fitted):
                order = np.argsort(-np.abs(rule.weights) * sd[rule.columns], kind="stable")
                rows += [
                    (
                        drug,
                        model,
                        described.index[at],
                        genes[at],
                        kinds[at],
                        weight,
                        weight * sd[at],
                        rule.intercept,
                    )
                    for at, weight in zip(rule.columns[order], rule.weights[order], strict=True)
                ]
    return pd.DataFrame(rows, columns=_COLUMNS)
