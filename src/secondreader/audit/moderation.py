"""Rank graded essays by how much they need a second marker."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from secondreader.audit.budget import RANDOM_SHARE, Selection, budget_size, select
from secondreader.audit.columns import Column, check_lengths, numbers
from secondreader.audit.doubts import (
    GRADE_ALONE,
    TOO_HIGH,
    TOO_LOW,
    Doubt,
    Rule,
    explain,
    telling_features,
)
from secondreader.audit.estimates import Estimate
from secondreader.audit.level import Level
from secondreader.audit.marks import Marks
from secondreader.audit.message import Message, Noted
from secondreader.audit.opinions import (
    Opinions,
    check_learnable,
    form_opinions,
    measured,
    paper_opinions,
)
from secondreader.audit.raters import Severity, weigh_raters
from secondreader.audit.risk import chances_outside, read_impressions
from secondreader.metrics import defined
from secondreader.scale import Floats, Scale
from secondreader.scoring import Measured
from secondreader.translation import later

FEW = 100
NOTES = {
    "assumed": later(
        "Until there are enough blind grades, the risks rest on an assumption about how well "
        "markers agree. They and the expected numbers can be several times too high or too low. "
        "The order depends on the assumption much less."
    ),
    "few": later("With so few essays, the risks are rough."),
    "open scale": later(
        "So few essays may not reach the ends of the scale, so the risks allow for grades beyond "
        "{scale}. State the scale to rule that out."
    ),
    "fine": later(
        "On a scale this fine, markers often differ by {steps} steps. Counting only larger gaps "
        "would give a more useful queue."
    ),
    "nothing to go on": later(
        "There are no texts and no other evidence, so the risks rest on the grades alone."
    ),
    "rehearsal": later(
        "Every essay already has a blind grade, so this is a rehearsal: each was ranked with its "
        "own blind grade hidden."
    ),
    "paper": later(
        "The paper's rule gives no probabilities: the risk is 1 where it picks an essay, else 0."
    ),
    "paper with few": later("The paper's method needs several hundred essays to be of any use."),
    "declined": later("Essays that the scorer declined, which stay in the queue: {count}."),
    "ungraded": later("Essays without a grade, which come last: {count}."),
}


@dataclass(frozen=True)
class Moderation(Noted):
    essays: list[Doubt]  # most doubtful first
    rule: Rule
    method: str
    expected_found: Estimate | None  # deviant grades among the selected essays
    expected_in_all: Estimate | None
    severity: Severity | None
    level: Level | None  # None with the paper's rule, which gives no probabilities

    @property
    def scale(self) -> Scale:
        return self.rule.scale


def moderate(
    grades: Column,
    texts: Sequence[str] | Measured | None = None,
    *,
    ids: Iterable[object] | None = None,
    scale: str | Scale | None = None,
    language: str | None = None,
    task: str | None = None,
    tasks: Sequence[str] | None = None,
    evidence: Mapping[str, Column] | None = None,
    blind: Column | None = None,
    raters: Column | None = None,
    blind_raters: Column | None = None,
    probabilities: Column | None = None,
    steps: int | None = None,
    boundary: object = None,
    budget: int | str | None = None,
    random_share: float = RANDOM_SHARE,
    method: str = "default",
    seed: int = 0,
) -> Moderation:
    """Every essay, by the risk that an independent marker would disagree with its grade.

    Each column has a cell for every essay. docs/python/audit.md describes the arguments.
    """
    marks = Marks.read(grades, ids, scale, blind, raters, blind_raters, probabilities)
    columns = {name: numbers(column) for name, column in (evidence or {}).items()}
    check_lengths(grades, texts, tasks, *columns.values())
    check_learnable(marks.first, method)
    rule, rows = Rule.of(marks.scale, steps, boundary), marks.graded_rows()
    size = None if budget is None else budget_size(budget, len(rows))
    essays = None if texts is None else measured(texts, language, task, tasks)
    opinions = (paper_opinions if method == "paper" else form_opinions)(essays, columns, marks)[
        rows
    ]
    ungraded = [Doubt(marks.ids[row], "", None) for row in np.flatnonzero(np.isnan(marks.first))]
    marks, remarked = marks[rows], marks.remarked[rows]

    if method == "paper":
        chances = rule.broken(marks.first, np.nan_to_num(opinions.expected)).astype(np.float64)
    else:
        chances = _chances(rule, opinions, marks)
    risks = np.minimum(chances.sum(axis=0), 1.0)
    order = np.lexsort((-np.nan_to_num(np.abs(marks.first - opinions.expected)), -risks))
    if size is None:
        selection = Selection(
            np.where((risks == 1) & (method == "paper"), "risk", ""), marks.chances
        )
    else:
        selection = select(order, remarked, marks.chances, size, random_share, seed)

    informed, found = texts is not None or bool(columns), None
    if raters is not None or remarked.any():
        expected = opinions.expected if informed else np.full(len(marks), np.nan)
        found = weigh_raters(marks, expected, asked=raters is not None)
    level = None if method == "paper" else Level.of(risks, remarked)
    doubts = _doubts(marks, opinions, chances, level, selection, rule, found)
    counts = {
        "assumed": level and level.assumed,
        "few": len(marks) < FEW,
        "open scale": method != "paper" and any(_unseen_steps(rule, len(marks))),
        "fine": rule.boundary is None
        and 1 < rule.steps < len(rule.scale) / 3
        and risks.mean() > 0.3,
        "nothing to go on": not informed,
        "rehearsal": remarked.all(),
        "paper": method == "paper",
        "paper with few": method == "paper" and len(marks) < 200,
        "declined": opinions.declined.sum(),
        "ungraded": len(ungraded),
    }
    values = {"steps": rule.steps, "scale": rule.scale}
    notes = [Message(NOTES[key], count=int(c), **values) for key, c in counts.items() if c]
    expected_found, expected_in_all = (
        level.count(among) if level and len(among) else None
        for among in (risks[selection.how != ""], risks)
    )
    queue = [doubts[row] for row in order] + ungraded
    return Moderation(
        queue, rule, method, expected_found, expected_in_all, found, level, messages=notes
    )


def _chances(rule: Rule, opinions: Opinions, marks: Marks) -> Floats:
    """Two rows: the chances that a second marker lands too far below, and too far above."""
    low, high = rule.tolerated(marks.first)
    rows = np.flatnonzero(~opinions.declined)
    others = np.sort(marks.first[rows])
    # A declined essay is taken to be as likely worthless as to be any other essay of the set.
    below, not_above = np.searchsorted(others, [low, high + 0.5]) / len(others)
    chances: Floats = np.stack([below + (low > 0), 1 - not_above]) / 2
    under, over = _unseen_steps(rule, len(marks))
    first, blind, expected, low, high = (
        under + steps[rows] for steps in (marks.first, marks.blind, opinions.expected, low, high)
    )
    impressions = read_impressions(first, expected, under + len(marks.scale) + over)
    chances[:, rows] = chances_outside(impressions, low, high, blind, marks.raters[rows])
    return chances


def _unseen_steps(rule: Rule, essays: int) -> tuple[int, int]:
    """How many steps to allow for below and above a range that was inferred from few grades."""
    scale, strides = rule.scale, np.diff(rule.scale.points)
    is_guessed_range = scale.note and scale.numeric and np.allclose(strides, strides[0])
    if not is_guessed_range or essays >= FEW or rule.boundary is not None:
        return 0, 0
    return min(rule.steps, int(abs(scale.points[0]) / strides[0])), rule.steps


def _doubts(
    marks: Marks,
    opinions: Opinions,
    chances: Floats,
    level: Level | None,
    selection: Selection,
    rule: Rule,
    severity: Severity | None,
) -> list[Doubt]:
    leanings = {rater.name: rater.leaning for rater in severity.raters} if severity else {}
    telling = telling_features(opinions.features, marks.first, opinions.expected)
    uninformed = opinions.uninformed
    deviant, doubts = np.logical_or(*rule.broken(marks.first, marks.blind)), []
    risks = np.minimum(chances.sum(axis=0), 1.0)
    ends = level.ends(risks).T.tolist() if level else [[None, None]] * len(risks)
    for row, (lower, higher) in enumerate(chances.T.tolist()):
        blind = marks.scale.grade(marks.blind[row])
        doubt = Doubt(
            id=marks.ids[row],
            grade=marks.scale.grade(marks.first[row]),
            risk=float(risks[row]),
            risk_low=ends[row][0],
            risk_high=ends[row][1],
            direction=TOO_HIGH if lower > higher else TOO_LOW if higher > lower else "",
            expected=defined(opinions.expected[row]),
            selected=str(selection.how[row]),
            probability=defined(selection.probabilities[row]),
            earlier_probability=defined(marks.chances[row]),
            blind=blind,
            deviant=bool(deviant[row]) if blind else None,
            rater=marks.raters.name_at(row),
            blind_rater=marks.blind_raters.name_at(row),
        )
        grounds = explain(doubt, rule, not level, telling[row], leanings.get(doubt.rater, ""))
        if level and uninformed[row] and doubt.expected is not None:
            grounds = (Message(GRADE_ALONE, grade=doubt.grade),)
        doubts.append(replace(doubt, grounds=grounds))
    return doubts
