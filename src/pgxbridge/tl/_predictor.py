"""Fitted models for several drugs."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from .._names.cell_lines import Line
from .._names.text import listing
from ._rules import Rule
from ._scale import Scale


@dataclass(frozen=True, repr=False, eq=False)
class Predictor:
    """What `tl.fit` returns, for `tl.predict`, `tl.validate` and `get.coefficients`.

    Attributes
    ----------
    drugs
        Drug names by key.
    features
        The features that the models or the check of scale read, with their ids and training ``sd``.
    skipped
        The drugs that could not be fitted, and why.
    params
        The arguments of `tl.fit`.
    """

    drugs: dict[str, str]
    features: pd.DataFrame
    skipped: pd.DataFrame
    params: dict[str, Any]
    #: By drug key, then model. Their columns, like the scales', are rows of `features`.
    rules: dict[str, dict[str, Rule]]
    scales: list[Scale]
    #: By drug key, on that drug's genes alone: for samples that have too few genes for `scales`.
    drug_scales: dict[str, list[Scale]]
    training_lines: list[Line]

    @property
    def models(self) -> list[str]:
        return list(self.params["models"])

    def __repr__(self) -> str:
        return (
            f"Predictor of {listing(self.drugs.values())} by {listing(self.models)}, "
            f"from a study of {len(self.training_lines):,} screened cell lines"
        )


def check_predictor(predictor: Predictor) -> None:
    if not isinstance(predictor, Predictor):
        raise TypeError(f"Expected the Predictor that pgx.tl.fit returns, not {type(predictor).__name__}.")
