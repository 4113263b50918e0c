"""The `secondreader` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments) -> exit status`.
Only the one that was asked for is imported.
"""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from secondreader.errors import UserError

COMMANDS = {
    "feedback": "give a student feedback on a draft",
    "features": "measure essays, a column per feature",
    "train": "learn a scoring model from graded essays",
    "score": "give a second opinion on essays' grades",
    "evaluate": "check how well essays can be scored",
    "agree": "measure agreement between two columns of grades",
    "moderate": "rank graded essays by how much they need re-marking",
    "language": "build or list language packs",
    "serve": "start the web application",
    "backup": "save everything in the web application to one file",
    "restore": "bring a backup back",
}
NOTHING_DONE = 2
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see '{self.prog} --help')")


def build_parser(chosen: Sequence[str]) -> Parser:
    """The command's parser, with the options of the chosen subcommands."""
    parser = Parser(prog="secondreader", description="Essay feedback, scoring and moderation.")
    if "--version" in chosen:  # looking it up is slow enough to notice
        version = import_module("importlib.metadata").version("secondreader")
        parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    gc.set_threshold(50_000)  # essays make many small objects and next to no cycles
    atexit.register(gc.freeze)  # or a last collection would take the packs apart, word by word
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise be cp1252
    try:
        arguments = build_parser(argv[:1]).parse_args(argv or ["--help"])
        return int(arguments.run(arguments))
    except BrokenPipeError:  # `| head` has read enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UserError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"secondreader: {message}", file=sys.stderr)
    return NOTHING_DONE
