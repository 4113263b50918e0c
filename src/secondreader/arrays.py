"""The kinds of array that columns come in, and what NumPy lacks for them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2⁶⁴ over the golden ratio


def intern(items: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct items in order of first appearance, and each item's index among them."""
    index: dict[str, int] = {}
    ids = [index.setdefault(item, len(index)) for item in items]
    return list(index), np.array(ids, dtype=np.intp)


def changes(items: NDArray[Any]) -> Mask:
    """Where an item is not the same as the one before it."""
    differs = np.ones(len(items), np.bool_)
    np.not_equal(items[1:], items[:-1], out=differs[1:])
    return differs


def distinct(items: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, in a fraction of its time."""
    ordered = np.sort(items)
    return ordered.compress(changes(ordered))


def look_up(keys: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Mask]:
    """Each wanted item's row among the sorted `keys`, and whether it is really there."""
    if not len(keys):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), np.bool_)
    rows = keys[:-1].searchsorted(wanted)
    return rows, keys[rows] == wanted


def share(parts: NDArray[Any], wholes: NDArray[Any]) -> Floats:
    """A share of nothing is 0."""
    return np.asarray(np.divide(parts, wholes, out=np.zeros(parts.shape), where=wholes > 0))


def runs_of(hashes: Hashes, length: int) -> Hashes:
    """A hash for each run of so many consecutive items."""
    count = max(len(hashes) - length + 1, 0)
    runs = hashes[:count] * SCATTER
    for place in range(1, length):
        runs += hashes[place : place + count]
        runs *= SCATTER
    return runs
