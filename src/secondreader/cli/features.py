"""`secondreader features`: a column per feature."""

import argparse
from functools import partial

from secondreader.cli import measuring
from secondreader.cli.inputs import Inputs, add_input_arguments, table_path, write_rows
from secondreader.document import Document
from secondreader.language import detect_language, in_piles
from secondreader.reading import Essay
from secondreader.scoring.catalogue import CLASS_FEATURES, FEATURES, PAPER_FEATURES, TASK_FEATURES
from secondreader.scoring.features import named_features
from secondreader.scoring.words import Words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--out", metavar="CSV", type=table_path, help="a .csv or .xlsx file (default: stdout)")
    add("--method", choices=("default", "paper"), default="default", help="paper: only its own")
    measuring.add_task_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = Inputs(arguments, also=measuring.task_files(arguments))
    left_out = CLASS_FEATURES + (() if arguments.task or arguments.task_column else TASK_FEATURES)
    names = tuple(name for name in FEATURES if name not in left_out)
    names = PAPER_FEATURES if arguments.method == "paper" else names
    values = partial(_values, names, arguments.language, measuring.ScriptOptions(arguments))
    write_rows(arguments.out, ["id", *names], ([e.id, *row] for e, row in inputs.map(values)))
    return inputs.status


def _values(
    names: tuple[str, ...],
    language: str | None,
    options: measuring.ScriptOptions,
    essays: list[Essay],
) -> list[list[float]]:
    tasks = [task.text if (task := options.script(essay).task) else "" for essay in essays]

    def rows(pile: Document, indices: list[int]) -> list[list[float]]:
        values = named_features(Words(pile), [tasks[index] for index in indices], names)
        columns = ([round(value, 6) for value in values[name].tolist()] for name in names)
        return list(map(list, zip(*columns, strict=True)))

    texts = [essay.text for essay in essays]
    return list(in_piles(rows, texts, [detect_language(t, language) for t in texts]).values())
