"""Getting a round's essays to its blind markers, and the packets' grades back."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from secondreader import reading
from secondreader.errors import UserError
from secondreader.translation import _, _n
from secondreader.web.accounts.models import Request, Role, User
from secondreader.web.forms import Form, TextArea
from secondreader.web.marking import access, blind, rounds
from secondreader.web.marking.forms import AccountsField, FileField
from secondreader.web.marking.models import Round
from secondreader.web.marking.views.common import download
from secondreader.web.wording import later


class DealForm(Form):
    users = AccountsField(User.objects.none(), label=later("Markers with accounts"), required=False)
    names = TextArea(
        label=later("Markers without accounts"),
        help_text=later("A name on each line. Each gets a packet that you download and send."),
        rows=2,
        required=False,
        max_length=5000,
    )

    def __init__(self, *args: Any, round: Round) -> None:
        super().__init__(*args)
        teachers = User.objects.filter(is_active=True).exclude(role=Role.STUDENT)
        self.fields["users"].queryset = teachers.exclude(pk__in=access.moderators(round))  # type: ignore[attr-defined]

    def clean_names(self) -> list[str]:
        names = (" ".join(line.split())[:150] for line in self.cleaned_data["names"].splitlines())
        return list(dict.fromkeys(filter(None, names)))


class SheetForm(Form):
    file = FileField(reading.TABLE_SUFFIXES, label=later("A packet's filled-in sheet"))


@require_POST
def deal(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id, is_open=True)
    form = DealForm(request.POST, round=round)
    if not form.is_valid() or not any(form.cleaned_data.values()):
        messages.error(request, _("Choose at least one marker."))
    elif left := rounds.deal(round, list(form.cleaned_data["users"]), form.cleaned_data["names"]):
        messages.warning(
            request,
            _n(
                "{count} essay needs another marker: these have graded it, or teach the course.",
                "{count} essays need another marker: these have graded them, or teach the course.",
                left,
            ),
        )
    return redirect(round)


@require_POST
def take_back(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id, is_open=True)
    rounds.take_back(round, _marker(request))
    return redirect(round)


@require_POST
def packet(request: Request, round_id: int) -> HttpResponse:
    content = blind.packet(access.taught_round(request, round_id, is_open=True), _marker(request))
    return download(f"{_('Blind re-marking')} - {_marker(request)}.zip", content)


def _marker(request: Request) -> str:
    return request.POST.get("marker", "").replace("\0", "")


@require_POST
def receive(request: Request, round_id: int) -> HttpResponse:
    round = access.taught_round(request, round_id, is_open=True)
    form = SheetForm(request.POST, request.FILES)
    try:
        if form.is_valid():
            count = blind.receive(round, form.cleaned_data["file"], request.user)
            messages.success(
                request, _n("{count} blind grade came in.", "{count} blind grades came in.", count)
            )
    except UserError as error:
        problem = error.reason if isinstance(error, reading.ColumnError) else error
        messages.error(request, _("{problem} No grade was taken in.", problem=problem))
    return redirect(round)
