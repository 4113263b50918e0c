"""Fit the ranking of key phrases: `python -m training.key_phrases`.

It learns from Inspec's training abstracts and from SemEval-2010's papers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import snowballstemmer

from benchmarks.common import read_jsonl
from secondreader.arrays import Floats
from secondreader.feedback.candidates import noun_phrases
from secondreader.feedback.content import Content, find_content
from secondreader.feedback.term_ranking import RANKING, phrase_features
from secondreader.language import load_language
from secondreader.network import Network
from secondreader.structure import find_structure
from training.network import Batch, fit_network, sigmoid

BATCHES = 24

_stem = cache(snowballstemmer.stemmer("porter").stemWord)


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, re.findall(r"\w+", text.lower())))


def english_content(text: str) -> Content:
    document = load_language("en").parse(text)
    return find_content(document, find_structure(document))


@dataclass(frozen=True)
class Keyed:
    content: Content
    keys: set[tuple[str, ...]]

    @cached_property
    def example(self) -> tuple[Floats, Floats]:
        """The candidates' features, and which of them are keys."""
        phrases, words = noun_phrases(self.content), self.content.document.words
        uses = zip(phrases.earliest, phrases.lengths, strict=True)
        is_key = [stems(" ".join(words[start : start + n])) in self.keys for start, n in uses]
        return phrase_features(self.content, phrases), np.array(is_key, float)


def read_keyed(name: str) -> list[Keyed]:
    rows = read_jsonl(f"keyterms/{name}.jsonl")
    return [Keyed(english_content(row["text"]), set(map(stems, row["keys"]))) for row in rows]


def fit(texts: Sequence[Keyed]) -> Network:
    def batch(texts: Sequence[Keyed]) -> Batch:
        features, is_key = map(np.concatenate, zip(*(text.example for text in texts), strict=True))
        return features, lambda scores: sigmoid(scores) - is_key[:, None]

    batches = [batch(texts[first::BATCHES]) for first in range(BATCHES)]
    return fit_network(batches, 1, members=2, units=16, epochs=20, decay=0.3, dropout=0.05)


if __name__ == "__main__":
    fit(read_keyed("inspec-train") + read_keyed("semeval-2010")).save(RANKING)
