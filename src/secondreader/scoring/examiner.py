"""From a text to the evidence that a model weighs, in the setting of a class and its tasks."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Mask
from secondreader.document import Document
from secondreader.errors import LanguageError, UserError
from secondreader.language import detect_language, in_piles, load_language, piles
from secondreader.proofing import corrected
from secondreader.scoring.catalogue import ASPECT_OF, FEATURES
from secondreader.scoring.encoder import default_encoder, load_encoder
from secondreader.scoring.features import named_features
from secondreader.scoring.flags import Flag
from secondreader.scoring.guards import OwnWork, own_work
from secondreader.scoring.ngrams import Columns, Vocabulary, learn_vocabulary
from secondreader.scoring.padding import with_bar
from secondreader.scoring.rivals import Rivals
from secondreader.scoring.topic import Setting, Topic, learn_topic, relate
from secondreader.scoring.words import Words, hash_of, task_words
from secondreader.translation import _

SURVEYED = 2000  # essays, from which a class's vocabulary is learnt
_FEWEST_ON_A_TASK = 10  # essays, for it to get a topic of its own
_FEWEST_TO_KEEP_A_TASK = 3  # a title that one pupil chose is that pupil's words
_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u2060\ufeff]")  # would cut words in two
_SAME_SUBJECT = 0.6  # a task's relevance, where a typical essay has 1


@dataclass(frozen=True, order=True)
class Task:
    name: str
    text: str  # with its sources


class Script(NamedTuple):
    """An essay as it is handed to the examiner."""

    text: str
    task: Task | None = None
    disregard_spelling: bool = False
    is_surveyed: bool = False


@dataclass(frozen=True, eq=False)
class Evidence:
    flags: tuple[Flag, ...]
    features: Floats  # in the order of the examiner's `features`; NaN if the text is unreadable
    ngrams: Columns
    states: NDArray[np.float16]  # the encoder's; empty without one

    @property
    def declined(self) -> bool:
        return any(flag.declines for flag in self.flags)


@dataclass(frozen=True, eq=False)
class Examiner:
    language: str
    features: tuple[str, ...]
    tasks: dict[str, Task]  # by name, where there are several
    task: Task | None  # of an essay that names none
    topic: Topic  # of all the essays together
    topics: dict[str, Topic]  # by task, where there are several
    vocabulary: Vocabulary
    encoder: str | None
    guards: bool

    def __call__(self, scripts: Sequence[Script]) -> list[Evidence]:
        language = load_language(self.language)
        texts = [s.text if s.text.isascii() else _INVISIBLE.sub("", s.text) for s in scripts]
        refusals = [_refusal(text, self.language) for text in texts]
        settings = list(map(self._setting, scripts))
        for index, script in enumerate(scripts):
            if script.disregard_spelling and not refusals[index]:
                accepted = (settings[index].task,)
                texts[index] = corrected(language.parse(texts[index]), accepted=accepted)

        def examine(pile: Document, indices: list[int]) -> list[Evidence]:
            is_excused = np.array([scripts[index].disregard_spelling for index in indices])
            return self._evidence(Words(pile), [settings[index] for index in indices], is_excused)

        found = in_piles(examine, texts, [None if refusal else language for refusal in refusals])
        nothing = np.full(len(self.features), np.nan), np.zeros(0, np.uint16), _NO_STATES
        return [Evidence((f,), *nothing) if f else found[i] for i, f in enumerate(refusals)]

    def _evidence(self, words: Words, settings: list[Setting], is_excused: Mask) -> list[Evidence]:
        if self.guards:
            words, works = own_work(words, settings, self._rivals)
        else:
            works = list(map(OwnWork, words.document.essays, relate(words, settings)))
        values = named_features(words, [setting.task for setting in settings], self.features)
        values |= {
            "relevance": np.array([work.relation.relevance for work in works]),
            "coverage": np.sqrt([work.relation.coverage for work in works]),
            "novelty": np.array([work.relation.novelty for work in works]),
        }
        features = np.array([values[name] for name in self.features], float).T
        # Whatever could not be mended.
        features[is_excused] *= [ASPECT_OF[name] != "spelling" for name in self.features]
        return [
            Evidence(
                work.flags,
                row.copy(),
                ngrams,
                load_encoder(self.encoder).states(work.essay.text) if self.encoder else _NO_STATES,
            )
            for work, row, ngrams in zip(
                works, features, self.vocabulary.columns(words), strict=True
            )
        ]

    @cached_property
    def _rivals(self) -> Rivals:
        return Rivals(self.topics.values())

    def _setting(self, script: Script) -> Setting:
        task, topic = self._task_and_topic(script.task)
        return Setting(topic, task.text, script.is_surveyed)

    def _task_and_topic(self, given: Task | None) -> tuple[Task, Topic]:
        """A task that the class has had is known by its name, or else by its subject."""
        if given is None:
            task = self.task or Task("", "")
            return task, self.topic.without_subject if self.topics else self.topic
        if given.name in self.topics:
            return self.tasks[given.name], self.topics[given.name]
        is_named = self.task is not None and given.name == self.task.name
        if is_named or (not self.tasks and _is_about(given, self.topic, self.language)):
            return self.task or given, self.topic
        return self.tasks.get(given.name, given), self.topic.without_subject


def _refusal(text: str, language: str) -> Flag | None:
    if not any(map(str.isalnum, text)):
        return Flag.EMPTY
    try:
        detect_language(text, language)
    except LanguageError:
        return Flag.OTHER_LANGUAGE
    return None


@lru_cache(64)
def _is_about(task: Task, topic: Topic, language: str) -> bool:
    [relation] = relate(task_words(task.text, load_language(language)), [Setting(topic)])
    return relation.relevance > _SAME_SUBJECT


_NO_STATES = np.zeros(0, np.float16)


def as_task(task: Task | str | None) -> Task | None:
    if isinstance(task, str):
        return Task(" ".join(task.split()), task) if task.strip() else None
    return task


def survey(
    scripts: Sequence[Script], language: str | None, encoder: str | None, guards: bool
) -> tuple[Examiner, list[Script]]:
    """Learn what a class has in common, without its grades. Also marks the scripts surveyed."""
    sample = _sample(scripts)
    name = language or _commonest_language(script.text for script in sample.values())
    by_task: dict[Task | None, list[str]] = defaultdict(list)
    for script in sample.values():
        if _refusal(script.text, name) != Flag.OTHER_LANGUAGE:
            by_task[script.task].append(script.text)
    piled = {
        task: [Words(pile) for pile, _indices in piles(texts, [load_language(name)] * len(texts))]
        for task, texts in by_task.items()
    }
    essays = [words for group in piled.values() for words in group]
    tasks = {script.task for script in scripts}
    task = tasks.pop() if len(tasks) == 1 else None
    shared = {other for other, group in by_task.items() if len(group) >= _FEWEST_TO_KEEP_A_TASK}
    examiner = Examiner(
        name,
        FEATURES,
        {other.name: other for other in sorted(filter(None, tasks & shared))},
        task,
        with_bar(learn_topic(essays, share_a_task=task is not None), essays),
        {
            other.name: with_bar(learn_topic(piled[other], share_a_task=True), piled[other])
            for other, group in by_task.items()
            if other and not task and len(group) >= _FEWEST_ON_A_TASK
        },
        learn_vocabulary(essays),
        default_encoder(load_language(name)) if encoder == "" else encoder,
        guards,
    )
    return examiner, [script._replace(is_surveyed=script.text in sample) for script in scripts]


def _sample(scripts: Sequence[Script]) -> Mapping[str, Script]:
    """By text, so that it does not depend on the order, and a copy of an essay counts once."""
    unique = {script.text: script for script in scripts if script.text.strip()}
    chosen = heapq.nsmallest(SURVEYED, unique, key=lambda text: (hash_of(text), text))
    return {text: unique[text] for text in chosen}


def _commonest_language(texts: Iterable[str]) -> str:
    votes: Counter[str] = Counter()
    for text in texts:
        with suppress(LanguageError):
            votes[detect_language(text).name] += 1
        if votes.total() > 100:
            break
    if not votes:
        raise UserError(_("None of the essays has text in a language that can be scored."))
    return votes.most_common(1)[0][0]
