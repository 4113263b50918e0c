"""What `evaluate`, `agree` and `moderate` share: reading columns, and showing what was found."""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from secondreader import packs
from secondreader.audit import Evaluation
from secondreader.audit.opinions import METHODS
from secondreader.cli import measuring
from secondreader.cli.inputs import Inputs, check_out, note, printable
from secondreader.errors import UserError
from secondreader.reading import Columns, Essay, Table, is_table
from secondreader.reading.columns import usual_headings
from secondreader.reports.audit import Report, evaluation_report
from secondreader.reports.audit.figures import as_json
from secondreader.reports.audit.layout import saved_tables
from secondreader.reports.audit.terminal import plain_tables
from secondreader.scale import Scale, choose_scale, to_number
from secondreader.translation import _, speaking

Command = Callable[[argparse.Namespace], int]


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scale", help="F-A, IG-MVG, 1-5:0.5, a list from low to high, ... (default: inferred)")
    spoken = "the language of the report, reasons and notes (default: %(default)s)"
    add("--report-language", choices=sorted(packs.installed()), default="en", help=spoken)


def in_report_language(command: Command) -> Command:
    def run(arguments: argparse.Namespace) -> int:
        with speaking(arguments.report_language):
            return command(arguments)

    return run


def add_scorer_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--method", choices=METHODS, default="default", help="the default scorer, or the paper's")
    measuring.add_arguments(parser)


def add_result_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    fair = "check fairness between its groups (may be repeated)"
    add("--group-column", metavar="HEADING", action="append", default=[], help=fair)
    add("--json", action="store_true", help="print the figures as JSON")
    add("--out", metavar="DIR", type=Path, help="write report.html, and each table as CSV, here")


def read_graded(
    arguments: argparse.Namespace,
    folder: Path | None,
    taken: Sequence[str | None],
    texts_needed: bool,
    also: Sequence[Path | None] = (),
) -> tuple[list[Essay], bool, Inputs]:
    """The essays, whether they have texts, and their inputs.

    `folder` is for the report, `also` are further inputs, and `taken` the headings that other
    options name.
    """
    [path] = arguments.inputs
    table = None
    if not arguments.grades and path.is_file() and is_table(path):
        table = Table(path, others=[each for each in taken if each])
        _settle_grade_column(arguments, table, [table.heading(each) for each in taken if each])
    inputs = Inputs(arguments, graded=True, also=[*also, *measuring.task_files(arguments)])
    check_folder(folder, inputs.paths)
    if not table or texts_needed or arguments.text_column or usual_headings("text", table.headings):
        return list(inputs), True, inputs
    table = Table(path, Columns(arguments.id_column, grade=arguments.grade_column), needs=["grade"])
    tell(table.notes)
    return list(table), False, inputs


def _settle_grade_column(arguments: argparse.Namespace, table: Table, taken: list[str]) -> None:
    """A column called "score" is no rival to "grade" once it has another role."""
    asked = arguments.grade_column
    possible = [table.heading(asked)] if asked else usual_headings("grade", table.headings)
    free = [heading for heading in possible if heading not in taken]
    if possible and not free:
        raise UserError(
            _(
                "“{heading}” cannot hold both the grades and what they are checked against. "
                "Name the grades with --grade-column.",
                heading=possible[0],
            )
        )
    if len(free) == 1:
        arguments.grade_column = free[0]


def cells(essays: Sequence[Essay], heading: str | None) -> list[str | None] | None:
    return None if heading is None else [essay.cell(heading) for essay in essays]


def number_cells(essays: Sequence[Essay], heading: str) -> list[float]:
    found = []
    for essay in essays:
        cell = essay.cell(heading)
        try:
            found.append(to_number(cell))
        except UserError as error:
            place = _("{row}, column '{heading}'", row=essay.source, heading=heading)
            raise UserError(f"{place}: {error}") from None
    return found


def checked_scale(
    declared: str | None, essays: Sequence[Essay], *columns: Sequence[object] | None
) -> Scale:
    places = [essay.grade_source or essay.source for essay in essays]
    scale = choose_scale(declared, *filter(None, columns), places=places)
    tell([scale.note])
    return scale


def tell(messages: Iterable[str]) -> None:
    for message in filter(None, messages):
        note(message)


def check_folder(folder: Path | None, inputs: Sequence[Path | str | None]) -> None:
    if folder:
        check_out(folder / "report.html", inputs)


def save_report(report: Report, folder: Path | None, inputs: Sequence[Path | str | None]) -> None:
    if folder:
        for path in [*report.files(folder), *saved_tables(folder)]:
            check_out(path, inputs)
        report.save(folder)
        note(_("The report is {file}", file=folder / "report.html"))


def show(
    evaluation: Evaluation, arguments: argparse.Namespace, inputs: Sequence[Path | str | None]
) -> None:
    report = evaluation_report(evaluation)
    save_report(report, arguments.out, inputs)
    if arguments.json:
        print(json.dumps(as_json(evaluation), ensure_ascii=False, allow_nan=False))
        return
    lines = [report.subtitle, "", evaluation.verdict.summary, *plain_tables(report)]
    answer = [evaluation.learning.answer] if evaluation.learning else []
    for line in [*lines, "", *answer, *evaluation.verdict.notes, *evaluation.notes]:
        print(printable(line))
