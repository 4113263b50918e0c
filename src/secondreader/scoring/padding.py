"""The passage of each essay that is likeliest to be padding: empty, or about something else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from secondreader.network import Network
from secondreader.scoring.belonging import belonging
from secondreader.scoring.topic import Setting, Topic
from secondreader.scoring.words import Words

NETWORK = Path(__file__).with_name("padding.npz")

_HONEST = 0.985  # of a class, the share that its bar lets through
_ABOVE_USUAL = 3.0  # but the bar is at most so far above the upper quartile


class Suspect(NamedTuple):
    evidence: float  # log-odds that the essay is padded
    tokens: slice  # of the essay


def suspects(words: Words, settings: Sequence[Setting]) -> list[Suspect]:
    """One for each essay."""
    passages, measures = belonging(words, settings)
    by_essay = passages.by_essay
    scores = _network().by_essay(measures, by_essay)[:, 0]
    essays, best = by_essay.sizes.nonzero()[0], by_essay.best(scores)
    peaks = by_essay.maxima(scores)
    odds = by_essay.sums(np.exp(scores - by_essay.spread(peaks)))
    evidence = peaks[essays] + np.log(odds[essays])
    sentences = np.array([passages.firsts[best], passages.stops[best]])
    tokens = words.document.sentence_bounds[sentences] - words.by_essay.firsts[essays]
    found = [Suspect(-np.inf, slice(0))] * len(by_essay)  # one sentence has no rest to differ from
    for essay, own, ends in zip(essays.tolist(), evidence.tolist(), tokens.T.tolist(), strict=True):
        found[essay] = Suspect(own, slice(*ends))
    return found


def with_bar(topic: Topic, piles: Sequence[Words]) -> Topic:
    """Varied writing raises a class's bar, but a few padded essays must not raise it far."""
    member = Setting(topic, is_member=True)
    found = (s.evidence for words in piles for s in suspects(words, [member] * len(words.by_essay)))
    evidence = list(filter(np.isfinite, found))
    if not evidence:
        return topic
    usual, rare = np.quantile(evidence, [0.75, _HONEST]).tolist()
    return replace(topic, padded_above=max(min(rare, usual + _ABOVE_USUAL), topic.padded_above))


@cache
def _network() -> Network:
    return Network.load(NETWORK)
