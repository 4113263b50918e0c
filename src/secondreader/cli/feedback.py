"""`secondreader feedback`: a summary, JSON or a report for each essay."""

import argparse
import sys
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from secondreader.cli.inputs import Inputs, add_input_arguments, check_out, note, text_output
from secondreader.errors import UserError
from secondreader.feedback import (
    GENRES,
    Analyser,
    Feedback,
    Submission,
    compare,
    digest,
    summarise_class,
)
from secondreader.feedback.key_terms import METHODS
from secondreader.files import safe_name
from secondreader.reading import Essay, read_essay
from secondreader.reports.terminal import summary
from secondreader.translation import speaking

Shown = TypeVar("Shown")

PAGE_SUFFIXES = (".html", ".htm")
CLASS_PAGE = "index"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--task", metavar="FILE", type=Path, help="the task that the essay answers")
    add("--word-limit", metavar="N", type=int, help="the most words, without references")
    add(
        "--genre",
        choices=GENRES,
        help="the kind of text (default: argumentative, or a story if it reads as one)",
    )
    several: dict[str, Any] = {"metavar": "FILE", "type": Path, "action": "append", "default": []}
    add("--source", **several, help="a text that must not be copied unquoted; may be repeated")
    add("--word-list", **several, help="words to accept as rightly spelt; may be repeated")
    add("--previous", metavar="FILE", type=Path, help="an earlier draft to compare with")
    add("--json", action="store_true", help="write a line of JSON for each essay")
    add("--out", metavar="PATH", type=Path, help="a report (.html), or a folder of reports")
    add = parser.add_argument_group("key terms").add_argument
    add("--method", choices=METHODS, default="default", help="the last two are the paper's graphs")
    add("--subject-text", **several, help="a text to take subject stop words from; may be repeated")
    add_input_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    given = [*arguments.source, *arguments.word_list, *arguments.subject_text]
    inputs = Inputs(arguments, also=[arguments.task, arguments.previous, *given])
    reader, out = _Reader.of(arguments), arguments.out
    is_page = out is not None and out.suffix.lower() in PAGE_SUFFIXES
    if out and not arguments.json and not is_page and out.suffix[1:].isalpha() and not out.is_dir():
        raise UserError(f"--out takes a name that ends in .html, or a folder; not {out.name}.")

    stream = iter(inputs)
    first = list(islice(stream, 2))
    if len(first) > 1 and reader.previous:
        raise UserError("--previous compares two drafts of one essay, so give only one essay.")
    if len(first) > 1 and is_page and not arguments.json:
        raise UserError(f"There are several essays, so --out must name a folder, not {out.name}.")
    essays = chain(first, stream)

    if out and not arguments.json and not is_page:
        _write_folder(
            out, inputs, inputs.map(partial(reader.each, reader.report_and_digest), essays)
        )
    else:
        write = reader.json if arguments.json else reader.report if out else reader.summary
        between = "\n" if write == reader.summary else ""
        with text_output(out) as output:
            for index, (_essay, text) in enumerate(inputs.map(partial(reader.each, write), essays)):
                output.write(between + text if index else text)
    if out and sys.stderr.isatty():
        note(f"Wrote {out}")
    return inputs.status


@dataclass(frozen=True)
class _Reader:
    """Does all the work on some essays, so that it can be sent to other processes."""

    analyser: Analyser
    previous: Essay | None

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> "_Reader":
        if arguments.word_limit is not None and arguments.word_limit < 1:
            raise UserError("--word-limit must be at least 1.")
        lists = arguments.source, arguments.word_list, arguments.subject_text
        analyser = Analyser(
            arguments.language,
            read_essay(arguments.task).text if arguments.task else "",
            *(arguments.word_limit, arguments.genre, arguments.method),
            *([read_essay(path).text for path in paths] for paths in lists),
        )
        return cls(analyser, read_essay(arguments.previous) if arguments.previous else None)

    def each(self, show: Callable[[Essay, Feedback], Shown], essays: list[Essay]) -> list[Shown]:
        drafts = [Submission(essay.text, essay.footnotes) for essay in essays]
        return list(map(show, essays, self.analyser(drafts)))

    def summary(self, essay: Essay, new: Feedback) -> str:
        old = self._earlier(new)
        with speaking(self._language(new)):
            return summary(new, essay.name or essay.id, compare(old, new) if old else None)

    def json(self, essay: Essay, new: Feedback) -> str:
        old = self._earlier(new)
        comparison = {"comparison": compare(old, new).to_json()} if old else {}
        return new.json_text({"id": essay.id}, comparison) + "\n"

    def report(self, essay: Essay, new: Feedback) -> str:
        from secondreader.reports.feedback import feedback_report

        name, language = essay.name or essay.id, self._language(new)
        return feedback_report(new, name=name, previous=self._earlier(new), language=language)

    def report_and_digest(self, essay: Essay, new: Feedback) -> tuple[str, dict[str, Any], str]:
        return self.report(essay, new), digest(new), self._language(new)

    def _earlier(self, new: Feedback) -> Feedback | None:
        if self.previous is None:
            return None
        analyser = copy(self.analyser)
        analyser.language, analyser.genre = self._language(new), new.genre
        try:
            return analyser([Submission(self.previous.text, self.previous.footnotes)])[0]
        except UserError as error:
            raise UserError(f"the earlier draft, {self.previous.source}: {error}") from None

    def _language(self, feedback: Feedback) -> str:
        return self.analyser.language or feedback.language


def _write_folder(
    folder: Path, inputs: Inputs, reports: Iterator[tuple[Essay, tuple[str, dict[str, Any], str]]]
) -> None:
    """A report for each essay, and for a class a page that leads to them."""
    from secondreader.reports.feedback import class_report

    def write(name: str, page: str) -> str:
        path = folder / f"{name}.html"
        check_out(path, inputs.paths)
        with text_output(path) as output:
            output.write(page)
        return path.name

    if folder.is_file():
        raise UserError(f"{folder} is a file. Give --out a folder, or a name that ends in .html.")
    taken, links, digests, languages = {CLASS_PAGE}, [], [], []
    for essay, (page, found, language) in reports:
        links.append((essay.name or essay.id, write(safe_name(essay.id, taken), page)))
        digests.append(found)
        languages.append(language)
    if len(links) > 1:
        with speaking(max(sorted(set(languages)), key=languages.count)):
            write(CLASS_PAGE, class_report(summarise_class(digests), links))
