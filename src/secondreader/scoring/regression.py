"""The default method: a Gaussian process round the prior, written out as ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.scoring.design import Design, Singles, draw_waves, wave_values
from secondreader.scoring.examiner import Evidence
from secondreader.scoring.ngrams import Vocabulary
from secondreader.scoring.ridge import balance, fit_ridge
from secondreader.scoring.scaling import Scaling, learn_scaling

# The aspect of each block of n-grams, and then of the encoder's states.
WORDING_ASPECTS = ("content", "content", "phrasing", "content", "impression")

_MOST_FOR_ALL_NGRAMS = 4000  # graded essays; beyond them the commonest n-grams must do
_COMMONEST_NGRAMS = 1000  # of each block
_TO_BALANCE = (200, 1500)  # the fewest graded essays that it takes, and the most that it reads
_CHUNK = 5000


@dataclass(frozen=True, eq=False)
class Regression:
    level: float
    scaling: Scaling
    weights: Floats
    waves: Singles  # feature × wave
    wave_weights: Singles
    ngram_weights: Singles
    state_scaling: Scaling
    state_weights: Floats
    typical_wording: Floats  # the class's mean of `wording`

    def from_features(self, standard: Floats) -> Floats:
        curved = wave_values(standard, self.waves) @ self.wave_weights
        return np.asarray(self.level + standard @ self.weights + curved)

    def wording(self, essays: Sequence[Evidence], vocabulary: Vocabulary) -> Floats:
        """What each of `WORDING_ASPECTS` adds to each essay, against a typical one."""
        ngrams = vocabulary.weigh([essay.ngrams for essay in essays], self.ngram_weights)
        states = np.zeros(len(essays))
        if len(self.state_weights):
            states[:] = [self.state_scaling(essay.states) @ self.state_weights for essay in essays]
        return np.asarray(np.column_stack([ngrams, states]) - self.typical_wording)


def fit_regression(
    names: tuple[str, ...],
    features: Floats,
    essays: Sequence[Evidence],
    vocabulary: Vocabulary,
    prior: Floats,
    steps: Floats,
    groups: Ints,
) -> tuple[Regression, Floats]:
    """Also each essay's output, held out where it has a grade. The others inform the scaling.

    `prior` and `steps` are in units of the grades' expected spread, round the scale's middle.
    """
    graded = np.isfinite(steps).nonzero()[0]
    scaling = learn_scaling(features)
    states = [essay.states for essay in essays[:: len(essays) // _CHUNK + 1]]
    design = Design(
        scaling(features),
        essays,
        prior,
        draw_waves(names),
        learn_scaling(np.array(states, float)),
        vocabulary,
        vocabulary.commonest(None if len(graded) <= _MOST_FOR_ALL_NGRAMS else _COMMONEST_NGRAMS),
    )
    beyond_prior = steps - design.standard @ prior
    scales = _balanced_scales(design, graded, beyond_prior)
    weights, held_out = fit_ridge(
        lambda rows: design.rows(graded[rows], scales), beyond_prior[graded], groups[graded]
    )
    level, trust, straight, curved, state_weights, *blocks = design.split(weights * scales)
    ngram_weights = np.zeros(len(vocabulary.buckets), np.float32)
    ngram_weights[design.ngrams] = np.concatenate(blocks)
    regression = Regression(
        float(level[0]),
        scaling,
        straight + (1 + trust) * prior,
        design.waves,
        curved.astype(np.float32),
        ngram_weights,
        design.state_scaling,
        state_weights.astype(float),
        np.zeros(len(WORDING_ASPECTS)),
    )

    wording = regression.wording(essays, vocabulary)
    chunks = np.array_split(design.standard, len(essays) // _CHUNK + 1)
    outputs = np.concatenate(list(map(regression.from_features, chunks))) + wording.sum(axis=1)
    outputs[graded] = design.standard[graded] @ prior + held_out
    typical = wording.mean(axis=0)
    level = regression.level + typical.sum()
    return replace(regression, level=float(level), typical_wording=typical), outputs


def _balanced_scales(design: Design, graded: Ints, targets: Floats) -> Singles:
    """One task turns on what is said and another on how, which enough grades can tell."""
    fewest, most = _TO_BALANCE
    if len(graded) < fewest:
        return design.scales
    # Spread over the lengths, so that the choice does not depend on the order of the essays.
    by_length = graded[np.lexsort(design.standard[graded].T[::-1])]
    sample = by_length[np.linspace(0, len(graded) - 1, min(len(graded), most)).astype(np.intp)]
    level, prior, *parts = design.split(design.rows(sample, design.scales))
    factors = balance(parts, np.hstack([level, prior]), targets[sample])
    return design.scales * np.sqrt([1, 1, *factors], dtype=np.float32).repeat(design.widths)
