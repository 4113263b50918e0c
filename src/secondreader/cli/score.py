"""`secondreader score`: a second opinion on each essay, or a ranking if there is no model."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from secondreader.cli import measuring
from secondreader.cli.inputs import Inputs, add_input_arguments, note, table_path, write_rows
from secondreader.errors import UserError
from secondreader.reading import Essay
from secondreader.scoring import Model, Opinion
from secondreader.scoring.encoder import load_encoder
from secondreader.scoring.examiner import survey
from secondreader.scoring.measured import Measured
from secondreader.scoring.model import Trait
from secondreader.scoring.ranking import prior_model

Row = list[str | float | None]

_GRADE_HEADINGS = ("grade", "score", "low", "high")
_MAIN_REASONS = 4
_SMALL_CLASS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--model", type=Path, help="a file from 'train' (default: rank the essays, with no grades)")
    add("--out", metavar="CSV", type=table_path, help="a .csv or .xlsx file (default: stdout)")
    measuring.add_task_arguments(parser)
    measuring.add_spelling_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = Inputs(arguments, also=[arguments.model, *measuring.task_files(arguments)])
    options = measuring.ScriptOptions(arguments)
    essays, surveyed = None, frozenset[str]()
    if arguments.model:
        model = _load(arguments.model, arguments.language)
    else:
        essays = list(inputs)
        model, surveyed = _prior_for(essays, options, arguments)
    traits = [f"{name}_{heading}" for name in model.traits for heading in _GRADE_HEADINGS]
    rows = inputs.map(partial(_rows, model, options, surveyed), essays)
    headings = ["id", *_GRADE_HEADINGS, "flags", "reasons", *traits]
    write_rows(arguments.out, headings, _counted(rows, options))
    return inputs.status


def _load(path: Path, language: str | None) -> Model:
    try:
        model = Model.load(path, language)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    for warning in model.warnings:
        note(warning)
    if model.encoder:
        load_encoder(model.encoder)  # one error now, and not one for each essay
    return model


def _prior_for(
    essays: list[Essay], options: measuring.ScriptOptions, arguments: argparse.Namespace
) -> tuple[Model, frozenset[str]]:
    """The prior scaled to the class, and the ids of the essays that it was scaled by."""
    examiner, scripts = survey(list(map(options.script, essays)), arguments.language, None, True)
    sample = {e.id: script for e, script in zip(essays, scripts, strict=True) if script.is_surveyed}
    note(
        "With no --model there are no grades. 'score' ranks the essays against each other, in"
        " standard deviations from their mean, by length and language more than by content."
    )
    if len(sample) < _SMALL_CLASS:
        note(f"A ranking of fewer than {_SMALL_CLASS} essays says little.")
    return prior_model(Measured(examiner, examiner(list(sample.values())))), frozenset(sample)


def _rows(
    model: Model, options: measuring.ScriptOptions, surveyed: frozenset[str], essays: list[Essay]
) -> list[Row]:
    scripts = [options.script(essay)._replace(is_surveyed=essay.id in surveyed) for essay in essays]
    return list(map(partial(_row, model), essays, model.judge(scripts)))


def _row(model: Model, essay: Essay, opinion: Opinion) -> Row:
    row = [essay.id, *_cells(opinion, model.overall)]
    row += [" ".join(flag.message for flag in opinion.flags), _reasons(opinion)]
    for name, trait in model.traits.items():
        row += _cells(opinion.traits[name], trait)
    return row


def _cells(opinion: Opinion, trait: Trait) -> Row:
    grade, low, high = (
        trait.scale.cell(grade) if trait.scale and grade else None
        for grade in (opinion.grade, opinion.low, opinion.high)
    )
    return [grade, None if opinion.score is None else round(opinion.score, 4) + 0.0, low, high]


def _reasons(opinion: Opinion) -> str:
    """The main ones, and the rest together, so that they add up to the score."""
    if opinion.score is None:
        return ""
    main = [(reason.label, round(reason.amount, 2)) for reason in opinion.reasons[:_MAIN_REASONS]]
    baseline = round(opinion.baseline, 2)
    rest = round(opinion.score - baseline - sum(amount for _label, amount in main), 2)
    parts = [f"{label} {amount:+.2f}" for label, amount in [*main, ("The rest", rest)] if amount]
    return "; ".join([f"A typical essay {baseline:.2f}", *parts])


def _counted(rows: Iterable[tuple[Essay, Row]], options: measuring.ScriptOptions) -> Iterator[Row]:
    counts: Counter[str] = Counter()
    named = set()
    for essay, row in rows:
        counts["declined" if row[2] is None else "flagged" if row[5] else "plain"] += 1
        if options.is_named(essay):
            named.add(essay.id)
        yield row
    options.check_ids(named)
    if counts["declined"] or counts["flagged"]:
        note(
            f"{counts['declined']} declined and {counts['flagged']} more flagged, of"
            f" {counts.total()}. The column 'flags' says why."
        )
