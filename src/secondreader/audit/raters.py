"""How severe and how consistent each rater is."""

from dataclasses import dataclass, replace

import numpy as np

from secondreader.audit.blind import Gaps, Remarks, gaps_by_rater, overall_gap
from secondreader.audit.columns import Column, Grouping, check_lengths, numbers, or_empty
from secondreader.audit.estimates import Estimate, Z
from secondreader.audit.marks import Marks
from secondreader.audit.message import Message, Noted
from secondreader.audit.witnesses import combine, inconsistency, model_witness
from secondreader.errors import UserError
from secondreader.scale import Floats, Scale
from secondreader.translation import _, later

MARGIN = 0.05  # standard deviations of the grades; naming a rater takes more than a bare miss of 0
FEWEST = 5
WEIGHT_RANGE = 3
NONE_AT_RANDOM = later(
    "No essay is known to have been re-marked at random, so the correction for how the essays "
    "were chosen rests on the grades and the model alone."
)


@dataclass(frozen=True)
class Rater:
    name: str
    essays: int
    remarked: int
    severity: Estimate  # steps lower than the typical rater would give; negative is generous
    inconsistency: Estimate  # the scatter of their grades, as a multiple of the raters' together
    leaning: str  # "generous", "harsh", or "" where no difference is clear
    confirmed: bool  # the blind grades show that leaning on their own

    @property
    def finding(self) -> str:
        if self.essays < FEWEST:
            return _("Too few essays to tell")
        return {
            ("generous", True): _("Generous, confirmed by blind grades"),
            ("generous", False): _("Looks generous, unconfirmed"),
            ("harsh", True): _("Harsh, confirmed by blind grades"),
            ("harsh", False): _("Looks harsh, unconfirmed"),
        }.get((self.leaning, self.confirmed), _("No clear difference"))


@dataclass(frozen=True)
class Severity(Noted):
    raters: list[Rater]  # most generous first
    blind_raters: list[Rater]
    overall: Estimate  # the first grades less the blind ones over all essays, in steps
    uncorrected: float | None  # the same among the re-marked essays only


def severity(
    grades: Column,
    *,
    scale: str | Scale | None = None,
    raters: Column | None = None,
    blind: Column | None = None,
    blind_raters: Column | None = None,
    probabilities: Column | None = None,
    expected: Column | None = None,
) -> Severity:
    """Each rater against the typical one. `expected` and `probabilities` come from `moderate`."""
    marks = Marks.read(grades, None, scale, blind, raters, blind_raters, probabilities)
    check_lengths(grades, expected)
    if not len(rows := marks.graded_rows()):
        raise UserError(_("There are no grades."))
    model = numbers(or_empty(expected, len(grades)))
    return weigh_raters(marks[rows], model[rows], asked=raters is not None)


def weigh_raters(marks: Marks, model: Floats, asked: bool) -> Severity:
    """`model` is each essay's held-out step, or NaN. Every essay has a first grade."""
    first, second, chances = marks.first, marks.blind, marks.chances
    named, markers = marks.raters, marks.blind_raters
    classes, seen, judged = named.with_the_rest(), ~np.isnan(second), ~np.isnan(model)
    weights = 1 / np.where(chances > 0, chances, 1.0)  # an essay chosen by hand counts once
    # A table of the re-marked essays alone is a sample, in which only the weights can be trusted.
    stands_for = weights if seen.all() else np.ones(len(first))
    judged &= np.ptp(stands_for) == 0
    unit, notes = max(float(first.var()), 0.25), []

    silent = np.zeros(len(classes)), np.full(len(classes), np.inf)
    by_blind, by_model, scatter = silent, silent, [Estimate()] * len(classes)
    overall, uncorrected, blind_markers = Estimate(), None, []
    if seen.any():
        if not seen.all() and (weights[seen] == 1).all():
            notes.append(Message(NONE_AT_RANDOM))
        basis = np.column_stack([first, np.where(judged, model, first.mean())])
        remarks = Remarks((first - second)[seen], weights[seen], classes[seen], markers[seen], unit)
        overall = overall_gap(
            remarks, (basis - np.average(basis, 0, stands_for))[seen], bool(judged.any())
        )
        uncorrected = float(remarks.gaps.mean())
        means = np.column_stack([classes.spread_out(classes.means(c, stands_for)) for c in basis.T])
        remarks = _trimmed(remarks) if judged.any() else remarks
        gaps = gaps_by_rater(remarks, (basis - means)[seen], classes.sums())
        by_blind = gaps.raters, gaps.rater_variances
        scatter = inconsistency(gaps.residuals, classes[seen])
        blind_markers = _blind_markers(gaps, markers[seen], unit)
    if judged.any():
        by_model = model_witness(first[judged], model[judged], classes[judged], unit)
        reference = (model + second) / 2 if seen.all() else model
        scatter = inconsistency((first - reference)[judged], classes[judged])

    estimates, confirmations = combine(by_model, by_blind, unit)
    essays, remarked = named.sums(), named.sums(seen)
    found = [
        _rater(name, essays[at], remarked[at], estimates[at], scatter[at], confirmations[at], unit)
        for at, name in enumerate(named.names)
        if essays[at]
    ]
    if asked and len(found) < 2:
        notes.append(Message(later("Severity is a comparison, and needs two named raters.")))
    if len(found) == 2:
        notes.append(Message(later("With two raters, only the difference between them is known.")))
    if len(found) > 1 and (unnamed := int(np.sum(named.codes < 0))):
        notes.append(Message(later("Essays with no rater named: {count}."), count=unnamed))
    return Severity(_ranked(found), _ranked(blind_markers), overall, uncorrected, messages=notes)


def _trimmed(remarks: Remarks) -> Remarks:
    """In full, one random essay would outweigh all of a class's essays in the queue. The weights
    can be trimmed where the regression knows what the choice was based on."""
    most = WEIGHT_RANGE * remarks.weights.min()
    return replace(remarks, weights=np.minimum(remarks.weights, most))


def _blind_markers(gaps: Gaps, markers: Grouping, unit: float) -> list[Rater]:
    counts, scatter = markers.sums(), inconsistency(gaps.residuals, markers)
    found = []
    for at in np.flatnonzero(counts):
        value, variance = gaps.markers[at], gaps.marker_variances[at]
        estimate = Estimate.normal(value, variance) if np.sum(counts > 0) > 1 else Estimate()
        evidence = value / np.sqrt(variance)
        found.append(
            _rater(markers.names[at], counts[at], counts[at], estimate, scatter[at], evidence, unit)
        )
    return found


def _rater(
    name: str,
    essays: float,
    remarked: float,
    estimate: Estimate,
    scatter: Estimate,
    blind_evidence: float,
    unit: float,
) -> Rater:
    value = estimate.value or 0.0
    margin = MARGIN * np.sqrt(unit)
    clear = essays >= FEWEST and max(estimate.low or 0, -(estimate.high or 0)) > margin
    leaning = ("harsh" if value > 0 else "generous") if clear else ""
    confirmed = bool(clear and remarked >= 3 and blind_evidence * np.sign(value) >= Z)
    return Rater(name, int(essays), int(remarked), estimate, scatter, leaning, confirmed)


def _ranked(raters: list[Rater]) -> list[Rater]:
    return sorted(raters, key=lambda rater: rater.severity.value or 0.0)
