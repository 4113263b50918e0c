"""What scoring needs to know of each word, worked out once per word type."""

import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats, Hashes, Ints, Mask, distinct, look_up
from secondreader.document import Document, Kind
from secondreader.groups import Groups, Uses
from secondreader.language import Language
from secondreader.language.tokens import kind_of
from secondreader.structure import find_prose

_STEM_LETTERS = 6  # enough to join a word's derivations, and compounds that begin alike
_LONGEST_WORD = 40
_LOOKALIKES = str.maketrans("аеорсухіѕјοαν", "aeopcyxisjoav")  # Cyrillic and Greek
_ROW = np.dtype((np.int64, 7))


class Content(NamedTuple):
    """The content words of a text, in order: what it is about."""

    tokens: Ints
    stems: Ints  # hashed
    zipf: Floats
    by_essay: Groups


class Words:
    """A document, of one essay or several, with a few more columns, a row per token."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_essay = document.tokens_by_essay
        table = document.per_type(_describer(document.language), _ROW).T.copy()
        self.hashes: Hashes = table[0].view(np.uint64)  # of the lower-case form
        self.letters: Ints = table[1]  # 0 for all but words proper
        self.zipf: Floats = table[2] / 100
        self.is_known: Mask = table[3] > 0  # to the dictionary
        self._stems, self._stem_zipf = table[4], table[5]
        self.skeletons: Hashes = table[6].view(np.uint64)  # the same through small disguises

    @cached_property
    def spoken(self) -> Ints:
        """The tokens that count as words."""
        return self.document.is_word.nonzero()[0]

    @cached_property
    def spoken_by_essay(self) -> Groups:
        return self.by_essay.among(self.spoken)

    @cached_property
    def spoken_by_sentence(self) -> Groups:
        return self.document.tokens_by_sentence.among(self.spoken)

    @cached_property
    def word_uses(self) -> Uses:
        return self.spoken_by_essay.uses(self.hashes[self.spoken])

    @cached_property
    def is_prose(self) -> Mask:
        """By paragraph."""
        return find_prose(self.document)

    @cached_property
    def content(self) -> Content:
        tokens = (self._stems != 0).nonzero()[0]
        zipf = self._stem_zipf[tokens] / 100
        return Content(tokens, self._stems[tokens], zipf, self.by_essay.among(tokens))

    @cached_property
    def content_uses(self) -> Uses:
        return self.content.by_essay.uses(self.content.stems)

    @cached_property
    def is_new_content(self) -> Mask:
        """Each content word's first use in its essay."""
        return self.content_uses.previous < 0

    @cached_property
    def content_sizes(self) -> Ints:
        """How many different content words each essay has."""
        return self.content.by_essay.sums(self.is_new_content)

    @cached_property
    def content_stems(self) -> Ints:
        """Of all the essays together, sorted."""
        return distinct(self.content.stems)

    @cached_property
    def pair_bits(self) -> Floats:
        """Of each token and the one before it."""
        ids = self.document.vocabulary_ids
        return self._bits(self.by_essay.before(ids), ids, self.document.pair_counts)

    @cached_property
    def is_word_pair(self) -> Mask:
        """Where a token and the one before it are both words that the reference text has."""
        is_counted = (self.letters > 0) & (self.document.vocabulary_ids > 0)
        return np.asarray(self.by_essay.before(is_counted) & is_counted)

    def count(self, tokens: Mask) -> Ints:
        """How many of each essay's words are among those tokens."""
        return self.by_essay.sums(tokens & self.document.is_word)

    def task_sizes(self, tasks: Sequence[str]) -> Ints:
        """How many different content words each essay's task has."""
        language = self.document.language
        return np.array([len(task_words(task, language).content_stems) for task in tasks])

    def shared_with(self, tasks: Sequence[str]) -> Ints:
        """How many of those the essay has too."""
        content, is_shared = self.content, self.is_new_content.copy()
        for task, rows in content.by_essay.labelled(tasks):
            asked = task_words(task, self.document.language).content_stems
            is_shared[rows] &= look_up(asked, content.stems[rows])[1]
        return content.by_essay.sums(is_shared)

    def bits_between(self, firsts: Ints, seconds: Ints) -> Floats:
        """log2 of how much oftener than by chance the reference text has them side by side."""
        first, second = self.document.vocabulary_ids[firsts], self.document.vocabulary_ids[seconds]
        return self._bits(
            first, second, self.document.language.reference.pair_counts(first, second)
        )

    def _bits(self, first: Ints, second: Ints, seen: Ints) -> Floats:
        reference = self.document.language.reference
        chance = reference.counts.take(first) / reference.size * reference.counts.take(second)
        return np.asarray(np.log2((seen + 0.5) / (chance + 0.5)) * (first * second > 0))


@lru_cache(256)
def task_words(task: str, language: Language) -> Words:
    return Words(language.parse(task))


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def hashes_of(texts: Sequence[str]) -> Iterator[int]:
    return map(zlib.crc32, map(str.encode, texts, repeat("utf-8"), repeat("replace")))


COMMA = hash_of(",")


def _skeleton(word: str) -> str:
    """Without accents and invisible signs, and with Latin letters for those that look like them."""
    if word.isascii() and word.isalpha():
        return word
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word))).translate(_LOOKALIKES)


def _up_to(stem: str, word: str) -> str:
    """The word less its ending. Hunspell's stem lacks prefixes and a compound's first parts."""
    stem = stem.lower()
    start = word.find(stem[:3])
    return word if start < 0 else word[:start] + stem


@cache
def _describer(language: Language) -> Callable[[str], tuple[int, ...]]:
    def describe(token: str) -> tuple[int, ...]:
        kind, lower = kind_of(token), token.lower()
        if kind > Kind.ABBREVIATION:
            alike = lower if kind >= Kind.PUNCTUATION else kind.name  # one name is like another
            return hash_of(alike), 0, 0, 0, 0, 0, hash_of(alike)
        is_known = language.dictionary.knows(token) or language.dictionary.knows(token.upper())
        is_stop, zipf = language.is_stop_word(token), language.zipf(token)
        stem, stem_zipf = 0, 0.0
        if is_known and not is_stop and len(token) > 2:
            base = min(
                (_up_to(stem, lower) for stem in language.dictionary.stems(token)),
                key=len,
                default=lower,
            )
            stem, stem_zipf = hash_of(base[:_STEM_LETTERS]), max(zipf, language.zipf(base))
        return (
            hash_of(lower),
            min(sum(map(str.isalpha, token)), _LONGEST_WORD),
            round(100 * zipf),
            is_known,
            stem,
            round(100 * stem_zipf),
            hash_of(_skeleton(lower)),
        )

    return describe
