"""A model's opinion, as it is stored and as it is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django.db.models import Count

from secondreader.scale import parse_scale
from secondreader.translation import _
from secondreader.web.courses.models import Assignment
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.models import Essay, Model, Opinion

if TYPE_CHECKING:
    from secondreader import scoring

MOST_REASONS = 4


def stored(opinion: scoring.Opinion) -> dict[str, Any]:
    """A range and its reasons. The single grade is left out, as it would be taken for an answer."""
    return {
        "low": opinion.low or "",
        "high": opinion.high or "",
        "reasons": [[reason.aspect, reason.amount] for reason in opinion.reasons],
        "flags": list(opinion.flags),
    }


def form(model: Model, essays: list[Essay], brief: Brief) -> list[Opinion]:
    from secondreader import scoring

    lessons = model.lessons.filter(essay__in=essays).values_list("essay", "held_out")
    fields = {pk: held_out for pk, held_out in lessons if held_out}
    if unseen := [essay for essay in essays if essay.pk not in fields]:
        opinions = scoring.Model.from_bytes(bytes(model.content)).opinions(
            [essay.text.body for essay in unseen],
            tasks=brief.scoring_tasks(unseen),
            disregard_spelling=[essay.disregard_spelling for essay in unseen],
        )
        fields |= zip((essay.pk for essay in unseen), map(stored, opinions), strict=True)
    return [Opinion(essay=essay, model=model, **fields[essay.pk]) for essay in essays]


def reasons(opinion: Opinion) -> list[tuple[str, float]]:
    """The weightiest reasons in a teacher's words, each with what it adds or takes away."""
    from secondreader.scoring.catalogue import ASPECTS

    # An aspect that an older version stored may since have gone.
    known = [(_(ASPECTS[key]), amount) for key, amount in opinion.reasons if key in ASPECTS]
    return [(label, amount) for label, amount in known if round(amount, 1)][:MOST_REASONS]


def standing(opinion: Opinion, essay: Essay) -> str:
    """Where the essay's grade lies against the range."""
    scale = parse_scale(essay.assignment.scale)
    grade, low, high = scale.steps([essay.grade, opinion.low, opinion.high])
    if grade > high:
        return _("The grade {grade} is above that range.", grade=essay.grade)
    if grade < low:
        return _("The grade {grade} is below that range.", grade=essay.grade)
    return _("The grade {grade} is within that range.", grade=essay.grade)


def track_record(assignment: Assignment) -> tuple[int, int]:
    """How many of people's own grades lie within the model's range, and how many there are."""
    scale = parse_scale(assignment.scale)
    given = Opinion.objects.filter(essay__assignment=assignment).exclude(low="")
    given = given.exclude(essay__own_grade="").exclude(essay__grade="")
    within = total = 0
    for *grades, count in given.values_list("low", "essay__own_grade", "high").annotate(
        Count("pk")
    ):
        low, grade, high = scale.steps(grades)
        within, total = within + count * bool(low <= grade <= high), total + count
    return within, total


def flag_messages(flags: list[str]) -> list[str]:
    from secondreader.scoring import Flag

    return [flag.message for flag in Flag if flag in flags]
