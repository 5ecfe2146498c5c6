"""The predictor study on the bundled data."""

import pandas as pd
from anndata import AnnData

from .. import datasets, get, pp, tl
from .._schema import results

_TITLES = {
    "cv": "Cross-validated in GDSC",
    "common": "CCLE's IC50s, on cell lines that GDSC also screened (COMMON)",
    "new": "CCLE's IC50s, on cell lines not seen in training (NEW)",
}
_INTRODUCTION = """Concordance index: 0.5 is chance, 1 is perfect. * marks p < 0.05 above chance.
CCLE's drug assay is independent of GDSC's; the bundled expression is GDSC's in both."""


def run_demo(drugs: list[str] | None, n_repeats: int) -> tuple[AnnData, str]:
    """The training study, holding the results of both steps, and a table to print."""
    # The two examples share their expression, so there is no scale to map.
    train, test = pp.harmonize(
        datasets.gdsc_example(), datasets.ccle_example(), drug_map=datasets.PAPER_DRUG_MAP, rescale=False
    )
    tl.cross_validate(train, drugs=drugs, n_repeats=n_repeats)
    tl.validate(test, tl.fit(train, drugs=drugs))
    train.uns[results.VALIDATE] = test.uns[results.VALIDATE]
    cohorts = get.performance(train).groupby("cohort", sort=False)
    return train, "\n\n".join(
        [_INTRODUCTION, *(f"{_TITLES[str(name)]}\n{_table(rows)}" for name, rows in cohorts)]
    )


def _table(rows: pd.DataFrame) -> str:
    stars = ((rows["pvalue"] < 0.05) & (rows["c_index"] > 0.5)).map({True: "*", False: " "})
    cells = rows.assign(cell=rows["c_index"].map("{:.3f}".format) + stars)
    wide = cells.pivot(index="drug", columns="model", values="cell")
    wide = wide.loc[rows["drug"].unique(), rows["model"].unique()]
    wide.loc["mean"] = rows.groupby("model")["c_index"].mean().map("{:.3f} ".format)
    return wide.rename_axis(index=None, columns=None).to_string()
