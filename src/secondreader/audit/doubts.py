"""One essay's place in the queue, and the reason for it in a teacher's words."""

from dataclasses import dataclass

import numpy as np

from secondreader.audit.columns import Mask
from secondreader.audit.message import Message
from secondreader.errors import UserError
from secondreader.scale import Floats, Scale
from secondreader.translation import _, later

TOO_HIGH, TOO_LOW = "too high", "too low"
DIRECTIONS = {TOO_HIGH: later("too high"), TOO_LOW: later("too low")}

WORTH_EXPLAINING = 0.05  # a lower risk gets no arguments against the grade

NO_GRADE = later("The essay has no grade.")
DECLINED = later("The scorer declined this essay, so a person should read it.")
GRADE_ALONE = later("Graded {grade}. Nothing else is known, so the risk rests on the grade alone.")
ABOVE = later("Graded {grade}, but essays like this one usually get only {expected}.")
BELOW = later("Graded {grade}, but essays like this one usually get as much as {expected}.")
USUAL = later("{grade} is the usual grade for an essay like this one.")
NEAR = later("Graded {grade}; essays like this one usually get {expected}.")
MAY_FALL = later("A second marker might put it below {boundary}.")
MAY_RISE = later("A second marker might give it {boundary} or more.")
FEATURE = {
    False: later("For that grade it is unusually low in {feature}."),
    True: later("For that grade it is unusually high in {feature}."),
}
LEANING = {
    ("generous", TOO_HIGH): later("This rater's grades look generous as a whole."),
    ("harsh", TOO_LOW): later("This rater's grades look harsh as a whole."),
}
PAPER = {
    True: later("Graded {grade}, but the paper's method gives {expected}: too far apart."),
    False: later("Graded {grade}, and the paper's method gives {expected}."),
}


@dataclass(frozen=True)
class Rule:
    """When a grade counts as deviant."""

    scale: Scale
    steps: int  # a second marker lands at least this many steps away ...
    boundary: int | None  # ... or, if this step is given, on the other side of it

    @classmethod
    def of(cls, scale: Scale, steps: int | None, boundary: object) -> "Rule":
        steps = min(2, len(scale) - 1) if steps is None else steps
        if not 1 <= steps < len(scale):
            raise UserError(
                _("On this scale a gap can be from 1 to {most} steps.", most=len(scale) - 1)
            )
        if (lowest_above := scale.step(boundary)) == 0:
            raise UserError(
                _("No grade is below that boundary. Give the lowest grade that passes.")
            )
        return cls(scale, steps, lowest_above)

    def tolerated(self, grades: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest second grades that would not make each grade deviant."""
        if self.boundary is None:
            return grades - self.steps + 1, grades + self.steps - 1
        passed = grades >= self.boundary
        lowest = np.where(passed, self.boundary, 0.0)
        return lowest, np.where(passed, len(self.scale) - 1.0, self.boundary - 1.0)

    def broken(self, grades: Floats, second: Floats) -> Mask:
        """Two rows: where the second grade is too far below the first, and too far above."""
        low, high = self.tolerated(grades)
        return np.stack([second < low, second > high]) & ~np.isnan(grades)


@dataclass(frozen=True, slots=True)
class Doubt:
    id: str
    grade: str
    risk: float | None  # None for an essay without a grade
    direction: str = ""  # which way the grade is likelier to be out: TOO_HIGH or TOO_LOW
    expected: float | None = None  # the step, from a model that never saw this essay's grade
    selected: str = ""  # "risk" or "random" if the budget buys it a re-marking
    probability: float | None = None  # of being selected, in this round or an earlier one
    earlier_probability: float | None = None
    blind: str = ""
    deviant: bool | None = None  # what the blind grade showed, if there is one
    rater: str = ""
    blind_rater: str = ""
    grounds: tuple[Message, ...] = (Message(NO_GRADE),)
    risk_low: float | None = None  # the risk at either end of the likely general level
    risk_high: float | None = None

    @property
    def reason(self) -> str:
        return " ".join(map(str, self.grounds))


def explain(
    doubt: Doubt, rule: Rule, by_paper: bool, feature: Message | None, leaning: str
) -> tuple[Message, ...]:
    if doubt.expected is None:
        return (Message(DECLINED),)
    scale, expected = rule.scale, rule.scale.grade(doubt.expected)
    if by_paper:
        return (Message(PAPER[doubt.risk == 1], grade=doubt.grade, expected=expected),)
    gap = scale.grades.index(doubt.grade) - scale.grades.index(expected)
    if (doubt.risk or 0) < WORTH_EXPLAINING:
        return (Message(NEAR if gap else USUAL, grade=doubt.grade, expected=expected),)
    # A pass can be at risk of failing although such essays usually do better: that is no argument.
    against = {(True, TOO_HIGH): ABOVE, (False, TOO_LOW): BELOW}.get((gap > 0, doubt.direction))
    opening = (against or NEAR) if gap else USUAL
    grounds = [Message(opening, grade=doubt.grade, expected=expected)]
    if gap and against and feature:
        grounds.append(feature)
    if rule.boundary is not None:
        crossing = MAY_FALL if doubt.direction == TOO_HIGH else MAY_RISE
        grounds.append(Message(crossing, boundary=scale.grades[rule.boundary]))
    if (leaning, doubt.direction) in LEANING:
        grounds.append(Message(LEANING[leaning, doubt.direction]))
    return tuple(grounds)


def telling_features(
    features: dict[object, Floats], grades: Floats, expected: Floats
) -> list[Message | None]:
    """For each essay, the feature that most clearly sides with the model against the grade."""
    best, chosen = np.zeros(len(grades)), np.zeros(len(grades), dtype=int)
    sentences: list[Message | None] = [None]
    for name, values in features.items():
        known = ~np.isnan(values + grades)
        if known.sum() < 10 or np.ptp(values[known]) == 0 or np.ptp(grades[known]) == 0:
            continue
        r = np.corrcoef(values[known], grades[known])[0, 1]
        rest = values - np.polyval(np.polyfit(grades[known], values[known], 1), grades)
        unusual = np.nan_to_num(rest / (np.nanstd(rest) + 1e-9)).clip(-2.5, 2.5)
        weight = unusual * r * np.sign(expected - grades)
        better = (weight > best) & (np.abs(unusual) >= 1.3) & (abs(r) >= 0.25)
        best[better], chosen[better] = weight[better], len(sentences) + (unusual[better] > 0)
        sentences += [Message(FEATURE[high], feature=name) for high in (False, True)]
    return [sentences[at] for at in chosen]
