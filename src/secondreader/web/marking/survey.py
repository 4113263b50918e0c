"""The job that catches up with a class: each essay's analysis and opinion, then the summary."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from secondreader.batch import attempt
from secondreader.errors import UserError
from secondreader.feedback import digest, summarise_class
from secondreader.reports.feedback import class_view
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.marking import grading, jobs, opinions
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.languages import in_each_language
from secondreader.web.marking.models import Entry, Essay, Job, Lesson, Opinion, Setup, Text


def start(assignment: Assignment, user: User) -> Job:
    return jobs.start(Job.Kind.SURVEY, assignment, user)


def start_over(assignment: Assignment, user: User) -> Job:
    """For when the task, its sources or the word limit have changed."""
    ids = list(assignment.essays.values_list("pk", flat=True))
    for batch in jobs.batches(ids):
        Text.objects.filter(essay__in=batch).update(digest=None)
    return start(assignment, user)


def forget(essay: Essay) -> None:
    """Drop what was made of an essay that has changed. The next survey makes it again."""
    Text.objects.filter(essay=essay).update(digest=None)
    Opinion.objects.filter(essay=essay).delete()
    essay.lessons.filter(held_out__isnull=False).update(held_out={})


def survey(job: Job) -> str | None:
    """One batch at a time, so that other teachers' jobs get their turn."""
    setup, _is_new = Setup.objects.get_or_create(assignment=job.assignment)
    essays = job.assignment.essays.select_related("text")
    unjudged = essays.none()
    if setup.model_id:
        # Not a correlated subquery: SQLite would go through all the lessons for each essay.
        changed = Lesson.objects.filter(model=setup.model_id, held_out={}).values("essay")
        unjudged = essays.filter(opinion__isnull=True).exclude(pk__in=changed)
    unanalysed = essays.filter(text__digest__isnull=True)
    left = unanalysed.count() + unjudged.count()
    job.advance(max(job.total - left, 0), max(job.total, left))

    if batch := list(unjudged[: jobs.BATCH]):
        judge(batch, setup)
    elif batch := list(unanalysed[: jobs.BATCH]):
        _analyse(batch, job.assignment)
    else:
        digests = essays.values_list("text__digest", flat=True).iterator(jobs.BATCH)
        summary = summarise_class(filter(None, digests))
        written = in_each_language(lambda: str(class_view(summary))) if summary.essays else {}
        Setup.objects.filter(pk=setup.pk).update(summary=written)
        return reverse("marking:overview", args=[job.assignment_id])
    return None


def _unchanged(essays: list[Essay]) -> QuerySet[Essay]:
    """Those that are still as they were read, held until the transaction ends."""
    now = Essay.objects.filter(pk__in=[essay.pk for essay in essays]).select_for_update()
    then = {essay.pk: essay.as_read for essay in essays}
    return Essay.objects.filter(pk__in=[e.pk for e in now if e.as_read == then[e.pk]])


def _analyse(essays: list[Essay], assignment: Assignment) -> None:
    brief = Brief(assignment)
    # What is off the task is told by the class's own words, so a late essay needs company.
    others = assignment.essays.exclude(pk__in=[essay.pk for essay in essays])
    company = others.select_related("text")[: jobs.BATCH - len(essays)]
    all_flags = brief.measure([*essays, *company]).flags
    all_feedback = attempt(brief.feedback_on_each, essays)
    for essay, flags, feedback in zip(essays, all_flags, all_feedback, strict=False):
        essay.text.flags = list(flags)
        # An essay that is empty, or in another language, has flags that say so.
        essay.text.digest = {} if isinstance(feedback, UserError) else digest(feedback)
    with transaction.atomic():
        unchanged = _unchanged(essays)
        kept = set(unchanged.values_list("pk", flat=True))
        for text in (essay.text for essay in essays if essay.pk in kept):
            text.save(update_fields=["digest", "flags"])
        unchanged.update(flagged=False)
        unchanged.filter(pk__in=[e.pk for e in essays if e.text.flags]).update(flagged=True)


def judge(essays: list[Essay], setup: Setup) -> None:
    assert setup.model
    formed = opinions.form(setup.model, essays, Brief(setup.assignment))
    with transaction.atomic():
        if not Setup.objects.select_for_update().filter(pk=setup.pk, model=setup.model):
            return
        unchanged = _unchanged(essays)
        grading.anchor(unchanged)
        kept = set(unchanged.values_list("pk", flat=True))
        formed = [opinion for opinion in formed if opinion.essay_id in kept]
        Opinion.objects.bulk_create(formed)
        Entry.objects.bulk_create(
            Entry.of(opinion.essay, Entry.Kind.OPINION, str(setup.model), value=str(opinion))
            for opinion in formed
        )
