"""The moderator's pages."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from secondreader.scale import parse_scale
from secondreader.translation import _, _n
from secondreader.web.accounts.models import Request, User
from secondreader.web.courses.access import taught_assignment
from secondreader.web.courses.models import Assignment
from secondreader.web.marking import access, findings, grading, jobs, rounds
from secondreader.web.marking.forms import GradeForm, PoolForm
from secondreader.web.marking.languages import in_spoken_language
from secondreader.web.marking.models import Essay, Job, Remark, Round
from secondreader.web.marking.views.common import posted, tab
from secondreader.web.marking.views.markers import DealForm, SheetForm
from secondreader.web.templating import paginate
from secondreader.web.wording import later

MARKED = ~Q(grade="")


class RoundForm(PoolForm):
    budget = forms.CharField(
        label=later("How many essays can be re-marked?"),
        help_text=later("A number, or a share such as 5%. A few of them are drawn at random."),
        initial="10%",
        max_length=10,
    )

    def __init__(self, *args: Any, user: User, assignment: Assignment) -> None:
        super().__init__(*args, user=user, assignment=assignment)
        grades = parse_scale(assignment.scale).grades
        usual = 2 if len(grades) > 2 else 1
        aims = [
            (
                f"{steps}:",
                _n(
                    "Grades that are at least {count} step off",
                    "Grades that are at least {count} steps off",
                    steps,
                ),
            )
            for steps in range(1, min(len(grades), max(4, len(grades) // 3)))
        ]
        aims += [
            (f"{usual}:{g}", _("Grades on the wrong side of {grade}", grade=g)) for g in grades[1:]
        ]
        self.fields["aim"] = forms.ChoiceField(
            label=later("Look for"), choices=aims, initial=f"{usual}:"
        )
        self.order_fields(["budget", "aim"])

    def clean_budget(self) -> int | str:
        typed = "".join(self.cleaned_data["budget"].split()).replace(",", ".")
        if re.fullmatch("[0-9]+", typed) and int(typed):
            return int(typed)
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?%", typed) and 0 < float(typed[:-1]) <= 100:
            return typed
        raise forms.ValidationError(_("Give a number of essays, or a share such as 5%."))


def overview(request: Request, assignment_id: int) -> HttpResponse:
    assignment = taught_assignment(request, assignment_id)
    form = RoundForm(*posted(request), user=request.user, assignment=assignment)
    if form.is_valid():
        steps, _colon, boundary = form.cleaned_data["aim"].partition(":")
        arguments = {
            "budget": form.cleaned_data["budget"],
            "steps": int(steps),
            "boundary": boundary,
        }
        return redirect(
            jobs.start(Job.Kind.ROUND, assignment, request.user, pool=form.pool, **arguments)
        )
    ours = Round.objects.filter(pool=assignment)
    listed = access.rounds_of(request.user).filter(pk__in=ours).order_by("-id")
    return tab(
        request,
        "rounds",
        assignment,
        form=form,
        page=paginate(request, listed.annotate(essays=Count("remarks"))),
        is_open=ours.filter(is_open=True).exists(),
        graded=assignment.essays.filter(Essay.GRADED).count(),
    )


@require_safe
def show(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id)
    waiting = MARKED & Q(settled=False)
    markers = round.remarks.exclude(marker="").order_by("marker").values("marker", "user")
    context = {
        "round": round,
        "assignment": round.assignment,
        "counts": round.remarks.aggregate(
            all=Count("pk"),
            undealt=Count("pk", filter=Q(marker="")),
            marked=Count("pk", filter=MARKED),
            waiting=Count("pk", filter=waiting),
            agreed=Count("pk", filter=waiting & Q(grade=F("first_grade"))),
        ),
        "markers": markers.annotate(all=Count("pk"), marked=Count("pk", filter=MARKED)),
        "page": paginate(request, round.remarks.select_related("essay")),
        "first": round.remarks.filter(waiting).first(),
        "deal": DealForm(round=round),
        "sheet": SheetForm(),
        "in_spoken_language": in_spoken_language,
    }
    return render(request, "marking/round.html", context)


@require_POST
def settle_agreed(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id, is_open=True)
    rounds.settle_agreed(round, request.user)
    return redirect(round)


def close(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id, is_open=True)
    if request.method == "POST":
        rounds.close(round)
        return redirect("marking:round-report", round.pk)
    if first := round.remarks.filter(MARKED, settled=False).first():
        messages.warning(
            request, _("Settle every essay that has two grades before you close the round.")
        )
        return redirect(first)
    unmarked = round.remarks.filter(grade="").count()
    context = {"round": round, "assignment": round.assignment, "unmarked": unmarked}
    return render(request, "marking/round_close.html", context)


@require_safe
def report(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id)
    samples = findings.samples(round)
    context = {
        "round": round,
        "assignment": round.assignment,
        "samples": samples,
        "severity": findings.severity_fragment(round) if samples else "",
    }
    return render(request, "marking/round_report.html", context)


def settle(request: Request, remark_id: int) -> HttpResponse:
    remarks = Remark.objects.filter(MARKED, round__in=access.rounds_of(request.user))
    remark = get_object_or_404(remarks.select_related("essay__text", "round"), pk=remark_id)
    initial = {"version": remark.version, "grade": remark.essay.grade if remark.settled else None}
    assignment = remark.round.assignment
    form = GradeForm(*posted(request), scale=parse_scale(assignment.scale), initial=initial)
    form.fields["grade"].label = _("Final grade")
    status = 200
    if form.is_valid():
        try:
            grading.settle(
                remark.pk, form.cleaned_data["version"], request.user, form.cleaned_data["grade"]
            )
        except grading.Conflict as conflict:
            remark, status = remarks.get(pk=remark.pk), 409
            form.overtaken(remark.version, conflict)
        else:
            messages.success(request, _("Saved: {name}.", name=remark.essay))
            return redirect(
                remarks.filter(round=remark.round, settled=False).first() or remark.round
            )
    context = {"remark": remark, "essay": remark.essay, "assignment": assignment, "form": form}
    return render(request, "marking/settle.html", context, status=status)
