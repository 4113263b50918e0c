"""Rows that lie in groups, end to end, such as the tokens of each of many essays.

What is worked out for a group depends on its own rows alone, to the last bit.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from secondreader.arrays import SCATTER, Floats, Ints, Mask, changes, share

Label = TypeVar("Label", bound=Hashable)
Column = TypeVar("Column", NDArray[Any], list[Any])

_ROW_BITS = np.uint64(2**24 - 1)  # of a sorting key; the rest is the hash of what is sorted by


class Groups:
    """Group `g` is the rows `bounds[g]:bounds[g + 1]`. It may be empty."""

    def __init__(self, bounds: Ints) -> None:
        self.bounds = bounds
        self.firsts = bounds[:-1]
        self.sizes = bounds[1:] - bounds[:-1]
        self._runs: dict[int, tuple[Ints, Groups]] = {}

    @classmethod
    def of_sizes(cls, sizes: Sequence[int] | Ints) -> Groups:
        bounds = np.zeros(len(sizes) + 1, np.intp)
        np.add.accumulate(sizes, dtype=np.intp, out=bounds[1:])
        return cls(bounds)

    @classmethod
    def opened_by(cls, opens: Mask) -> Groups:
        return cls(np.concatenate([opens, [True]]).nonzero()[0])

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def slices(self) -> list[slice]:
        return [slice(*bounds) for bounds in pairwise(self.bounds.tolist())]

    @cached_property
    def owners(self) -> Ints:
        """Each row's group."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def places(self) -> Ints:
        """Each row's place in its group, from 0."""
        return np.arange(self.bounds[-1]) - self.firsts.repeat(self.sizes)

    @cached_property
    def remaining(self) -> Ints:
        """How many rows follow each one in its group."""
        return (self.bounds[1:] - 1).repeat(self.sizes) - np.arange(self.bounds[-1])

    def among(self, rows: Ints) -> Groups:
        """The groups that some of the rows, in order, fall into."""
        return Groups(rows.searchsorted(self.bounds))

    def runs(self, length: int) -> tuple[Ints, Groups]:
        """The rows that begin so many in a row within one group, and their groups."""
        if length not in self._runs:
            rows = (self.remaining >= length - 1).nonzero()[0]
            self._runs[length] = rows, self.among(rows)
        return self._runs[length]

    def labelled(self, labels: Sequence[Label]) -> Iterator[tuple[Label, Ints | slice]]:
        """Each of the groups' labels once, with the rows of all the groups that have it."""
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        if len(numbers) == 1:
            yield labels[0], slice(None)
            return
        by_row = self.spread([numbers[label] for label in labels])
        for label, number in numbers.items():
            yield label, (by_row == number).nonzero()[0]

    def split(self, values: Column) -> list[Column]:
        return [values[rows] for rows in self.slices]

    def hand_down(self, whole: object, parts: Sequence[object], *names: str) -> None:
        """Give each group's object its rows of some cached columns, which it need then not make."""
        for name in names:
            for part, column in zip(parts, self.split(getattr(whole, name)), strict=True):
                vars(part)[name] = column

    def spread(self, values: ArrayLike) -> NDArray[Any]:
        """From a value for each group to one for each row."""
        return np.asarray(values).repeat(self.sizes, axis=0)

    def before(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value in the row before; 0 first in a group."""
        moved = np.empty_like(values)
        moved[1:] = values[:-1]
        moved[self.firsts[self._filled]] = 0
        return moved

    def after(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value in the row after; 0 last in a group."""
        moved = np.empty_like(values)
        moved[:-1] = values[1:]
        moved[self.bounds[1:][self._filled] - 1] = 0
        return moved

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._reduced(np.add, values)

    def means(self, values: NDArray[Any]) -> Floats:
        return share(self.sums(values), self.sizes)

    def maxima(self, values: NDArray[Any]) -> NDArray[Any]:
        """0 for an empty group."""
        return self._reduced(np.maximum, values)

    def best(self, values: Floats) -> Ints:
        """The first row with the highest value, in each group that is not empty."""
        rows = (values == self.spread(self.maxima(values))).nonzero()[0]
        return np.asarray(rows[rows.searchsorted(self.firsts[self._filled])])

    def ranked(self, values: Floats) -> Ints:
        """The rows, with those of each group from its highest value to its lowest."""
        orders = [part.argsort(kind="stable") for part in self.split(-values)]
        return np.asarray(np.concatenate(orders) + self.spread(self.firsts))

    def uses(self, keys: NDArray[Any]) -> Uses:
        """The rows of a group that have the same 64-bit key, brought together."""
        ordered = keys.view(np.uint64) * SCATTER
        ordered &= ~_ROW_BITS
        ordered |= np.arange(len(keys), dtype=np.uint64)
        for rows in self.slices:
            ordered[rows].sort()
        is_first = changes(ordered | _ROW_BITS)
        is_first[self.firsts[self._filled]] = True
        return Uses((ordered & _ROW_BITS).view(np.intp), is_first)

    def varieties(self, keys: NDArray[Any]) -> Ints:
        """How many different keys each group has."""
        return self.sums(self.uses(keys).is_first)

    @cached_property
    def _filled(self) -> Ints:
        return self.sizes.nonzero()[0]

    def _reduced(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        if len(self._filled) == len(self):
            return operation.reduceat(values, self.firsts)
        found = operation.reduceat(values, self.firsts[self._filled])
        whole = np.zeros((len(self), *found.shape[1:]), found.dtype)
        whole[self._filled] = found
        return whole


@dataclass(frozen=True, eq=False)
class Uses:
    """Rows in a new order: by group, then key by key, and the uses of one key as they came."""

    rows: Ints
    is_first: Mask  # in the new order

    @cached_property
    def by_key(self) -> Groups:
        return Groups.opened_by(self.is_first)

    @cached_property
    def counts(self) -> Ints:
        """For each row in the old order, how many have its key."""
        counts = np.empty_like(self.rows)
        counts[self.rows] = self.by_key.spread(self.by_key.sizes)
        return counts

    @cached_property
    def previous(self) -> Ints:
        """For each row in the old order, the one before it with its key; -1 at a first use."""
        previous = np.full(len(self.rows), -1)
        previous[self.rows[1:]] = np.where(self.is_first[1:], -1, self.rows[:-1])
        return previous
