import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from support import studies
from support.studies import assert_same

import pgxbridge as pgx

FIVE = ["single_gene", "rank_ensemble", "rank_multivariate", "mrmr", "elastic_net"]


def run(study, **options):
    study = study.to_memory(copy=True)
    pgx.tl.cross_validate(study, **{"n_repeats": 2, "n_folds": 3, "models": ["single_gene"], **options})
    return study


def test_the_default_models_and_the_table(study):
    done = run(study, models=None)
    table = pgx.get.performance(done)
    columns = "drug model cohort n c_index ci_low ci_high pvalue c_index_within_tissue c_index_sd"
    assert list(table.columns[:10]) == columns.split()
    assert list(table["model"]) == [*FIVE, "tissue"] * 2
    assert (table.query("model in ['single_gene', 'elastic_net']")["ci_low"] > 0.75).all()
    assert (table.query("model == 'tissue'")["c_index_within_tissue"] == 0.5).all()
    assert done.obsm["predicted_mrmr"].shape == (60, 2)
    assert done.uns["cross_validate"]["params"]["seed"] == 0
    del study.obs["tissue"]
    assert list(pgx.get.performance(run(study, models=None, drugs="a"))["model"]) == FIVE


def test_it_is_the_obvious_loop(study):
    study.obs.loc[study.obs_names[:7], "ic50_a"] = np.nan
    done = run(study, drugs="a", models=[Ridge(), "tissue"], n_top_genes=8)
    X, y = study.to_df(), pgx.get.sensitivity(study)["a"].dropna()
    table = pgx.get.predictions(done)
    concordant = pairs = 0
    for (model, *_), fold in table.groupby(["model", "repeat", "fold"], observed=True):
        held_out, train = list(fold["line"]), y.index.difference(fold["line"])
        if model == "tissue":
            expected = study.obs["tissue"][held_out].map(y[train].groupby(study.obs["tissue"]).mean())
        else:
            genes = X.loc[train].var().nlargest(8).index
            expected = Ridge().fit(X.loc[train, genes], y[train]).predict(X.loc[held_out, genes])
            result = pgx.stats.concordance_index(y[held_out], expected)
            concordant, pairs = concordant + result.estimate * result.n_pairs, pairs + result.n_pairs
        np.testing.assert_allclose(fold["predicted"], expected)
    assert pgx.get.performance(done).iloc[0][["n", "c_index"]].tolist() == pytest.approx(
        [53, concordant / pairs]
    )
    means = table.query("model == 'ridge'").groupby("line", observed=True)["predicted"].mean()
    np.testing.assert_allclose(done.obsm["predicted_ridge"]["a"], means.reindex(study.obs_names))


def test_nothing_is_learned_from_a_test_fold(study):
    options = {"drugs": "a", "models": None, "n_repeats": 1, "n_top_genes": 10}
    before = pgx.get.predictions(run(study, **options)).query("fold == 0")
    witness, *others = before["line"].unique()
    rows = study.obs_names.isin(others)
    study.X[rows] *= np.random.default_rng(0).uniform(1, 50, study.X[rows].shape)
    study.obs.loc[[witness, *others], "ic50_a"] *= 1000
    after = pgx.get.predictions(run(study, **options)).query("fold == 0")
    assert list(after[after["line"] == witness]["predicted"]) == list(
        before[before["line"] == witness]["predicted"]
    )


def test_results_depend_on_the_seed_alone(study):
    models = ["elastic_net", "mrmr", RandomForestRegressor(3)]
    serial = run(study, models=models, n_jobs=1)
    assert_same(serial, run(study, models=models, n_jobs=2))
    turned = run(study, models=models[::-1], drugs=["b", "a"])
    alone = run(study, models=models, drugs="b")
    for slot, predicted in serial.obsm.items():
        assert_same(predicted, turned.obsm[slot][["a", "b"]])
        assert_same(predicted[["b"]], alone.obsm[slot])
    assert not serial.obsm["predicted_mrmr"].equals(run(study, models="mrmr", rng=1).obsm["predicted_mrmr"])


def test_a_drawn_seed_is_recorded(study):
    drawn = run(study, rng=None)
    assert_same(drawn, run(study, rng=drawn.uns["cross_validate"]["params"]["seed"]))


def test_groups_stay_in_one_fold_and_count_once():
    study = studies.study(n=240)
    doubled = anndata.concat([study, study], index_unique="-")
    doubled.obs["patient"] = np.tile(np.arange(240), 2)
    done = run(doubled, groups="patient", models=["single_gene", "elastic_net"])
    table = pgx.get.predictions(done)
    patients = doubled.obs["patient"][table["line"]].to_numpy()
    assert (table.groupby(["drug", "repeat", patients], observed=True)["fold"].nunique() == 1).all()
    grouped, single = (pgx.get.performance(each).iloc[0] for each in (done, run(study)))
    assert grouped["ci_high"] - grouped["ci_low"] > 0.85 * (single["ci_high"] - single["ci_low"])


