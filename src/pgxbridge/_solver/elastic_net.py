"""The jobs that paths do: cross-validate a grid, trace one path, and solve at one point."""

from collections.abc import Iterable

import numpy as np

from .path import STRETCH_FALL, Design, Paths, stretch_length

_FINAL_TOLERANCE = 1e-9
_ONLY_PATH = np.arange(1)


def cross_validated_error(
    design: Design,
    splits: Iterable[tuple[np.ndarray, np.ndarray]],
    l1_ratios: np.ndarray,
    lambdas: np.ndarray,
    early_stop: float | None,
) -> np.ndarray:
    """Mean squared held-out error, l1_ratios x falling lambdas. NaN where the early stop skipped a point."""
    folds = [(Paths(design, train, l1_ratios, np.float32), test) for train, test in splits]
    n_held_out = sum(len(test) for _, test in folds)
    # Each path starts at its last empty model. That keeps their l1 penalties, and so their features, alike.
    n_empty = (np.outer(l1_ratios, lambdas) >= max(fold.null_penalty for fold, _ in folds)).sum(axis=1)
    start = np.maximum(n_empty - 1, 0)
    position = start.copy()
    steps = np.arange(stretch_length(lambdas))
    error = np.full((len(l1_ratios), len(lambdas)), np.nan)
    moving = np.arange(len(l1_ratios))
    while len(moving):
        points = np.minimum(position[moving, None] + steps, len(lambdas) - 1)
        squares = np.zeros(points.shape)
        for fold, test in folds:
            predicted = fold.predict(fold.advance(moving, lambdas[points]), test)
            squares += np.square(predicted - design.y[test]).sum(axis=2)
        error[moving[:, None], points] = squares / n_held_out
        position += len(steps)
        done = position[moving] >= len(lambdas)
        if early_stop is not None:
            done |= squares[:, -1] / n_held_out > (1 + early_stop) * np.nanmin(error[moving], axis=1)
        moving = moving[~done]
    for row, first in zip(error, start, strict=True):
        row[:first] = row[first]
    return error


def trace(design: Design, l1_ratio: float, lambdas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (lambdas x features) and intercepts along falling `lambdas`, to the search's tolerance."""
    path = Paths(design, design.rows, np.array([l1_ratio]), np.float32)
    coefs, intercepts = np.zeros((len(lambdas), len(design.columns))), np.full(len(lambdas), design.y.mean())
    length = stretch_length(lambdas)
    for start in range((lambdas * l1_ratio >= path.null_penalty).sum(), len(lambdas), length):
        points = slice(start, start + length)
        coefs[points], intercepts[points] = path.unscaled(path.advance(_ONLY_PATH, lambdas[None, points]))
    return coefs, intercepts


def solve(design: Design, l1_ratio: float, penalty: float) -> tuple[np.ndarray, float]:
    """Coefficients and intercept at one point, in double precision."""
    path = Paths(design, design.rows, np.array([l1_ratio]), np.float64)
    # Coming down from the empty model keeps the working set small.
    waypoint = path.null_penalty / max(l1_ratio, 1e-3)
    while (waypoint := waypoint * STRETCH_FALL) > penalty:
        path.advance(_ONLY_PATH, np.array([[waypoint]]))
    coefs, intercepts = path.unscaled(path.advance(_ONLY_PATH, np.array([[penalty]]), _FINAL_TOLERANCE))
    return coefs[0, 0], intercepts.item()
