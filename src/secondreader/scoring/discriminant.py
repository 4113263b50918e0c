"""Linear discriminant analysis, the classifier of Östling et al. (2013)."""

from dataclasses import dataclass

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.scoring.ridge import members

_STEADYING = 1e-6  # the parts of speech sum to 1, so their covariance alone is singular
_NEVER = -1e30  # the log odds of a grade that nobody has


@dataclass(frozen=True, eq=False)
class Discriminant:
    centre: Floats
    weights: Floats  # feature × grade
    biases: Floats

    def probabilities(self, features: Floats) -> Floats:
        odds = (features - self.centre) @ self.weights + self.biases
        odds = np.exp(odds - odds.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def fit_discriminant(features: Floats, steps: Floats, grade_count: int) -> Discriminant:
    """Rows whose step is NaN are left out."""
    return _Sums(features, steps, grade_count).without(np.zeros(0, np.intp))


def discriminant_held_out(
    features: Floats, steps: Floats, grade_count: int, groups: Ints | None = None
) -> Floats:
    """Essay × grade: the probabilities from a fit without the essay's group, by default itself.

    A row with a feature missing gets NaN.
    """
    sums = _Sums(features, steps, grade_count)
    probabilities = sums.without(np.zeros(0, np.intp)).probabilities(features)
    groups = np.arange(len(steps)) if groups is None else np.asarray(groups)
    for group in members(groups[sums.rows]):
        if len(group) < len(sums.rows):
            rows = sums.rows[group]
            probabilities[rows] = sums.without(group).probabilities(features[rows])
    return probabilities


class _Sums:
    """All that a fit needs, kept so that rows can be taken out again."""

    def __init__(self, features: Floats, steps: Floats, grade_count: int) -> None:
        self.rows = (np.isfinite(steps) & np.isfinite(features).all(axis=1)).nonzero()[0]
        self._centre, spread = features[self.rows].mean(axis=0), features[self.rows].std(axis=0)
        self._spread = np.where(spread > 1e-12, spread, np.inf)
        self._features = (features[self.rows] - self._centre) / self._spread
        self._steps = steps[self.rows].astype(np.intp)
        self._grade_count = grade_count
        self._all = self._of(np.arange(len(self.rows)))

    def without(self, left_out: Ints) -> Discriminant:
        counts, totals, products = (
            whole - part for whole, part in zip(self._all, self._of(left_out), strict=True)
        )
        means = totals / np.maximum(counts, 1)[:, None]
        freedom = max(counts.sum() - np.count_nonzero(counts), 1)
        covariance = (products - totals.T @ means) / freedom + _STEADYING * np.eye(len(products))
        weights = np.linalg.solve(covariance, means.T)
        biases = np.log(np.maximum(counts, 1)) - (means.T * weights).sum(axis=0) / 2
        biases[counts < 1] = _NEVER
        return Discriminant(self._centre, weights / self._spread[:, None], biases)

    def _of(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        features = self._features[rows]
        has_grade = (self._steps[rows] == np.arange(self._grade_count)[:, None]).astype(float)
        return has_grade.sum(axis=1), has_grade @ features, features.T @ features
