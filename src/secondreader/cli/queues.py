"""The queue as a file: writing it, and reading it back with its blind grades filled in."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from secondreader.audit import Moderation
from secondreader.cli.auditing import cells
from secondreader.cli.inputs import note, write_rows
from secondreader.errors import UserError
from secondreader.reading import Essay, Table
from secondreader.reading.grades import rows_by_id
from secondreader.scale import choose_scale
from secondreader.scale.cells import key_of
from secondreader.translation import _

HEADINGS = ["id", "grade", "risk", "reason", "direction", "expected"]
ROUND = ["selected", "probability", "blind", "blind_rater"]


def remarking(
    arguments: argparse.Namespace, essays: Sequence[Essay]
) -> list[list[str | None] | None]:
    """The blind grades, their markers and their chances: from columns, or from the last queue."""
    asked = arguments.blind_column, arguments.blind_rater_column, arguments.probability_column
    columns = [cells(essays, heading) for heading in asked]
    if not arguments.previous:
        return columns
    headings = "blind", "blind_rater", "probability"
    rows = list(Table(arguments.previous, needs=("id",), others=headings))
    queue = rows_by_id(essays, rows)
    matched = {row.id for row in queue.values()}
    if stranger := next((row for row in rows if row.id not in matched), None):
        raise UserError(f"{stranger.source}: " + _("No essay has the id “{id}”.", id=stranger.id))
    # Checked here, a mistyped blind grade is blamed on its row of the queue.
    typed = [row.cell("blind") for row in rows], [row.grade for row in rows]
    choose_scale(arguments.scale, *typed, places=[row.source for row in rows])
    _warn_of_changed_grades(essays, queue)
    blind, markers, chances = (
        [
            (queue[essay.id].cell(heading) if essay.id in queue else None)
            or (column and column[at])
            or None
            for at, essay in enumerate(essays)
        ]
        for heading, column in zip(headings, columns, strict=True)
    )
    if all(key_of(grade) is None for grade in blind):
        note(_("{file} holds no blind grades yet.", file=arguments.previous))
    return [blind, markers, chances]


def _warn_of_changed_grades(essays: Sequence[Essay], queue: Mapping[str, Essay]) -> None:
    changed = [
        essay.id
        for essay in essays
        if (row := queue.get(essay.id))
        and row.cell("blind")
        and key_of(row.grade) not in (None, key_of(essay.grade))
    ]
    if changed:
        message = _(
            "Re-marked essays whose grade is no longer the one in the queue: {count}, such as "
            "{id}. Give the grades as they were before the re-marking, or the markers will seem "
            "to agree better than they do.",
            count=len(changed),
            id=changed[0],
        )
        note(message)


def keep_blind_grades(
    out: Path | None, essays: Sequence[Essay], blind: Sequence[str | None] | None
) -> None:
    """Refuse to replace a queue into which someone has since entered blind grades."""
    if not out or not out.is_file():
        return
    known = {essay.id: key_of(grade) for essay, grade in zip(essays, blind or (), strict=False)}
    try:
        entered = [(row.id, row.cell("blind")) for row in Table(out, others=["risk", "blind"])]
    except UserError:  # not a queue
        return
    if any(key_of(grade) not in (None, known.get(essay)) for essay, grade in entered):
        raise UserError(
            _("{file} holds blind grades. Give it as --previous, with another --out.", file=out)
        )


def write_queue(arguments: argparse.Namespace, moderation: Moderation) -> None:
    headings = HEADINGS + ["rater"] * bool(arguments.rater_column)
    if arguments.budget or arguments.previous or arguments.method == "paper":
        headings += ROUND
    headings += ["risk_low", "risk_high"] * bool(moderation.level)
    write_rows(arguments.out, headings, ([row[h] for h in headings] for row in _rows(moderation)))


def _rows(moderation: Moderation) -> Iterator[dict[str, str | float | None]]:
    scale = moderation.scale
    for doubt in moderation.essays:
        yield {
            "id": doubt.id,
            "grade": scale.cell(doubt.grade),
            "risk": _rounded(doubt.risk, 4),
            "risk_low": _rounded(doubt.risk_low, 4),
            "risk_high": _rounded(doubt.risk_high, 4),
            "reason": doubt.reason,
            "direction": doubt.direction,
            "expected": scale.cell(scale.grade(doubt.expected)),
            "rater": doubt.rater,
            "selected": doubt.selected,
            "probability": _rounded(doubt.probability, 6),
            "blind": scale.cell(doubt.blind),
            "blind_rater": doubt.blind_rater,
        }


def _rounded(value: float | None, decimals: int) -> float | None:
    return None if value is None else round(value, decimals)
