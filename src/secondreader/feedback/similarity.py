"""Sentences as vectors of rarity-weighted terms, compared with each other in linear time."""

from dataclasses import dataclass

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.feedback.content import Content


@dataclass(frozen=True)
class Vectors:
    """A sparse matrix with a row per sentence, and a column per term."""

    rows: Ints  # sorted
    terms: Ints
    weights: Floats
    count: int  # of rows

    def row_sums(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values, self.count).astype(np.float64, copy=False)

    def similarity_to_others(self, amounts: Floats) -> Floats:
        """The sum of each row's cosines with all the other rows, each taken `amounts` times."""
        own = self.weights * amounts[self.rows]
        others = np.bincount(self.terms, own)[self.terms] - own
        return np.maximum(self.row_sums(self.weights * others), 0.0)


def sentence_vectors(content: Content) -> Vectors:
    """Each of unit length, but for a sentence without a term."""
    document, width = content.document, max(len(content.terms), 1)
    cells = document.sentence_of[content.tokens] * width + content.term_ids
    cells, uses = np.unique(cells, return_counts=True)
    rows, terms = np.divmod(cells, width)
    weights = (1 + np.log(uses)) * content.rarity[terms]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return Vectors(rows, terms, weights, document.sentence_count)
