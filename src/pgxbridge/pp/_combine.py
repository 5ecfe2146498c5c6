"""Several kinds of feature into one study."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from .._schema import features, lines, responses
from .._schema.storable import text_column
from ._match_cell_lines import positions_in


def combine(studies: Sequence[AnnData]) -> AnnData:
    """Put side by side the features of the cell lines that all `studies` have, matched by id and then name.

    Returns
    -------
    A new study with a dense `X`, the first study's `obs_names`, and the `var`, `obs` and responses of all.
    Where they disagree, the earlier wins. Layers and results are left behind.
    """
    if isinstance(studies, AnnData) or not len(studies):
        raise ValueError("Pass a list of studies: pgx.pp.combine([expression, alterations]).")
    for study in studies:
        lines.check_study(study)
    var = _stacked_var(studies)
    first = lines.lines_of(studies[0].obs)
    positions = np.array(
        [np.arange(len(first)), *(positions_in(lines.lines_of(s.obs), first) for s in studies[1:])]
    )
    positions = positions[:, (positions >= 0).all(axis=0)]
    if not positions.size:
        raise ValueError("No cell line is in all of the studies. Combine fewer of them.")
    parts = list(zip(studies, positions, strict=True))
    labels = studies[0].obs_names[positions[0]]

    obs = pd.DataFrame(index=labels)
    for study, rows in parts:
        own = study.obs.iloc[rows].set_axis(labels)
        obs = pd.concat([obs, own.drop(columns=obs.columns, errors="ignore")], axis=1)
        obs = lines.fill_in(obs, own.filter(items=[*lines.IDENTITY, lines.TISSUE]))
    combined = AnnData(np.hstack([features.values(study, rows) for study, rows in parts]), obs=obs, var=var)
    for study, rows in reversed(parts):
        if tables := responses.tables_of(study):
            subsets = {name: table.iloc[rows].set_axis(labels) for name, table in tables.items()}
            responses.store(combined, responses.drug_names(study), subsets)
    return combined


def _stacked_var(studies: Sequence[AnnData]) -> pd.DataFrame:
    tables = [study.var.assign(**{features.KIND: features.kinds_of(study.var)}) for study in studies]
    var = pd.concat([table.astype(object) for table in tables])
    fix = "combine joins different features of the same lines; for two studies, use pgx.pp.harmonize."
    lines.check_unique(var.index, "Duplicate features across the studies", fix)
    var = var.infer_objects()
    return var.assign(
        **{name: text_column(var[name]) for name in var.select_dtypes(exclude=["number", "bool"])}
    )
