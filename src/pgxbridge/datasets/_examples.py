"""The two example studies."""

from pathlib import Path

from anndata import AnnData

from .. import io, pp
from .._schema import responses

_DATA = Path(__file__).with_name("data")
_EXPRESSION = _DATA / "gdsc_expression.csv.gz"

#: GDSC release 5 has no irinotecan. Camptothecin, which has the same target, stands in for it.
PAPER_DRUG_MAP = {"Irinotecan": "Camptothecin"}


def gdsc_example() -> AnnData:
    """GDSC's release-5 cell lines: 1,500 variable genes, mutations, gains, losses, tissue and 20 drugs.

    The IC50s are those of release 17. The data is the Wellcome Sanger Institute's and Massachusetts General
    Hospital's, for research and teaching.
    """
    study = pp.combine([io.read_matrix(_EXPRESSION), io.read_alterations(_DATA / "gdsc_alterations.csv.gz")])
    pp.add_response(study, io.read_response(_DATA / "gdsc_ln_ic50.csv.gz", unit="ln_uM"))
    return study


def ccle_example() -> AnnData:
    """CCLE's own IC50s for 24 drugs, on the cell lines that have GDSC expression.

    The drug assay is independent of GDSC's. The expression is not: it is GDSC's own, so validating here
    tests transfer to another assay and to new lines, but not to another expression platform. The IC50s are
    the Broad Institute's and Novartis's.
    """
    study = io.read_matrix(_EXPRESSION)
    pp.add_response(study, io.read_response(_DATA / "ccle_ic50.csv.gz", unit="uM"))
    pp.annotate_cell_lines(study, _DATA / "ccle_tissue.csv.gz")
    return study[responses.is_screened(study, responses.IC50)].copy()
