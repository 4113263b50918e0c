"""What a class writes about, and how far an essay strays from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.language.reference import NgramTable
from secondreader.scoring.words import Words

FEWEST_USERS = 3  # essays that must use a word before it is kept

_CONTENT_SHARE = 0.4  # of running text
_RAREST = 2.5  # Zipf; general frequencies below it are too uncertain to tell apart
_KEY_ABOVE = 1.5  # ln of how much oftener than general text the class uses a word
# A class with one subject has a key word that most use, and few essays that stray from it.
_CLEAR_KEY = 1.8  # the margin above that, times the share who use the word
_MOST = 0.6
_FEW_STRAYS = 0.1
_OFF_TASK = (0.28, 0.45)  # bounds on the least relevance allowed, where a typical essay has 1
_FEW_ESSAYS = 20  # show little of how far honest ones stray


class Relation(NamedTuple):
    """An essay against its class."""

    relevance: float  # how dense the class's key words are; 1 in a typical essay
    coverage: float  # how many of them it has; 1 in a typical essay
    novelty: float  # the share of its content words that the class does not have in common


class ClassUse(NamedTuple):
    """For each content word. All are 0 where too few others use it."""

    users: Ints  # not counting the essay itself
    keyness: Floats
    emphasis: Floats


@dataclass(frozen=True, eq=False)
class Topic:
    stems: Ints  # hashed and sorted
    users: Ints  # how many essays use each
    general: Floats  # each one's share of the content words of general text
    essays: int
    uses: int  # `users` summed over all words, those not kept too
    unseen: float  # the share of those that a new essay would not find in `stems`
    typical_relevance: float = 0.0  # 0 where the class has no subject in common
    typical_coverage: float = 0.0
    typical_novelty: float = 0.0
    off_task_below: float = 0.0
    padded_above: float = 0.5  # log-odds; only a class that varies much sets it higher

    @cached_property
    def numbers(self) -> NgramTable:
        """Of each of `stems`, from 1."""
        return NgramTable(self.stems, np.arange(1, len(self.stems) + 1))

    @cached_property
    def without_subject(self) -> "Topic":
        """For an essay on some other task, with which the class shares only its way of writing."""
        unseen = 1.0 if self.typical_relevance else self.unseen  # any word may belong there
        return replace(
            self, unseen=unseen, typical_relevance=0.0, typical_coverage=0.0, off_task_below=0.0
        )

    @cached_property
    def margins(self) -> Floats:
        return np.maximum(np.log(self.users / max(self.uses, 1) / self.general) - _KEY_ABOVE, 0)

    @cached_property
    def keyness(self) -> Floats:
        return np.asarray(np.sqrt(self.users / max(self.essays, 1)) * self.margins)

    @cached_property
    def emphasis(self) -> Floats:
        """The subject as a direction among the words, of length 1; all 0 if there is none."""
        weights = self.users * self.margins * (self.typical_relevance > 0)
        return np.asarray(weights / (np.linalg.norm(weights) or 1))


@dataclass(frozen=True, eq=False)
class Setting:
    """What an essay is judged against."""

    topic: Topic
    task: str = ""  # with its sources, if known
    is_member: bool = False  # the essay is among those counted, and must not vouch for itself


def usual_words(words: Words, settings: Sequence[Setting]) -> Mask:
    """The tokens that are content words which the class has in common."""
    is_usual = np.zeros(len(words.document), np.bool_)
    is_usual[words.content.tokens] = class_use(words, settings).users > 0
    return is_usual


def relate(words: Words, settings: Sequence[Setting]) -> list[Relation]:
    by_essay, topics = words.content.by_essay, [setting.topic for setting in settings]
    users, keyness, _emphasis = class_use(words, settings)
    is_found, counts = (users > 0) & words.is_new_content, np.maximum(words.content_sizes, 1)
    coverages, novelties = by_essay.sums(keyness * is_found), 1 - by_essay.sums(is_found) / counts
    columns = (column.tolist() for column in (coverages / counts**0.5, coverages, novelties))
    return [
        Relation(
            relevance / topic.typical_relevance if topic.typical_relevance else 1.0,
            coverage / topic.typical_coverage if topic.typical_coverage else 1.0,
            novelty,
        )
        for topic, relevance, coverage, novelty in zip(topics, *columns, strict=True)
    ]


def class_use(words: Words, settings: Sequence[Setting]) -> ClassUse:
    content = words.content
    users, (keyness, emphasis) = np.zeros_like(content.stems), np.zeros((2, len(content.stems)))
    for topic, own in content.by_essay.labelled([setting.topic for setting in settings]):
        if len(topic.stems):
            rows = topic.numbers[content.stems[own]] - 1
            users[own] = topic.users[rows] * (rows >= 0)
            keyness[own], emphasis[own] = topic.keyness[rows], topic.emphasis[rows]
    users -= content.by_essay.spread([setting.is_member for setting in settings])
    is_usual = users >= FEWEST_USERS
    return ClassUse(users * is_usual, keyness * is_usual, emphasis * is_usual)


def learn_topic(piles: Sequence[Words], share_a_task: bool) -> Topic:
    """From essays alone, without their grades. Unless they `share_a_task`, subjects may vary."""
    used = [np.zeros(0, np.intp), *(words.content.stems[words.is_new_content] for words in piles)]
    count = sum(len(words.by_essay) for words in piles)
    stems, users = np.unique(np.concatenate(used), return_counts=True)
    zipf = np.zeros(len(stems))
    for words in piles:
        np.maximum.at(zipf, stems.searchsorted(words.content.stems), words.content.zipf)
    kept, uses = users >= FEWEST_USERS, int(users.sum())
    unseen = max(users[users <= FEWEST_USERS].sum() / uses, 0.05) if uses else 1.0
    topic = Topic(stems[kept], users[kept], general_share(zipf[kept]), count, uses, unseen)
    if not kept.any():
        return topic

    unscaled = Setting(replace(topic, typical_relevance=1.0, typical_coverage=1.0), is_member=True)
    relations = [r for words in piles for r in relate(words, [unscaled] * len(words.by_essay))]
    relevances = np.sort([relation.relevance for relation in relations])
    typical = float(np.median(relevances))
    has_subject = share_a_task or _has_one_subject(topic, relevances)
    if not typical or not has_subject:
        return topic
    rare = np.quantile(relevances, 0.012) / typical * count / (count + _FEW_ESSAYS)
    least = float(np.clip(rare, *_OFF_TASK))
    if not share_a_task:  # those who stray may be answering tasks of their own
        strays = relevances[int(0.025 * count) + 1] / typical
        least = min(least, strays) if strays > _OFF_TASK[0] / 2 else 0.0
    return replace(
        topic,
        typical_relevance=typical,
        typical_coverage=float(np.median([relation.coverage for relation in relations])),
        typical_novelty=float(np.median([relation.novelty for relation in relations])),
        off_task_below=least if count >= 3 * FEWEST_USERS else 0.0,
    )


def _has_one_subject(topic: Topic, relevances: Floats) -> bool:
    shares = topic.users / topic.essays
    has_key = ((shares >= _MOST) & (shares * topic.margins >= _CLEAR_KEY)).any()
    strays = np.count_nonzero(relevances < _OFF_TASK[0] * np.median(relevances))
    return bool(has_key and strays <= _FEW_STRAYS * topic.essays)


def general_share(zipf: Floats) -> Floats:
    return np.asarray(10 ** (np.maximum(zipf, _RAREST) - 9) / _CONTENT_SHARE)
