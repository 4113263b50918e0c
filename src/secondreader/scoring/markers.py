"""The three ways to mark one column of grades: by regression, by the paper's LDA, by the prior."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats
from secondreader.scoring.calibration import Calibration, likely_range
from secondreader.scoring.catalogue import ASPECT_OF
from secondreader.scoring.design import Singles
from secondreader.scoring.discriminant import Discriminant
from secondreader.scoring.examiner import Evidence, Examiner
from secondreader.scoring.flags import Flag
from secondreader.scoring.regression import WORDING_ASPECTS, Regression
from secondreader.scoring.scaling import FURTHEST, Scaling


class Mark(NamedTuple):
    """In steps of the scale. `baseline` and `reasons` sum to `score`."""

    score: float
    baseline: float
    reasons: dict[str, float]  # by aspect
    grades: tuple[int, int, int] | None  # the grade, and the lowest and highest that are likely
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, eq=False)
class RegressionMarker:
    regression: Regression
    calibration: Calibration

    def mark(self, essay: Evidence, examiner: Examiner, held_out: Floats | None = None) -> Mark:
        """`held_out` is a row of `Predictions`, for an essay that the marker was trained on."""
        regression, calibration = self.regression, self.calibration
        standard = regression.scaling(essay.features)
        base, reasons = _apportion(regression.from_features, standard, examiner.features)
        wording = regression.wording(essay, examiner.vocabulary).tolist()
        for aspect, amount in zip(WORDING_ASPECTS, wording, strict=True):
            reasons[aspect] += amount
        raw = base + sum(reasons.values())
        # A small step beside the typical essay gives the slope, where the essay itself does not.
        points = np.array([raw, base, raw + 1e-3 if abs(raw - base) < 1e-3 else raw])
        predictions = calibration.predictions(points)
        _score, baseline, beside = predictions.score.tolist()
        slope = (beside - baseline) / float(points[2] - base)
        reasons = {aspect: amount * slope for aspect, amount in reasons.items()}
        own = [column[0] for column in predictions] if held_out is None else held_out
        score, grade, mean, sd = map(float, own)
        # An essay's own grade sways the model mostly through its n-grams.
        reasons["content"] += score - baseline - sum(reasons.values())
        length = examiner.features.index("words_fourth_root")
        if regression.scaling.unbounded(essay.features)[length] > FURTHEST:
            # Its errors on the class say nothing of its error on another kind of text.
            any_grade = int(grade), 0, calibration.top
            return Mark(score, baseline, reasons, any_grade, (Flag.OVERLONG,))
        likely = likely_range(mean, sd, int(grade), calibration.top)
        return Mark(score, baseline, reasons, (int(grade), *likely))


@dataclass(frozen=True, eq=False)
class DiscriminantMarker:
    discriminant: Discriminant
    sd: float  # held out: the classifier's own probabilities are far too sure on few essays

    def mark(self, essay: Evidence, examiner: Examiner) -> Mark:
        discriminant = self.discriminant
        steps = np.arange(len(discriminant.biases))
        baseline, reasons = _apportion(
            lambda moves: discriminant.probabilities(discriminant.centre + moves) @ steps,
            essay.features - discriminant.centre,
            examiner.features,
        )
        score = baseline + sum(reasons.values())
        grade = int(discriminant.probabilities(essay.features).argmax())
        likely = likely_range(score, self.sd, grade, len(steps) - 1)
        return Mark(score, baseline, reasons, (grade, *likely))


@dataclass(frozen=True, eq=False)
class PriorMarker:
    """Ranks without grades, in standard deviations from the class's mean."""

    scaling: Scaling
    weights: Floats
    ngram_weights: Singles
    typical_wording: float
    echo: float  # how much of the features' score the n-grams only repeat

    def mark(self, essay: Evidence, examiner: Examiner) -> Mark:
        standard = self.scaling(essay.features)
        _zero, reasons = _apportion(lambda rows: rows @ self.weights, standard, examiner.features)
        wording = examiner.vocabulary.weigh(essay.ngrams, self.ngram_weights).sum()
        reasons["content"] += (
            float(wording) - self.typical_wording - self.echo * sum(reasons.values())
        )
        return Mark(sum(reasons.values()), 0.0, reasons, None)


Marker = RegressionMarker | DiscriminantMarker | PriorMarker


def _apportion(
    function: Callable[[Floats], Floats], moves: Floats, names: tuple[str, ...]
) -> tuple[float, dict[str, float]]:
    """The function at 0, and each aspect's part in taking it from there to its value at `moves`.

    Aspects are switched on one by one and then off in the same order; the two changes that each
    makes are averaged, which shares out fairly what any two do together.
    """
    aspects, switches = _switches(names)
    values = function(switches * moves)
    changes = values[1:] - values[:-1]
    amounts = (changes[: len(aspects)] - changes[len(aspects) :]) / 2
    return float(values[0]), defaultdict(float, zip(aspects, amounts.tolist(), strict=True))


@cache
def _switches(names: tuple[str, ...]) -> tuple[list[str], Floats]:
    aspects = list(dict.fromkeys(ASPECT_OF[name] for name in names))
    turn = np.array([aspects.index(ASPECT_OF[name]) for name in names])
    time = np.arange(2 * len(aspects) + 1)[:, None]
    return aspects, ((turn < time) & (time <= turn + len(aspects))).astype(float)
