"""How well a scorer agrees with a marker."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from secondreader import metrics, scoring
from secondreader.audit import systems
from secondreader.audit.columns import Codes, Column, check_lengths, essay_ids, or_empty
from secondreader.audit.comparison import Comparison, compare, loss
from secondreader.audit.findings import feature_correlations, largest_disagreements
from secondreader.audit.learning import learning_curve
from secondreader.audit.message import Message
from secondreader.audit.opinions import check_learnable, measured
from secondreader.audit.result import TARGETS, Evaluation, by_groups, notes_on
from secondreader.audit.systems import NAMES, Predictions, cross_validated
from secondreader.audit.verdict import judge
from secondreader.errors import UserError
from secondreader.scale import Floats, Scale, choose_scale
from secondreader.scoring import Measured
from secondreader.translation import _, later


def evaluate(
    grades: Column,
    texts: Sequence[str] | Measured | None = None,
    *,
    ids: Iterable[object] | None = None,
    scale: str | Scale | None = None,
    language: str | None = None,
    task: str | None = None,
    tasks: Sequence[str] | None = None,
    second: Column | None = None,
    train_on: str = "first",
    scores: Column | None = None,
    groups: Mapping[str, Column] | None = None,
    method: str = "default",
    originals: Sequence[str] | None = None,
) -> Evaluation:
    """Cross-validate the scorer on graded essays, or evaluate another system's `scores`.

    Each column has a cell for every essay. docs/python/audit.md describes the arguments.
    """
    n, groups = len(grades), groups or {}
    labels, second_grades = essay_ids(ids, n), or_empty(second, n)
    check_lengths(grades, texts, labels, tasks, second, scores, originals, *groups.values())
    also = [] if scale else systems.as_grades(scores, grades)
    scale = choose_scale(scale, grades, second_grades, also)
    targets = _targets(scale.steps(grades), scale.steps(second_grades), train_on)
    human = targets[train_on]
    raters = targets["first"], targets["second"]
    raters = raters[::-1] if train_on == "second" else raters
    if originals is None and texts is not None and not isinstance(texts, Measured):
        originals = [text if isinstance(text, str) else "" for text in texts]  # pandas has NaN

    essays, copies = None, systems.copies_of(originals or [])
    notes: list[Message] = []
    if scores is not None:
        subject, notes = systems.given(scores, human, scale)
        predicted, human = {"scores": subject}, np.where(np.isnan(subject.scores), np.nan, human)
        if np.isnan(human).all():
            raise UserError(_("No essay has both a grade and a score."))
    elif texts is not None:
        check_learnable(human, method)
        essays, methods = measured(texts, language, task, tasks), [method, "paper", "length"]
        predicted = {
            m: cross_validated(essays, human, scale, m, copies) for m in dict.fromkeys(methods)
        }
    else:
        raise UserError(_("An evaluation needs texts or scores."))
    found = _judged(predicted, human, raters, scale, groups, Message(systems.RESCALED) not in notes)

    subject = next(iter(predicted.values()))
    markers = next((each for each in found.comparisons if each.key == "markers"), None)
    counts = {
        "left out": n - found.subject.n,
        "declined": essays and np.sum(essays.declined & ~np.isnan(human)),
        "copies": essays and copies is not None and n - 1 - copies.max(),
        "no second": second is not None and not markers,
        "some second": markers and markers.n < found.subject.n and markers.n,
        "one grade": found.subject.measures.r.value is None,
    }
    other = None if train_on == "mean" else raters[1]
    found = replace(
        found,
        human=Message(TARGETS[train_on]) if markers else found.human,
        disagreements=largest_disagreements(labels, originals, scale, human, subject.scores, other),
        messages=notes + notes_on(counts, markers),
    )
    if essays is None:
        return found
    mean = np.where(np.isnan(raters[1]), raters[0], (raters[0] + raters[1]) / 2)
    names = scoring.PAPER_FEATURES if method == "paper" else essays.names
    learning = learning_curve(
        partial(systems.trained_on_some, essays, human, scale, method),
        systems.without_copies(human, copies),
        scale,
        with_all=found.subject.measures.quadratic_kappa,
        bar=found.verdict.checks[0].least,
    )
    return replace(
        found,
        by_target=_by_target(essays, targets, scale, method, copies),
        features=feature_correlations(essays, names, scale.to_points(mean)),
        learning=learning,
    )


def _judged(
    predicted: dict[str, Predictions],
    human: Floats,
    raters: tuple[Floats, Floats],
    scale: Scale,
    groups: Mapping[str, Column],
    same_units: bool,
) -> Evaluation:
    """The first of the scorers, beside the others and the second marker, with the verdict."""
    subject = next(iter(predicted.values()))
    comparisons = [
        compare(key, Message(NAMES[key]), scale, human, each.grades, each.scores, raters)
        for key, each in (predicted | {"most_common": systems.most_common(human)}).items()
    ]
    first, second = np.where(np.isnan(human), np.nan, raters)
    markers, lost = None, {}
    if not np.isnan(first + second).all():
        markers = compare("markers", Message(NAMES["markers"]), scale, first, second)
        comparisons.insert(1, markers)
        a, b, grades, scores = scale.to_points([first, second, subject.grades, subject.scores])
        lost["quadratic_kappa"] = loss(metrics.quadratic_kappa, a, b, grades)
        lost["r"] = loss(metrics.correlation, a, b, scores)
    groupings = by_groups(groups, scale, human, subject)
    verdict = judge(comparisons[0], markers, lost.get("quadratic_kappa"), groupings, same_units)
    human_name = Message(later("Marker"))
    return Evaluation(scale, human_name, comparisons, verdict, groupings, [], lost, messages=[])


def _targets(first: Floats, second: Floats, train_on: str) -> dict[str, Floats]:
    targets = {"first": first, "second": second, "mean": np.floor((first + second) / 2)}
    if train_on not in targets:
        raise UserError(_("Train on “first”, “second” or “mean”."))
    if train_on != "first" and np.isnan(targets["mean"]).all():
        raise UserError(_("No essay has both grades."))
    return targets


def _by_target(
    essays: Measured, targets: dict[str, Floats], scale: Scale, method: str, copies: Codes | None
) -> list[Comparison]:
    """The scorer trained and tested on each marker and on their mean, as in the paper."""
    single = np.isnan(targets["mean"])
    found = []
    for key, target in targets.items():
        target = np.where(single, np.nan, target)
        try:
            check_learnable(target, method)
            each = cross_validated(essays, target, scale, method, copies)
        except UserError:  # too few essays have two grades
            return []
        found.append(compare(key, Message(TARGETS[key]), scale, target, each.grades, each.scores))
    return found
