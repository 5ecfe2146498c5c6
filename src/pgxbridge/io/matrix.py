"""Expression matrices."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from .._names.genes import ensembl_id, find_gene, share_of_genes
from .._names.text import bare
from .._schema import features
from .._schema.storable import text_column
from ._grid import read_grid
from ._line_columns import LineColumns
from ._table import FilePath

_GENE_HEADERS = ("gene", "genes", "geneid", "genename", "genesymbol", "symbol", "entrezid", "ensemblid")


def read_matrix(path: FilePath, *, genes_in_rows: bool | None = None) -> AnnData:
    """Read an expression matrix from CSV, TSV (either may be gzipped) or a workbook's first sheet.

    Parameters
    ----------
    path
        The file. Genes may be symbols, Entrez ids or Ensembl ids.
    genes_in_rows
        By default, genes are in rows when the first header says so, or when most row names, and few column
        names, are human genes.

    Returns
    -------
    A study, cell lines x genes. `var` has ``kind``, ``gene``, ``entrez_id`` and ``ensembl_id``, and `obs`
    the names and ids that the file gives. An Ensembl id becomes its symbol where that is unambiguous.
    """
    grid = read_grid(path)
    if genes_in_rows is None:
        genes_in_rows = bare(grid.first_header) in _GENE_HEADERS or (
            share_of_genes(list(grid.rows.index)) > 0.5 > share_of_genes(list(grid.columns))
        )
    if not genes_in_rows:
        return AnnData(grid.values, obs=grid.rows, var=_describe_genes(grid.columns))
    obs = LineColumns([""]).frame([[name] for name in grid.columns])
    return AnnData(np.ascontiguousarray(grid.values.T), obs=obs, var=_describe_genes(grid.rows.index))


def _describe_genes(names: pd.Index) -> pd.DataFrame:
    genes = [find_gene(name) for name in names]
    ensembl_ids = [ensembl_id(name) for name in names]
    wanted = [
        gene.symbol if gene and is_id else name
        for name, gene, is_id in zip(names, genes, ensembl_ids, strict=True)
    ]
    claims = Counter(wanted)
    columns: dict[str, Sequence[object]] = {
        features.KIND: [features.EXPRESSION] * len(names),
        features.GENE: [gene and gene.symbol for gene in genes],
        features.ENTREZ_ID: [gene and gene.entrez_id for gene in genes],
        features.ENSEMBL_ID: ensembl_ids,
    }
    return pd.DataFrame(
        {name: text_column(values) for name, values in columns.items()},
        index=[symbol if claims[symbol] == 1 else name for name, symbol in zip(names, wanted, strict=True)],
    )
