"""Reading an upload, and working out what bringing it in would do. Nothing is changed yet."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from django.db.models import Exists, OuterRef, QuerySet

from secondreader import reading
from secondreader.errors import UserError
from secondreader.scale import parse_scale
from secondreader.translation import _
from secondreader.web.courses.models import Assignment
from secondreader.web.drafts.models import HandIn
from secondreader.web.marking.jobs import batches
from secondreader.web.marking.models import Arrival, Essay, Job, Upload
from secondreader.web.marking.names import folded, same_name

Outcome = Arrival.Outcome

READERS_ROLES = ("id", "name", "text", "grade")
# The columns that only marking has a use for, with their usual headings, folded.
OWN_ROLES = {
    "marker": {"marker", "marked by", "rater", "teacher", "bedomare", "bedomd av", "larare"},
    "group": {"class", "group", "klass", "grupp"},
    "task": {"task", "uppgift"},
}
MACHINE_HEADINGS = {"score", "low", "high", "flags"}  # as `secondreader score` writes them
LONGEST_ID, LONGEST_GROUP, MOST_NOTES = 255, 150, 100


def waiting_hand_ins(assignment: Assignment) -> QuerySet[HandIn]:
    hand_ins = HandIn.objects.filter(work__assignment=assignment)
    return hand_ins.exclude(Exists(Essay.objects.filter(draft=OuterRef("draft"))))


def prepare(job: Job, upload_id: int) -> str:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        raise UserError(_("The upload has been discarded."))
    upload.arrivals.all().delete()
    upload.problem, upload.notes = "", []
    try:
        files = [reading.File(file.name, bytes(file.content)) for file in upload.files.all()]
        arrivals, is_numbered = _read(upload, *files) if files else ([*_hand_ins(upload)], False)
    except reading.ColumnError as error:
        upload.problem, upload.headings, arrivals = error.reason, list(error.headings), []
    except UserError as error:
        upload.problem, arrivals = str(error), []
    else:
        _compare(arrivals, upload.assignment, is_numbered)
    done = 0
    for batch in batches(arrivals):
        Arrival.objects.bulk_create(batch)
        job.advance(done := done + len(batch), len(arrivals))
    upload.state = Upload.State.READY
    upload.save(force_update=True)
    return upload.get_absolute_url()


def _hand_ins(upload: Upload) -> Iterator[Arrival]:
    hand_ins = waiting_hand_ins(upload.assignment).select_related("draft", "work__author")
    for hand_in in hand_ins.defer("draft__feedback", "work__typed").order_by("work__author__name"):
        draft, author = hand_in.draft, hand_in.work.author
        arrival = _arrival(upload, author.username, author.name, draft.text, draft.footnotes)
        arrival.author, arrival.draft, arrival.task_id = author, draft, draft.task_id
        yield arrival


def _arrival(upload: Upload, key: str, name: str, body: str, footnotes: Iterable[str]) -> Arrival:
    return Arrival(
        upload=upload,
        outcome=Outcome.NEW,
        task_id=upload.task_id,
        group=upload.group,
        key=key,
        name=name[:LONGEST_ID],
        body=body,
        footnotes=list(footnotes),
        fingerprint=hashlib.sha256(body.encode()).hexdigest(),
    )


def _read(
    upload: Upload, file: reading.File, grades: reading.File | None = None
) -> tuple[list[Arrival], bool]:
    """The arrivals, and whether their ids are only the numbers of their rows."""
    asked = reading.Columns(**{role: upload.columns.get(role) or None for role in READERS_ROLES})
    reader = reading.Reader([file], asked, grades=grades)
    essays = reading.Essays(reader)
    taken = asdict(reader.table.columns) if reader.table else {}
    headings = list(reader.table.headings) if reader.table else []
    if grades:
        table = reading.Table(grades, reading.Columns(grade=asked.grade))
        headings, taken["grade"] = [*headings, *table.headings], table.columns.grade
    upload.headings = list(dict.fromkeys(filter(None, headings)))
    if MACHINE_HEADINGS.issubset(headings) and taken.get("grade") in {"grade", *MACHINE_HEADINGS}:
        raise UserError(_("These grades are a machine's. Only people's grades can be brought in."))
    for role, usual in OWN_ROLES.items():
        guess = next((heading for heading in headings if folded(heading) in usual), "")
        if role == "task" and upload.assignment.tasks.count() == 1:
            guess = ""
        taken[role] = upload.columns.get(role, guess)
    upload.columns = {role: heading or "" for role, heading in taken.items()}
    upload.notes = essays.notes[:MOST_NOTES]
    if more := len(essays.notes[MOST_NOTES:]):
        upload.notes.append(_("… and {count} more.", count=more))

    arrivals = list(_essays(upload, essays))
    for refusal in essays.refused:
        arrival = _arrival(upload, refusal.id, refusal.name, "", ())
        arrival.source = refusal.source
        arrivals.append(_refused(arrival, refusal.message))
    return arrivals, bool(reader.table and reader.table.numbered)


def _essays(upload: Upload, essays: Iterable[reading.Essay]) -> Iterator[Arrival]:
    scale = parse_scale(upload.assignment.scale)
    tasks = {str(number): task for number, task in enumerate(upload.assignment.tasks.all(), 1)}
    tasks |= {folded(str(task)): task for task in tasks.values()}
    for essay in essays:
        arrival = _arrival(upload, essay.id, essay.name, essay.text, essay.footnotes)
        arrival.source = essay.source
        cells = {
            role: essay.cell(heading) if (heading := upload.columns[role]) in essay.columns else ""
            for role in OWN_ROLES
        }
        arrival.marker = (cells["marker"] or "")[:LONGEST_ID]
        arrival.group = (cells["group"] or upload.group)[:LONGEST_GROUP]
        try:
            arrival.grade = scale.grade(scale.step(essay.grade))
        except UserError as error:
            arrival.remark = _("{problem} The grade is left out.", problem=error)
        if len(essay.id) > LONGEST_ID:
            _refused(arrival, _("Its id is too long. Is the right column taken for ids?"))
        elif task := tasks.get(folded(cells["task"] or "")):
            arrival.task = task
        elif cells["task"]:
            _refused(arrival, _("The assignment has no task called “{name}”.", name=cells["task"]))
        yield arrival


def _refused(arrival: Arrival, why: str) -> Arrival:
    arrival.outcome, arrival.remark = Outcome.REFUSED, why
    return arrival


def _compare(arrivals: list[Arrival], assignment: Assignment, is_numbered: bool) -> None:
    """Find the essay, if any, that each arrival already is or would take the place of."""
    essays = list(assignment.essays.select_related("remark"))
    by_place = {(essay.group, essay.key): essay for essay in essays}
    by_author = {essay.author_id: essay for essay in essays if essay.author_id}
    by_text = defaultdict(list)
    for essay in essays:
        by_text[essay.fingerprint].append(essay)

    def is_same(essay: Essay, arrival: Arrival) -> bool:
        # Two pupils may well hand in the same text.
        if essay.name and arrival.name:
            return same_name(essay.name, arrival.name) and not (essay.author_id and arrival.author)
        return essay.key == arrival.key or (is_numbered and bool(arrival.body))

    for arrival in arrivals:
        if arrival.outcome == Outcome.REFUSED:
            continue
        twins = [essay for essay in by_text[arrival.fingerprint] if is_same(essay, arrival)]
        twins.sort(key=lambda essay: essay.key != arrival.key)
        met = by_author.get(arrival.author_id or 0) or next(iter(twins), None)
        if met := met or by_place.get((arrival.group, arrival.key)):
            arrival.meets, arrival.version = met, met.version
            _judge(arrival, met)
            if met in twins:
                by_text[arrival.fingerprint].remove(met)


def _judge(arrival: Arrival, essay: Essay) -> None:
    is_authors = arrival.author_id is not None and arrival.author_id == essay.author_id
    # A file's name or a row's number may come back in another class; a platform's id does not.
    is_named = essay.key != essay.name and same_name(essay.name, arrival.name)
    is_strangers = bool(essay.name and arrival.name) and not same_name(essay.name, arrival.name)
    if _is_unchanged(arrival, essay) and (is_authors or not is_strangers):
        arrival.outcome = Outcome.GRADE if arrival.grade and not essay.grade else Outcome.SAME
        if arrival.grade and essay.grade not in ("", arrival.grade):
            arrival.remark = _("It keeps the grade {grade} that it has here.", grade=essay.grade)
    elif not (is_authors or is_named):
        why = _("Another essay here has this id. If this is another class, give the class a name.")
        _refused(arrival, why)
    elif hasattr(essay, "remark"):
        _refused(arrival, _("The earlier text has gone to moderation, and cannot be replaced."))
    else:
        arrival.outcome = Outcome.NEWER
        if essay.grade:
            arrival.remark = _("The earlier text's grade, {grade}, is cleared.", grade=essay.grade)


def _is_unchanged(arrival: Arrival, essay: Essay) -> bool:
    """A student may hand in the same body again to mend a footnote or the choice of task."""
    if arrival.fingerprint != essay.fingerprint:
        return False
    new, old = arrival.draft, essay.draft
    return not (new and old) or (new.footnotes, new.task_id) == (old.footnotes, old.task_id)
