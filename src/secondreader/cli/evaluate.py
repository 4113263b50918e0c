"""`secondreader evaluate`: how well the scorer, or another system, agrees with the grades."""

import argparse

from secondreader.audit import evaluate
from secondreader.audit.columns import Column
from secondreader.audit.result import TARGETS
from secondreader.audit.systems import as_grades
from secondreader.cli import auditing
from secondreader.cli.auditing import cells
from secondreader.cli.inputs import add_input_arguments
from secondreader.cli.measuring import measure_essays
from secondreader.errors import UserError
from secondreader.translation import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, many=False)
    auditing.add_common_arguments(parser)
    auditing.add_scorer_arguments(parser)
    add = parser.add_argument
    add("--second-column", "--blind-column", metavar="HEADING", help="a second marker's grades")
    whose = "whose grades to learn and test on; mean is rounded down (default: first)"
    add("--train-on", choices=TARGETS, default="first", help=whose)
    add("--score-column", metavar="HEADING", help="evaluate these scores from another system")
    auditing.add_result_arguments(parser)


@auditing.in_report_language
def run(arguments: argparse.Namespace) -> int:
    if arguments.train_on != "first" and not arguments.second_column:
        raise UserError(_("--train-on {whose} needs --second-column.", whose=arguments.train_on))
    essays, has_texts, inputs = auditing.read_graded(
        arguments,
        arguments.out,
        taken=[arguments.score_column, arguments.second_column],
        texts_needed=not arguments.score_column,
    )
    grades, second = [essay.grade for essay in essays], cells(essays, arguments.second_column)
    scores: Column | None = cells(essays, arguments.score_column)
    also = None if arguments.scale else as_grades(scores, grades)
    scale = auditing.checked_scale(arguments.scale, essays, grades, second, also)
    groups = {heading: cells(essays, heading) or [] for heading in arguments.group_column}
    if scores and scale.numeric:
        scores = auditing.number_cells(essays, arguments.score_column)
    evaluation = evaluate(
        grades,
        None if scores else measure_essays(arguments, essays),
        ids=[essay.id for essay in essays],
        scale=scale,
        second=second,
        train_on=arguments.train_on,
        scores=scores,
        groups=groups,
        method=arguments.method,
        originals=[essay.text for essay in essays] if has_texts else None,
    )
    auditing.show(evaluation, arguments, inputs.paths)
    return inputs.status
