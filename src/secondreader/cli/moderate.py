"""`secondreader moderate`: rank graded essays by how much they need re-marking."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from secondreader.audit import Moderation, moderate
from secondreader.audit.budget import RANDOM_SHARE, budget_size
from secondreader.audit.doubts import Rule
from secondreader.cli import auditing
from secondreader.cli.auditing import cells, number_cells
from secondreader.cli.inputs import add_input_arguments, table_path, write_rows
from secondreader.cli.measuring import measure_essays
from secondreader.errors import UserError
from secondreader.reading import Essay, Table
from secondreader.reading.grades import rows_by_id
from secondreader.reports.audit import moderation_report
from secondreader.reports.audit.terminal import moderation_lines
from secondreader.scale import choose_scale

HEADINGS = ["id", "grade", "risk", "reason", "direction", "expected"]
ROUND = ["selected", "probability", "blind", "blind_rater"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, many=False)
    auditing.add_scale_argument(parser)
    auditing.add_scorer_arguments(parser)
    add = parser.add_argument
    add("--out", type=table_path, help="the queue, as .csv or .xlsx (default: standard output)")
    add("--report", metavar="DIR", type=Path, help="write report.html and its tables here")

    add = parser.add_argument_group("what is known").add_argument
    add(
        "--evidence-column",
        metavar="HEADING",
        action="append",
        default=[],
        help="a number that bears on the grade (may be repeated); with it, no text is needed",
    )
    for option, contents in {
        "--rater-column": "who gave each grade: a teacher or a school",
        "--blind-column": "blind grades, for the essays that have one",
        "--blind-rater-column": "who gave each blind grade",
        "--probability-column": "each essay's chance of having been chosen for re-marking",
    }.items():
        add(option, metavar="HEADING", help=contents)
    add("--previous", metavar="QUEUE", type=Path, help="the last queue, its blind grades filled in")

    group = parser.add_argument_group("what to look for")
    add = group.add_mutually_exclusive_group().add_argument
    add("--steps", metavar="N", type=int, help="the gap that makes a grade deviant (default: 2)")
    add("--boundary", metavar="GRADE", help="look for grades on the wrong side of this one's limit")
    add = group.add_argument
    add("--budget", metavar="N", help="mark this many essays, or a share such as 5%%, to re-mark")
    drawn = "the share of the budget that is drawn at random (default: %(default)s)"
    add("--random-share", metavar="SHARE", type=float, default=RANDOM_SHARE, help=drawn)
    add("--seed", metavar="N", type=int, default=0, help="another number gives another draw")


def run(arguments: argparse.Namespace) -> int:
    essays, has_texts, inputs = auditing.read_graded(
        arguments,
        arguments.report,
        also=[arguments.previous],
        taken=[*arguments.evidence_column, arguments.blind_column],
        texts_needed=not (arguments.evidence_column or arguments.blind_column),
    )
    grades = [essay.grade for essay in essays]
    blind, markers, chances = _remarking(arguments, essays)
    _keep_blind_grades(arguments.out, essays, blind)
    scale = auditing.checked_scale(arguments.scale, essays, grades, blind)
    evidence = {heading: number_cells(essays, heading) for heading in arguments.evidence_column}
    raters = cells(essays, arguments.rater_column)
    # A mistake in these should not wait for the essays to be measured.
    Rule.of(scale, arguments.steps, arguments.boundary)
    budget_size(arguments.budget or 1, len(essays))
    moderation = moderate(
        grades,
        measure_essays(arguments, essays) if has_texts else None,
        ids=[essay.id for essay in essays],
        scale=scale,
        evidence=evidence,
        blind=blind,
        raters=raters,
        blind_raters=markers,
        probabilities=chances,
        steps=arguments.steps,
        boundary=arguments.boundary,
        budget=arguments.budget,
        random_share=arguments.random_share,
        method=arguments.method,
        seed=arguments.seed,
    )
    headings = HEADINGS + ["rater"] * bool(raters)
    if arguments.budget or arguments.previous or arguments.method == "paper":
        headings += ROUND
    headings += ["risk_low", "risk_high"] * bool(moderation.level)
    write_rows(arguments.out, headings, ([row[h] for h in headings] for row in _rows(moderation)))
    auditing.tell(moderation_lines(moderation))
    if arguments.report:
        auditing.save_report(
            moderation_report(moderation), arguments.report, [*inputs.paths, arguments.out]
        )
    return inputs.status


def _remarking(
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
        raise UserError(f"{stranger.source}: No essay has the id '{stranger.id}'.")
    # Checked here, a mistyped blind grade is blamed on its row of the queue.
    typed = [row.cell("blind") for row in rows], [row.grade for row in rows]
    choose_scale(arguments.scale, *typed, places=[row.source for row in rows])
    return [
        [
            (queue[essay.id].cell(heading) if essay.id in queue else None)
            or (column and column[at])
            or None
            for at, essay in enumerate(essays)
        ]
        for heading, column in zip(headings, columns, strict=True)
    ]


def _keep_blind_grades(
    out: Path | None, essays: Sequence[Essay], blind: Sequence[str | None] | None
) -> None:
    """Refuse to replace a queue into which someone has since entered blind grades."""
    if not out or not out.is_file():
        return
    known = {essay.id for essay, grade in zip(essays, blind or (), strict=False) if grade}
    try:
        entered = {row.id for row in Table(out, others=["risk", "blind"]) if row.cell("blind")}
    except UserError:  # not a queue
        return
    if entered - known:
        raise UserError(f"{out} holds blind grades. Give it as --previous, with another --out.")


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