def test_bounds_order_what_they_can_or_are_dropped(study):
    capped = study.obs["ic50_a"] > 1
    study.obs["ic50_a"] = study.obs["ic50_a"].clip(upper=1)
    study.obsm["censored"] = pd.DataFrame({"a": capped.astype(int)})
    kept, dropped = (run(study, drugs="a", censored=how) for how in ("bound", "drop"))
    assert pgx.get.performance(kept)[["n", "n_censored"]].iloc[0].tolist() == [60, capped.sum()]
    assert pgx.get.performance(kept)["c_index"].item() > 0.85
    assert set(pgx.get.predictions(kept)["bound"]) == {0, -1}
    assert pgx.get.performance(dropped)["n"].item() == (~capped).sum()


def test_shuffled_responses_score_one_half_and_p_values_hold():
    study = studies.study(n=100, p=40)
    rng = np.random.default_rng(0)
    shuffles = {f"ic50_s{i}": rng.permutation(study.obs["ic50_a"]) for i in range(90)}
    study.obs = pd.DataFrame(shuffles, index=study.obs_names).assign(tissue=study.obs["tissue"])
    table = pgx.get.performance(run(study, models=None, n_folds=5, n_repeats=1))
    np.testing.assert_allclose(table.groupby("model")["c_index"].mean(), 0.5, atol=0.02)
    assert (table["pvalue"] < 0.05).mean() < 0.08


def test_sparse_layers_masks_and_backed_files_give_the_same(study, tmp_path):
    expected = pgx.get.performance(run(study))
    study.write_h5ad(tmp_path / "study.h5ad")
    backed = anndata.read_h5ad(tmp_path / "study.h5ad", backed="r")
    pgx.tl.cross_validate(backed, n_repeats=2, n_folds=3, models="single_gene")
    assert_same(pgx.get.performance(backed), expected)
    study.layers["log"], study.X = sparse.csc_matrix(study.X), np.zeros(study.shape)
    assert_same(pgx.get.performance(run(study, layer="log")), expected)
    masked = run(study, layer="log", mask_var=study.var_names != "g0")
    assert pgx.get.performance(masked)["c_index"][0] < 0.65


def test_other_kinds_are_used_on_request_and_never_filtered(study):
    study.var["kind"] = ["cnv"] + ["expression"] * 29
    study.X[:, 0] /= 100
    scores = [
        pgx.get.performance(run(study, drugs="a", n_top_genes=5, kinds=kinds))["c_index"].item()
        for kinds in ("expression", ["expression", "cnv"])
    ]
    assert scores[0] < 0.65 < 0.85 < scores[1]


def test_another_measure(study):
    study.obs["aac_a"] = pgx.get.sensitivity(study)["a"]
    assert_same(pgx.get.performance(run(study, measure="aac")), pgx.get.performance(run(study, drugs="a")))


def test_unusable_drugs_are_skipped_with_their_reasons(study):
    study.obs["ic50_flat"], study.obs["ic50_rare"] = 8.0, study.obs["ic50_a"][:5]
    with pytest.warns(UserWarning, match="Skipped flat"):
        done = run(study)
    assert list(pgx.get.performance(done)["drug"]) == ["a", "b"]
    reasons = done.uns["cross_validate"]["skipped"].set_index("drug")["reason"]
    assert "constant" in reasons["flat"]
    assert "too few screened" in reasons["rare"]
    with pytest.raises(ValueError, match="flat: its response is constant"):
        run(study, drugs="flat")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drugs": ["aspirin"]}, "Unknown drug 'aspirin'"),
        ({"drugs": []}, "drugs is empty"),
        ({"models": ["elasticnet"]}, "Did you mean 'elastic_net'"),
        ({"models": [Ridge(1), Ridge(2)]}, "same name"),
        ({"models": [LogisticRegression()]}, "regressor"),
        ({"models": {"a/b": Ridge()}}, "cannot be stored"),
        ({"measure": "aac"}, "no aac responses"),
        ({"censored": "keep"}, "'bound' or 'drop'"),
        ({"kinds": "mutation"}, "no features of kind"),
        ({"layer": "log"}, "no layer 'log'"),
        ({"groups": "tissue"}, "too few groups"),
        ({"n_folds": 1}, "n_folds"),
        ({"n_folds": 60}, "too few screened"),
        ({"key_added": "drugs"}, "cannot be stored"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(study, options, message):
    before = study.copy()
    with pytest.raises((ValueError, TypeError), match=message):
        pgx.tl.cross_validate(study, **options)
    assert_same(study, before)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_bad_features_are_named(study, value):
    study.X[4, 7] = value
    with pytest.raises(ValueError, match="features 'g7' of cell lines 'line4'"):
        run(study)


def test_logs_and_duplicate_names_are_refused(study):
    study.obs["ic50_a"] = np.log(study.obs["ic50_a"])
    with pytest.raises(ValueError, match="micromolar, not a log"):
        run(study)
    study.var_names = ["g1", *study.var_names[1:]]
    with pytest.raises(ValueError, match="Duplicate names among the features: 'g1'"):
        pgx.tl.cross_validate(study)


def test_the_spelling_of_a_tissue_does_not_matter(study):
    expected = pgx.get.performance(run(study, models=["single_gene", "tissue"]))
    study.obs["tissue"] = [name.upper() if row % 2 else name for row, name in enumerate(study.obs["tissue"])]
    assert_same(pgx.get.performance(run(study, models=["single_gene", "tissue"])), expected)
