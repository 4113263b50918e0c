"""The n-grams of an essay, hashed into buckets, and those that a class has in common."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter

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


def buckets(words: Words) -> Iterator[tuple[Ints, Ints]]:
    """The n-grams of one kind at a time, each as its essay and its bucket. Some come twice.

    A bucket's top bits tell its block.
    """
    document, hashes, tokens = words.document, words.hashes, words.by_essay
    tags = document.tags.view(np.uint64) + np.uint64(1)
    frames = np.where(document.is_stop | ~document.is_word, hashes, tags)
    for block, items, length in (
        (0, hashes, 1),
        (0, hashes, 2),
        (2, tags, 2),
        (2, frames, 2),
        (2, frames, 3),
    ):
        yield _in_block(block, runs_of(items, length), tokens, length)
    stems = words.content.stems.view(np.uint64)
    for gap in _NEAR:
        yield _in_block(3, runs_of(stems[gap:] + stems[:-gap], 1), words.content.by_essay, gap + 1)

    uses = tokens.uses(document.word_rows.rows)
    firsts = uses.rows.compress(uses.is_first)
    letters = document.word_rows[firsts].column(_letter_hashes, object).tolist()
    sizes = np.fromiter(map(len, letters), np.intp, len(letters)) // 4
    found = np.frombuffer(b"".join(letters), np.uint32) >> 32 - _BITS | 1 << _BITS
    yield tokens.owners[firsts].repeat(sizes), found.astype(np.intp)


def _in_block(block: int, hashes: Hashes, items: Groups, length: int) -> tuple[Ints, Ints]:
    """`hashes` are of the runs of items from each one on, also those that span two essays."""
    firsts, by_essay = items.runs(length)
    return by_essay.owners, (hashes[firsts] >> np.uint64(64 - _BITS)).view(np.intp) | block << _BITS


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The buckets that enough essays use. Each is a column of the model."""

    buckets: Ints  # sorted
    users: Ints
    essays: int

    def columns(self, words: Words) -> list[Columns]:
        """Each essay's, sorted."""
        width = len(self.buckets) + 1
        is_used = np.zeros((len(words.by_essay), width), np.bool_)
        for essays, found in buckets(words):
            is_used.ravel()[essays * width + self._column_of.take(found)] = True
        return [row.nonzero()[0].astype(np.uint16) for row in is_used[:, :-1]]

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
        used = [essays * len(users) + found for essays, found in buckets(words)]
        np.add.at(users, distinct(np.concatenate(used)) % len(users), np.int32(1))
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
