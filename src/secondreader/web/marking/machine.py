"""Training a model on the grades so far, checking it, and taking a model into use."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from secondreader.errors import UserError
from secondreader.scale import parse_scale
from secondreader.translation import _
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.marking import grading, opinions, survey
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.languages import in_each_language
from secondreader.web.marking.models import Entry, Essay, Job, Lesson, Model, Opinion, Setup


def pooled(job: Job, pool: Sequence[int]) -> list[Assignment]:
    """The job's assignment, and after it the others of the pool."""
    others = Assignment.objects.filter(pk__in=pool, language=job.assignment.language)
    return [job.assignment, *others.filter(scale=job.assignment.scale)]


def as_they_are_now(essays: Sequence[Essay], pool: Sequence[Assignment]) -> dict[int, Essay]:
    """The same essays by id, held until the transaction ends. Nothing may come of an erased one."""
    held = Essay.objects.filter(assignment__in=pool).select_for_update()
    now = held.only("assignment", "grade", "fingerprint", "task", "disregard_spelling").in_bulk()
    if any(essay.pk not in now for essay in essays):
        raise UserError(_("An essay was erased in the meantime. Start again."))
    return now


def train(job: Job, pool: Sequence[int]) -> str:
    from secondreader import audit, scoring
    from secondreader.reports.audit import evaluation_report

    assignments = pooled(job, pool)
    scale = parse_scale(job.assignment.scale)
    essays = list(Essay.objects.filter(assignment__in=assignments).select_related("text", "remark"))
    grades = [essay.own_grade if essay.grade else "" for essay in essays]
    measured = Brief(*assignments).measure(essays, job.advance)
    job.advance(0, 0)  # the rest cannot be counted
    content = scoring.train(measured, grades, scale).to_bytes()
    held_out = scoring.held_out_opinions(measured, grades, scale)
    # Essays that were re-marked for being doubtful would make people look worse than they are.
    second = [e.remark.grade if hasattr(e, "remark") and e.remark.at_random else "" for e in essays]
    evaluation = audit.evaluate(
        grades,
        measured,
        ids=[str(essay) for essay in essays],
        scale=scale,
        originals=[essay.text.body for essay in essays],
        second=second if any(second) else None,
    )
    reports = in_each_language(lambda: str(evaluation_report(evaluation).fragment()))

    with transaction.atomic():
        now = as_they_are_now(essays, assignments)
        model = _create(job.assignment, content, sum(map(bool, grades)))
        model.verdict, model.reports = evaluation.verdict.outcome, reports
        model.save()
        model.pool.set(assignments)
        lessons = [Lesson(model=model, essay=essay) for essay in essays]
        for lesson, grade, opinion in zip(lessons, grades, held_out, strict=True):
            if grade:
                is_same = now[lesson.essay_id].as_read == lesson.essay.as_read
                lesson.held_out = opinions.stored(opinion) if is_same else {}
        Lesson.objects.bulk_create(lessons)
        grading.anchor(Essay.objects.filter(assignment__in=assignments))  # the report tells
        if model.verdict != "poor":
            use(model, job.assignment, job.user)
    return model.get_absolute_url()


def _create(assignment: Assignment, content: bytes, essays: int) -> Model:
    checksum = hashlib.sha256(content).hexdigest()
    return Model.objects.create(
        assignment=assignment, content=content, checksum=checksum, essays=essays
    )


def receive(content: bytes, assignment: Assignment) -> Model:
    """An uploaded model, if it suits the assignment."""
    from secondreader import scoring

    scorer = scoring.Model.from_bytes(content)
    if scorer.encoder is not None:  # it names a folder to load, or something to download
        raise UserError(_("A model that needs an encoder can be used on the command line only."))
    if scorer.warnings:
        raise UserError(" ".join(scorer.warnings))
    if scorer.language != assignment.language:
        raise UserError(_("The model was trained on essays in another language."))
    if scorer.scale != parse_scale(assignment.scale):
        raise UserError(
            _("The model was trained for another scale than {scale}.", scale=assignment.scale)
        )
    # A copy of one that learnt from these essays would echo their grades. The original does not.
    ours = Model.objects.filter(Q(assignment=assignment) | Q(pool=assignment))
    known = ours.filter(checksum=hashlib.sha256(content).hexdigest()).first()
    return known or _create(assignment, content, scorer.essays)


@transaction.atomic
def use(model: Model | None, assignment: Assignment, user: User) -> None:
    Setup.objects.update_or_create(assignment=assignment, defaults={"model": model})
    Opinion.objects.filter(essay__assignment=assignment).delete()
    Entry.of(assignment, Entry.Kind.MODEL, user, value=str(model or "–")).save()
    if model:
        survey.start(assignment, user)
