"""Training the tagger's network on a treebank."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from secondreader.arrays import Ints, intern
from secondreader.language.build.treebank import Sentence, Word
from secondreader.language.dictionary import Dictionary
from secondreader.language.tagger import EDGE, WINDOW, Network, evidence, windows
from secondreader.network import Weights

WIDTH = 48
UNITS = 96
BATCH = 256
STEPS = 12_000
MOST_EPOCHS = 100
EVIDENCE_DROPOUT = 0.3
UNIT_DROPOUT = 0.2
RATE = 0.002
EMBEDDING_RATE = 0.1
RECASED = 25  # one sentence in so many is also shown in capitals, and one in lower case
RAREST_TAG = 3


@dataclass(frozen=True)
class Tagset:
    pairs: list[tuple[str, str]]  # universal and fine-grained, commonest first

    @classmethod
    def of(cls, sentences: list[Sentence]) -> "Tagset":
        counts = Counter((w.pos, w.tag) for words in spellings(sentences) for w in words)
        return cls([pair for pair, count in counts.most_common() if count >= RAREST_TAG])

    def ids(self, words: list[Word]) -> Ints:
        """-1 for a tag too rare to learn."""
        index = {pair: row for row, pair in enumerate(self.pairs)}
        return np.array([index.get((word.pos, word.tag), -1) for word in words], dtype=np.intp)


def spellings(sentences: list[Sentence]) -> list[list[Word]]:
    """Each sentence as the treebank splits it and, where that differs, as we do."""
    return [s.words for s in sentences] + [s.tokens for s in sentences if s.tokens != s.words]


def train_tagger(sentences: list[Sentence], tagset: Tagset, dictionary: Dictionary) -> Network:
    examples = spellings(sentences)
    for first, recase in enumerate((str.upper, str.lower)):
        examples += [
            [word._replace(form=recase(word.form)) for word in sentence.tokens]
            for sentence in sentences[first::RECASED]
        ]
    examples += [list(map(_anonymised, s.tokens)) for s in sentences[2::RECASED]]
    words = [word for example in examples for word in example]
    types, type_ids = intern([EDGE, *(word.form for word in words)])
    bounds = np.cumsum([0, *map(len, examples)])
    contexts, tags = windows(type_ids[1:], bounds, edge=0).T, tagset.ids(words)

    features, evidence_by_type = _evidence_matrix(types, type_ids, dictionary)
    trainer = _Trainer(features, len(tagset.pairs))
    learnable = np.flatnonzero(tags >= 0)
    steps = min(STEPS, MOST_EPOCHS * len(learnable) // BATCH + 1)
    for step in range(steps):
        batch = trainer.random.choice(learnable, BATCH)
        trainer.learn(evidence_by_type[contexts[batch].ravel()], tags[batch], 1 - step / steps)
    return trainer.network


def _anonymised(word: Word) -> Word:
    ending = "'s" if word.form.endswith("'s") else ""
    return word._replace(form=f"@PERSON1{ending}") if word.pos == "PROPN" else word


def _evidence_matrix(
    types: list[str], type_ids: Ints, dictionary: Dictionary
) -> tuple[list[str], sparse.csr_array]:
    """Features met only once are left out, so that the network learns to do without them."""
    found = [evidence(word, dictionary) for word in types]
    features, columns = intern(feature for some in found for feature in some)
    starts = np.cumsum([0, *map(len, found)])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts))
    uses = np.bincount(type_ids)
    uses[0] = len(type_ids)  # the edge
    kept = np.flatnonzero(uses @ matrix > 1)
    return [features[column] for column in kept], matrix[:, kept]


class _Trainer:
    """Backpropagation with dropout: Adagrad for the sparse embeddings, RMSProp for the rest."""

    def __init__(self, features: list[str], tag_count: int) -> None:
        self.random = np.random.default_rng(0)
        self.network = net = Network(
            features,
            embeddings=self._noise(len(features), WIDTH, 0.02),
            hidden=self._noise(WINDOW * WIDTH, UNITS, (WINDOW * WIDTH) ** -0.5),
            hidden_bias=np.zeros(UNITS, np.float32),
            output=self._noise(UNITS, tag_count, UNITS**-0.5),
            output_bias=np.zeros(tag_count, np.float32),
        )
        self._layers = [net.hidden, net.hidden_bias, net.output, net.output_bias]
        self._squares = [np.ones_like(layer) for layer in self._layers]
        self._embedding_squares = np.full((len(features), 1), 1e-4, np.float32)

    def learn(self, found: sparse.csr_array, tags: Ints, pace: float) -> None:
        net = self.network
        rows, columns = np.unique(found.indices, return_inverse=True)
        kept = self._dropout(found.data.shape, EVIDENCE_DROPOUT)
        found = sparse.csr_array((kept, columns, found.indptr))

        inputs = (found @ net.embeddings[rows]).reshape(len(tags), -1)
        hidden = inputs @ net.hidden + net.hidden_bias
        gate = (hidden > 0) * self._dropout(hidden.shape, UNIT_DROPOUT)
        hidden *= gate
        error = special.softmax(hidden @ net.output + net.output_bias, axis=1)
        error[np.arange(len(tags)), tags] -= 1

        hidden_error = error @ net.output.T * gate
        slope = found.T @ (hidden_error @ net.hidden.T).reshape(-1, WIDTH)
        self._embedding_squares[rows] += (slope**2).mean(axis=1, keepdims=True)
        net.embeddings[rows] -= slope * (
            pace * EMBEDDING_RATE / self._embedding_squares[rows] ** 0.5
        )
        slopes = [inputs.T @ hidden_error, hidden_error.sum(0), hidden.T @ error, error.sum(0)]
        for layer, squares, slope in zip(self._layers, self._squares, slopes, strict=True):
            squares += 0.01 * (slope**2 - squares)
            layer -= pace * RATE * slope / (np.sqrt(squares) + 1e-4)

    def _noise(self, rows: int, columns: int, spread: float) -> Weights:
        return self.random.normal(0, spread, (rows, columns)).astype(np.float32)

    def _dropout(self, shape: tuple[int, ...], share: float) -> Weights:
        kept = self.random.random(shape, np.float32) >= share
        return np.asarray(kept / np.float32(1 - share), np.float32)
