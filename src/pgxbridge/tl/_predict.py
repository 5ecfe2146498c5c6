"""Applying a predictor to new samples."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from anndata import AnnData

from .._names.text import listing
from .._schema import features, lines, responses, results
from .._solver.blas import one_thread
from ._outcomes import Skip, report_skips, skip_table
from ._predictor import Predictor, check_predictor
from ._rules import TissueRule, columns_read


def predict(
    adata: AnnData,
    predictor: Predictor,
    *,
    drugs: str | Sequence[str] | None = None,
    layer: str | None = None,
    check_scale: bool = True,
    key_added: str = results.PREDICT,
) -> None:
    """Predict sensitivity. A sample's prediction depends on its own row alone.

    Parameters
    ----------
    drugs
        Which of the predictor's drugs; by default all.
    layer
        Use this layer in place of `X`.
    check_scale
        Refuse expression that is plainly on another scale than the training data.

    Returns
    -------
    Nothing. Writes ``obsm["predicted_<model>"]``, and ``uns[key_added]`` with ``skipped_models`` and
    ``params``. The tissue model is skipped if it knows the tissue of fewer than half of the samples.
    """
    lines.check_study(adata)
    check_predictor(predictor)
    results.check_key(key_added, "key_added")
    names = responses.choose_drugs(predictor.drugs, drugs)
    predicted, skips = apply_predictor(adata, predictor, names, layer, check_scale)
    params = {"drugs": list(names.values()), "layer": layer, "check_scale": check_scale}
    results.store_predictions(adata, predicted)
    results.store(
        adata, key_added, {results.SKIPPED_MODELS: skip_table(skips, "model")}, predictor.params | params
    )


def apply_predictor(
    adata: AnnData, predictor: Predictor, drugs: Mapping[str, str], layer: str | None, check_scale: bool
) -> tuple[dict[str, dict[str, np.ndarray]], list[Skip]]:
    """Predictions by model and drug key, and the models that do not apply."""
    if not adata.n_obs:
        raise ValueError("The study has no samples.")
    needed = columns_read(predictor.rules[key] for key in drugs)
    X = _features(adata, predictor, needed, layer)
    if check_scale:
        _check_scale(adata, predictor, drugs, X)
    tissues = lines.tissues(adata, in_training_terms=True)
    predicted, skips = {}, []
    with one_thread():
        for model in predictor.models:
            rules = {key: predictor.rules[key][model] for key in drugs}
            if all(
                isinstance(rule, TissueRule) and rule.knows(tissues).mean() < 0.5 for rule in rules.values()
            ):
                skips.append(Skip(model, 'most samples have no obs["tissue"] that the training study has'))
            else:
                predicted[model] = {key: rule.predict(X, tissues) for key, rule in rules.items()}
    report_skips(skips, predicted)
    return predicted, skips


def _features(adata: AnnData, predictor: Predictor, needed: np.ndarray, layer: str | None) -> np.ndarray:
    """The samples' values for the predictor's features: NaN only where no model reads them."""
    positions = features.match_features(predictor.features, adata.var)
    if len(missing := needed[positions[needed] < 0]):
        raise ValueError(
            f"The study lacks {len(missing):,} of the {len(needed):,} features that the models use: "
            f"{listing(predictor.features.index[missing])}. Fit on the shared ones: "
            "train, test = pgx.pp.harmonize(train, test), then pgx.tl.fit(train)."
        )
    X = np.full((adata.n_obs, len(positions)), np.nan)
    X[:, positions >= 0] = features.values(adata, None, positions[positions >= 0], layer)
    features.check_finite(X[:, needed], adata.obs_names, adata.var_names[positions[needed]])
    return X


def _check_scale(adata: AnnData, predictor: Predictor, drugs: Iterable[str], X: np.ndarray) -> None:
    complete = [scale for scale in predictor.scales if np.isfinite(X[:, scale.columns]).all()]
    for scale in complete or [scale for key in drugs for scale in predictor.drug_scales[key]]:
        foreign = scale.foreign_rows(X)
        if foreign.any():
            ours = X[np.ix_(foreign, scale.columns)]
            raise ValueError(
                f"Expression is on another scale than the training data in {foreign.sum():,} of {len(X):,} "
                f"samples ({listing(adata.obs_names[foreign], 3)}): its mean is {ours.mean():.3g}, against "
                f"{scale.mean.mean():.3g} in training. Map it onto the training scale with "
                "pgx.pp.harmonize(train, test), or pass check_scale=False if the scales do agree."
            )
