"""Ranking a class with no grades at all."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from secondreader.arrays import Floats
from secondreader.language import load_language
from secondreader.scoring.design import Singles
from secondreader.scoring.examiner import SURVEYED, Task
from secondreader.scoring.markers import PriorMarker
from secondreader.scoring.measured import Measured, measure
from secondreader.scoring.model import Model, Opinion, Trait
from secondreader.scoring.ngrams import BLOCKS, Columns, Vocabulary
from secondreader.scoring.prior import default_features, prior_weights
from secondreader.scoring.ridge import fit_ridge
from secondreader.scoring.scaling import learn_scaling

_WORDING_SAY = 0.6
_VARIANCES = {"words": 0.5, "letters": 0.5}


def rank(measured: Measured, prior: dict[str, float] | None = None) -> list[Opinion]:
    """Scores in standard deviations from the class's mean."""
    model = prior_model(measured, prior)
    return model.weigh(measured.narrowed(model.examiner))


def untrained(
    texts: Iterable[str],
    language: str | None = None,
    task: Task | str | None = None,
    tasks: Iterable[Task | str | None] | None = None,
) -> Model:
    """A model that places any essay against these."""
    return prior_model(measure(texts, language, task, tasks))


def prior_model(measured: Measured, prior: dict[str, float] | None = None) -> Model:
    """The prior, and some credit for wording that is typical of the essays that it ranks high."""
    names, vocabulary = default_features(measured.language), measured.examiner.vocabulary
    features = measured.columns(names)[~measured.declined]
    ngrams = [essay.ngrams for essay in compress(measured.evidence, ~measured.declined)]
    if not len(features):
        features, ngrams = np.zeros((1, len(names))), [np.zeros(0, np.uint16)]
    scaling = learn_scaling(features)
    standard = scaling(features)
    weights = prior_weights(names, standard, measured.language, prior)
    scores = standard @ weights

    sample = scores.argsort(kind="stable")[:: -(-len(scores) // SURVEYED)]
    ngram_weights = _WORDING_SAY * _wording_of(
        [ngrams[row] for row in sample], scores[sample], vocabulary
    )
    wording = vocabulary.weigh(ngrams, ngram_weights).sum(axis=1)
    echo = float((wording - wording.mean()) @ scores / (scores @ scores or 1))
    spread = float((scores * (1 - echo) + wording).std()) or 1.0
    marker = PriorMarker(
        scaling, weights / spread, ngram_weights / spread, float(wording.mean()) / spread, echo
    )
    examiner = replace(measured.examiner, features=names, encoder=None)
    return Model("prior", load_language(measured.language).version, examiner, Trait(marker))


def _wording_of(ngrams: list[Columns], scores: Floats, vocabulary: Vocabulary) -> Singles:
    """Weights by which the n-grams alone come near those scores."""
    scales = np.sqrt([_VARIANCES.get(block, 0) for block in BLOCKS])[vocabulary.blocks]
    used = scales.nonzero()[0]
    weights = np.zeros(len(scales), np.float32)
    if len(used):
        design = vocabulary.matrix(ngrams, used) * scales[used].astype(np.float32)
        design -= design.mean(axis=0)
        fitted, _held_out = fit_ridge(design.__getitem__, scores, np.arange(len(scores)))
        weights[used] = fitted * scales[used]
    return weights
