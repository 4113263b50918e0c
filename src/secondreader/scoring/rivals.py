"""Telling a class's several tasks apart."""

from collections.abc import Collection, Sequence

import numpy as np

from secondreader.arrays import Mask, distinct, look_up
from secondreader.scoring.topic import Topic
from secondreader.scoring.words import Words

_CLOSE_ENOUGH = 0.7  # of the best rival's fit
_KIN = 0.6  # cosine; subjects so alike may be one task under two names


class Rivals:
    """The subjects of the tasks, as one table of words."""

    def __init__(self, topics: Collection[Topic]) -> None:
        topics = [topic for topic in topics if topic.off_task_below]
        self._columns = {topic: column for column, topic in enumerate(topics)}
        self._stems = distinct(np.concatenate([np.zeros(0, np.intp), *(t.stems for t in topics)]))
        self._emphasis = np.zeros((len(self._stems), len(topics)))
        for topic, column in self._columns.items():
            self._emphasis[self._stems.searchsorted(topic.stems), column] = topic.emphasis
        self._are_rivals = self._emphasis.T @ self._emphasis < _KIN

    def __len__(self) -> int:
        return len(self._columns)

    def misfiled(self, words: Words, topics: Sequence[Topic]) -> Mask:
        """The essays that fit another task far better than the one that they are filed under."""
        if not self:
            return np.zeros(len(topics), np.bool_)
        rows, is_kept = look_up(self._stems, words.content.stems)
        found = (is_kept & words.is_new_content).nonzero()[0]
        terms = self._emphasis[rows[found]] * np.sqrt(words.content_uses.counts[found])[:, None]
        fits = words.content.by_essay.among(found).sums(terms)
        own = np.array([self._columns.get(topic, -1) for topic in topics])
        best = (fits * self._are_rivals[own]).max(axis=1)
        is_far = fits[np.arange(len(own)), own] < _CLOSE_ENOUGH * best
        return np.asarray(is_far & (own >= 0))
