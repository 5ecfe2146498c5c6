import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from support.studies import regression

from pgxbridge import models

seeds, methods = st.integers(0, 10_000), st.sampled_from(["pearson", "spearman"])


def correlations(X, y, method):
    table = pd.DataFrame(np.column_stack([X, y])).corr(method).to_numpy()
    return table[:-1, :-1], table[-1, :-1]


@given(seeds, methods)
def test_ranking_models_are_their_definitions(seed, method):
    X, y = regression(40, 15, seed)
    X = X.round(1)
    best = np.argsort(-abs(correlations(X, y, method)[1]))[:4]
    lines = [LinearRegression().fit(X[:, [j]], y).predict(X[:, [j]]) for j in best]
    together = LinearRegression().fit(X[:, best], y).predict(X[:, best])
    np.testing.assert_allclose(models.SingleGene(method).fit(X, y).predict(X), lines[0])
    np.testing.assert_allclose(models.RankEnsemble(4, method).fit(X, y).predict(X), np.mean(lines, axis=0))
    np.testing.assert_allclose(models.RankMultivariate(4, method).fit(X, y).predict(X), together)


@given(seeds, methods)
def test_mrmr_is_the_obvious_loop(seed, method):
    X, y = regression(40, 15, seed)
    between, with_y = correlations(X, y, method)
    picked = []

    def score(j):
        redundancy = [-np.log(1 - between[j, k] ** 2) / 2 for k in picked]
        return -np.log(1 - with_y[j] ** 2) / 2 - np.mean(redundancy or [0])

    for _ in range(6):
        picked.append(max(set(range(15)) - set(picked), key=score))
    assert list(models.MRMR(6, method).fit(X, y).selected_) == picked


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_mrmr_equals_mrmre(public_folder, method):
    design = pd.read_csv(public_folder / "reference/design.csv.gz", index_col=0)
    y = design.pop("y")
    expected = pd.read_csv(public_folder / "reference/mrmre.csv")[method]
    assert list(design.columns[models.MRMR(correlation=method).fit(design, y).selected_]) == list(expected)


def test_a_duplicated_feature_shares_its_weight_and_is_redundant():
    X, y = regression(p=10)
    X = np.column_stack([X, X[:, 0]])
    weights = models.RankMultivariate().fit(X, y).coef_
    assert weights[0] == pytest.approx(weights[10])
    assert len({0, 10} & set(models.MRMR(5).fit(X, y).selected_)) == 1


@pytest.mark.parametrize("options", [{"n_features": 0}, {"correlation": "kendall"}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        models.MRMR(**options).fit(*regression())
