"""The tables that cross-validation and validation store."""

import pandas as pd
from anndata import AnnData

from .._names.text import suggestion
from .._schema import results


def performance(adata: AnnData, *, key: str | None = None) -> pd.DataFrame:
    """One row per drug, model and cohort (``cv``, ``common``, ``new``).

    `key` is a tool's `key_added`. By default, the latest cross-validation and validation under their
    default keys.

    Returns
    -------
    ``drug, model, cohort, n, c_index, ci_low, ci_high, pvalue, c_index_within_tissue``, then ``c_index_sd``
    (the spread over repeats) and ``n_censored``.
    """
    return results.table(adata, results.PERFORMANCE, key)


def comparison(adata: AnnData, model: str, baseline: str, *, key: str | None = None) -> pd.DataFrame:
    """The concordance of `model` less that of `baseline`, paired by cell line. `key` is as in `performance`.

    Returns
    -------
    ``drug, model, baseline, cohort, difference, ci_low, ci_high, pvalue``.
    """
    models = performance(adata, key=key)["model"].unique()
    for name in (model, baseline):
        if name not in models:
            raise ValueError(f"The run has no model {name!r}. {suggestion(name, models)}")
    stored = results.table(adata, results.COMPARISONS, key)
    turned = stored.assign(
        model=stored["baseline"],
        baseline=stored["model"],
        difference=-stored["difference"],
        ci_low=-stored["ci_high"],
        ci_high=-stored["ci_low"],
    )
    both = pd.concat([stored, turned], ignore_index=True)
    chosen = both[(both["model"] == model) & (both["baseline"] == baseline)]
    if chosen.empty:
        raise ValueError(f"Name two different models of one run, not {model!r} and {baseline!r}.")
    return chosen.reset_index(drop=True)


def predictions(adata: AnnData, *, key: str | None = None) -> pd.DataFrame:
    """Every held-out prediction that was scored. `key` is as in `performance`.

    Returns
    -------
    ``drug, model, cohort, line, repeat, fold, observed, bound, predicted``. ``bound`` is +1 where the true
    sensitivity is above ``observed``, -1 where it is below.
    """
    return results.table(adata, results.PREDICTIONS, key)
