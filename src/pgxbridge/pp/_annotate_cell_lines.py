"""Names, ids and tissues from a table."""

from os import PathLike

import pandas as pd
from anndata import AnnData

from .._schema import lines
from ..io import read_cell_lines
from ._match_cell_lines import positions_in


def annotate_cell_lines(
    adata: AnnData, table: str | PathLike[str] | pd.DataFrame, *, overwrite: bool = False
) -> None:
    """Add names, ids and tissues, matching lines by id and then by name.

    Parameters
    ----------
    table
        A file for `io.read_cell_lines`, or a DataFrame with the columns that it returns.
    overwrite
        Replace values that the study already has. By default only gaps are filled.

    Returns
    -------
    Nothing. Writes those of ``cell_line``, ``cosmic_id``, ``depmap_id``, ``tissue`` and ``msi`` that the
    table has to `obs`.
    """
    lines.check_study(adata)
    source = table if isinstance(table, pd.DataFrame) else read_cell_lines(table)
    positions = positions_in(lines.lines_of(source), lines.lines_of(adata.obs))
    found = source.filter(items=[*lines.IDENTITY, lines.TISSUE, lines.MSI]).reset_index(drop=True)
    adata.obs = lines.fill_in(adata.obs, found.reindex(positions), overwrite=overwrite)
