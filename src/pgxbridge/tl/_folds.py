"""Dealing cell lines into folds."""

import heapq

import numpy as np


def deal_folds(groups: np.ndarray, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each line: groups stay whole, and each in turn, at random, joins the smallest fold."""
    _, group_of_line, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of_group = np.empty(len(sizes), np.intp)
    smallest_first = [(0, fold) for fold in range(n_folds)]
    for group in rng.permutation(len(sizes)):
        size, fold = smallest_first[0]
        fold_of_group[group] = fold
        heapq.heapreplace(smallest_first, (size + sizes[group], fold))
    return fold_of_group[group_of_line]
