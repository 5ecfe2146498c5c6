import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GroupKFold, PredefinedSplit
from support import live_r
from support.studies import regression

from pgxbridge._solver import path
from pgxbridge.models import ElasticNet, elastic_net_path

GLMNET = """function(x, y, alpha, lambda, thresh)
    as.matrix(coef(glmnet::glmnet(x, y, alpha = alpha, lambda = lambda, thresh = thresh, maxit = 1e7)))"""
CV_GLMNET = """function(x, y, alpha, lambda, fold)
    glmnet::cv.glmnet(x, y, alpha = alpha, lambda = lambda, foldid = fold, thresh = 1e-12)$cvm"""
LAMBDAS = np.exp(np.linspace(5, -6, 250))


@pytest.mark.parametrize("shape", [(80, 300), (200, 20)])
@pytest.mark.parametrize("l1_ratio", [0, 0.2, 0.6, 1])
@pytest.mark.parametrize("penalty", [0.01, 0.2, 50])
def test_coefficients_match_glmnet(shape, l1_ratio, penalty):
    X, y = regression(*shape)
    model = ElasticNet(l1_ratios=[l1_ratio], lambdas=[penalty], cv=2).fit(X, y)
    expected = live_r.call(GLMNET, X, y, l1_ratio, penalty, 1e-20).ravel()
    np.testing.assert_allclose(model.coef_, expected[1:], atol=2e-6)
    assert model.intercept_ == pytest.approx(expected[0], abs=1e-4)


@pytest.mark.parametrize("lambdas", [LAMBDAS[:200], LAMBDAS[:200:20]])
def test_errors_match_cv_glmnet(lambdas):
    X, y = regression(103, 150)
    folds = np.arange(len(y)) % 5
    model = ElasticNet([0.2, 1], lambdas, PredefinedSplit(folds), early_stop=None).fit(X, y)
    expected = np.array([live_r.call(CV_GLMNET, X, y, ratio, lambdas, folds + 1) for ratio in (0.2, 1)])
    # At its default threshold, glmnet is itself 1.7% from these values at the dense end.
    np.testing.assert_allclose(model.mse_path_, expected, rtol=0.017)
    assert model.cv_mse_ == pytest.approx(expected.min(), rel=1e-3)


@pytest.mark.parametrize("l1_ratio", [0.2, 1])
def test_the_path_is_as_close_to_exact_as_glmnets(l1_ratio):
    X, y = regression(100, 300)
    exact, usual = (live_r.call(GLMNET, X, y, l1_ratio, LAMBDAS, thresh)[1:].T for thresh in (1e-13, 1e-7))
    coefs, intercepts = elastic_net_path(X, y, l1_ratio=l1_ratio)
    assert np.linalg.norm((coefs - exact) * X.std(0)) <= np.linalg.norm((usual - exact) * X.std(0))
    np.testing.assert_allclose(intercepts + coefs @ X.mean(0), y.mean())


@given(st.integers(0, 10_000), st.integers(5, 40), st.integers(1, 250), st.floats(0.1, 1), st.floats(0.02, 3))
def test_the_fit_meets_the_optimality_conditions(seed, n, p, l1_ratio, penalty):
    X, y = regression(n, p, seed)
    model = ElasticNet([l1_ratio], [penalty], cv=2).fit(X, y)
    weights = model.coef_ * X.std(0)
    slope = (y - model.predict(X)) @ X / X.std(0) / n - penalty * (1 - l1_ratio) / y.std() * weights
    used = weights != 0
    np.testing.assert_allclose(slope[used], penalty * l1_ratio * np.sign(weights[used]), atol=1e-6)
    assert (abs(slope[~used]) <= penalty * l1_ratio + 1e-6).all()


def test_the_early_stop_skips_points_and_keeps_the_minimum():
    X, y = regression(120, 200)
    stopped, full = ElasticNet().fit(X, y), ElasticNet(early_stop=None).fit(X, y)
    assert stopped.mse_path_.shape == (10, 250)
    assert np.isnan(stopped.mse_path_).any()
    assert not np.isnan(full.mse_path_).any()
    assert stopped.cv_mse_ == pytest.approx(full.cv_mse_, rel=1e-3)


def test_the_order_of_lambdas_does_not_matter():
    X, y = regression()
    np.testing.assert_array_equal(
        ElasticNet(lambdas=LAMBDAS[::-1]).fit(X, y).coef_, ElasticNet().fit(X, y).coef_
    )
    rising, falling = (elastic_net_path(X, y, lambdas=grid)[0] for grid in (LAMBDAS[::-1], LAMBDAS))
    np.testing.assert_array_equal(rising[::-1], falling)


def test_groups_stay_whole_in_tuning():
    X, y = regression(40, 100)
    X, y, groups = np.tile(X, (2, 1)), np.tile(y, 2), np.tile(np.arange(40), 2)
    splits = list(GroupKFold(10, shuffle=True, random_state=0).split(X, y, groups))
    grouped = ElasticNet().fit(X, y, groups)
    assert grouped.cv_mse_ == ElasticNet(cv=splits).fit(X, y).cv_mse_
    assert grouped.cv_mse_ > 2 * ElasticNet().fit(X, y).cv_mse_


def test_a_feature_that_varies_only_in_a_held_out_row_is_harmless():
    X, y = regression()
    X[:, 10], X[3, 10] = 0.1, 1e9
    with_it, without = ElasticNet().fit(X, y), ElasticNet().fit(np.delete(X, 10, axis=1), y)
    assert with_it.cv_mse_ == pytest.approx(without.cv_mse_, rel=0.05)


def test_too_large_a_working_set_is_refused(monkeypatch):
    monkeypatch.setattr(path, "MAX_WORKING_SET", 50)
    with pytest.raises(ValueError, match="larger l1_ratios"):
        ElasticNet(l1_ratios=[0]).fit(*regression())


@pytest.mark.parametrize(
    "options", [{"l1_ratios": [1.5]}, {"l1_ratios": []}, {"lambdas": [0]}, {"early_stop": -1}, {"cv": []}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ElasticNet(**options).fit(*regression())
