"""The runs of sentences that might be padding, and sums over all of them at once."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints
from secondreader.document import Document
from secondreader.groups import Groups

_WINDOW = 4  # sentences
_GRAIN = 2.0**-10  # multiples of it add up exactly, whichever essays share the pile


class Sums(NamedTuple):
    """For each passage."""

    inside: Floats
    outside: Floats  # in the rest of its essay


class Passages:
    """Every beginning and ending of each essay and, between them, every paragraph and window.

    So is the run with most `strangeness`, which is by sentence and mostly below 0.
    Passage `p` is the sentences `firsts[p]:stops[p]`. None is a whole essay.
    """

    def __init__(self, document: Document, strangeness: Floats) -> None:
        self.sentences_by_essay = sentences = document.sentences_by_essay
        cuts = sentences.places.nonzero()[0]
        essays = sentences.owners[cuts]
        firsts = np.concatenate([sentences.firsts[essays], cuts])
        stops = np.concatenate([cuts, sentences.bounds[essays + 1]])
        ends = np.lexsort((stops, firsts))
        windows = cuts[sentences.remaining[cuts] >= _WINDOW]
        paragraphs = document.paragraphs_by_essay
        inner = (paragraphs.places * paragraphs.remaining).nonzero()[0]
        # Along a chain, neither end of the passage ever moves back.
        self._chains = (
            (firsts[ends], stops[ends]),
            (windows, windows + _WINDOW),
            (document.paragraph_bounds[inner], document.paragraph_bounds[inner + 1]),
            _strangest_runs(sentences, strangeness),
        )
        firsts, stops = np.concatenate(self._chains, axis=1)
        self._order = firsts.argsort(kind="stable")
        self.firsts: Ints = firsts[self._order]
        self.stops: Ints = stops[self._order]
        self.by_essay: Groups = sentences.among(self.firsts)

    def sums(self, by_sentence: NDArray[Any]) -> Sums:
        running = np.zeros(len(by_sentence) + 1)
        np.cumsum(_in_grains(by_sentence), out=running[1:])
        inside = running.take(self.stops) - running.take(self.firsts)
        totals = running.take(self.sentences_by_essay.bounds)
        return Sums(inside, self.by_essay.spread(totals[1:] - totals[:-1]) - inside)

    def enclosed(self, earlier: Ints, later: Ints, weights: Floats) -> Floats:
        """For pairs of sentences, the weight of those that each passage holds both of."""
        weights, parts = _in_grains(weights), []
        for (firsts, _stops), (reaching, begun) in zip(self._chains, self._holders, strict=True):
            opens = reaching.take(later)
            closes = np.maximum(begun.take(earlier), opens)
            opened, closed = (np.bincount(at, weights, len(firsts) + 1) for at in (opens, closes))
            parts.append((opened - closed)[:-1].cumsum())
        return np.asarray(np.concatenate(parts).take(self._order))

    @cached_property
    def _holders(self) -> list[tuple[Ints, Ints]]:
        """By chain and sentence: the first passage that holds it, and the one after the last."""
        every = np.arange(self.sentences_by_essay.bounds[-1])
        return [
            (stops.searchsorted(every, "right"), firsts.searchsorted(every, "right"))
            for firsts, stops in self._chains
        ]


def _strangest_runs(sentences: Groups, strangeness: Floats) -> tuple[Ints, Ints]:
    """One at most in each essay: one that begins or ends it is there already."""
    runs = []
    for own in sentences.slices:
        running = np.concatenate([[0], strangeness[own].cumsum()])
        stop = (running - np.minimum.accumulate(running)).argmax()
        if (first := running[: stop + 1].argmin()) and stop < len(running) - 1:
            runs.append((own.start + first, own.start + stop))
    firsts, stops = np.array(runs, np.intp).reshape(-1, 2).T
    return firsts, stops


def _in_grains(values: NDArray[Any]) -> Floats:
    return np.asarray(np.rint(values / _GRAIN) * _GRAIN)
