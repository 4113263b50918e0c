"""Taking grades and feedback out."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from secondreader.errors import UserError
from secondreader.scale import parse_scale
from secondreader.translation import _
from secondreader.web.accounts.models import Request
from secondreader.web.courses.access import taught_assignment
from secondreader.web.courses.models import Assignment
from secondreader.web.forms import Form
from secondreader.web.marking import exports, jobs
from secondreader.web.marking.forms import FileField, group_names
from secondreader.web.marking.models import Entry, Essay, Job
from secondreader.web.marking.preview import waiting_hand_ins
from secondreader.web.marking.views.common import download, tab
from secondreader.web.wording import later


class GroupForm(Form):
    """Offers a choice of class where there are several."""

    def __init__(self, data: Any = None, files: Any = None, *, groups: list[str]) -> None:
        super().__init__(data, files, auto_id=f"{type(self).__name__}_%s")
        if groups:
            choices = [("", _("All classes")), *((group, group) for group in groups)]
            self.fields["group"] = forms.ChoiceField(
                label=_("Class"), choices=choices, required=False
            )

    @property
    def group(self) -> str:
        return str(self.cleaned_data.get("group", ""))


class WorksheetForm(GroupForm):
    file = FileField((".csv",), label=later("The grading worksheet from Moodle"))
    anyway = forms.BooleanField(label=later("Fill it in all the same"), required=False)


class ReportsForm(GroupForm):
    with_grades = forms.BooleanField(
        label=later("Put the final grade and comment in each report"), required=False
    )


def _page(
    request: Request,
    assignment: Assignment,
    worksheet: WorksheetForm | None = None,
    doubts: list[str] | None = None,
) -> HttpResponse:
    groups = group_names(assignment)
    counts = assignment.essays.aggregate(
        all=Count("pk"),
        final=Count("pk", filter=Essay.FINAL),
        moderation=Count("pk", filter=Essay.IN_MODERATION),
    )
    return tab(
        request,
        "export",
        assignment,
        counts=counts,
        waiting=waiting_hand_ins(assignment).count(),
        scale=parse_scale(assignment.scale),
        table=GroupForm(groups=groups),
        worksheet=worksheet or WorksheetForm(groups=groups),
        doubts=doubts,
        reports=ReportsForm(groups=groups),
        written=exports.current_reports(assignment).last(),
    )


@require_safe
def export(request: Request, assignment_id: int) -> HttpResponse:
    return _page(request, taught_assignment(request, assignment_id))


@require_POST
def grades(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = GroupForm(request.POST, groups=group_names(assignment))
    if not form.is_valid():
        return redirect("marking:export", assignment.pk)
    suffix = ".csv" if "csv" in request.POST else ".xlsx"
    content = exports.grade_table(assignment, form.group, suffix)
    Entry.of(assignment, Entry.Kind.EXPORTED, request.user, value=suffix[1:]).save()
    return download(f"{assignment} {form.group} - {_('grades')}{suffix}", content)


@require_POST
def worksheet(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = WorksheetForm(request.POST, request.FILES, groups=group_names(assignment))
    doubts = None
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            content, doubts = exports.worksheet(assignment, form.group, file)
        except UserError as error:
            form.add_error("file", str(error))
        else:
            if not doubts or form.cleaned_data["anyway"]:
                Entry.of(assignment, Entry.Kind.EXPORTED, request.user, value="Moodle").save()
                return download(file.name, content)
    return _page(request, assignment, form, doubts)


@require_POST
def write_reports(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = ReportsForm(request.POST, groups=group_names(assignment))
    if not form.is_valid():
        return redirect("marking:export", assignment.pk)
    assignment.jobs.filter(kind=Job.Kind.REPORTS, state=Job.State.DONE).delete()
    edition = exports.edition(assignment) if form.cleaned_data["with_grades"] else ""
    arguments = {"group": form.group, "with_grades": edition}
    return redirect(jobs.start(Job.Kind.REPORTS, assignment, request.user, **arguments))
