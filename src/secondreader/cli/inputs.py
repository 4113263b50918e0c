"""The input and output options that the commands share, and how they report on reading."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TextIO, TypeVar

from secondreader import packs
from secondreader.batch import attempt, map_chunks
from secondreader.errors import UserError
from secondreader.files import replacing
from secondreader.reading import Columns, Essay, Note, Reader, Refusal, write_table
from secondreader.reading.writing import Cells, check_table_name, write_csv

Result = TypeVar("Result")

_CONTROL_CODES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def add_input_arguments(parser: argparse.ArgumentParser, *, many: bool = True) -> None:
    add = parser.add_argument
    what = "an essay file, a folder, a class archive, or a table with a row per essay"
    add("inputs", metavar="INPUT", type=Path, nargs="+" if many else 1, help=what)
    add = parser.add_argument_group("reading").add_argument
    for role, contents in {"id": "ids", "text": "essays", "grade": "grades"}.items():
        add(f"--{role}-column", metavar="HEADING", help=f"the column that holds the {contents}")
    add("--grades", metavar="TABLE", type=Path, help="grades to join to the essays by id or name")
    add("--language", metavar="CODE", help="sv, en or another pack (default: detected)")
    add = parser.add_argument_group("large runs").add_argument
    add("--jobs", metavar="N", type=_job_count, help="processes to use (default: one per core)")
    add("--cluster", metavar="ADDRESS", help="the Dask scheduler to run on")


def _job_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number from 1 up")
    return int(text)


def table_path(text: str) -> Path:
    """The `type` of an `--out` that takes a table."""
    try:
        check_table_name(Path(text))
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None
    return Path(text)


class Inputs:
    """A command's essays. Whatever is left out is named on standard error, and sets `status`."""

    def __init__(
        self,
        arguments: argparse.Namespace,
        *,
        graded: bool = False,
        also: Iterable[Path | str | None] = (),
    ) -> None:
        self.paths = [*arguments.inputs, arguments.grades, *also]
        check_out(getattr(arguments, "out", None), self.paths)
        if arguments.language:
            packs.find(arguments.language)  # one error now, and not one for each essay
        columns = Columns(arguments.id_column, arguments.text_column, arguments.grade_column)
        self._reader = Reader(arguments.inputs, columns, graded=graded, grades=arguments.grades)
        self.jobs: int | None = arguments.jobs
        self.cluster: str | None = arguments.cluster
        self.status = 0
        self._needs_table = graded and not arguments.grades

    def __iter__(self) -> Iterator[Essay]:
        yield from self._reported(self._reader, "No essay could be read.")
        if self._needs_table and not self._reader.table:
            raise UserError("The essays have no grades. Give a table of them with --grades.")

    def map(
        self, function: Callable[[list[Essay]], list[Result]], essays: Iterable[Essay] | None = None
    ) -> Iterator[tuple[Essay, Result]]:
        """Each essay with its result, from a function of some essays at a time.

        An essay for which it raises a UserError is refused.
        """
        total = len(essays) if isinstance(essays, Sequence) else self._reader.count()
        sent, kept = tee(self if essays is None else essays)
        work = partial(attempt, function)
        outcomes = map_chunks(work, sent, jobs=self.jobs, cluster=self.cluster, total=total)
        pairs = (
            Refusal(essay.source, "unsupported", str(outcome))
            if isinstance(outcome, UserError)
            else (essay, outcome)
            for outcome, essay in zip(outcomes, kept, strict=False)
        )
        return self._reported(pairs, "No essay could be done.")

    def _reported(self, items: Iterable[Result | Refusal | Note], none: str) -> Iterator[Result]:
        """The results alone. The first refusal is held back, as it may be all there is to say."""
        held: list[Refusal] = []
        results = refusals = 0
        for item in items:
            while held:
                note(str(held.pop()))
            if isinstance(item, Note):
                note(str(item))
            elif isinstance(item, Refusal):
                self.status = 1
                refusals += 1
                held.append(item)
            else:
                results += 1
                yield item
        if held and not results and refusals == 1:
            raise UserError(printable(str(held[0])))
        for refusal in held:
            note(str(refusal))
        if not results:
            raise UserError(none)


def note(message: str) -> None:
    """One line on standard error, clear of any progress bar."""
    bars = sys.modules.get("tqdm")
    with bars.tqdm.external_write_mode(file=sys.stderr) if bars else nullcontext():
        print(f"secondreader: {printable(message)}", file=sys.stderr)


def printable(message: str) -> str:
    """A file's name may hold codes that a terminal would obey."""
    return message.translate(_CONTROL_CODES)


def check_out(out: Path | str | None, inputs: Iterable[Path | str | None]) -> None:
    """Refuse, before the work begins, a result that would replace an input or cannot be written."""
    if out is None:
        return
    target = Path(out).resolve()
    if target.exists():
        # What an input folder holds is input too.
        holders = target.parents if not target.is_dir() or any(target.iterdir()) else ()
        places = {_identity(place) for place in (target, *holders)}
        if any(_identity(path) in places for path in inputs if path and Path(path).exists()):
            raise UserError(f"{out} is among the inputs, which are never overwritten.")
        if not target.is_file() and not target.is_dir():
            raise UserError(f"{out} is not a file. Leave out --out to write to standard output.")
        if target.is_dir() and target.suffix.lower() in (".csv", ".xlsx"):
            raise UserError(f"{out} is a folder.")
    folder = target if target.is_dir() else next(filter(Path.exists, target.parents))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"{out} cannot be written: {folder} is not a folder that you may write to.")


def _identity(path: Path | str) -> tuple[int, int]:
    """The same for every name, link and spelling of one file."""
    found = Path(path).stat()
    return found.st_dev, found.st_ino


def write_rows(out: Path | None, headings: Sequence[str], rows: Cells) -> None:
    if out is None:
        write_csv(sys.stdout, headings, rows)
    else:
        write_table(out, headings, rows)


@contextmanager
def text_output(out: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that takes the place of `out` once it is whole."""
    if out is None:
        yield sys.stdout
        return
    with replacing(Path(out)) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream
