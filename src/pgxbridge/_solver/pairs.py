"""Pair counts for the concordance index, in O(n log n)."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def count_earlier(
    strata: np.ndarray, level: np.ndarray, rank: np.ndarray, eligible: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Look back from each row at the eligible rows of its stratum that have another level.

    Rows are sorted by stratum, then level. `rank` is a permutation-like rank (ties share the least) that
    starts, in each stratum, at the stratum's first row. Returns how many such rows there are, and how
    many more of them rank below the row than above it.
    """
    n = len(rank)
    count, net = np.zeros(n), np.zeros(n)
    tree = np.zeros(n + 1, np.int64)  # Fenwick tree over ranks
    ties = np.zeros(n, np.int64)
    added = added_before_stratum = pending = 0
    for i in range(n):
        new_stratum = i > 0 and strata[i] != strata[i - 1]
        if new_stratum or (i > 0 and level[i] != level[i - 1]):
            for j in range(pending, i):
                if eligible[j]:
                    added += 1
                    ties[rank[j]] += 1
                    node = rank[j] + 1
                    while node <= n:
                        tree[node] += 1
                        node += node & -node
            pending = i
        if new_stratum:
            added_before_stratum = added
        below = -added_before_stratum
        node = rank[i]
        while node > 0:
            below += tree[node]
            node -= node & -node
        count[i] = added - added_before_stratum
        net[i] = 2 * below + ties[rank[i]] - count[i]
    return count, net
