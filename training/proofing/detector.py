"""Training the detector: first on mistakes made on purpose, then also on learners' own."""

import copy
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np
from scipy import sparse, special

from benchmarks.error_corpora import reference_text
from secondreader.arrays import Ints, intern
from secondreader.language import Language
from secondreader.language.storage import pack_words
from secondreader.proofing.context import Context, padded
from secondreader.proofing.detector import (
    REACH,
    STEPS,
    Network,
    place_features,
    windows,
    word_features,
)
from secondreader.proofing.forms import Forms
from secondreader.proofing.stored import Arrays
from training.proofing.forms import documents, source_names
from training.proofing.mistakes import MISTAKES, Spoiler

WIDTH = 32
UNITS = (96, 48)
BATCH = 768
WORDS_A_SOURCE = 1_500_000
VERSIONS = 2  # of each sentence
RAREST_FEATURE = 100
RATE = 0.002
EMBEDDING_RATE = 0.2
FEATURE_DROPOUT = 0.1
SOME_MISTAKE = -1  # a learner's, whose kind is not known
GAP = -2  # between sentences
ROUNDS = 3
LEARNER_ROUNDS = 6
LEARNER_SHARE = 0.5  # of each batch


@dataclass(frozen=True)
class Text:
    """Sentences end to end, with gaps between them. Each array has a row a place."""

    words: list[str]
    word_ids: Ints
    places: Ints  # a column for each of `place_features`
    labels: Ints


class _HeldOutContext(Context):
    """The reference counts include the training text, which new text is never in."""

    @property
    def pairs(self) -> Ints:
        others = Context(self.document).pairs - 1
        return others * (others > 1)


