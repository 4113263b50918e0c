"""The two error features of Östling et al. (2013), which are also proofing's baseline."""

import numpy as np

from secondreader.arrays import Ints
from secondreader.document import Document, Kind

WELL_ATTESTED = 5  # uses in edited text that make a word of what the dictionary lacks


def paper_errors(document: Document) -> dict[str, int]:
    """How many misspellings and split compounds the paper's simple checks find."""
    return {"spelling": len(misspelt(document)), "split_compound": len(split_up(document))}


def misspelt(document: Document) -> Ints:
    """The words that are neither in the dictionary nor attested in edited text."""
    language = document.language
    known = document.per_type(language.dictionary.knows, np.bool_)
    ids = document.vocabulary_ids
    attested = (ids > 0) & (language.reference.edited[ids] >= WELL_ATTESTED)
    return np.flatnonzero((document.kinds == Kind.WORD) & ~known & ~attested)


def split_up(document: Document) -> Ints:
    """The first of each two words that the reference text has more often joined than apart."""
    reference = document.language.reference
    joined = np.array(
        list(map(reference.id, map(str.__add__, document.lower, document.lower[1:]))), np.intp
    )
    is_word = document.kinds == Kind.WORD
    is_pair = is_word & document.tokens_by_essay.after(is_word)
    firsts = np.flatnonzero((joined > 0) & is_pair[:-1])
    return firsts[reference.counts[joined[firsts]] > document.pair_counts[firsts + 1]]
