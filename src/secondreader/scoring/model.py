"""A trained model, and its opinion of an essay."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from secondreader.batch import map_chunks
from secondreader.files import replacing
from secondreader.language import load_language
from secondreader.scale import Scale, parse_scale
from secondreader.scoring.catalogue import ASPECTS
from secondreader.scoring.examiner import Evidence, Examiner, Script, Task
from secondreader.scoring.flags import Flag
from secondreader.scoring.markers import Mark, Marker
from secondreader.scoring.measured import as_scripts
from secondreader.translation import _


@dataclass(frozen=True)
class Reason:
    aspect: str
    amount: float  # in the score's units

    @property
    def label(self) -> str:
        return _(ASPECTS[self.aspect])


@dataclass(frozen=True)
class Opinion:
    grade: str | None = None
    score: float | None = None  # in grade units on a numeric scale, else in steps from 0
    low: str | None = None
    high: str | None = None
    flags: tuple[Flag, ...] = ()
    baseline: float = 0.0  # a typical essay's score; the reasons add up from there to `score`
    reasons: tuple[Reason, ...] = ()  # largest first
    traits: dict[str, "Opinion"] = field(default_factory=dict)

    @property
    def declined(self) -> bool:
        return self.score is None


@dataclass(frozen=True, eq=False)
class Trait:
    """What was learnt from one column of grades."""

    marker: Marker
    declared_scale: str | None = None  # None if no grade was seen
    essays: int = 0
    figures: dict[str, float | None] = field(default_factory=dict)  # leave-one-out

    @cached_property
    def scale(self) -> Scale | None:
        return parse_scale(self.declared_scale) if self.declared_scale else None

    def opinions(
        self, essays: Sequence[Evidence], mark: Callable[[list[Evidence]], list[Mark]]
    ) -> list[Opinion]:
        """`mark` is given the essays that are not declined."""
        kept = [essay for essay in essays if not essay.declined]
        marks = mark(kept) if kept else []
        given = map(self._opinion, kept, marks, *self._in_points(marks))
        return [Opinion(flags=essay.flags) if essay.declined else next(given) for essay in essays]

    def _in_points(self, marks: list[Mark]) -> list[list[float]]:
        """The scores, the baselines, and what a step is worth between the two."""
        steps = np.array([[mark.score for mark in marks], [mark.baseline for mark in marks]])
        if not (self.scale and self.scale.numeric):
            return [*steps.tolist(), [1.0] * len(marks)]
        scores, baselines = self.scale.to_points(steps)
        other = np.where(abs(steps[0] - steps[1]) > 1e-6, steps[1], steps[0] + 1e-6)
        units = (scores - self.scale.to_points(other)) / (steps[0] - other)
        return [scores.tolist(), baselines.tolist(), units.tolist()]

    def _opinion(
        self, essay: Evidence, mark: Mark, score: float, baseline: float, unit: float
    ) -> Opinion:
        amounts = sorted(mark.reasons.items(), key=lambda item: -abs(item[1]))
        reasons = tuple(Reason(aspect, amount * unit) for aspect, amount in amounts if amount)
        grade = low = high = None
        if self.scale and mark.grades:
            grade, low, high = (self.scale.grades[step] for step in mark.grades)
        return Opinion(grade, score, low, high, essay.flags + mark.flags, baseline, reasons)


@dataclass(frozen=True, eq=False)
class Model:
    method: str  # "default", "paper", or "prior" if no grade was seen
    pack_version: str
    examiner: Examiner
    overall: Trait
    traits: dict[str, Trait] = field(default_factory=dict)

    @property
    def scale(self) -> Scale | None:
        return self.overall.scale

    @property
    def essays(self) -> int:
        return self.overall.essays

    @property
    def figures(self) -> dict[str, float | None]:
        return self.overall.figures

    @property
    def language(self) -> str:
        return self.examiner.language

    @property
    def encoder(self) -> str | None:
        return self.examiner.encoder

    @property
    def warnings(self) -> list[str]:
        if self.pack_version == load_language(self.language).version:
            return []
        return [
            _("The model was trained with another version of the language pack. Train it again.")
        ]

    def opinion(
        self, text: str, task: Task | str | None = None, disregard_spelling: bool = False
    ) -> Opinion:
        """Leave out `task` for an essay on the task that the model was trained on."""
        return self.opinions([text], task, disregard_spelling=[disregard_spelling])[0]

    def opinions(
        self,
        texts: Iterable[str],
        task: Task | str | None = None,
        tasks: Iterable[Task | str | None] | None = None,
        *,
        disregard_spelling: Iterable[bool] | None = None,
        jobs: int | None = 1,
    ) -> list[Opinion]:
        """The same for many essays, and faster. The arguments are those of `measure`."""
        scripts = as_scripts(texts, task, tasks, disregard_spelling)
        return list(map_chunks(self.judge, scripts, jobs=jobs))

    def judge(self, scripts: Sequence[Script]) -> list[Opinion]:
        return self.weigh(self.examiner(scripts))

    def weigh(self, essays: Sequence[Evidence]) -> list[Opinion]:
        overall, *by_trait = (
            trait.opinions(essays, partial(trait.marker.mark, examiner=self.examiner))
            for trait in (self.overall, *self.traits.values())
        )
        return [
            replace(opinion, traits=dict(zip(self.traits, own, strict=True))) if own else opinion
            for opinion, *own in zip(overall, *by_trait, strict=True)
        ]

    def to_bytes(self) -> bytes:
        from secondreader.scoring.model_file import pack

        return pack(self)

    @staticmethod
    def from_bytes(data: bytes, language: str | None = None) -> "Model":
        """`language` names the pack's folder, if the model's pack is not installed."""
        from secondreader.scoring.model_file import unpack

        return unpack(data, language)

    def save(self, path: Path | str) -> None:
        with replacing(Path(path)) as draft:
            draft.write_bytes(self.to_bytes())

    @staticmethod
    def load(path: Path | str, language: str | None = None) -> "Model":
        return Model.from_bytes(Path(path).read_bytes(), language)
