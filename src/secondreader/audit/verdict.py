"""A plain verdict against the usual thresholds (Williamson, Xi & Breyer 2012)."""

import math
from dataclasses import dataclass

from secondreader.audit.comparison import Comparison
from secondreader.audit.estimates import Estimate
from secondreader.audit.fairness import Fairness
from secondreader.audit.message import Message, Noted
from secondreader.translation import _, later

AGREEMENT = 0.70
LOSS = 0.10
MEAN_DIFFERENCE = 0.15
SUBGROUP = 0.10
LOWEST_BAR = 0.30  # matching markers who agree less than this shows nothing
FEWEST = 20
FEWEST_TELLING = 10  # essays without the commonest grade, behind a figure that has no interval

OUTCOMES = {
    "met": later("met"),
    "missed": later("missed"),
    "unclear": later("too few essays to tell"),
    "undefined": later("undefined"),
}
SUMMARIES = {
    "good": later("Good enough: every threshold is met."),
    "modest": later("About as good as a second marker, but the markers themselves often disagree."),
    "poor": later("Not good enough. Missed: {checks}."),
    "unclear": later("Too few essays to tell. Still open: {checks}."),
    "undefined": later("No verdict is possible, because the grades do not vary."),
}
LENIENCY = later(
    "Agreement with one teacher cannot reveal that teacher's leniency: a model learns it along "
    "with everything else. Only grades from independent markers can show it."
)
LOWERED = later(
    "The markers themselves fall short of the usual threshold for agreement, so the scorer is "
    "asked only to come close to them. Neither it nor a single marker should decide a grade alone."
)


@dataclass(frozen=True)
class Check:
    name: Message
    estimate: Estimate
    least: float
    most: float
    outcome: str  # a key of OUTCOMES


@dataclass(frozen=True)
class Verdict(Noted):
    outcome: str  # "good", "poor" or "unclear"
    checks: list[Check]

    @property
    def summary(self) -> str:
        if self.outcome == "unclear" and self.checks[0].outcome == "undefined":
            return _(SUMMARIES["undefined"])
        if self.outcome == "good" and Message(LOWERED) in self.messages:
            return _(SUMMARIES["modest"])
        blamed = ("missed",) if self.outcome == "poor" else ("unclear", "undefined")
        names = "; ".join(str(check.name) for check in self.checks if check.outcome in blamed)
        return _(SUMMARIES[self.outcome], checks=names)


def judge(
    subject: Comparison,
    markers: Comparison | None,
    lost: Estimate | None,
    groupings: list[Fairness],
    same_units: bool = True,
) -> Verdict:
    """`markers` is the human pair beside a machine, and `lost` the machine's loss against it."""
    checks, notes = [], []
    for name, measure in (
        (later("quadratic kappa"), "quadratic_kappa"),
        (later("correlation"), "r"),
    ):
        bar = AGREEMENT
        human = (
            markers.measures.by_name()[measure].value if markers and markers.n >= FEWEST else None
        )
        if human is not None and human < AGREEMENT:
            bar, notes = max(human - LOSS, LOWEST_BAR), [Message(LOWERED)]
        checks.append(_compared(name, subject.measures.by_name()[measure], subject, bar))
    if markers and lost:
        checks.append(_compared(later("loss against the markers"), lost, markers, most=LOSS))
    if same_units:
        name, estimate = later("mean difference"), subject.measures.mean_difference
        checks.append(_compared(name, estimate, subject, -MEAN_DIFFERENCE, MEAN_DIFFERENCE))
    checks += [_worst_subgroup(grouping) for grouping in groupings if len(grouping.subgroups) > 1]
    if subject.key != "markers":
        notes.append(Message(LENIENCY))
    outcomes = {check.outcome for check in checks}
    outcome = "poor" if "missed" in outcomes else "good" if outcomes == {"met"} else "unclear"
    return Verdict(outcome, checks, messages=notes)


def _compared(
    name: str, estimate: Estimate, on: Comparison, least: float = -math.inf, most: float = math.inf
) -> Check:
    """Where nearly all essays have one grade, even a perfect kappa rests on the few others."""
    telling = on.n - max(map(sum, on.confusion))
    enough = on.n >= FEWEST and (estimate.low is not None or telling >= FEWEST_TELLING)
    return _check(Message(name), estimate, enough, least, most)


def _check(name: Message, estimate: Estimate, enough: bool, least: float, most: float) -> Check:
    if estimate.value is None:
        return Check(name, estimate, least, most, "undefined")
    low = estimate.value if estimate.low is None else estimate.low
    high = estimate.value if estimate.high is None else estimate.high
    outcome = "unclear"
    if enough and least <= low and high <= most:
        outcome = "met"
    elif enough and (high < least or low > most):
        outcome = "missed"
    return Check(name, estimate, least, most, outcome)


def _worst_subgroup(grouping: Fairness) -> Check:
    name = later("difference for {column} “{group}”")
    checks = [
        _check(
            Message(name, column=grouping.column, group=group.name),
            group.difference,
            group.n >= FEWEST,
            -SUBGROUP,
            SUBGROUP,
        )
        for group in grouping.subgroups
        if not group.small
    ]
    if len(checks) < 2 and not any(check.outcome == "missed" for check in checks):
        whole = Message(later("differences by {column}"), column=grouping.column)
        return Check(whole, Estimate(), -SUBGROUP, SUBGROUP, "unclear")
    order = ["met", "undefined", "unclear", "missed"]
    return max(checks, key=lambda c: (order.index(c.outcome), abs(c.estimate.value or 0)))
