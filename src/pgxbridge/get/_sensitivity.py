"""Measured sensitivity."""

from collections.abc import Sequence

import pandas as pd
from anndata import AnnData

from .._schema import responses


def sensitivity(
    adata: AnnData, *, drugs: str | Sequence[str] | None = None, measure: str = "ic50"
) -> pd.DataFrame:
    """Cell lines x drug keys: ``-log10(IC50 in uM / 1e6)``, or another measure as it is stored."""
    keys = responses.choose_drugs(responses.measured_drugs(adata, measure), drugs)
    return pd.DataFrame(
        {key: responses.read(adata, key, measure).sensitivity for key in keys}, index=adata.obs_names
    )
