"""The concordance index and its uncertainty. The mathematics is in docs/methods.md."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from .tally import Tally, tally_pairs

# With this effective sample size or less, the jackknife says too little and the null variance stands alone.
_SMALL_SAMPLE = 20
# Below this many fully paired samples (or half as many measured ones among bounds), the paired test fails.
_FEWEST_TO_COMPARE = 10


@dataclass(frozen=True)
class Concordance:
    """An index, its 95% interval, a two-sided p-value against 0.5, and the jackknife standard error.

    All are NaN where no pair can be ordered.
    """

    estimate: float
    ci_low: float
    ci_high: float
    pvalue: float
    se: float
    n_pairs: int


@dataclass(frozen=True)
class ConcordanceDifference:
    """One model's index less another's, its 95% interval, and a two-sided p-value against 0.

    The last two are NaN with fewer than 10 samples, or about 5 measured ones among bounds.
    """

    estimate: float
    ci_low: float
    ci_high: float
    pvalue: float
    se: float


def concordance_index(
    observed: ArrayLike,
    predicted: ArrayLike,
    censored: ArrayLike | None = None,
    *,
    strata: ArrayLike | None = None,
) -> Concordance:
    """The share of pairs that `predicted` puts in the order of `observed`. A tied prediction counts one half.

    Parameters
    ----------
    observed, predicted
        One value per sample. Samples with NaN in `observed` are left out.
    censored
        +1 (or True) where the true value is above `observed`, -1 where it is below, 0 where measured.
        A bound orders the pairs that it can. ``obsm["censored"]`` describes IC50s, so negate it to go
        with sensitivity.
    strata
        Labels, such as tissue. Only pairs that share a label count; a missing label shares none.
    """
    return summarise(_checked_tally(observed, predicted, censored, strata))


def compare_concordance(
    observed: ArrayLike,
    predicted: ArrayLike,
    baseline: ArrayLike,
    censored: ArrayLike | None = None,
    *,
    strata: ArrayLike | None = None,
) -> ConcordanceDifference:
    """The index of `predicted` less that of `baseline`, paired by sample. See `concordance_index`."""
    ours, theirs = (_checked_tally(observed, scores, censored, strata) for scores in (predicted, baseline))
    return contrast(ours, theirs)


def summarise(tally: Tally, groups: np.ndarray | None = None, variance_factor: float = 1) -> Concordance:
    """A Wilson interval and its matching test, on the sample size that the index's variance implies."""
    if not tally.pairs.any():
        return Concordance(np.nan, np.nan, np.nan, np.nan, np.nan, 0)
    index, influence = tally.index, tally.influence(groups)
    variance = variance_factor * float(influence @ influence)
    # Each is one over the size of the binomial sample that would have this variance.
    by_jackknife = variance / max(index * (1 - index), 1e-12)
    by_permutation = variance_factor * (tally.null_sd / tally.pairs.sum()) ** 2
    weight = min(1, _SMALL_SAMPLE * by_permutation)
    inverse_size = by_jackknife + weight * max(by_permutation - by_jackknife, 0)
    freedom = len(influence) - 1
    pull = stdtrit(freedom, 0.975) ** 2 * inverse_size
    centre = (index + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * index * (1 - index) + pull * pull / 4) / (1 + pull)
    return Concordance(
        estimate=index,
        ci_low=float(np.clip(centre - half_width, 0, index)),
        ci_high=float(np.clip(centre + half_width, index, 1)),
        pvalue=_two_sided(index - 0.5, np.sqrt(inverse_size) / 2, freedom),
        se=variance**0.5,
        n_pairs=round(tally.pairs.sum() / 2),
    )


def contrast(
    tally: Tally, baseline: Tally, groups: np.ndarray | None = None, variance_factor: float = 1
) -> ConcordanceDifference:
    """A paired t interval and test."""
    if not tally.pairs.any():
        return ConcordanceDifference(np.nan, np.nan, np.nan, np.nan, np.nan)
    difference = tally.index - baseline.index
    influence = tally.influence(groups) - baseline.influence(groups)
    se = float(np.sqrt(variance_factor * influence @ influence))
    if tally.pairs.sum() < _FEWEST_TO_COMPARE * tally.pairs.max():
        return ConcordanceDifference(difference, np.nan, np.nan, np.nan, se)
    # Where most values are bounds, a few measured samples carry the variance: count those (Satterthwaite).
    freedom = max(np.sum(influence**2) ** 2 / np.sum(influence**4) - 1, 1) if se > 0 else 1
    half_width = float(stdtrit(freedom, 0.975) * se)
    pvalue = _two_sided(difference, se, freedom)
    return ConcordanceDifference(difference, difference - half_width, difference + half_width, pvalue, se)


def _two_sided(effect: float, se: float, freedom: float) -> float:
    return float(2 * stdtr(freedom, -abs(effect) / max(se, 1e-12)))


def _checked_tally(
    observed: ArrayLike, predicted: ArrayLike, censored: ArrayLike | None, strata: ArrayLike | None
) -> Tally:
    truth, scores = np.asarray(observed, dtype=float), np.asarray(predicted, dtype=float)
    bounds = np.zeros(truth.shape) if censored is None else np.asarray(censored, dtype=float)
    labels = np.zeros(truth.shape) if strata is None else np.asarray(strata, dtype=object)
    shapes = {values.shape for values in (truth, scores, bounds, labels)}
    if truth.ndim != 1 or len(shapes) > 1:
        raise ValueError(f"Give one value per sample in every argument. The shapes are {sorted(shapes)}.")
    codes = pd.factorize(labels)[0]
    keep = ~np.isnan(truth) & (codes >= 0)
    if np.isnan(scores[keep]).any():
        raise ValueError("predicted has NaN for samples that were observed. Leave those samples out of both.")
    if not np.isin(bounds[keep], (-1, 0, 1)).all():
        raise ValueError("censored must hold +1 (above the bound), -1 (below it) or 0 (measured).")
    return tally_pairs(truth[keep], scores[keep], bounds[keep], codes[keep])
