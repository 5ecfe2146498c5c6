from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import live_r

from pgxbridge.stats import compare_concordance, concordance_index
from pgxbridge.stats.tally import tally_pairs

SURVIVAL = """function(time, event, score, stratum) {
    strata <- survival::strata
    fit <- survival::concordance(survival::Surv(time, event) ~ score + strata(stratum), keepstrata = FALSE)
    c(fit$concordance, sqrt(fit$var), sum(fit$count[1:3]))
}"""
SURVIVAL_PAIRED = """function(y, a, b) {
    fit <- survival::concordance(lm(y ~ a), lm(y ~ b))
    c(coef(fit) %*% c(1, -1), sqrt(c(1, -1) %*% vcov(fit) %*% c(1, -1)))
}"""
samples = st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(-1, 1), st.integers(0, 2))


def capped_screen(rng, n, signal, cap):
    truth = rng.normal(size=n)
    return np.minimum(truth, cap), signal * truth + rng.normal(size=n), truth > cap


@given(st.lists(samples, min_size=1, max_size=30))
def test_it_is_the_obvious_loop_over_pairs(rows):
    def span(value, bound):
        return {0: (value, value), 1: (value + 0.1, np.inf), -1: (-np.inf, value - 0.1)}[bound]

    credits = [
        (np.sign(high[1] - low[1]) + 1) / 2
        for low, high in permutations(rows, 2)
        if low[3] == high[3] and span(low[0], low[2])[1] < span(high[0], high[2])[0]
    ]
    observed, predicted, censored, strata = zip(*rows, strict=True)
    result = concordance_index(observed, predicted, censored, strata=strata)
    assert result.n_pairs == len(credits)
    if credits:
        assert result.estimate == pytest.approx(np.mean(credits))
        assert 0 <= result.ci_low <= result.estimate <= result.ci_high <= 1
        assert (result.pvalue < 0.05) == (not result.ci_low <= 0.5 <= result.ci_high)
    else:
        assert np.isnan(result.estimate)


@given(st.lists(samples, min_size=2, max_size=5))
def test_the_null_spread_is_that_of_all_shuffles(rows):
    observed, predicted, censored, _ = map(np.array, zip(*rows, strict=True))
    strata = np.zeros(len(rows), int)
    shuffled = [
        tally_pairs(observed, np.array(order), censored, strata).net.sum()
        for order in permutations(predicted)
    ]
    assert tally_pairs(observed, predicted, censored, strata).null_sd == pytest.approx(
        np.std(shuffled), abs=1e-6
    )


@pytest.mark.parametrize("n_strata", [1, 4])
@pytest.mark.parametrize("censored_share", [0, 0.5])
def test_it_matches_survival(n_strata, censored_share):
    rng = np.random.default_rng(0)
    observed = rng.normal(10, 1, 300).round(1)
    predicted = (observed + rng.normal(size=300)).round(1)
    censored, strata = rng.random(300) < censored_share, rng.integers(n_strata, size=300)
    expected = live_r.call(SURVIVAL, observed, 1.0 - censored, predicted, strata)
    above = concordance_index(observed, predicted, censored, strata=strata)
    below = concordance_index(-observed, -predicted, -censored.astype(int), strata=strata)
    for result in (above, below):
        np.testing.assert_allclose([result.estimate, result.se, result.n_pairs], expected)


def test_the_paired_comparison_matches_survival():
    rng = np.random.default_rng(0)
    y = rng.normal(size=200)
    a = y + rng.normal(size=200)
    b = a + rng.normal(size=200)
    result = compare_concordance(y, a, b)
    np.testing.assert_allclose([result.estimate, result.se], live_r.call(SURVIVAL_PAIRED, y, a, b))
    assert 0 < result.ci_low < result.estimate < result.ci_high
    assert compare_concordance(y, a, a).pvalue == 1
    assert np.isnan(compare_concordance(y[:5], a[:5], b[:5]).pvalue)


@pytest.mark.parametrize("cap", [np.inf, -1.9])
@pytest.mark.parametrize("signal", [0, 0.7])
def test_intervals_cover_even_when_nearly_all_values_are_bounds(cap, signal):
    rng = np.random.default_rng(0)
    truth = concordance_index(*capped_screen(rng, 200_000, signal, cap)).estimate
    results = [concordance_index(*capped_screen(rng, 200, signal, cap)) for _ in range(600)]
    assert 0.925 < np.mean([result.ci_low <= truth <= result.ci_high for result in results]) < 0.995


def test_three_samples_in_order_prove_nothing():
    result = concordance_index([1, 2, 3], [1, 2, 3])
    assert (result.estimate, result.n_pairs) == (1, len(list(combinations(range(3), 2))))
    assert result.pvalue > 0.1


def test_unobserved_samples_are_left_out():
    assert concordance_index([1, np.nan, 3], [1, np.nan, 0]).estimate == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1]), "one value per sample"),
        (([1, 2], [1, np.nan]), "NaN"),
        (([1, 2], [1, 2], [0, 2]), "censored"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        concordance_index(*arguments)
