"""The scorers that an evaluation sets against the marker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from secondreader import scoring
from secondreader.audit.columns import Codes, Column, numbers
from secondreader.audit.message import Message
from secondreader.errors import UserError
from secondreader.scale import Floats, Scale, infer_scale
from secondreader.scoring import Measured
from secondreader.translation import later

NAMES = {
    "default": later("Default scorer"),
    "paper": later("The paper's method"),
    "length": later("Length alone"),
    "most_common": later("Most common grade"),
    "scores": later("The given scores"),
    "markers": later("Second marker"),
}
RESCALED = later(
    "The scores are not grades, so they were given the grades' mean and spread. Their mean "
    "difference therefore shows nothing."
)
OFF_THE_SCALE = later(
    "Scores more than a step beyond the ends of the scale: {count}. Are they in the grades' units?"
)


@dataclass(frozen=True)
class Predictions:
    grades: Floats
    scores: Floats  # continuous steps


def cross_validated(
    essays: Measured, steps: Floats, scale: Scale, method: str, copies: Codes | None = None
) -> Predictions:
    """Leave-one-out predictions, in which a declined essay gets the lowest grade."""
    held = scoring.held_out(essays, steps, scale, method=method, groups=copies)
    return Predictions(np.nan_to_num(held.grade), np.nan_to_num(held.score))


def trained_on_some(
    essays: Measured, steps: Floats, scale: Scale, method: str, shown: Codes, hidden: Codes
) -> Floats:
    """The grades that the hidden essays get from a model trained on those shown."""
    some = replace(essays, evidence=[essays.evidence[row] for row in [*shown, *hidden]])
    known = np.append(steps[shown], np.full(len(hidden), np.nan))
    return cross_validated(some, known, scale, method).grades[len(shown) :]


def copies_of(texts: Sequence[str]) -> Codes | None:
    """A code for each distinct text if some occur twice, so that no copy vouches for another."""
    codes: dict[str | int, int] = {}
    found = [codes.setdefault(text.strip() or row, len(codes)) for row, text in enumerate(texts)]
    return np.array(found) if len(codes) < len(found) else None


def without_copies(steps: Floats, copies: Codes | None) -> Floats:
    """The steps, with only the first graded copy of each text kept."""
    if copies is None:
        return steps
    graded, kept = np.flatnonzero(~np.isnan(steps)), np.full(len(steps), np.nan)
    firsts = graded[np.unique(copies[graded], return_index=True)[1]]
    kept[firsts] = steps[firsts]
    return kept


def most_common(steps: Floats) -> Predictions:
    grades = np.full(len(steps), float(np.bincount(steps[~np.isnan(steps)].astype(int)).argmax()))
    return Predictions(grades, grades)


def as_grades(scores: Column | None, grades: Column) -> Column:
    """The scores if they are the markers' kind of grade, for then they too show the scale.

    Otherwise a 5 would be cut down to 4, and agree with it, where no marker happened to give a 5.
    """
    if scores is None:
        return []
    try:
        own, joint = infer_scale(grades), infer_scale(grades, scores)
    except UserError:
        return []
    steps = own.from_points(joint.points)
    near = steps[0] >= -2 and steps[-1] <= len(own) + 1
    whole = any(np.allclose(each, np.round(each)) for each in (steps, joint.points))
    return scores if not own.numeric or (near and whole) else []


def given(column: Column, human: Floats, scale: Scale) -> tuple[Predictions, list[Message]]:
    """Another system's scores: grades, or numbers."""
    notes = []
    if scale.numeric:
        scores = scale.from_points(numbers(column))
        if beyond := int(np.sum((scores < -1) | (scores > len(scale)))):
            notes.append(Message(OFF_THE_SCALE, count=beyond))
    elif _are_numbers(column) and not _are_numbers(scale.grades):
        scores = numbers(column)
        if (both := ~np.isnan(scores + human)).any():
            standard = (scores - scores[both].mean()) / (scores[both].std() or 1.0)
            scores = human[both].mean() + human[both].std() * standard
        notes.append(Message(RESCALED))
    else:
        scores = scale.steps(column)
    return Predictions(scale.nearest(scores), scores), notes


def _are_numbers(column: Column) -> bool:
    try:
        numbers(column)
    except UserError:
        return False
    return True
