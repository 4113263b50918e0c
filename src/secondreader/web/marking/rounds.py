"""A round of moderation: choosing the essays, dealing them out to markers, and closing it."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import F

from secondreader.errors import UserError
from secondreader.translation import _
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.marking import grading
from secondreader.web.marking.analysis import Brief
from secondreader.web.marking.jobs import batches
from secondreader.web.marking.languages import in_each_language
from secondreader.web.marking.machine import as_they_are_now, pooled
from secondreader.web.marking.models import Doubt, Entry, Essay, Job, Remark, Round
from secondreader.web.marking.models.rounds import new_code
from secondreader.web.marking.names import name_key


def check_none_open(pool: Sequence[Assignment]) -> None:
    if Round.objects.filter(pool__in=pool, is_open=True).exists():
        raise UserError(_("A round is still open on these essays. Close it first."))


def draw_up(job: Job, pool: Sequence[int], budget: int | str, steps: int, boundary: str) -> str:
    from secondreader import audit

    assignments = pooled(job, pool)
    check_none_open(assignments)
    graded = Essay.objects.filter(Essay.GRADED, assignment__in=assignments)
    essays = list(graded.select_related("text", "remark"))
    earlier = [getattr(essay, "remark", None) for essay in essays]
    grades = [r.first_grade if r else e.grade for e, r in zip(essays, earlier, strict=True)]
    doubts = Doubt.objects.filter(essay__assignment__in=assignments).order_by("round")
    probabilities = dict(doubts.values_list("essay", "probability"))  # the last round's stand
    measured = Brief(*assignments).measure(essays, job.advance)
    job.advance(0, 0)  # the rest cannot be counted
    moderation = audit.moderate(
        grades,
        measured,
        ids=[str(essay.pk) for essay in essays],
        scale=job.assignment.scale,
        blind=[r.grade if r else "" for r in earlier] if any(earlier) else None,
        raters=[essay.marker for essay in essays],
        blind_raters=[r.marker if r else "" for r in earlier] if any(earlier) else None,
        probabilities=[probabilities.get(e.pk) for e in essays] if any(earlier) else None,
        steps=steps,
        boundary=boundary or None,
        budget=budget,
        seed=secrets.randbits(32),  # so that nobody can tell the random sample in advance
    )
    chosen = [doubt for doubt in moderation.essays if doubt.selected]
    if not chosen:
        raise UserError(_("There is no essay left to re-mark."))
    found = moderation.expected_found
    round = Round(
        assignment=job.assignment,
        number=job.assignment.rounds.count() + 1,
        steps=steps,
        boundary=boundary,
        expected_found=found.value if found else None,
        fewest_expected=found.low if found else None,
        most_expected=found.high if found else None,
        notes=in_each_language(lambda: list(moderation.notes)),
    )
    doubts_now = [
        Doubt(
            round=round,
            essay_id=int(d.id),
            grade=d.grade,
            expected=d.expected,
            probability=d.probability,
        )
        for d in moderation.essays
    ]
    remarks = [
        Remark(
            round=round,
            essay_id=int(doubt.id),
            at_random=doubt.selected == "random",
            risk=doubt.risk,
            reason=in_each_language(partial(getattr, doubt, "reason")),
            first_grade=doubt.grade,
        )
        for doubt in chosen
    ]
    with transaction.atomic():
        now = as_they_are_now(essays, assignments)
        if any(now[remark.essay_id].grade != remark.first_grade for remark in remarks):
            raise UserError(_("A grade was changed in the meantime. Start again."))
        round.save()
        round.pool.set(assignments)
        Doubt.objects.bulk_create(doubts_now)
        Remark.objects.bulk_create(remarks)
        grading.anchor(graded)
        Entry.objects.bulk_create(
            Entry.of(now[r.essay_id], Entry.Kind.CHOSEN, job.user, value=r.shown_risk)
            for r in remarks
        )
    return round.get_absolute_url()


def _not_blind(round: Round) -> dict[int, set[int | str]]:
    """For each essay, the ids and names of those who wrote it, graded it or teach its course."""
    graders = Entry.objects.filter(essay__remark__round=round, kind__in=Entry.GRADING)
    teacher = "essay__assignment__course__teachers"
    people = [
        *graders.values_list("essay", "user", "by", "marker"),
        *round.remarks.values_list("essay", teacher, f"{teacher}__name"),
        *round.remarks.values_list("essay", "essay__author"),
    ]
    found: defaultdict[int, set[int | str]] = defaultdict(set)
    for essay, user_id, *names in people:
        found[essay] |= {user_id, *map(name_key, filter(None, names))}
    return found


def _may_be_among(marker: set[int | str], people: set[int | str]) -> bool:
    """A table often gives part of a name only, so "Berg" may be Bo Berg."""
    own, others = (
        [set(n.split()) for n in s if n and isinstance(n, str)] for s in (marker, people)
    )
    return bool(marker & people) or any(a <= b or b <= a for a in own for b in others)


def deal(round: Round, users: Sequence[User], names: Sequence[str]) -> int:
    """Share out the essays that have no marker, evenly. Returns how many nobody could take."""
    markers: dict[User | str, set[int | str]] = {
        **{user: {user.pk, name_key(user.name), name_key(user.username)} for user in users},
        **{name: {name_key(name)} for name in names},
    }
    not_blind, undealt = _not_blind(round), round.remarks.filter(marker="")
    choices = {
        remark: [m for m, known in markers.items() if not _may_be_among(known, not_blind[essay])]
        for remark, essay in undealt.order_by("code").values_list("pk", "essay")
    }
    loads = Counter(round.remarks.values_list("marker", flat=True))
    shares = defaultdict(list)
    for remark in sorted(filter(choices.get, choices), key=lambda remark: len(choices[remark])):
        marker = min(choices[remark], key=lambda marker: loads[str(marker)])
        shares[marker].append(remark)
        loads[str(marker)] += 1
    with transaction.atomic():
        for marker, share in shares.items():
            user = marker if isinstance(marker, User) else None
            undealt.filter(pk__in=share).update(user=user, marker=str(marker))
    return sum(not choice for choice in choices.values())


@transaction.atomic
def take_back(round: Round, marker: str) -> None:
    """What the marker has not marked gets a new code, so their page or packet no longer works."""
    for remark in round.remarks.filter(marker=marker, grade="").select_for_update():
        remark.user, remark.marker, remark.code = None, "", new_code()
        remark.save()


def settle_agreed(round: Round, user: User) -> None:
    for batch in batches(round.remarks.filter(settled=False, grade=F("first_grade"))):
        with transaction.atomic():
            for remark in batch:
                grading.settle(remark.pk, remark.version, user, remark.grade)


@transaction.atomic
def close(round: Round) -> None:
    """Essays that were never re-marked keep their first grade."""
    if any(remark.grade and not remark.settled for remark in round.remarks.select_for_update()):
        raise UserError(_("Settle every essay that has two grades before you close the round."))
    round.remarks.filter(grade="").delete()
    round.is_open = False
    round.save(update_fields=["is_open"])
