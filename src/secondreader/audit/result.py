"""What an evaluation finds, whether of a scorer or of a second marker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from secondreader.audit.columns import Column, Grouping
from secondreader.audit.comparison import Comparison
from secondreader.audit.estimates import Estimate
from secondreader.audit.fairness import Fairness, fairness
from secondreader.audit.findings import Disagreement, FeatureCorrelation
from secondreader.audit.learning import LearningCurve
from secondreader.audit.message import Message, Noted
from secondreader.audit.systems import Predictions
from secondreader.audit.verdict import Verdict
from secondreader.scale import Floats, Scale
from secondreader.translation import later

TARGETS = {
    "first": later("First marker"),
    "second": later("Second marker"),
    "mean": later("Their mean, rounded down"),
}
NOTES = {
    "left out": later("Essays left out because a grade or score is missing: {count}."),
    "declined": later("Essays that the scorer declined, counted as the lowest grade: {count}."),
    "copies": later("Essays with the same text as another, and held out with it: {count}."),
    "no second": later("No essay has a second grade, so the markers cannot be compared."),
    "some second": later("Essays with a second grade, on which the markers are compared: {count}."),
    "other units": later(
        "The two markers' grades differ so much in level that they may be on different scales."
    ),
    "one grade": later("All grades in a column are the same, so some measures are undefined."),
}


@dataclass(frozen=True)
class Evaluation(Noted):
    scale: Scale
    human: Message  # the name of the grades that everything is compared with
    comparisons: list[Comparison]  # the subject first, then what is set beside it
    verdict: Verdict
    fairness: list[Fairness]
    disagreements: list[Disagreement]
    loss: dict[str, Estimate] = field(default_factory=dict)  # in "quadratic_kappa" and "r"
    by_target: list[Comparison] = field(default_factory=list)  # trained on each of TARGETS
    features: list[FeatureCorrelation] = field(default_factory=list)
    learning: LearningCurve | None = None

    @property
    def subject(self) -> Comparison:
        return self.comparisons[0]


def by_groups(
    groups: Mapping[str, Column], scale: Scale, human: Floats, subject: Predictions
) -> list[Fairness]:
    rows = ~np.isnan(human + subject.scores)
    points = [scale.to_points(steps[rows]) for steps in (human, subject.grades, subject.scores)]
    return [fairness(name, Grouping.of(column)[rows], *points) for name, column in groups.items()]


def notes_on(counts: Mapping[str, Any], markers: Comparison | None) -> list[Message]:
    apart = markers and markers.n >= 20 and abs(markers.measures.mean_difference.value or 0) > 1.5
    counts = {**counts, "other units": apart}
    return [Message(NOTES[key], count=int(count)) for key, count in counts.items() if count]
