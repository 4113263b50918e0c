"""The scorer as a scikit-learn estimator over texts."""

import math
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from secondreader.metrics import agreement
from secondreader.scoring.measured import measure
from secondreader.scoring.model import Opinion
from secondreader.scoring.training import train


class Scorer(BaseEstimator):  # type: ignore[misc]
    """`X` is a sequence of texts, or has two columns: each text and its task."""

    def __init__(
        self,
        *,
        method: str = "default",
        scale: str | None = None,
        language: str | None = None,
        task: str | None = None,
        encoder: str | None = None,
        jobs: int | None = 1,
    ) -> None:
        self.method = method
        self.scale = scale
        self.language = language
        self.task = task
        self.encoder = encoder
        self.jobs = jobs

    def fit(self, X: Iterable[Any], y: Iterable[object]) -> Self:
        """A grade may be None: such an essay informs the scaling."""
        texts, tasks = _columns(X)
        measured = measure(
            texts, self.language, self.task, tasks, encoder=self.encoder, jobs=self.jobs
        )
        grades = list(y)
        self.model_ = train(measured, grades, self.scale, method=self.method)
        self._gives_numbers = not any(isinstance(grade, str) for grade in grades)
        return self

    def opinions(self, X: Iterable[Any]) -> list[Opinion]:
        """Each essay's grade with its score, range, flags and reasons."""
        check_is_fitted(self)
        texts, tasks = _columns(X)
        return self.model_.opinions(texts, self.task, tasks, jobs=self.jobs)

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        """Numbers if it was fitted on numbers, else text; NaN or None for a declined essay."""
        grades = [opinion.grade for opinion in self.opinions(X)]
        if self._gives_numbers:
            return np.array([float(grade or "nan") for grade in grades])
        return np.array(grades, object)

    def score(self, X: Iterable[Any], y: Iterable[object]) -> float:
        """Quadratic weighted kappa. A declined essay counts as given the lowest grade."""
        opinions, scale = self.opinions(X), self.model_.scale
        assert scale is not None
        grades = [opinion.grade or scale.grades[0] for opinion in opinions]
        kappa = agreement(list(y), grades, self.scale).quadratic_kappa
        return math.nan if kappa is None else kappa


def _columns(X: Iterable[Any]) -> tuple[Any, list[Any] | None]:
    if isinstance(X, str):
        return X, None  # refused with a message further on
    table = np.asarray(X if hasattr(X, "shape") else list(X), object)
    if table.ndim == 1:
        return table.tolist(), None
    return table[:, 0].tolist(), table[:, 1].tolist() if table.shape[1] > 1 else None
