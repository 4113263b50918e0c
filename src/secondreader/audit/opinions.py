"""What each essay's grade would be, according to a model that never saw it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from secondreader import scoring
from secondreader.audit.columns import Codes, Grouping, Mask
from secondreader.audit.evidence import held_out_regression, shaped
from secondreader.audit.marks import Marks
from secondreader.errors import UserError
from secondreader.scale import Floats, Scale
from secondreader.scoring import MIN_GRADED, Measured
from secondreader.translation import _

METHODS = ("default", "paper")
FEWEST_BLIND = 30
REFITTED = range(100, 5000)  # among more essays, the slips cancel out
SLIP = 3.7  # median errors, which is 2.5 standard deviations


@dataclass(frozen=True)
class Opinions:
    expected: Floats  # a step; NaN where the scorer declined the essay
    features: dict[object, Floats] = field(default_factory=dict)  # by a name for people

    def __getitem__(self, rows: Codes) -> "Opinions":
        features = {name: values[rows] for name, values in self.features.items()}
        return Opinions(self.expected[rows], features)

    @property
    def declined(self) -> Mask:
        return np.isnan(self.expected)

    @property
    def uninformed(self) -> Mask:
        """Where an essay has neither a text nor any evidence."""
        nothing = np.ones(len(self.expected), np.bool)
        for values in self.features.values():
            nothing &= np.isnan(values)
        return nothing


@dataclass(frozen=True)
class FeatureLabel:
    """A feature's name in a teacher's words, translated when it is read."""

    name: str
    in_sentence: bool = False

    def __str__(self) -> str:
        label = scoring.label(self.name)
        return label[0].lower() + label[1:] if self.in_sentence and label[1:2].islower() else label


def measured(
    texts: Sequence[str] | Measured,
    language: str | None,
    task: str | None,
    tasks: Sequence[str] | None,
) -> Measured:
    if isinstance(texts, Measured):
        return texts
    return scoring.measure(list(texts), language, task, tasks)


def check_learnable(steps: Floats, method: str) -> None:
    if method not in METHODS:
        raise UserError(_("The method must be “default” or “paper”."))
    steps = steps[~np.isnan(steps)]
    if len(steps) < MIN_GRADED:
        raise UserError(
            _(
                "At least {fewest} graded essays are needed, not {n}.",
                fewest=MIN_GRADED,
                n=len(steps),
            )
        )
    if np.ptp(steps) == 0:
        raise UserError(_("Every essay has the same grade, so there is nothing to learn from."))


def form_opinions(
    essays: Measured | None, evidence: Mapping[str, Floats], marks: Marks
) -> Opinions:
    """The scorer's opinion, corrected by the evidence columns; or theirs alone."""
    steps, scale = marks.first, marks.scale
    groups, terms = _held_out_together(marks.raters, steps), [shaped(c) for c in evidence.values()]
    expected = np.full(len(steps), np.nanmean(steps))
    features: dict[object, Floats] = dict(evidence.items())
    if essays is not None:
        expected = _from_texts(essays, steps, scale, groups)
        features |= {
            FeatureLabel(name, in_sentence=True): essays.column(name) for name in essays.names
        }
    if terms:
        rows = ~np.isnan(steps + expected)
        expected[rows] += held_out_regression(
            np.column_stack([*terms, expected - np.nanmean(expected)])[rows],
            (steps - expected)[rows],
            None if groups is None else groups[rows],
        )
    return Opinions(expected, features)


def _from_texts(essays: Measured, steps: Floats, scale: Scale, groups: Codes | None) -> Floats:
    """The scorer's expectation, fitted a second time without the grades that look like slips.

    Not where raters are held out, as an essay left out would be judged by its rater's others.
    """
    expected = scoring.held_out(essays, steps, scale, groups=groups).mean
    errors = np.abs(steps - expected)
    slips = errors > max(SLIP * np.nanmedian(errors), 1.5)
    if groups is None and slips.any() and int(np.sum(~np.isnan(errors))) in REFITTED:
        with suppress(scoring.TooFewGrades):  # all the others are one grade
            expected = scoring.held_out(essays, np.where(slips, np.nan, steps), scale).mean
    return np.array(expected)


def paper_opinions(
    essays: Measured | None, evidence: Mapping[str, Floats], marks: Marks
) -> Opinions:
    """The grade from the paper's discriminant analysis, with any evidence as further features."""
    # The paper's system learns from the blind grades.
    enough = min(FEWEST_BLIND, int(np.sum(~np.isnan(marks.first))))
    steps = marks.blind if marks.remarked.sum() >= enough else marks.first
    scale, groups = marks.scale, _held_out_together(marks.raters, steps)
    if essays is not None and not evidence:
        grades = scoring.held_out(essays, steps, scale, method="paper", groups=groups).grade
        return Opinions(grades)
    if not evidence:
        raise UserError(_("The paper's method needs texts or an evidence column."))
    columns = [shaped(column)[:, 0] for column in evidence.values()]
    if essays is not None:
        own = essays.columns(scoring.PAPER_FEATURES).T
        columns += list(np.where(essays.declined, np.nan, own))
    chances = scoring.discriminant_held_out(np.column_stack(columns), steps, len(scale), groups)
    return Opinions(np.where(np.isnan(chances[:, 0]), np.nan, chances.argmax(axis=1)))


def _held_out_together(raters: Grouping, steps: Floats) -> Codes | None:
    """A rater's essays are held out together, or a generous class would vouch for itself."""
    classes = raters.with_the_rest()
    sizes = classes.sums(~np.isnan(steps))
    return classes.codes if sizes.sum() - sizes.max() >= MIN_GRADED else None
