"""Work per word type, indexed by token: what is measured on a word is kept in a column."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from secondreader.arrays import Ints, distinct

Key = TypeVar("Key", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)
CAPACITY = 80_000  # keys; thousands of essays have fewer between them
BLANK = -1  # a table's last row belongs to no key

_AT_A_TIME = 1024  # keys to a measure, which may need far more memory than its result
_lock = threading.RLock()


class _Sheet(dict[Key, int]):
    """A row for each key met so far, and a column for each measure asked for."""

    def __init__(self) -> None:
        self.in_order: list[Key] = []
        self.branches: defaultdict[Hashable, _Sheet[Any]] = defaultdict(_Sheet)
        self._columns: dict[Hashable, tuple[NDArray[Any], int]] = {}  # and how many are filled

    def __missing__(self, key: Key) -> int:
        self[key] = row = len(self)
        self.in_order.append(key)
        return row

    def rows(self, keys: Iterable[Key]) -> Ints:
        return np.fromiter(map(self.__getitem__, keys), np.intp)

    def table(
        self, name: Hashable, measure: Callable[[list[Key]], ArrayLike], dtype: DTypeLike
    ) -> NDArray[Any]:
        with _lock:
            values, filled = self._columns.get(name) or (np.empty(0, dtype), 0)
            count = len(self)
            if count >= len(values):  # memory is taken only as rows are filled
                earlier, values = values, np.empty(max(2 * count, CAPACITY) + 1, dtype)
                values[:filled] = earlier[:filled]
            for first in range(filled, count, _AT_A_TIME):
                keys = self.in_order[first : min(first + _AT_A_TIME, count)]
                values[first : first + len(keys)] = measure(keys)
            self._columns[name] = values, count
            return values


@dataclass(frozen=True, eq=False)
class Rows(Generic[Key]):
    """A sequence of keys, as rows of a sheet. The same measure must be the same function.

    Equal keys have equal rows, but which rows they are depends on what was read before.
    """

    sheet: _Sheet[Key]
    rows: Ints

    def __getitem__(self, chosen: slice | NDArray[Any]) -> Rows[Key]:
        return Rows(self.sheet, self.rows[chosen])

    def keys(self) -> list[Key]:
        keys: list[Key] = self.column(_itself, object).tolist()
        return keys

    def column(self, measure: Callable[[Key], Any], dtype: DTypeLike) -> NDArray[Any]:
        """The measure of each key."""
        table = self.sheet.table(measure, lambda new: np.fromiter(map(measure, new), dtype), dtype)
        return table.take(self.rows, axis=0)

    def table(self, measure: Callable[[list[Key]], ArrayLike], dtype: DTypeLike) -> NDArray[Any]:
        """The whole column, by row, of a measure that takes many keys at once."""
        return self.sheet.table(measure, measure, dtype)

    def through(self, form: Callable[[Key], Other]) -> Rows[Other]:
        """The keys in another form, such as their lemmas."""
        with _lock:
            branch = self.sheet.branches[form]
            table = self.sheet.table((form, Rows), lambda new: branch.rows(map(form, new)), np.intp)
        return Rows(branch, table.take(self.rows))

    def paired(self, labels: Ints, label_count: int) -> Rows[tuple[Key, int]]:
        """Each key with a number, such as its tag."""
        sheet, cells = self.sheet, self.rows * label_count + labels
        with _lock:
            branch = sheet.branches[label_count]
            table = sheet.table(label_count, lambda _new: -1, (np.int32, label_count)).ravel()
            new = distinct(cells.compress(table.take(cells) < 0))
            rows, numbers = (part.tolist() for part in np.divmod(new, label_count))
            table[new] = branch.rows(
                zip(map(sheet.in_order.__getitem__, rows), numbers, strict=True)
            )
        return Rows(branch, table.take(cells).astype(np.intp))


class Memo(Generic[Key]):
    """Turns to a new sheet when one is full, so that memory stays flat."""

    def __init__(self) -> None:
        self._sheet: _Sheet[Key] = _Sheet()

    def rows(self, keys: Sequence[Key]) -> Rows[Key]:
        with _lock:
            if len(self._sheet) >= CAPACITY:
                self._sheet = _Sheet()
            return Rows(self._sheet, self._sheet.rows(keys))


def _itself(key: Key) -> Key:
    return key
