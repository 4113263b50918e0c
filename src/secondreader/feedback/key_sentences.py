"""Key sentences, by a learned weighting or by OpenEssayist's TextRank."""

import json
from dataclasses import dataclass
from functools import cache
from math import sqrt
from pathlib import Path

import numpy as np

from secondreader.arrays import Floats, Mask, share
from secondreader.feedback.content import Content
from secondreader.feedback.similarity import Vectors, sentence_vectors
from secondreader.feedback.word_graph import DAMPING, ITERATIONS
from secondreader.groups import Groups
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
    return key_sentences_of_each(content, method, weights)[0]


def key_sentences_of_each(
    content: Content, method: str, weights: Floats | None = None
) -> list[KeySentences]:
    by_essay = content.document.sentences_by_essay
    eligible, vectors = eligible_sentences(content), sentence_vectors(content)
    if method == "default":
        features = sentence_features(content, vectors, eligible).T
        merit = sum(map(np.multiply, features, _shipped() if weights is None else weights))
        scores = _without_repetition(np.exp(merit) * eligible, vectors, by_essay)
    else:
        scores = _text_rank(vectors, eligible)
    shares = by_essay.split(share(scores, by_essay.spread(by_essay.maxima(scores))))
    orders = by_essay.split(by_essay.places[by_essay.ranked(scores)].tolist())
    return [
        KeySentences(
            own, order[:count], order[: min(count, MOST_SENTENCES, max(1, round(sqrt(count) - 1)))]
        )
        for own, order, count in zip(shares, orders, by_essay.sums(eligible).tolist(), strict=True)
    ]


def eligible_sentences(content: Content) -> Mask:
    """Sentences of the prose that are mostly in the writer's own words, and not a repeat."""
    document = content.document
    tokens, by_essay = document.tokens_by_sentence, document.sentences_by_essay
    own = tokens.sums(document.is_word & content.is_own)
    eligible: Mask = own > tokens.sums(document.is_word) / 2
    seen = set()
    for sentence, essay in zip(
        eligible.nonzero()[0].tolist(), by_essay.owners[eligible].tolist(), strict=True
    ):
        start, end = document.sentences[sentence]
        if (said := (essay, document.text[start:end])) in seen:
            eligible[sentence] = False
        seen.add(said)
    substantial = eligible & (own >= FEWEST_WORDS)
    return np.where(by_essay.spread(by_essay.maxima(substantial)), substantial, eligible)


def sentence_features(content: Content, vectors: Vectors, eligible: Mask) -> Floats:
    """A row for each sentence, and a column for each of `FEATURES`."""
    document, count = content.document, len(eligible)
    paragraphs, lengths = document.paragraph_of_sentence, np.diff(document.sentence_bounds)
    density = vectors.row_sums(_recurrence(vectors)) / (lengths + 2)
    centrality = vectors.similarity_to_others(eligible.astype(np.float64))
    by_essay = document.sentences_by_essay
    judged = by_essay.among(eligible.nonzero()[0])

    def standardised(values: Floats) -> Floats:
        centred = values - by_essay.spread(judged.means(values[eligible]))
        spread = np.sqrt(judged.means(centred[eligible] ** 2)) + 1e-6
        return np.asarray((centred / by_essay.spread(spread)).clip(-3, 3))

    tokens, classes = find_cues(document)
    cues = np.zeros((len(CLASSES), count), np.bool_)
    cues[classes, document.sentence_of[tokens]] = True
    places = [
        content.paragraphs(Role.SUMMARY, Role.INTRODUCTION)[paragraphs],
        content.paragraphs(Role.CONCLUSION)[paragraphs],
        document.paragraph_bounds[paragraphs] == np.arange(count),
    ]
    return np.concatenate(
        [[standardised(density), standardised(centrality)], places, _CUE_GROUPS @ cues]
    ).T


def _recurrence(vectors: Vectors) -> Floats:
    """For each of the vectors' entries, how much the essay keeps coming back to its term."""
    return np.asarray(np.log(np.bincount(vectors.terms)[vectors.terms]))


def _without_repetition(merit: Floats, vectors: Vectors, by_essay: Groups) -> Floats:
    """Pick the best sentence again and again, each time marking down what it has said."""
    worth = _recurrence(vectors)
    merit = merit / (vectors.row_sums(worth) + 1)
    freshness = np.ones(vectors.terms.max(initial=0) + 1)
    picked = np.zeros(vectors.count)
    turns = by_essay.spread(np.minimum(2 * MOST_SENTENCES, by_essay.sizes // 4 + 1))
    for turn in range(turns.max(initial=0)):
        scores = merit * (vectors.row_sums(worth * freshness.take(vectors.terms)) + 1)
        is_best = np.zeros(vectors.count, np.bool_)
        is_best[by_essay.best(scores)] = True
        is_best &= turn < turns
        picked[is_best] += scores[is_best]
        merit[is_best] = 0
        freshness[vectors.terms.compress(is_best.take(vectors.rows))] *= STILL_NEW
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
