"""`secondreader agree`: agreement between two columns of grades."""

import argparse
from pathlib import Path

from secondreader.audit import agree
from secondreader.cli import auditing
from secondreader.errors import UserError
from secondreader.reading import Columns, Table
from secondreader.translation import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", type=Path, help="a CSV file, spreadsheet or JSON Lines file")
    add("first", metavar="COLUMN", help="the heading of the first marker's grades")
    add("second", metavar="COLUMN", help="the heading of the second marker's grades")
    add("--id-column", metavar="HEADING", help="the column that holds the ids")
    auditing.add_common_arguments(parser)
    auditing.add_result_arguments(parser)


@auditing.in_report_language
def run(arguments: argparse.Namespace) -> int:
    auditing.check_folder(arguments.out, [arguments.table])
    headings = [arguments.first, arguments.second, *arguments.group_column]
    table = Table(arguments.table, Columns(arguments.id_column), others=headings)
    names = table.heading(arguments.first), table.heading(arguments.second)
    if names[0] == names[1]:
        raise UserError(_("Both columns are “{name}”. Name two different ones.", name=names[0]))
    rows = list(table)
    auditing.tell(table.notes)
    first, second, *groups = ([row.cell(h) for row in rows] for h in map(table.heading, headings))
    evaluation = agree(
        first,
        second,
        scale=auditing.checked_scale(arguments.scale, rows, first, second),
        names=names,
        ids=[row.id for row in rows],
        groups=dict(zip(arguments.group_column, groups, strict=True)),
    )
    auditing.show(evaluation, arguments, [arguments.table])
    return 0
