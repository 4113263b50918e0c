"""Key sentences, by a learned weighting or by OpenEssayist's TextRank."""

import json
from dataclasses import dataclass
from functools import cache
from math import sqrt
from pathlib import Path

import numpy as np

from secondreader.arrays import Floats, Mask
from secondreader.feedback.content import Content
from secondreader.feedback.similarity import Vectors, sentence_vectors
from secondreader.feedback.word_graph import DAMPING, ITERATIONS
from secondreader.structure import Role
from secondreader.structure.cues import CLASSES, find_cues

WEIGHTS = Path(__file__).with_name("sentences.json")
FEATURES = (
    *("density", "centrality", "in_introduction", "in_conclusion", "opens_paragraph"),
    *("about_this_text", "thesis", "summing_up", "example"),
)
MOST_SENTENCES = 10
FEWEST_WORDS = 6
STILL_NEW = 0.6  # what a term is worth once a better sentence has used it

_CUES = (
    ("this_text",),
    ("roadmap", "opinion"),
    ("findings", "concluding"),
    ("example", "evidence"),
)
_CUE_GROUPS = np.array([[name in group for name in CLASSES] for group in _CUES])


@dataclass(frozen=True, eq=False)
class KeySentences:
    scores: Floats  # of every sentence, from 0 to 1; 0 if it cannot be a key sentence
    order: list[int]  # those that can, best first
    best: list[int]  # the key sentences


def rank_sentences(
    content: Content, method: str = "default", weights: Floats | None = None
) -> KeySentences:
    """Any method but the default is TextRank. `weights` stand in for the shipped ones."""
    eligible = eligible_sentences(content)
    count = int(eligible.sum())
    if not count:
        return KeySentences(np.zeros(len(eligible)), [], [])
    vectors = sentence_vectors(content)
    if method == "default":
        merit = sentence_features(content, vectors, eligible) @ (
            _shipped() if weights is None else weights
        )
        scores = _without_repetition(np.exp(merit) * eligible, vectors)
    else:
        scores = _text_rank(vectors, eligible)
    order = (-scores).argsort(kind="stable")[:count].tolist()
    wanted = min(MOST_SENTENCES, max(1, round(sqrt(count) - 1)))
    return KeySentences(scores / scores.max(), order, order[:wanted])


def eligible_sentences(content: Content) -> Mask:
    """Sentences of the prose that are mostly in the writer's own words, and not a repeat."""
    document = content.document
    firsts = document.sentence_bounds[:-1]
    words = np.bincount(document.sentence_of, document.is_word, len(firsts))
    own = np.bincount(document.sentence_of, document.is_word & content.is_own, len(firsts))
    eligible = own > words / 2
    seen = set()
    for sentence in eligible.nonzero()[0].tolist():
        text = document.text[slice(*document.sentences[sentence])]
        eligible[sentence] = text not in seen
        seen.add(text)
    substantial = eligible & (own >= FEWEST_WORDS)
    return substantial if substantial.any() else eligible


def sentence_features(content: Content, vectors: Vectors, eligible: Mask) -> Floats:
    """A row for each sentence, and a column for each of `FEATURES`."""
    document, count = content.document, len(eligible)
    paragraphs, lengths = document.paragraph_of_sentence, np.diff(document.sentence_bounds)
    density = vectors.row_sums(_recurrence(vectors)) / (lengths + 2)
    centrality = vectors.similarity_to_others(eligible.astype(np.float64))
    measures = np.array([density, centrality])
    measures -= measures[:, eligible].mean(axis=1, keepdims=True)
    measures /= np.sqrt((measures[:, eligible] ** 2).mean(axis=1, keepdims=True)) + 1e-6

    tokens, classes = find_cues(document)
    cues = np.zeros((len(CLASSES), count), np.bool_)
    cues[classes, document.sentence_of[tokens]] = True
    places = [
        content.structure.paragraphs(Role.SUMMARY, Role.INTRODUCTION)[paragraphs],
        content.structure.paragraphs(Role.CONCLUSION)[paragraphs],
        document.paragraph_bounds[paragraphs] == np.arange(count),
    ]
    return np.concatenate([measures.clip(-3, 3), places, _CUE_GROUPS @ cues]).T


def _recurrence(vectors: Vectors) -> Floats:
    """For each of the vectors' entries, how much the essay keeps coming back to its term."""
    return np.asarray(np.log(np.bincount(vectors.terms))[vectors.terms])


def _without_repetition(merit: Floats, vectors: Vectors) -> Floats:
    """Pick the best sentence again and again, each time marking down what it has said."""
    worth = _recurrence(vectors)
    merit = merit / (vectors.row_sums(worth) + 1)
    bounds = vectors.rows.searchsorted(np.arange(vectors.count + 1)).tolist()
    freshness = np.ones(vectors.terms.max(initial=0) + 1)
    picked = np.zeros(vectors.count)
    for _ in range(min(2 * MOST_SENTENCES, vectors.count // 4 + 1)):
        scores = merit * (vectors.row_sums(worth * freshness[vectors.terms]) + 1)
        best = int(scores.argmax())
        picked[best] += scores[best]
        merit[best] = 0
        freshness[vectors.terms[bounds[best] : bounds[best + 1]]] *= STILL_NEW
    return picked + merit * (vectors.row_sums(worth * freshness[vectors.terms]) + 1)


def _text_rank(vectors: Vectors, eligible: Mask) -> Floats:
    """PageRank with cosines as edge weights, in linear time: the matrix is never written out."""
    ranks = eligible.astype(np.float64)
    totals = vectors.similarity_to_others(ranks)
    shares = np.where(totals > 1e-9, DAMPING / np.maximum(totals, 1e-9), 0.0)
    for _ in range(ITERATIONS):
        ranks = eligible * (1 - DAMPING + vectors.similarity_to_others(ranks * shares))
    return ranks


@cache
def _shipped() -> Floats:
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))["weights"]
    return np.array([weights[name] for name in FEATURES])
