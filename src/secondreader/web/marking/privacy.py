"""All that is stored about one student: handing it over, and erasing it."""

import io
import json
import zipfile
from collections.abc import Iterable
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils.text import get_valid_filename

from secondreader.errors import UserError
from secondreader.translation import _
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment, Source, Task
from secondreader.web.drafts.models import Draft, Group, HandIn, Original
from secondreader.web.marking import survey
from secondreader.web.marking.models import (
    Doubt,
    Entry,
    Essay,
    Job,
    Opinion,
    Remark,
    Setup,
    Text,
    Upload,
)
from secondreader.web.marking.models.rounds import new_code

FORMAT = 1
RELEASED = ("released_grade", "released_aspects", "released_comment")


def own_export(user: User) -> bytes:
    """What the user can see of their own: no grade before its release, and no machine's."""
    fields = ("id", "assignment__title", "text__body", "text__footnotes", *RELEASED)
    essays = user.essays.all()
    return _archive(user, {"essays": essays.values(*fields), "aspects": _aspects(essays)})


@transaction.atomic
def full_export(essays: QuerySet[Essay], account: User | None, by: User) -> bytes:
    # A machine's view of an essay that awaits its grade would anchor whoever opens the file.
    anchored = essays.filter(anchored=True)
    log = Entry.objects.filter(essay__in=essays)
    tables = {
        "essays": essays.values(),
        "texts": Text.objects.filter(essay__in=essays).values(),
        "assignments": essays.values("assignment", "assignment__title", "assignment__scale"),
        "aspects": _aspects(essays),
        "machine_opinions": Opinion.objects.filter(essay__in=anchored).values(),
        "moderation": Doubt.objects.filter(essay__in=essays).values(),
        "blind_grades": Remark.objects.filter(essay__in=essays).values(),
        "log": log.filter(~Q(kind__in=Entry.BY_MACHINE) | Q(essay__in=anchored)).values(),
    }
    # Whoever has read this is no longer blind.
    for remark in by.remarks.filter(essay__in=essays, settled=False):
        remark.user, remark.code = None, new_code()
        remark.marker = remark.marker if remark.grade else ""
        remark.save()
    Entry.objects.bulk_create(Entry.of(essay, Entry.Kind.EXPORTED, by) for essay in essays)
    if account:  # a reading of private drafts is logged too
        others = Assignment.objects.filter(works__author=account).exclude(essays__in=essays)
        Entry.objects.bulk_create(Entry.of(each, Entry.Kind.EXPORTED, by) for each in others)
    return _archive(account, tables)


def _aspects(essays: QuerySet[Essay]) -> Iterable[object]:
    """The names behind the keys of the aspects' grades."""
    return essays.values("assignment__aspects", "assignment__aspects__name")


def _archive(account: User | None, tables: dict[str, Any]) -> bytes:
    originals = Original.objects.none()
    if account:
        originals = Original.objects.filter(draft__work__author=account)
        fields = ("username", "name", "role", "language", "joined", "last_login")
        tables |= {
            "account": User.objects.filter(pk=account.pk).values(*fields),
            "courses": account.courses_taken.values("name"),
            "private_assignments": account.private_tasks.values(),
            "private_tasks": Task.objects.filter(assignment__owner=account).values(),
            "private_sources": Source.objects.filter(assignment__owner=account).values(),
            "works": account.works.values(),
            "key_word_groups": Group.objects.filter(work__author=account).values(),
            "drafts": Draft.objects.filter(work__author=account).values(),
            "hand_ins": HandIn.objects.filter(work__author=account).values(),
        }
    data = {"format": FORMAT} | {name: list(rows) for name, rows in tables.items()}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        written = json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
        files.writestr("data.json", written)
        for original in originals.iterator(1):
            name = get_valid_filename(f"draft-{original.draft_id}-{original.name}")
            files.writestr(f"files/{name}", bytes(original.content))
    return archive.getvalue()


def erase(essays: QuerySet[Essay], account: User | None, by: User) -> None:
    """The essays and the account, with whatever was made from them or may hold a copy."""
    with transaction.atomic():
        doomed = list(essays)
        touched = Q(pk__in=[essay.assignment_id for essay in doomed])
        if account:
            touched |= Q(course__in=account.courses_taken.all())
        assignments = list(Assignment.objects.filter(touched))
        jobs = Job.objects.filter(assignment__in=assignments)
        if jobs.filter(kind=Job.Kind.INTAKE, state__in=Job.UNFINISHED).exists():
            raise UserError(_("Essays are being brought in. Try again when that is done."))
        # Messages name pupils, and a zip of reports or a waiting upload holds their essays.
        ended = ~Q(state__in=Job.UNFINISHED)
        jobs.filter(ended | Q(kind__in=[Job.Kind.PREVIEW, Job.Kind.REPORTS])).delete()
        Upload.objects.filter(assignment__in=assignments).delete()
        Entry.objects.bulk_create(Entry.of(essay, Entry.Kind.ERASED, by) for essay in doomed)
        Essay.objects.filter(pk__in=[essay.pk for essay in doomed]).delete()
        for assignment in assignments:
            if any(essay.assignment_id == assignment.pk for essay in doomed):
                Setup.objects.filter(assignment=assignment).update(summary={})
                survey.start(assignment, by)
        if account:
            account.delete()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:  # the journal still holds the pages as they were
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
