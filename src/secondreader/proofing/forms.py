"""What a word can be. The tagger reads "ett stor hus" as if it agreed; this table does not."""

from functools import lru_cache

import numpy as np

from secondreader.arrays import Ints
from secondreader.language import Language
from secondreader.language.tokens import WORD_CACHE
from secondreader.proofing import stored


class Forms:
    """The tags and lemmas that each word has in the reference text, its usual one first."""

    def __init__(self, language: Language) -> None:
        self._language = language
        arrays = stored.load(language, "forms") or {}
        empty = np.zeros(0, np.intp)
        self._words: Ints = arrays.get("word_steps", empty).cumsum(dtype=np.intp)
        self._tags: Ints = arrays.get("tags", empty)
        self._lemmas: Ints = arrays.get("lemma_steps", empty) + self._words
        ids = np.arange(len(language.reference.words) + 1)
        self._starts: list[int] = self._words.searchsorted(ids).tolist()
        self.inflections = lru_cache(WORD_CACHE)(self._inflections)
        self.tags = lru_cache(WORD_CACHE)(self._tags_of)

    def _inflections(self, word: str) -> list[tuple[str, int]]:
        """The forms that share a lemma with the word, commonest first, each with a tag."""
        prefix, rows = self._rows(word)
        lemmas = set(self._lemmas[rows].tolist()) - {0}
        kin = sorted(row for lemma in lemmas for row in np.flatnonzero(self._lemmas == lemma))
        vocabulary = self._language.reference.words
        return [(prefix + vocabulary[self._words[row]], int(self._tags[row])) for row in kin]

    def _tags_of(self, word: str) -> tuple[int, ...]:
        return tuple(self._tags[self._rows(word)[1]].tolist())

    def _rows(self, word: str) -> tuple[str, slice]:
        """A compound that is too rare for the table inflects as its last part."""
        word = head = word.lower()
        reference, dictionary = self._language.reference, self._language.dictionary
        if not (row := reference.id(head)):
            row = reference.id(head := word.rpartition("-")[2])
        if not row and (parts := dictionary.parts(head)):
            row = reference.id(head := parts[-1].lower())
        return word.removesuffix(head), slice(*self._starts[row : row + 2])
