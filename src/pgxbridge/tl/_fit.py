"""Fitting to a whole study."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from anndata import AnnData
from numpy.typing import ArrayLike

from .._schema import features, lines, responses
from .._solver.columns import moments
from .._version import __version__
from ._models import Models
from ._outcomes import Censoring, skip_table
from ._predictor import Predictor
from ._rules import columns_read
from ._runner import run_tasks
from ._scale import Scale
from ._training import Rng, Trainer, prepare

_GENES_FOR_SCALE = 1000


def fit(
    adata: AnnData,
    *,
    drugs: str | Sequence[str] | None = None,
    models: Models = None,
    groups: str | ArrayLike | None = None,
    measure: str = "ic50",
    censored: Censoring = "bound",
    kinds: str | Sequence[str] = "expression",
    n_top_genes: int | None = 1000,
    layer: str | None = None,
    mask_var: str | ArrayLike | None = None,
    min_lines: int = 20,
    rng: Rng = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Predictor:
    """Fit each model to all the screened lines of each drug. The options are those of `cross_validate`.

    Returns
    -------
    A `Predictor`. The study is not changed.
    """
    training = prepare(
        adata,
        drugs=drugs,
        models=models,
        measure=measure,
        censored=censored,
        kinds=kinds,
        n_top_genes=n_top_genes,
        layer=layer,
        mask_var=mask_var,
        groups=groups,
        min_lines=min_lines,
        rng=rng,
    )
    trainer = training.trainer
    tasks = [
        (trainer, outcome.sensitivity, np.flatnonzero(outcome.screened), [training.seed])
        for outcome in training.outcomes.values()
    ]
    fitted = run_tasks(Trainer.fit, tasks, n_jobs, progress, "Fitting")

    rows = np.arange(len(trainer.X))
    sd = moments(trainer.X, rows)[1]
    used = columns_read(fitted)
    is_informative = trainer.is_expression & (sd > 0) & trainer.is_expression[used].any()
    # A wide panel shows a wrong scale best, but new samples may have only the genes that the models read.
    wide = trainer.most_variable(rows, _GENES_FOR_SCALE)
    kept = np.union1d(used, wide[is_informative[wide]])

    def scales(*panels: np.ndarray) -> list[Scale]:
        genes = (panel[is_informative[panel]] for panel in panels)
        return [
            replace(Scale.measure(trainer.X, at), columns=kept.searchsorted(at)) for at in genes if len(at)
        ]

    return Predictor(
        drugs=training.drug_names,
        features=features.describe(adata.var.iloc[training.columns[kept]]).assign(sd=sd[kept]),
        skipped=skip_table(training.skips),
        params=training.params | {"version": __version__},
        rules={
            key: {
                model: replace(rule, columns=kept.searchsorted(rule.columns)) for model, rule in rules.items()
            }
            for key, rules in zip(training.outcomes, fitted, strict=True)
        },
        scales=scales(wide, used),
        drug_scales={
            key: scales(columns_read([rules])) for key, rules in zip(training.outcomes, fitted, strict=True)
        },
        training_lines=list(compress(lines.lines_of(adata.obs), responses.is_screened(adata, measure))),
    )
