"""Marking one essay."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from secondreader.errors import UserError
from secondreader.reports.feedback import Views
from secondreader.scale import parse_scale
from secondreader.translation import _
from secondreader.web.accounts.models import Request, User
from secondreader.web.forms import Form
from secondreader.web.marking import access, grading, opinions, survey
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.forms import AccountField, GradeField, GradeForm
from secondreader.web.marking.models import Essay, Opinion, Setup
from secondreader.web.marking.preview import waiting_hand_ins
from secondreader.web.marking.views.common import posted
from secondreader.web.wording import later

HISTORY = 20


class MarkForm(GradeForm):
    def __init__(self, *args: Any, essay: Essay) -> None:
        scale = parse_scale(essay.assignment.scale)
        initial = {"version": essay.version, "grade": essay.grade, "comment": essay.comment}
        super().__init__(*args, scale=scale, required=False, initial=initial | essay.aspects)
        self.aspects = {aspect.key: aspect for aspect in essay.assignment.aspects.all()}
        for key, aspect in self.aspects.items():
            self.fields[key] = GradeField(scale, label=aspect.name, required=False)


def essay(request: Request, essay_id: int) -> HttpResponse:
    essay = access.taught_essay(request, essay_id)
    form = MarkForm(*posted(request), essay=essay)
    is_conflict = False
    if form.is_valid():
        data = form.cleaned_data
        aspects = {key: data[key] for key in form.aspects if data[key]}
        had_opinion = access.opinion_for(request.user, essay)
        try:
            grading.mark(
                essay.pk, data["version"], request.user, data["grade"], aspects, data["comment"]
            )
        except grading.Conflict as conflict:
            essay, is_conflict = access.taught_essay(request, essay_id), True
            form.overtaken(essay.version, conflict)
        else:
            return _onward(
                request, essay, stay=had_opinion != access.opinion_for(request.user, essay)
            )
    context = _context(request, essay) | {"form": form, "is_conflict": is_conflict}
    return render(request, "marking/essay.html", context, status=409 if is_conflict else 200)


def _onward(request: Request, essay: Essay, stay: bool) -> HttpResponse:
    messages.success(request, _("Saved: {name}.", name=essay))
    if stay:
        return redirect(essay.get_absolute_url() + "#opinion")
    if "stay" in request.POST:
        return redirect(essay)
    following = _next_to_mark(essay)
    return redirect(following) if following else redirect("marking:essays", essay.assignment_id)


def _next_to_mark(essay: Essay) -> Essay | None:
    ungraded = essay.assignment.essays.filter(grade="")
    return ungraded.filter(pk__gt=essay.pk).first() or ungraded.filter(pk__lt=essay.pk).first()


def _context(request: Request, essay: Essay) -> dict[str, Any]:
    assignment = essay.assignment
    try:
        views, problem = Views(Brief(assignment).feedback(essay)), ""
    except UserError as error:
        views, problem = None, str(error)
    opinion = access.opinion_for(request.user, essay)
    return {
        "assignment": assignment,
        "essay": essay,
        "views": views,
        "problem": problem,
        "flags": opinions.flag_messages(essay.text.flags),
        "opinion": opinion,
        "reasons": opinions.reasons(opinion) if opinion else [],
        "opinion_flags": opinions.flag_messages(opinion.flags) if opinion else [],
        "standing": opinions.standing(opinion, essay) if opinion else "",
        "has_opinion": Opinion.objects.filter(essay=essay).exists(),
        "has_model": Setup.objects.filter(assignment=assignment).exclude(model=None).exists(),
        "is_superseded": waiting_hand_ins(assignment)
        .filter(work__author=essay.author_id or 0)
        .exists(),
        "previous": assignment.essays.filter(pk__lt=essay.pk).last(),
        "following": assignment.essays.filter(pk__gt=essay.pk).first(),
        "to_mark": _next_to_mark(essay),
        "entries": access.log_for(request.user, essay.log.all())[:HISTORY],
    }


class DetailsForm(Form):
    name = forms.CharField(label=later("Name"), max_length=255, required=False)
    disregard_spelling = forms.BooleanField(
        label=later("Disregard spelling"),
        help_text=later(
            "In the analysis, in the machine's opinion and by blind markers, here and in essays "
            "that this pupil later writes in the course. No reason is asked for or stored."
        ),
        required=False,
    )

    def __init__(self, data: Any, files: Any, essay: Essay) -> None:
        fields = ("name", "disregard_spelling", "task", "author")
        super().__init__(data, files, initial={field: getattr(essay, field) for field in fields})
        assignment = essay.assignment
        assert assignment.course
        if (tasks := assignment.tasks.all()).count() > 1:
            self.fields["task"] = forms.ModelChoiceField(
                tasks, label=later("Task"), empty_label=None
            )
        taken = assignment.essays.exclude(Q(author=None) | Q(pk=essay.pk)).values("author")
        free = assignment.course.students.exclude(pk__in=taken)
        students = User.objects.filter(Q(pk__in=free) | Q(pk=essay.author_id))  # who may have left
        if not essay.draft_id and students.exists():
            self.fields["author"] = AccountField(
                students,
                label=later("The student's account"),
                help_text=later("A grade can be released only to a student with an account."),
                required=False,
            )


def details(request: Request, essay_id: int) -> HttpResponse:
    essay = access.taught_essay(request, essay_id)
    form = DetailsForm(*posted(request), essay)
    if not form.is_valid():
        context = {"assignment": essay.assignment, "essay": essay, "form": form}
        return render(request, "marking/details.html", context)
    with transaction.atomic():
        if "author" in form.changed_data:
            grading.withdraw(essay, request.user)
        essay = Essay.objects.select_for_update().get(pk=essay.pk)
        as_read = essay.as_read
        for field in form.changed_data:
            setattr(essay, field, form.cleaned_data[field])
        essay.save()
        if essay.as_read != as_read:
            survey.forget(essay)
            survey.start(essay.assignment, request.user)
    return redirect(essay)


@require_POST
def release(request: Request, essay_id: int) -> HttpResponse:
    essay = access.taught_essay(request, essay_id)
    version = request.POST.get("version", "")
    if version != str(essay.version):
        raise grading.Conflict
    grading.release(Essay.objects.filter(pk=essay.pk, version=essay.version), request.user)
    return redirect(essay)


@require_POST
def withdraw(request: Request, essay_id: int) -> HttpResponse:
    essay = access.taught_essay(request, essay_id)
    grading.withdraw(essay, request.user)
    return redirect(essay)
