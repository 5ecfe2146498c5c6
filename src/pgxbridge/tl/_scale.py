"""Noticing expression that is plainly on another scale than the training data."""

from dataclasses import dataclass

import numpy as np

from .._solver.columns import moments

# In training standard deviations: how far past the most extreme training line a line may lie.
_SHIFT_MARGIN, _DISTANCE_FACTOR = 0.25, 1.5
_FAR_FACTOR = 2


@dataclass(frozen=True)
class Scale:
    """Some genes' training means and spreads, and the range of training lines' mean and RMS z-scores."""

    columns: np.ndarray
    mean: np.ndarray
    sd: np.ndarray
    shifts: tuple[float, float]
    distances: tuple[float, float]

    @classmethod
    def measure(cls, X: np.ndarray, columns: np.ndarray) -> "Scale":
        """`columns` must vary in X."""
        genes = X.take(columns, axis=1)
        mean, sd = moments(genes, np.arange(len(genes)))
        # A nearly constant gene would otherwise decide the matter alone.
        sd = np.maximum(sd, np.median(sd) / 2)
        shift, distance = _locate(genes, mean, sd)
        shifts = (shift.min() - _SHIFT_MARGIN, shift.max() + _SHIFT_MARGIN)
        return cls(
            columns, mean, sd, shifts, (distance.min() / _DISTANCE_FACTOR, distance.max() * _DISTANCE_FACTOR)
        )

    def foreign_rows(self, X: np.ndarray) -> np.ndarray:
        """The rows to refuse: those outside the training range if most are, and always those far outside."""
        shift, distance = _locate(X[:, self.columns], self.mean, self.sd)
        outside = (shift != shift.clip(*self.shifts)) | (distance != distance.clip(*self.distances))
        return outside if outside.mean() > 0.5 else distance > _FAR_FACTOR * self.distances[1]


def _locate(genes: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scores = (genes - mean) / sd
    return scores.mean(axis=1), np.sqrt(np.square(scores).mean(axis=1))
