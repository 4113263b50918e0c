"""Finds all of a language's patterns at once.

Each slot of each variant has a bit, and a token's row says which slots it fits. A row is worked
out once for each word and tag, so matching is one AND of shifted rows for each place in a
pattern, however many rules there are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Mask
from secondreader.memo import BLANK
from secondreader.proofing.context import CONTEXTS, Context, padded
from secondreader.proofing.patterns import EDGE, Test, Variant
from secondreader.proofing.traits import Traits

LANE = 64  # bits
BLOCK = 2048  # places, whose rows stay in the processor's cache
Row = NDArray[np.uint64]


class _Tests:
    """Some tests, each with the slots that make it."""

    def __init__(self, slots: dict[Test, Mask]) -> None:
        self._slots = np.packbits([*slots.values()], axis=1, bitorder="little").view("<u8")
        self._negated = np.array([test.negated for test in slots])
        self._naming: defaultdict[str, list[int]] = defaultdict(list)
        for number, test in enumerate(slots):
            for trait in test.traits:
                self._naming[trait].append(number)
        self._row = lru_cache(2**14)(self._work_out_row)

    def row(self, traits: Iterable[str]) -> Row:
        """The slots that a token with these traits fits."""
        return self._row(frozenset(filter(self._naming.__contains__, traits)))

    def _work_out_row(self, traits: frozenset[str]) -> Row:
        named = np.zeros(len(self._negated), np.bool_)
        named[[number for trait in traits for number in self._naming[trait]]] = True
        return np.asarray(~np.bitwise_or.reduce(self._slots[named == self._negated]))


class Matcher:
    def __init__(self, variants: Sequence[Variant], traits: Traits) -> None:
        self._traits = traits
        # The longest go first, so that the later places need bits for only a few.
        self._order = sorted(range(len(variants)), key=lambda n: -len(variants[n].slots))
        lengths = [len(variant.slots) for variant in variants]
        lanes = [sum(n > place for n in lengths) // LANE + 1 for place in range(max(lengths))]
        self._bounds = [0, *accumulate(lanes)]
        width = self._bounds[-1] * LANE
        slots: defaultdict[Test, Mask] = defaultdict(lambda: np.zeros(width, np.bool_))
        for bit, number in enumerate(self._order):
            for first_lane, slot in zip(self._bounds, variants[number].slots, strict=False):
                for test in slot.tests:
                    slots[test][first_lane * LANE + bit] = True
        # No token passes this test, which keeps the bits that begin no variant off.
        slots[Test(frozenset(["@nothing"]), False)][len(variants) : lanes[0] * LANE] = True

        of_context = {test: bits for test, bits in slots.items() if test.traits <= {*CONTEXTS}}
        self._word_tests = _Tests({t: bits for t, bits in slots.items() if t not in of_context})
        context_tests = _Tests(of_context | {Test(frozenset(), True): np.zeros(width, np.bool_)})
        self._context_rows = np.array(
            [
                context_tests.row(name for bit, name in enumerate(CONTEXTS) if code >> bit & 1)
                for code in range(1 << len(CONTEXTS))
            ]
        )
        self._edge_row = self._word_tests.row([EDGE])
        self._dtype = np.dtype((np.uint64, self._edge_row.shape))

    def matches(self, context: Context) -> Iterator[tuple[int, list[int]]]:
        """Each match's variant, and the tokens from its first slot on; -1 between sentences."""
        document, reach = context.document, len(self._bounds) - 2
        # No pattern reaches from one essay to the next.
        places = padded(document, 1) + reach * (document.tokens_by_essay.owners + 1)
        count = places[-1] + 2
        tokens = np.full(count + reach, -1)
        tokens[places] = np.arange(len(document))
        readings = np.append(document.reading_rows.rows, BLANK).take(tokens)
        codes = np.append(context.codes(), 0).take(tokens)
        table = document.reading_rows.table(self._rows_of_readings, self._dtype)
        table[BLANK] = self._edge_row
        for start in range(0, count, BLOCK):
            block = slice(start, min(start + BLOCK, count) + reach)
            fits = table.take(readings[block], axis=0)
            fits &= self._context_rows.take(codes[block], axis=0)
            for number, first in self._complete(fits.T, len(fits) - reach):
                yield number, tokens[start + first : start + first + reach + 1].tolist()

    def _complete(self, fits: Row, count: int) -> Iterator[tuple[int, int]]:
        """The variants that fit in every slot, and from which of the first `count` places."""
        found = fits[: self._bounds[1], :count].copy()
        for place, (first, stop) in enumerate(pairwise(self._bounds[1:]), 1):
            found[: stop - first] &= fits[first:stop, place : place + count]
        cells = (found.ravel() != 0).nonzero()[0]
        for cell, bits in zip(cells.tolist(), found.take(cells).tolist(), strict=True):
            lane, first = divmod(cell, count)
            while bits:
                bits ^= 1 << (bit := bits.bit_length() - 1)
                yield self._order[lane * LANE + bit], first

    def _rows_of_readings(self, readings: list[tuple[str, int]]) -> list[Row]:
        return [self._word_tests.row(self._traits.of(*reading)) for reading in readings]
