"""The passage of an essay that has least to do with the rest, and with its class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.groups import Groups
from secondreader.scoring.words import Words

_SELF_SHARE = 0.2  # of a passage's words, those expected to come from the rest of its essay
_INSIDE_PARAGRAPH = 3.5  # nats against each end of a passage that is no paragraph's end
_GENEROSITY = 0.2  # nats for each content word that a cut takes in
_DOUBT = 4.0  # nats that it may give up for them
_AGAIN = 0.7  # of a word's say, at each later use
_OUTNUMBERING = 0.4  # nats against each content word that the passage has more than the rest
_MOST_PIECES = 80  # a longer text's sentences are taken several at a time


@dataclass(frozen=True, eq=False)
class Passages:
    """The runs of sentences in one essay. Sentences come in pieces, of one unless they are many."""

    evidence: Floats  # first piece × last piece: nats for the passage's being unrelated
    sizes: Ints  # the same, in content words
    piece_of: Ints  # by token

    @cached_property
    def strongest(self) -> float:
        return float(self.evidence.max())

    def least_related(self) -> Mask:
        """By token. The edges are uncertain, and padding that is left would be paid for."""
        is_near = self.evidence >= max(self.strongest - _DOUBT, 1e-9)
        generous = (self.evidence + _GENEROSITY * self.sizes) * is_near
        begin, end = divmod(int(generous.argmax()), len(self.evidence))
        return (self.piece_of >= begin) & (self.piece_of <= end)


def weigh_passages(words: Words, lift: Floats, general: Floats) -> list[Passages]:
    """For each essay, by how many nats each passage's words are likelier as general text.

    The rival account draws them from the class (`lift` times likelier than general text) and from
    the rest of the essay. A word counts in full only once in a passage.
    """
    document, content = words.document, words.content
    sentences = document.sentences_by_essay
    together = np.maximum(-(-sentences.sizes // _MOST_PIECES), 1)
    counts = np.maximum(-(-sentences.sizes // together), 1)
    piece_of = document.tokens_by_sentence.spread(sentences.places // sentences.spread(together))
    piece, essay = piece_of[content.tokens], content.by_essay.owners

    tables = Groups.of_sizes(counts**2)
    firsts, lasts, terms = _terms(words, lift, general)
    cells = (tables.firsts[essay] + piece * counts[essay])[firsts] + piece[lasts]
    sums = np.bincount(cells, terms, tables.bounds[-1]).astype(float, copy=False)

    edges = Groups.of_sizes(counts + 1)  # before each piece, and after the last
    paragraphs = document.paragraphs_by_essay
    opening = -(-sentences.places[document.paragraph_bounds[:-1]] // paragraphs.spread(together))
    against = np.full(edges.bounds[-1], _INSIDE_PARAGRAPH)
    against[paragraphs.spread(edges.firsts) + opening] = against[edges.bounds[1:] - 1] = 0
    before = (edges.firsts[essay] + piece).searchsorted(np.arange(edges.bounds[-1]))
    parts = tables.split(sums), edges.split(against), edges.split(before)
    return list(map(_passages, *parts, words.by_essay.split(piece_of)))


def _terms(words: Words, lift: Floats, general: Floats) -> tuple[Ints, Ints, Floats]:
    """Pairs of content words, with what each pair adds to the passages that hold both.

    They are a use alone; a use and the one before, which takes back the second count; and a word's
    first and last use, so that it has none outside.
    """
    by_essay, uses = words.content.by_essay, words.content_uses
    from_class = (1 - _SELF_SHARE) * lift
    if_alone = -np.log(from_class)
    if_shared = -np.log(from_class + _SELF_SHARE / by_essay.spread(by_essay.sizes) / general)
    # A word that belongs keeps some say each time, so that a long passage on the subject is safe.
    if_again = [_AGAIN * np.minimum(nats, 0) for nats in (if_shared, if_alone)]

    every, again, by_word = np.arange(len(lift)), (uses.previous >= 0).nonzero()[0], uses.by_key
    first, last = uses.rows[by_word.firsts], uses.rows[by_word.bounds[1:] - 1]
    all_alone = (if_alone - if_shared)[first]
    all_alone += (by_word.sizes - 1) * (if_again[1] - if_again[0])[first]
    return (
        np.concatenate([every, uses.previous[again], first]),
        np.concatenate([every, again, last]),
        np.concatenate([if_shared, (if_again[0] - if_shared)[again], all_alone]),
    )


def _passages(sums: Floats, against: Floats, before: Ints, piece_of: Ints) -> Passages:
    evidence = sums.reshape(len(against) - 1, -1)[::-1].cumsum(0)[::-1].cumsum(1)
    evidence -= against[:-1, None] + against[1:]
    sizes = before[1:] - before[:-1, None]
    # An essay that is unusual throughout is original, or on another task: it is not padded.
    evidence -= _OUTNUMBERING * np.maximum(2 * sizes - sizes[0, -1], 0)
    evidence[0, -1] = 0  # the whole essay has no rest to differ from
    return Passages(evidence, sizes, piece_of)
