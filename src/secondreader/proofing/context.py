"""What a token's place says about it: how it follows the token before."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Document, Pos, pos_table

CONTEXTS = ("@first", "@opening", "@glued", "@repeated", "@unseen", "@joins")
_MAY_END_COMPOUND = pos_table(Pos.NOUN, Pos.ADJ)
_BITS = 1 << np.arange(len(CONTEXTS), dtype=np.uint8)
SELDOM = 3  # uses of a pair in the reference text


@dataclass(frozen=True)
class Context:
    document: Document

    @cached_property
    def is_first(self) -> Mask:
        """The first word of each sentence."""
        document = self.document
        words = np.flatnonzero(document.is_word)
        is_first = np.zeros(len(document), np.bool_)
        is_first[words[words.searchsorted(document.sentence_bounds[:-1])]] = True
        return is_first

    @property
    def pairs(self) -> Ints:
        return self.document.pair_counts

    @cached_property
    def expected(self) -> Floats:
        """What `pairs` would be if words came in any order; 0 where either word is rare."""
        ids, reference = self.document.vocabulary_ids, self.document.language.reference
        uses = reference.counts.take(ids) * (ids > 0)
        return np.asarray(self.before(uses) * (uses / reference.size))

    @cached_property
    def joined(self) -> Floats:
        """The Zipf frequency of each noun and adjective written in one with the one before it."""
        language, zipfs = self.document.language, np.zeros(len(self.document))
        if not language.table("proofing").get("spelling", {}).get("compounds"):
            return zipfs
        lower, may_end = self.document.lower, _MAY_END_COMPOUND[self.document.pos]
        seconds = (may_end & (self.document.tokens_by_essay.places > 0)).nonzero()[0]
        words = [lower[second - 1] + lower[second] for second in seconds.tolist()]
        zipfs[seconds] = list(map(language.frequencies.get, words, repeat(0.0)))
        return zipfs

    def codes(self) -> Ints:
        """For each token, a bit for each of `CONTEXTS` that holds."""
        document, pairs = self.document, self.pairs
        ids = document.vocabulary_ids
        same = np.where(ids > 0, ids, -1 - document.word_rows.rows)
        joins = self.joined.nonzero()[0]
        pair_zipf = np.log10(pairs[joins] * (1e9 / document.language.reference.size) + 0.1)
        is_joining = np.zeros(len(document), np.bool_)
        is_joining[joins] = self.joined[joins] > pair_zipf + 1
        holds = (
            self.is_first,
            self._is_opening(),
            (document.starts == self.before(document.ends)) & (document.starts > 0),
            same == self.before(same),
            (pairs < SELDOM) | (pairs * 20 < self.expected),
            is_joining,
        )
        return np.asarray(sum(map(np.multiply, holds, _BITS)), np.intp)

    def before(self, values: NDArray[Any]) -> NDArray[Any]:
        return self.document.tokens_by_essay.before(values)

    def essay_of(self, token: int) -> range:
        """The tokens of the essay that a token is in."""
        bounds = self._essay_bounds
        essay = bisect_right(bounds, token)
        return range(bounds[essay - 1], bounds[essay])

    def around(self, token: int, word: str) -> tuple[str, str, str]:
        """The word in a token's place, between that token's neighbours."""
        words, essay = self.document.words, self.essay_of(token)
        before, after = (words[other] if other in essay else "" for other in (token - 1, token + 1))
        return before, word, after

    @cached_property
    def _essay_bounds(self) -> list[int]:
        bounds: list[int] = self.document.tokens_by_essay.bounds.tolist()
        return bounds

    def _is_opening(self) -> Mask:
        """The first token of a paragraph that ends in a mark, unlike a heading or a list item."""
        document = self.document
        paragraphs = document.tokens_by_paragraph
        is_opening = np.zeros(len(document), np.bool_)
        ends = document.ends[paragraphs.bounds[1:] - 1].tolist()
        is_opening[paragraphs.firsts] = [document.text[end - 1] in ".!?" for end in ends]
        return is_opening


def padded(document: Document, width: int) -> Ints:
    """Each token's place when `width` empty places stand before, between and after sentences."""
    return np.arange(len(document)) + width * (document.sentence_of + 1)
