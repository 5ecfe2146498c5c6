"""What the early stop costs, what shuffled responses score, and the predictor study itself."""

import inputs
import numpy as np
import pandas as pd
from anndata import AnnData
from support import public_data

import pgxbridge as pgx

N_SHUFFLES = 10


def early_stop(study: AnnData) -> None:
    excess = {}
    for drug in public_data.PAPER_DRUGS:
        X, y = inputs.design(study, drug)
        stopped, whole = (pgx.models.ElasticNet(early_stop=stop).fit(X, y).cv_mse_ for stop in (0.03, None))
        excess[drug] = stopped / whole - 1
    worst = max(excess, key=excess.__getitem__)
    print(f"Early stop: at most {excess[worst]:.4%} above the whole grid's minimum ({worst})")


def shuffled(study: AnnData) -> None:
    rng = np.random.default_rng(0)
    sensitivity = pgx.get.sensitivity(study, drugs=public_data.PAPER_DRUGS)
    columns = {
        f"score_{drug}_{shuffle}": pd.Series(rng.permutation(values.dropna()), values.dropna().index)
        for drug, values in sensitivity.items()
        for shuffle in range(N_SHUFFLES)
    }
    null = AnnData(study.X, obs=study.obs[["tissue"]].join(pd.DataFrame(columns)), var=study.var)
    pgx.tl.cross_validate(null, measure="score", n_repeats=1, progress=False)
    table = pgx.get.performance(null).eval("rejected = pvalue < 0.05")
    print(
        f"{len(columns)} shuffles:", table.groupby("model")[["c_index", "rejected"]].mean().round(3), sep="\n"
    )


def validation(study: AnnData) -> None:
    ccle = public_data.ccle() if public_data.folder() else pgx.datasets.ccle_example()
    train, test = pgx.pp.harmonize(study, ccle, drug_map=pgx.datasets.PAPER_DRUG_MAP)
    pgx.tl.validate(test, pgx.tl.fit(train, progress=False))
    print(test.n_vars, "shared genes;", test.obs["validation_cohort"].value_counts().to_dict())
    print(inputs.mean_concordance(test))


if __name__ == "__main__":
    gdsc = inputs.gdsc()
    early_stop(gdsc)
    validation(gdsc)
    shuffled(gdsc)
