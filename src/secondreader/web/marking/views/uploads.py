"""Bringing a class in: choose, look at the preview, accept."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Case, Count, When
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from secondreader import reading
from secondreader.web import limits
from secondreader.web.accounts.models import Request
from secondreader.web.courses.access import taught_assignment, taught_assignments
from secondreader.web.courses.models import Assignment
from secondreader.web.forms import Form
from secondreader.web.marking import jobs
from secondreader.web.marking.forms import FileField
from secondreader.web.marking.models import Arrival, Job, Upload
from secondreader.web.marking.preview import waiting_hand_ins
from secondreader.web.marking.views.common import posted
from secondreader.web.templating import paginate
from secondreader.web.wording import later

# Over a count. An outcome's own label is for one essay, which Swedish inflects differently.
PLURALS = {
    Arrival.Outcome.NEW: later("New essays"),
    Arrival.Outcome.REFUSED: later("Refused essays"),
}
ROLES = {
    "id": later("Id"),
    "name": later("Name"),
    "text": later("Essay"),
    "grade": later("Grade"),
    "marker": later("Marked by"),
    "group": later("Class"),
    "task": later("Task"),
}


class UploadForm(Form):
    file = FileField(
        (".zip", *reading.TABLE_SUFFIXES, *reading.ESSAY_SUFFIXES),
        label=later("The essays"),
        help_text=later(
            "A zip from Moodle, Canvas or a folder; a table with an essay in each row; or one file."
        ),
    )
    grades = FileField(
        reading.TABLE_SUFFIXES,
        label=later("Grades that are already set"),
        help_text=later("A table with ids or names, or Moodle's grading worksheet."),
        required=False,
    )
    group = forms.CharField(
        label=later("Class"),
        help_text=later("A name such as 9B, if several classes share this assignment."),
        max_length=150,
        required=False,
    )

    def __init__(self, *args: Any, assignment: Assignment) -> None:
        super().__init__(*args)
        if (tasks := assignment.tasks.all()).count() > 1:
            self.fields["task"] = forms.ModelChoiceField(
                tasks,
                label=later("Task"),
                help_text=later("For those essays that have no column to say which."),
                empty_label=None,
            )


class ColumnsForm(Form):
    def __init__(self, data: Any, files: Any, upload: Upload) -> None:
        super().__init__(data, files, initial=upload.columns, auto_id="column_%s")
        choices = [("", "–"), *((heading, heading[:60]) for heading in upload.headings if heading)]
        for role, label in ROLES.items():
            self.fields[role] = forms.ChoiceField(label=label, choices=choices, required=False)


class AcceptForm(Form):
    with_grades = forms.BooleanField(label=later("Bring in the grades too"), required=False)
    marker = forms.CharField(
        label=later("Who set the grades?"),
        help_text=later("That person is never given these essays to re-mark."),
        max_length=150,
        required=False,
    )


def _upload(request: Request, upload_id: int) -> Upload:
    uploads = Upload.objects.filter(assignment__in=taught_assignments(request.user))
    return get_object_or_404(uploads.select_related("assignment__course"), pk=upload_id)


def _read(request: Request, upload: Upload) -> HttpResponse:
    return redirect(
        jobs.start(Job.Kind.PREVIEW, upload.assignment, request.user, upload_id=upload.pk)
    )


def _leave_ready(upload: Upload, state: Upload.State, **fields: Any) -> bool:
    """Only one of two clicks gets through."""
    ready = Upload.objects.filter(pk=upload.pk, state=Upload.State.READY)
    return bool(ready.update(state=state, **fields))


def upload(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = UploadForm(*posted(request), assignment=assignment)
    if not form.is_valid():
        waiting = waiting_hand_ins(assignment).count()
        context = {"assignment": assignment, "form": form, "waiting": waiting}
        return render(request, "marking/upload.html", context)
    limits.CLASS_UPLOADS.spend(request.user.pk)
    data = form.cleaned_data
    task = data.get("task") or assignment.tasks.all()[0]
    with transaction.atomic():
        upload = assignment.uploads.create(user=request.user, task=task, group=data["group"])
        for file in filter(None, [data["file"], data["grades"]]):
            upload.files.create(name=file.name, content=file.content)
        return _read(request, upload)


@require_POST
def hand_ins(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    with transaction.atomic():
        assignment.uploads.filter(files=None, state=Upload.State.READY).delete()
        upload = assignment.uploads.create(user=request.user, task=assignment.tasks.all()[0])
        return _read(request, upload)


def preview(request: Request, upload_id: int) -> HttpResponse:
    upload = _upload(request, upload_id)
    columns = ColumnsForm(*posted(request), upload)
    if columns.is_valid():
        with transaction.atomic():
            if _leave_ready(upload, Upload.State.READING, columns=columns.cleaned_data):
                return _read(request, upload)
    if upload.state != Upload.State.READY:
        return redirect("marking:essays", upload.assignment_id)
    counts = dict(upload.arrivals.order_by().values_list("outcome").annotate(Count("pk")))
    arrivals = upload.arrivals.annotate(start=Left("body", 90)).defer("body", "footnotes")
    notable_first = Case(When(remark="", then=1), default=0)
    graded = upload.arrivals.exclude(grade="").exclude(outcome=Arrival.Outcome.SAME)
    context = {
        "upload": upload,
        "assignment": upload.assignment,
        "files": list(upload.files.values_list("name", flat=True)),
        "counts": [
            (PLURALS.get(kind, kind.label), counts[kind])
            for kind in Arrival.Outcome
            if kind in counts
        ],
        "has_news": bool(counts.keys() - {"refused", "same"})
        or upload.arrivals.filter(outcome="same", draft__isnull=False).exists(),
        "has_grades": graded.exists(),
        "lacks_marker": graded.filter(marker="").exists(),
        "page": paginate(request, arrivals.order_by(notable_first, "id")),
        "columns": columns,
        "form": AcceptForm(initial={"with_grades": True, "marker": request.user.name}),
    }
    return render(request, "marking/preview.html", context)


@require_POST
def accept(request: Request, upload_id: int) -> HttpResponse:
    upload = _upload(request, upload_id)
    form = AcceptForm(request.POST)
    with transaction.atomic():
        if form.is_valid() and _leave_ready(upload, Upload.State.ACCEPTED):
            data = form.cleaned_data
            marker = (data["marker"] or request.user.name) if data["with_grades"] else None
            arguments = {"upload_id": upload.pk, "marker": marker}
            return redirect(
                jobs.start(Job.Kind.INTAKE, upload.assignment, request.user, **arguments)
            )
    return redirect(upload)


@require_POST
def discard(request: Request, upload_id: int) -> HttpResponse:
    upload = _upload(request, upload_id)
    Upload.objects.filter(pk=upload.pk, state=Upload.State.READY).delete()
    return redirect("marking:essays", upload.assignment_id)
