"""Small fitted networks, evaluated with NumPy alone."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats
from secondreader.groups import Groups

FORMAT = 1
BLOCK = 512  # rows, which then stay in the processor's cache
Weights = NDArray[np.float32]


def blocks(by_essay: Groups) -> Iterator[slice]:
    """Rows to multiply at a time. How a product rounds depends on its size, so no essay shares."""
    for rows in by_essay.slices:
        for first in range(rows.start, rows.stop, BLOCK):
            yield slice(first, min(first + BLOCK, rows.stop))


class Embeddings:
    """A vector for each of some named features."""

    def __init__(self, names: Sequence[str], vectors: Weights) -> None:
        self._rows = dict(zip(names, range(len(names)), strict=True))
        self._vectors = np.vstack([vectors, np.zeros_like(vectors[0])])

    def sums(self, features: list[list[str]]) -> Weights:
        """For each list of names. Those that were never learnt add nothing."""
        lists = Groups.of_sizes(list(map(len, features)))
        rows = np.full((lists.sizes.max(), len(lists)), -1)
        names = chain.from_iterable(features)
        rows[lists.places, lists.owners] = list(map(self._rows.get, names, repeat(-1)))
        sums = np.zeros((len(lists), self._vectors.shape[1]), np.float32)
        for row in rows:
            sums += self._vectors.take(row, axis=0)
        return sums


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        """A row of scores for each row of features."""
        activity = np.maximum(features @ self.hidden + self.hidden_bias, 0.0)
        return np.asarray(activity @ self.output + self.output_bias)

    def by_essay(self, features: Floats, essays: Groups) -> Floats:
        """The same, for the rows of several essays."""
        scores = np.empty((len(features), len(self.output_bias)))
        for block in blocks(essays):
            scores[block] = self(np.ascontiguousarray(features[block]))
        return scores

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path, allow_pickle=False) as stored:
            return cls(*(stored[name].astype(np.float64) for name in cls.__dataclass_fields__))

    def save(self, path: Path) -> None:
        arrays = {name: array.astype(np.float32) for name, array in asdict(self).items()}
        np.savez_compressed(path, allow_pickle=False, format=FORMAT, **arrays)
