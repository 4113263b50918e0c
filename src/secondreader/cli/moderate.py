"""`secondreader moderate`: rank graded essays by how much they need re-marking."""

import argparse
from pathlib import Path

from secondreader.audit import moderate
from secondreader.audit.budget import RANDOM_SHARE, budget_size
from secondreader.audit.doubts import Rule
from secondreader.cli import auditing, queues
from secondreader.cli.auditing import cells, number_cells
from secondreader.cli.inputs import add_input_arguments, table_path
from secondreader.cli.measuring import measure_essays
from secondreader.reports.audit import moderation_report
from secondreader.reports.audit.terminal import moderation_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, many=False)
    auditing.add_common_arguments(parser)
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


@auditing.in_report_language
def run(arguments: argparse.Namespace) -> int:
    essays, has_texts, inputs = auditing.read_graded(
        arguments,
        arguments.report,
        also=[arguments.previous],
        taken=[*arguments.evidence_column, arguments.blind_column],
        texts_needed=not (arguments.evidence_column or arguments.blind_column),
    )
    grades = [essay.grade for essay in essays]
    blind, markers, chances = queues.remarking(arguments, essays)
    queues.keep_blind_grades(arguments.out, essays, blind)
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
    queues.write_queue(arguments, moderation)
    auditing.tell(moderation_lines(moderation))
    if arguments.report:
        auditing.save_report(
            moderation_report(moderation), arguments.report, [*inputs.paths, arguments.out]
        )
    return inputs.status
