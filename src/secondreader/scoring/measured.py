"""A class of essays, measured once for every method and every column of grades."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from secondreader.arrays import Floats, Mask
from secondreader.batch import map_chunks
from secondreader.errors import UserError
from secondreader.scoring.examiner import Evidence, Examiner, Script, Task, as_task, survey
from secondreader.scoring.flags import Flag
from secondreader.translation import _

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Measured:
    examiner: Examiner
    evidence: list[Evidence]

    def __len__(self) -> int:
        return len(self.evidence)

    @property
    def language(self) -> str:
        return self.examiner.language

    @property
    def names(self) -> tuple[str, ...]:
        return self.examiner.features

    @cached_property
    def features(self) -> Floats:
        """Essay × feature; a row is NaN where the text could not be read."""
        return np.array([essay.features for essay in self.evidence]).reshape(-1, len(self.names))

    def column(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]

    def columns(self, names: Sequence[str]) -> Floats:
        return self.features[:, [self.names.index(name) for name in names]]

    def narrowed(self, examiner: Examiner) -> list[Evidence]:
        """As an examiner that needs fewer features would have given it."""
        rows = zip(self.evidence, self.columns(examiner.features), strict=True)
        return [replace(essay, features=row) for essay, row in rows]

    @property
    def words(self) -> Floats:
        return self.column("words")

    @cached_property
    def declined(self) -> Mask:
        return np.array([essay.declined for essay in self.evidence], np.bool_)

    @cached_property
    def flags(self) -> list[tuple[Flag, ...]]:
        return [essay.flags for essay in self.evidence]


def measure(
    texts: Iterable[str],
    language: str | None = None,
    task: Task | str | None = None,
    tasks: Iterable[Task | str | None] | None = None,
    *,
    disregard_spelling: Iterable[bool] | None = None,
    encoder: str | None = None,
    guards: bool = True,
    jobs: int | None = 1,
    cluster: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Measured:
    """`task` is for every essay that has none in `tasks`. An `encoder` of "" is the language's."""
    examiner, scripts = survey(
        as_scripts(texts, task, tasks, disregard_spelling), language, encoder, guards
    )
    evidence = []
    for essay in map_chunks(examiner, scripts, jobs=jobs, cluster=cluster):
        evidence.append(essay)
        if progress:
            progress(len(evidence), len(scripts))
    return Measured(examiner, evidence)


def as_scripts(
    texts: Iterable[str],
    task: Task | str | None = None,
    tasks: Iterable[Task | str | None] | None = None,
    disregard_spelling: Iterable[bool] | None = None,
) -> list[Script]:
    if isinstance(texts, str):
        raise UserError(_("Give a list of essays, not one text."))
    texts = list(map(_text, texts))
    own = [None] * len(texts) if tasks is None else _column(tasks)
    excused = [False] * len(texts) if disregard_spelling is None else _column(disregard_spelling)
    if not len(texts) == len(own) == len(excused):
        raise UserError(_("Every column needs one value for each essay."))
    as_tasks = {given: as_task(given) or as_task(task) for given in set(own)}
    return [
        Script(text, as_tasks[given], bool(is_excused))
        for text, given, is_excused in zip(texts, own, excused, strict=True)
    ]


def _text(cell: object) -> str:
    """An empty cell may be None or NaN."""
    if isinstance(cell, tuple | list | dict) or is_dataclass(cell):
        raise UserError(_("Give each essay as a text."))
    return cell if isinstance(cell, str) else ""


def _column(values: Iterable[Value]) -> list[Value]:
    if isinstance(values, str | bool):
        raise UserError(_("Every column needs one value for each essay."))
    return list(values)
