"""Count, for each sample, the pairs that can be ordered and how many a prediction orders rightly."""

from dataclasses import dataclass

import numpy as np

from .._solver.pairs import count_earlier


@dataclass(frozen=True)
class Tally:
    #: Per sample: the orderable pairs that it is in, and the concordant less the discordant ones.
    pairs: np.ndarray
    net: np.ndarray
    #: The standard deviation of `net.sum()` if predictions were shuffled within strata.
    null_sd: float

    @property
    def index(self) -> float:
        return float(0.5 + self.net.sum() / (2 * self.pairs.sum())) if self.pairs.any() else np.nan

    def influence(self, groups: np.ndarray | None) -> np.ndarray:
        """How the index moves with the weight of each sample, or of each group (coded from 0)."""
        by_sample = (self.net - (2 * self.index - 1) * self.pairs) / self.pairs.sum()
        return by_sample if groups is None else np.bincount(groups, by_sample)

    def __add__(self, other: "Tally") -> "Tally":
        """Pool two scorings of the same samples. Taking them as fully correlated bounds `null_sd`."""
        return Tally(self.pairs + other.pairs, self.net + other.net, self.null_sd + other.null_sd)


def tally_pairs(
    observed: np.ndarray, predicted: np.ndarray, censored: np.ndarray, strata: np.ndarray
) -> Tally:
    """Tally the pairs within each stratum (coded from 0)."""
    n = len(observed)
    # A bound sorts beyond a measurement of the same value, as it is known to lie there.
    order, level, _ = _ranks(censored, observed, strata)
    _, rank, ties = _ranks(predicted, strata)
    strata, level, rank, ties, censored = (values[order] for values in (strata, level, rank, ties, censored))
    can_be_lower, can_be_higher = censored <= 0, censored >= 0

    below, net_below = np.multiply(count_earlier(strata, level, rank, can_be_lower), can_be_higher)
    mirrored = (np.flip(values).copy() for values in (strata, level, n - rank - ties, can_be_higher))
    above, net_above = np.flip(count_earlier(*mirrored), axis=1) * can_be_lower

    pairs, net = np.empty(n), np.empty(n)
    pairs[order], net[order] = below + above, net_below + net_above
    return Tally(pairs, net, _null_sd(strata, below, above, rank, ties))


def _ranks(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sort by the last key first. Returns the order, and each row's least rank and number of equals."""
    order = np.lexsort(keys)
    is_new = np.arange(len(order)) == 0
    for key in keys:
        ordered = key[order]
        is_new[1:] |= ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(is_new)
    run = np.empty_like(order)
    run[order] = np.cumsum(is_new) - 1
    return order, starts[run], np.diff(starts, append=len(order))[run]


def _null_sd(
    strata: np.ndarray, below: np.ndarray, above: np.ndarray, rank: np.ndarray, ties: np.ndarray
) -> float:
    """The exact permutation spread of a sum of products of two antisymmetric pair scores."""
    n = np.bincount(strata).astype(float)
    predicted_lead = 2 * (rank - (np.cumsum(n) - n)[strata]) + ties - n[strata]
    observed_pairs, predicted_pairs = (
        np.bincount(strata, below + above),
        np.bincount(strata, n[strata] - ties),
    )
    observed_triples = np.bincount(strata, (below - above) ** 2) - observed_pairs
    predicted_triples = np.bincount(strata, predicted_lead**2) - predicted_pairs
    variance = 2 * observed_pairs * predicted_pairs / np.maximum(n * (n - 1), 1)
    variance += 4 * observed_triples * predicted_triples / np.maximum(n * (n - 1) * (n - 2), 1)
    return float(np.sqrt(max(variance.sum(), 0)))
