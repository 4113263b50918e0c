"""The three ways to mark one column of grades: by regression, by the paper's LDA, by the prior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats
from secondreader.scoring.calibration import Calibration, Predictions, likely_range
from secondreader.scoring.catalogue import ASPECT_OF
from secondreader.scoring.design import Singles
from secondreader.scoring.discriminant import Discriminant
from secondreader.scoring.examiner import Evidence, Examiner
from secondreader.scoring.flags import Flag
from secondreader.scoring.regression import WORDING_ASPECTS, Regression
from secondreader.scoring.scaling import FURTHEST, Scaling

_LENGTH = "words_fourth_root"


class Mark(NamedTuple):
    """In steps of the scale. `baseline` and `reasons` sum to `score`."""

    score: float
    baseline: float
    reasons: dict[str, float]  # by aspect
    grades: tuple[int, int, int] | None = (
        None  # the grade, and the lowest and highest that are likely
    )
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, eq=False)
class RegressionMarker:
    regression: Regression
    calibration: Calibration

    def mark(
        self, essays: Sequence[Evidence], examiner: Examiner, held_out: Predictions | None = None
    ) -> list[Mark]:
        """`held_out` is for essays that the marker was trained on."""
        regression, calibration, features = self.regression, self.calibration, _features(essays)
        standard = regression.scaling(features)
        base, reasons = _apportion(regression.from_features, standard, examiner.features)
        wording = regression.wording(essays, examiner.vocabulary)
        for aspect, amounts in zip(WORDING_ASPECTS, wording.T, strict=True):
            reasons[aspect] = reasons.get(aspect, 0) + amounts
        raw = base + sum(reasons.values())
        # A small step beside the typical essay gives the slope, where the essay itself does not.
        beside = raw + 1e-3 * (abs(raw - base) < 1e-3)
        baseline = calibration.predictions(base).score
        slope = (calibration.predictions(beside).score - baseline) / (beside - base)
        reasons = {aspect: amounts * slope for aspect, amounts in reasons.items()}
        own = held_out or calibration.predictions(raw)
        # An essay's own grade sways the model mostly through its n-grams.
        reasons["content"] += own.score - baseline - sum(reasons.values())

        marks = _marks(own.score, baseline, reasons)
        length = regression.scaling.unbounded(features)[:, examiner.features.index(_LENGTH)]
        columns = own.grade.astype(int), own.mean, own.sd, length > FURTHEST
        return list(map(self._graded, marks, *(column.tolist() for column in columns)))

    def _graded(self, mark: Mark, grade: int, mean: float, sd: float, is_overlong: bool) -> Mark:
        top = self.calibration.top
        if is_overlong:  # its errors on the class say nothing of its error on another kind of text
            return mark._replace(grades=(grade, 0, top), flags=(Flag.OVERLONG,))
        return mark._replace(grades=(grade, *likely_range(mean, sd, grade, top)))


@dataclass(frozen=True, eq=False)
class DiscriminantMarker:
    discriminant: Discriminant
    sd: float  # held out: the classifier's own probabilities are far too sure on few essays

    def mark(self, essays: Sequence[Evidence], examiner: Examiner) -> list[Mark]:
        discriminant, features = self.discriminant, _features(essays)
        steps = np.arange(len(discriminant.biases))
        baseline, reasons = _apportion(
            lambda moves: discriminant.probabilities(discriminant.centre + moves) @ steps,
            features - discriminant.centre,
            examiner.features,
        )
        marks = _marks(baseline + sum(reasons.values()), baseline, reasons)
        grades = [int(discriminant.probabilities(row).argmax()) for row in features]
        return [
            mark._replace(grades=(grade, *likely_range(mark.score, self.sd, grade, len(steps) - 1)))
            for mark, grade in zip(marks, grades, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class PriorMarker:
    """Ranks without grades, in standard deviations from the class's mean."""

    scaling: Scaling
    weights: Floats
    ngram_weights: Singles
    typical_wording: float
    echo: float  # how much of the features' score the n-grams only repeat

    def mark(self, essays: Sequence[Evidence], examiner: Examiner) -> list[Mark]:
        standard = self.scaling(_features(essays))
        zero, reasons = _apportion(lambda rows: rows @ self.weights, standard, examiner.features)
        wording = examiner.vocabulary.weigh([essay.ngrams for essay in essays], self.ngram_weights)
        beyond = sum(wording.T) - self.typical_wording - self.echo * sum(reasons.values())
        reasons["content"] = reasons.get("content", zero) + beyond
        return _marks(zero + sum(reasons.values()), zero, reasons)


Marker = RegressionMarker | DiscriminantMarker | PriorMarker


def _features(essays: Sequence[Evidence]) -> Floats:
    return np.array([essay.features for essay in essays])


def _marks(scores: Floats, baselines: Floats, reasons: dict[str, Floats]) -> list[Mark]:
    rows = np.transpose(list(reasons.values())).tolist()
    own = (dict(zip(reasons, row, strict=True)) for row in rows)
    return list(map(Mark, scores.tolist(), baselines.tolist(), own))


def _apportion(
    function: Callable[[Floats], Floats], moves: Floats, names: tuple[str, ...]
) -> tuple[Floats, dict[str, Floats]]:
    """The function at 0, and each aspect's part in taking it from there to each row of `moves`.

    Aspects are switched on one by one and then off in the same order; the two changes that each
    makes are averaged, which shares out fairly what any two do together.
    """
    aspects, switches = _switches(names)
    values = np.transpose([function(switches * row) for row in moves])
    changes = values[1:] - values[:-1]
    amounts = (changes[: len(aspects)] - changes[len(aspects) :]) / 2
    return values[0], dict(zip(aspects, amounts, strict=True))


@cache
def _switches(names: tuple[str, ...]) -> tuple[list[str], Floats]:
    aspects = list(dict.fromkeys(ASPECT_OF[name] for name in names))
    turn = np.array([aspects.index(ASPECT_OF[name]) for name in names])
    time = np.arange(2 * len(aspects) + 1)[:, None]
    return aspects, ((turn < time) & (time <= turn + len(aspects))).astype(float)
