"""Taking grades out. Each comes from `Essay.final_grade`, which only a person can have set."""

import tempfile
import zipfile
from collections.abc import Iterator

from django.db.models import Count, Q, QuerySet, Sum
from django.template.loader import render_to_string
from django.urls import reverse
from markupsafe import Markup

from secondreader import reading
from secondreader.errors import UserError
from secondreader.files import safe_name
from secondreader.reports.feedback import feedback_report
from secondreader.scale import parse_scale
from secondreader.scale.cells import key_of
from secondreader.translation import _, speaking
from secondreader.web.courses.models import Assignment
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.jobs import BATCH
from secondreader.web.marking.models import Essay, Job

PART_BYTES = 4 * 2**20


def of_group(assignment: Assignment, group: str) -> QuerySet[Essay]:
    essays = assignment.essays.select_related("remark").defer("remark__reason")
    return essays.filter(group=group) if group else essays


def grade_table(assignment: Assignment, group: str, suffix: str) -> bytes:
    scale, aspects = parse_scale(assignment.scale), list(assignment.aspects.all())
    headings = ["Id", _("Name"), _("Class"), _("Grade"), *(aspect.name for aspect in aspects)]

    def rows() -> Iterator[list[object]]:
        for essay in of_group(assignment, group).iterator(BATCH):
            grade = essay.final_grade
            grades = [grade, *(essay.aspects.get(a.key, "") if grade else "" for a in aspects)]
            cells = map(scale.cell, grades)
            comment = essay.comment if grade else ""
            yield [essay.key, essay.name, essay.group, *cells, comment, essay.marker, status(essay)]

    return reading.table_bytes(
        suffix, [*headings, _("Comment"), _("Marked by"), _("Status")], rows()
    )


def status(essay: Essay) -> str:
    if essay.is_in_moderation:
        return _("In moderation")
    if not essay.grade:
        return _("Not graded")
    return _("Moderated") if hasattr(essay, "remark") else _("Graded")


def worksheet(assignment: Assignment, group: str, file: reading.File) -> tuple[bytes, list[str]]:
    """The teacher's Moodle worksheet with the final grades, and what they should know first."""
    if not reading.is_worksheet(file):
        raise UserError(_("{file}: This is not a grading worksheet from Moodle.", file=file.name))
    scale, essays = parse_scale(assignment.scale), list(of_group(assignment, group))
    joined = reading.join_grades([reading.Essay(e.key, "", e.name) for e in essays], file)
    rows = {row.source: row for row in reading.Table(file)}
    grades: dict[str, str | float] = {}
    comments, missing, overwritten = {}, [], []
    for essay, match in zip(essays, joined.essays, strict=True):
        step, row = scale.step(essay.final_grade), rows.get(match.grade_source)
        if step is not None and row is None:
            missing.append(essay)
        elif step is not None and row is not None:
            grade = essay.final_grade if joined.maximum is None else scale.points[step]
            grades[row.id], comments[row.id] = grade, essay.comment
            if row.grade and key_of(row.grade) != key_of(grade):
                overwritten.append(essay)
    if not grades:
        raise UserError(_("Nobody in the worksheet has a final grade here."))
    doubts = []
    if missing:
        doubts.append(
            _("These have a grade but no row in the worksheet: {names}.", names=_some(missing))
        )
    if overwritten:
        doubts.append(
            _("These have another grade in the worksheet: {names}.", names=_some(overwritten))
        )
    if joined.maximum not in (None, scale.points[-1]):
        doubts.append(
            _(
                "The worksheet's maximum is {maximum:g}, but the top grade here is worth {top:g}.",
                maximum=joined.maximum,
                top=scale.points[-1],
            )
        )
    return reading.fill_worksheet(file, grades, comments), doubts


def _some(essays: list[Essay], most: int = 20) -> str:
    return ", ".join(essay.label for essay in essays[:most]) + (" …" if essays[most:] else "")


def write_reports(job: Job, group: str, with_grades: str) -> str:
    """A zip with a report for each pupil. It is kept in the database, where erasure reaches it.

    `with_grades` is the `edition` of the grades that were asked for, or blank for none.
    """
    job.parts.all().delete()
    essays, brief = of_group(job.assignment, group).select_related("text"), Brief(job.assignment)
    aspects, ids = list(job.assignment.aspects.all()), list(essays.values_list("pk", flat=True))
    names: set[str] = set()
    left_out = []
    with tempfile.TemporaryFile() as archive:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
            for start in range(0, len(ids), BATCH):
                job.advance(start, len(ids))
                for essay in essays.filter(pk__in=ids[start : start + BATCH]):
                    try:
                        feedback = brief.feedback(essay)
                    except UserError as error:
                        left_out.append(f"{essay}: {error}")
                        continue
                    marks = ""
                    if with_grades and essay.final_grade:
                        with speaking(brief.language):
                            context = {"essay": essay, "aspects": aspects}
                            marks = render_to_string("marking/report_marks.html", context)
                    report = feedback_report(feedback, name=str(essay), preface=Markup(marks))
                    files.writestr(f"{safe_name(_whose(essay), names)}.html", report)
            if left_out:
                files.writestr(_("left out") + ".txt", "\n".join(left_out))
        archive.seek(0)
        while content := archive.read(PART_BYTES):
            job.parts.create(content=content)
    return reverse("marking:export", args=[job.assignment_id])


def _whose(essay: Essay) -> str:
    return " ".join(dict.fromkeys(filter(None, [essay.group, essay.name, essay.key])))


def current_reports(assignment: Assignment) -> QuerySet[Job]:
    """Zips that are on offer: not one with grades, once any essay's marks have changed."""
    written = assignment.jobs.filter(kind=Job.Kind.REPORTS, state=Job.State.DONE)
    return written.filter(
        Q(arguments__with_grades="") | Q(arguments__with_grades=edition(assignment))
    )


def edition(assignment: Assignment) -> str:
    """It changes whenever an essay's marks do, or whether they are final."""
    held = Count("pk", filter=Essay.IN_MODERATION)
    totals = assignment.essays.aggregate(versions=Sum("version"), held=held, chosen=Count("remark"))
    return "v{versions} {held} {chosen}".format(**totals)
