"""The class as a whole."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from secondreader.translation import _, _n
from secondreader.web.accounts.models import Request
from secondreader.web.courses.access import taught_assignment
from secondreader.web.courses.models import Assignment
from secondreader.web.drafts.models import HandIn
from secondreader.web.forms import Form
from secondreader.web.marking import access, grading, opinions, survey
from secondreader.web.marking.forms import group_names
from secondreader.web.marking.languages import in_spoken_language
from secondreader.web.marking.models import Aspect, Essay, Setup, Upload
from secondreader.web.marking.names import folded
from secondreader.web.marking.preview import waiting_hand_ins
from secondreader.web.marking.views.common import posted, tab
from secondreader.web.templating import paginate
from secondreader.web.wording import later

FILTERS = {
    "ungraded": (later("To grade"), ~Essay.GRADED),
    "graded": (later("With a grade"), Essay.GRADED),
    "flagged": (later("With a flag"), Q(flagged=True)),
    "moderation": (later("In moderation"), Essay.IN_MODERATION),
    "unreleased": (later("To release"), Essay.UNRELEASED),
}
MOST_ASPECTS, MOST_FLAGGED = 8, 10


@require_safe
def essays(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    shown = assignment.essays.select_related("remark")
    if request.GET.get("show") in FILTERS:
        shown = shown.filter(FILTERS[request.GET["show"]][1])
    if group := request.GET.get("group", "").replace("\0", ""):
        shown = shown.filter(group=group)
    for word in folded(request.GET.get("name", "")).split()[:5]:
        shown = shown.filter(search__contains=word)
    counts = {name: Count("pk", filter=condition) for name, (_label, condition) in FILTERS.items()}
    return tab(
        request,
        "essays",
        assignment,
        page=paginate(request, shown),
        counts=assignment.essays.aggregate(all=Count("pk"), **counts),
        filters={name: label for name, (label, _condition) in FILTERS.items()},
        groups=group_names(assignment),
        first=assignment.essays.filter(grade="").first(),
        waiting=waiting_hand_ins(assignment).count(),
        uploads=assignment.uploads.filter(state=Upload.State.READY),
    )


@require_safe
def overview(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    assert assignment.course
    students = assignment.course.students.all()
    hand_ins = HandIn.objects.filter(work__assignment=assignment)
    linked = assignment.essays.exclude(author=None).values("author")
    absent = students.exclude(pk__in=hand_ins.values("work__author")).exclude(pk__in=linked)
    flagged = assignment.essays.filter(flagged=True)
    setup = Setup.objects.filter(assignment=assignment).first()
    return tab(
        request,
        "overview",
        assignment,
        essays=assignment.essays.count(),
        students=students.count(),
        absent=paginate(request, absent),
        late=hand_ins.filter(at__gt=assignment.deadline).count() if assignment.deadline else 0,
        flagged=[
            (essay, opinions.flag_messages(essay.text.flags))
            for essay in flagged.select_related("text")[:MOST_FLAGGED]
        ],
        flagged_count=flagged.count(),
        summary=in_spoken_language(setup.summary) if setup else None,
    )


@require_POST
def analyse_again(request: Request, assignment_id: int) -> HttpResponse:
    return redirect(survey.start_over(taught_assignment(request, assignment_id), request.user))


class AspectsForm(Form):
    """A field for each aspect, and a few empty ones."""

    def __init__(self, *args: Any, assignment: Assignment) -> None:
        super().__init__(*args)
        self.assignment, aspects = assignment, list(assignment.aspects.all())
        self.aspects = {aspect.key: aspect for aspect in aspects}
        for number in range(min(3, MOST_ASPECTS - len(aspects))):
            self.aspects[f"new-{number}"] = Aspect(assignment=assignment)
        for number, (name, aspect) in enumerate(self.aspects.items(), 1):
            label = _("Aspect {number}", number=number)
            self.fields[name] = forms.CharField(
                label=label, initial=aspect.name, max_length=40, required=False
            )

    def clean(self) -> None:
        for name, aspect in self.aspects.items():
            graded = self.assignment.essays.filter(aspects__has_key=aspect.key)
            if aspect.pk and self.cleaned_data.get(name) == "" and graded.exists():
                self.add_error(name, _("This aspect has grades, so it can only be renamed."))

    @transaction.atomic
    def save(self) -> None:
        for name, aspect in self.aspects.items():
            aspect.name = self.cleaned_data[name]
            if aspect.name:
                aspect.save()
            elif aspect.pk:
                aspect.delete()


def aspects(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = AspectsForm(*posted(request), assignment=assignment)
    if form.is_valid():
        form.save()
        return redirect("marking:essays", assignment.pk)
    return render(request, "marking/aspects.html", {"assignment": assignment, "form": form})


def release(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    if request.method != "POST":
        context = {
            "assignment": assignment,
            "due": assignment.essays.filter(Essay.UNRELEASED).count(),
            "waiting": waiting_hand_ins(assignment).count(),
        }
        return render(request, "marking/release.html", context)
    count = grading.release(assignment.essays.all(), request.user)
    messages.success(
        request, _n("{count} grade is released.", "{count} grades are released.", count)
    )
    return redirect("marking:essays", assignment.pk)


@require_safe
def log(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    page = paginate(request, assignment.log.values_list("pk", flat=True))
    entries = access.log_for(request.user, assignment.log.filter(pk__in=list(page)))
    return tab(request, "log", assignment, page=page, entries=entries)