def spoilt_text(language: Language, seed: int = 0) -> Text:
    spoiler, lines = Spoiler(language, Forms(language), seed), []
    shuffler = random.Random(seed)
    for name in source_names(language):
        source = reference_text(name)
        shuffler.shuffle(source)
        words = np.cumsum([line.count(" ") + 1 for line in source])
        share = 4 if "forum" in name or "reviews" in name else 1  # they have many real mistakes
        lines += source[: words.searchsorted(WORDS_A_SOURCE // share)]
    shuffler.shuffle(lines)

    def passages() -> Iterator[tuple[Context, Ints]]:
        for document in documents(language, lines):
            sentences = [s for _ in range(VERSIONS) for s in spoiler.sentences(document)]
            text = "\n\n".join(" ".join(word for word, _ in words) for words in sentences)
            gaps = [1 + (at == len(words) - 1) for words in sentences for at in range(len(words))]
            words, mistakes = zip(*(word for words in sentences for word in words), strict=True)
            ends = np.cumsum(np.fromiter(map(len, words), np.intp) + gaps)
            labels = np.fromiter(map(MISTAKES.index, mistakes), np.intp)
            spoilt = language.parse(text)
            yield _HeldOutContext(spoilt), labels[ends.searchsorted(spoilt.starts, "right")]

    return _joined(passages())


def learner_text(language: Language, rows: Sequence[dict[str, Any]]) -> Text:
    def passages() -> Iterator[tuple[Context, Ints]]:
        for row in random.Random(0).sample(rows, len(rows)):
            document = language.parse(row["text"])
            labels = np.zeros(len(document), np.intp)
            for error in row["errors"]:
                marked = (document.starts < error["end"]) & (document.ends > error["start"])
                labels[marked] = SOME_MISTAKE
            if len(document):
                yield Context(document), labels

    return _joined(passages())


def _joined(passages: Iterable[tuple[Context, Ints]]) -> Text:
    index, blocks = {"": 0}, []
    for context, labels in passages:
        document = context.document
        ids = np.array([index.setdefault(word, len(index)) for word in document.words])
        places = padded(document, REACH)
        block = np.zeros((places[-1] + 1, 5), np.int32)
        block[:, -1] = GAP
        block[places] = np.column_stack([ids, *place_features(context), labels])
        blocks.append(block)
    rows = np.concatenate(blocks)
    return Text(list(index), rows[:, 0], rows[:, 1:4], rows[:, 4])


class Trainer:
    def __init__(self, language: Language, spoilt: Text) -> None:
        self._language = language
        self._random = np.random.default_rng(0)
        self._spoilt = spoilt
        names, matrix = self._features(spoilt)
        kept = np.flatnonzero(np.bincount(spoilt.word_ids) @ matrix >= RAREST_FEATURE)
        self._spoilt_features = matrix[:, kept]
        rows = len(kept) + 2 * STEPS**2 + len(language.tags)
        sizes = [(2 * REACH + 1) * WIDTH, *UNITS, len(MISTAKES)]
        self.network = Network(
            [names[column] for column in kept],
            MISTAKES,
            self._random.normal(0, 0.03, (rows, WIDTH)).astype(np.float32),
            [
                self._random.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
                for inputs, outputs in pairwise(sizes)
            ],
        )
        self._squares = [np.ones_like(layer) for layer in self.network.layers]
        self._embedding_squares = np.full((rows, 1), 0.01, np.float32)

    def pretrain(self, rounds: int) -> None:
        steps = rounds * len(self._spoilt.labels) // BATCH
        batches = self._batches(self._spoilt, self._spoilt_features, BATCH)
        for step, batch in enumerate(islice(batches, steps)):
            self._learn(*batch, pace=1.05 - step / steps)

    def adapted(self, learners: Text) -> Network:
        """A copy of the network that has also learnt from real mistakes."""
        trainer = copy.copy(self)
        for name in ("network", "_squares", "_embedding_squares", "_random"):
            setattr(trainer, name, copy.deepcopy(getattr(self, name)))
        trainer._embedding_squares /= 300  # or the embeddings would hardly move any more
        _names, matrix = self._features(learners, self.network.features)
        size = int(BATCH * LEARNER_SHARE)
        real = trainer._batches(learners, matrix[:, : len(self.network.features)], size)
        made = trainer._batches(self._spoilt, self._spoilt_features, BATCH - size)
        steps = LEARNER_ROUNDS * len(learners.labels) // size
        for step, both in enumerate(islice(zip(real, made, strict=True), steps)):
            features, labels = zip(*both, strict=True)
            trainer._learn(
                sparse.vstack(features), np.concatenate(labels), 0.5 * (1 - step / steps)
            )
        return trainer.network

    def _features(
        self, text: Text, first: Sequence[str] = ()
    ) -> tuple[list[str], sparse.csr_array]:
        forms = Forms(self._language)
        found = [[], *(word_features(word, self._language, forms) for word in text.words[1:])]
        names, columns = intern([*first, *(name for some in found for name in some)])
        columns, starts = columns[len(first) :], np.cumsum([0, *map(len, found)])
        ones = np.ones(len(columns), np.float32)
        return names, sparse.csr_array((ones, columns, starts), shape=(len(found), len(names)))

    def _batches(
        self, text: Text, by_word: sparse.csr_array, size: int
    ) -> Iterator[tuple[sparse.csr_array, Ints]]:
        """Stretches of the text, endlessly, each token as its features."""
        width = len(self.network.embeddings) - by_word.shape[1]
        starts = np.arange(size + 1) * text.places.shape[1]
        while True:
            for first in self._random.permutation(len(text.labels) // size) * size:
                rows = slice(first, first + size)
                labels, words = text.labels[rows].copy(), by_word[text.word_ids[rows]]
                words.data *= self._random.random(len(words.data)) > FEATURE_DROPOUT
                words.data /= 1 - FEATURE_DROPOUT
                is_token = (labels != GAP).astype(np.float32).repeat(text.places.shape[1])
                places = sparse.csr_array(
                    (is_token, text.places[rows].ravel(), starts), (size, width)
                )
                labels[:REACH] = labels[-REACH:] = GAP
                yield sparse.hstack([words, places], format="csr"), labels

    def _learn(self, features: sparse.csr_array, labels: Ints, pace: float) -> None:
        """One step of backpropagation: Adagrad for the embeddings, RMSProp for the layers."""
        network = self.network
        rows, columns = np.unique(features.indices, return_inverse=True)
        features = sparse.csr_array((features.data, columns, features.indptr))
        spaced = features @ network.embeddings[rows]
        tokens = np.flatnonzero(labels != GAP)
        values = [windows(spaced, tokens)]
        for layer in network.layers:
            scores = values[-1] @ layer[:-1] + layer[-1]
            values.append(np.maximum(scores, 0))

        # A mistake of unknown kind is shared among the kinds as the network would share it.
        labels = labels[tokens]
        allowed = np.arange(len(MISTAKES)) == labels[:, None]
        allowed[labels == SOME_MISTAKE, 1:] = True
        error = special.softmax(scores, 1) - special.softmax(np.where(allowed, scores, -np.inf), 1)

        for depth in reversed(range(len(network.layers))):
            layer, squares = network.layers[depth], self._squares[depth]
            slope = np.vstack([values[depth].T @ error, error.sum(axis=0)])
            error = error @ layer[:-1].T
            if depth:
                error *= values[depth] > 0
            squares += 0.01 * (slope**2 - squares)
            layer -= pace * RATE * slope / (np.sqrt(squares) + 1e-4)
        by_token = np.zeros_like(spaced)
        for offset, share in enumerate(np.hsplit(error, 2 * REACH + 1), -REACH):
            by_token[tokens + offset] += share
        slope = features.T @ by_token
        self._embedding_squares[rows] += (slope**2).mean(axis=1, keepdims=True)
        network.embeddings[rows] -= (
            pace * EMBEDDING_RATE * slope / self._embedding_squares[rows] ** 0.5
        )


def pretrained(language: Language) -> Trainer:
    trainer = Trainer(language, spoilt_text(language))
    trainer.pretrain(ROUNDS)
    return trainer


def as_arrays(network: Network) -> Arrays:
    scales = np.abs(network.embeddings).max(axis=1, keepdims=True) / 31
    return {
        "features": pack_words(network.features),
        "mistakes": pack_words(network.mistakes),
        "embeddings": (network.embeddings / scales).round().astype(np.int8),
        "scales": scales.astype(np.float16),
        **{f"layer{depth}": layer.astype(np.float16) for depth, layer in enumerate(network.layers)},
    }
