"""The n-grams of an essay, hashed into buckets, and those that a class has in common."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Hashes, Ints, distinct, runs_of, share
from secondreader.groups import Groups
from secondreader.scoring.words import Words, hashes_of

Columns = NDArray[np.uint16]

BLOCKS = ("words", "letters", "constructions", "ideas")
FEWEST_USERS = 5  # so that a model holds nothing that only a few pupils wrote
_MOST_COLUMNS = 8000  # in each block
_BITS = 20
_LETTERS = (3, 4, 5)
_NEAR = (1, 2, 3, 4)  # content words apart, in a pair that stands for an idea


def buckets(words: Words) -> list[tuple[Groups, Ints]]:
    """The n-grams of each kind, by essay. Some come twice. A bucket's top bits tell its block."""
    document, hashes, tokens = words.document, words.hashes, words.by_essay
    tags = document.tags.view(np.uint64) + np.uint64(1)
    frames = np.where(document.is_stop | ~document.is_word, hashes, tags)
    stems, content = words.content.stems.view(np.uint64), words.content.by_essay
    return [
        *(_in_block(0, runs_of(hashes, length), tokens, length) for length in (1, 2)),
        _letters(words),
        _in_block(2, runs_of(tags, 2), tokens, 2),
        *(_in_block(2, runs_of(frames, length), tokens, length) for length in (2, 3)),
        *(_in_block(3, runs_of(stems[gap:] + stems[:-gap], 1), content, gap + 1) for gap in _NEAR),
    ]


def _in_block(block: int, hashes: Hashes, items: Groups, length: int) -> tuple[Groups, Ints]:
    """`hashes` are of the runs of items from each one on, also those that span two essays."""
    firsts, by_essay = items.runs(length)
    return by_essay, (hashes[firsts] >> np.uint64(64 - _BITS)).view(np.intp) | block << _BITS


def _letters(words: Words) -> tuple[Groups, Ints]:
    rows = words.document.word_rows
    uses = words.by_essay.uses(rows.rows)
    packed = rows[uses.rows.compress(uses.is_first)].column(_letter_hashes, object).tolist()
    own = list(map(b"".join, words.by_essay.among(uses.by_key.firsts).split(packed)))
    found = np.frombuffer(b"".join(own), np.uint32) >> 32 - _BITS | 1 << _BITS
    return Groups.of_sizes([len(essay) // found.itemsize for essay in own]), found.astype(np.intp)


def _distinct_by_essay(kinds: Iterable[tuple[Groups, NDArray[Any]]]) -> Iterator[NDArray[Any]]:
    parts = (by_essay.split(found) for by_essay, found in kinds)
    return map(distinct, map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The buckets that enough essays use. Each is a column of the model."""

    buckets: Ints  # sorted
    users: Ints
    essays: int

    def columns(self, words: Words) -> list[Columns]:
        """Each essay's, sorted."""
        kinds = ((by_essay, self._column_of.take(found)) for by_essay, found in buckets(words))
        return [own[own < len(self.buckets)] for own in _distinct_by_essay(kinds)]

    def values(self, columns: Columns) -> tuple[Ints, Floats]:
        """An essay's columns, weighted by rarity, with each block of length 1."""
        wide = columns.astype(np.intp)
        blocks, weights = self.blocks[wide], self.rarities[wide]
        return wide, weights / np.sqrt(np.bincount(blocks, weights * weights))[blocks]

    def matrix(self, essays: Sequence[Columns], used: Ints) -> NDArray[np.float32]:
        """Essay × the columns that are `used`."""
        place_of = np.full(len(self.buckets), len(used))
        place_of[used] = np.arange(len(used))
        matrix = np.zeros((len(essays), len(used) + 1), np.float32)
        for row, essay in zip(matrix, essays, strict=True):
            columns, values = self.values(essay)
            row[place_of[columns]] = values
        return matrix[:, :-1]

    def weigh(self, essays: Sequence[Columns], weights: NDArray[np.float32]) -> Floats:
        """Essay × block: the weighted sum of its `values` there."""
        sums, squares = np.zeros((2, len(essays), len(BLOCKS)))
        for row, narrow in enumerate(essays):
            columns = narrow.astype(np.intp)
            blocks, rarities = (
                Groups(columns.searchsorted(self._edges)),
                self.rarities.take(columns),
            )
            sums[row] = blocks.sums(rarities * weights.take(columns))
            squares[row] = blocks.sums(rarities * rarities)
        return share(sums, np.sqrt(squares))

    def commonest(self, most: int | None) -> Ints:
        """So many columns of each block, or all."""
        return _commonest(self.buckets, self.users, most)

    @cached_property
    def blocks(self) -> Ints:
        return self.buckets >> _BITS

    @cached_property
    def rarities(self) -> Floats:
        """Inverse document frequencies."""
        return np.asarray(1 + np.log((1 + self.essays) / (1 + self.users)))

    @cached_property
    def _edges(self) -> Ints:
        """The first column of each block, and last the number of columns."""
        return self.blocks.searchsorted(np.arange(len(BLOCKS) + 1))

    @cached_property
    def _column_of(self) -> Columns:
        table = np.full(len(BLOCKS) << _BITS, len(self.buckets), np.uint16)
        table[self.buckets] = np.arange(len(self.buckets))
        return table


def learn_vocabulary(piles: Sequence[Words]) -> Vocabulary:
    users = np.zeros(len(BLOCKS) << _BITS, np.int32)
    for words in piles:
        for used in _distinct_by_essay(buckets(words)):
            users[used] += 1
    common = (users >= FEWEST_USERS).nonzero()[0]
    common = common[_commonest(common, users[common], _MOST_COLUMNS)]
    essays = sum(len(words.by_essay) for words in piles)
    return Vocabulary(common, users[common].astype(np.intp), essays)


def _commonest(buckets: Ints, users: NDArray[np.integer], most: int | None) -> Ints:
    order = np.argsort(-users, kind="stable")
    kept = [order[buckets[order] >> _BITS == block][:most] for block in range(len(BLOCKS))]
    return np.sort(np.concatenate(kept))


def _letter_hashes(token: str) -> bytes:
    """Case is kept, so that these also see how capitals are used."""
    marked = f" {token[:30]} "
    return array("I", hashes_of(_letter_runs(len(marked))(marked))).tobytes()


@cache
def _letter_runs(length: int) -> Callable[[str], Sequence[str]]:
    runs = [slice(at, at + size) for size in _LETTERS for at in range(length - size + 1)]
    return itemgetter(*runs, runs[0])  # one twice, or a single run would not come as a tuple
