"""Counts from edited and informal text, and how much an essay resembles each.

The three cross-entropies are those of Östling et al. (2013), in bits per token for each essay.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import SCATTER, Floats, Ints, share
from secondreader.document import Document
from secondreader.language.storage import load_arrays, unpack_words

SLOT_BITS = 19  # room for a word's id in an n-gram's key
# Each slot of a hybrid n-gram holds a Word form, a Lemma or a Tag (Tsao & Wible 2009).
HYBRID_PATTERNS = ("WT", "TW", "TLT", "WTW", "LLT")
SMOOTHING = 0.5


def ngram_keys(*slots: Ints) -> Ints:
    """A number for each n-gram whose first slot is from `slots[0]`, and so on."""
    count = max(len(slots[0]) - len(slots) + 1, 0)
    keys = slots[0][:count]
    for place, slot in enumerate(slots[1:], 1):
        keys = keys << SLOT_BITS | slot[place : place + count]
    return keys


def hybrid_keys(words: Ints, lemmas: Ints, tags: Ints) -> list[Ints]:
    slots = {"W": words, "L": lemmas, "T": tags}
    return [ngram_keys(*(slots[slot] for slot in pattern)) for pattern in HYBRID_PATTERNS]


def leaning(edited: NDArray[Any], informal: NDArray[Any]) -> Floats:
    """Bits by which edited text favours an item, from its counts in corpora of equal size."""
    return np.asarray(np.log2((edited + SMOOTHING) / (informal + SMOOTHING)))


@dataclass(frozen=True)
class NgramTable:
    keys: Ints  # sorted
    values: NDArray[Any]

    def __getitem__(self, keys: Ints) -> NDArray[Any]:
        """Each key's value; 0 where it has none."""
        if not len(self.keys):
            return np.zeros(np.shape(keys), self.values.dtype)
        signed = self._rows.take(self._slots(keys))
        rows = np.abs(signed, dtype=np.intp)
        unsure = np.nonzero((signed < 0) & (self.keys.take(rows) != keys))
        rows[unsure] = self.keys[:-1].searchsorted(keys[unsure])
        return np.asarray(self.values.take(rows) * (self.keys.take(rows) == keys))

    def stored(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_steps": np.diff(self.keys, prepend=0), name: self.values}  # packs small

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        """A hash table that spares most keys the binary search; negative where keys collide."""
        rows = np.zeros(1 << self._bits, np.int32)
        slots, own = self._slots(self.keys), np.arange(len(self.keys))
        rows[slots[::-1]] = own[::-1]  # the first keys are those of the commonest words
        crowded = slots[rows[slots] != own]
        rows[crowded] = -np.maximum(rows[crowded], 1)
        return rows

    @cached_property
    def _bits(self) -> int:
        return len(self.keys).bit_length() + 2

    def _slots(self, keys: Ints) -> Ints:
        return (keys.view(np.uint64) * SCATTER >> np.uint64(64 - self._bits)).view(np.intp)


class Reference:
    """A pack's counts. Each table is read when it is first needed."""

    def __init__(self, path: Path, tag_count: int) -> None:
        self._path = path
        self._tag_count = tag_count
        words, self.counts, self.edited, self.informal = load_arrays(
            path, "words", "counts", "edited", "informal"
        )
        self.size = int(self.counts.sum())  # tokens in all the reference text
        self.words = unpack_words(words)  # row 0 stands for every rare word and every name
        self._ids = dict(zip(self.words, range(len(self.words)), strict=True))

    def id(self, word: str) -> int:
        return self._ids.get(word.lower(), 0)

    def pair_counts(self, first: Ints, second: Ints) -> Ints:
        """How often each first word stands just before its second, in all the reference text."""
        keys = np.asarray(np.asarray(first) << SLOT_BITS | second)
        return self._pairs[keys.ravel()].reshape(keys.shape)

    def tag_surprise(self, first: Ints, second: Ints, third: Ints) -> Floats:
        """Bits for each third tag after its two, in edited text, with additive smoothing."""
        contexts = first << SLOT_BITS | second
        seen = self._tag_trigrams[contexts << SLOT_BITS | third] + SMOOTHING
        possible = self._tag_contexts[contexts] + SMOOTHING * self._tag_count
        return np.asarray(np.log2(possible / seen))

    def tag_cross_entropy(self, document: Document) -> Floats:
        tags, (firsts, by_essay) = document.tags, document.tokens_by_essay.runs(3)
        return by_essay.means(self.tag_surprise(tags[:-2], tags[1:-1], tags[2:])[firsts])

    def vocabulary_cross_entropy(self, document: Document) -> Floats:
        """Under informal text's unigram model, minus under edited text's: high is formal."""
        words = document.is_word.nonzero()[0]
        leanings = self.word_leanings.take(document.vocabulary_ids[words])
        return document.tokens_by_essay.among(words).means(leanings)

    def hybrid_cross_entropy(self, document: Document) -> Floats:
        """The same difference over hybrid n-grams."""
        lemma_ids = document.lemma_rows.column(self.id, np.intp)
        all_keys = hybrid_keys(document.vocabulary_ids, lemma_ids, document.tags)
        sums, counts = np.zeros((2, len(document.texts)))
        for pattern, table, keys in zip(HYBRID_PATTERNS, self._hybrids, all_keys, strict=True):
            firsts, by_essay = document.tokens_by_essay.runs(len(pattern))
            sums += by_essay.sums(table[keys[firsts]])
            counts += by_essay.sizes
        return share(sums, counts)

    @cached_property
    def word_leanings(self) -> Floats:
        """By id. A rare word could be a learned one or a misspelt one, and leans neither way."""
        return np.concatenate([[0.0], leaning(self.edited[1:], self.informal[1:])])

    @cached_property
    def _pairs(self) -> NgramTable:
        return self._table("pairs", np.intp)

    @cached_property
    def _tag_trigrams(self) -> NgramTable:
        return self._table("tag_trigrams", np.float64)

    @cached_property
    def _tag_contexts(self) -> NgramTable:
        keys, firsts = np.unique(self._tag_trigrams.keys >> SLOT_BITS, return_index=True)
        return NgramTable(keys, np.add.reduceat(self._tag_trigrams.values, firsts))

    @cached_property
    def _hybrids(self) -> list[NgramTable]:
        return [self._table(pattern, np.float64) for pattern in HYBRID_PATTERNS]

    def _table(self, name: str, dtype: type) -> NgramTable:
        steps, values = load_arrays(self._path, f"{name}_steps", name)
        return NgramTable(steps.cumsum(), values.astype(dtype))
