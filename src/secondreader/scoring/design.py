"""The columns of the default method's regression, and how much each is expected to matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints
from secondreader.scoring.catalogue import ASPECT_OF
from secondreader.scoring.examiner import Evidence
from secondreader.scoring.ngrams import BLOCKS, Vocabulary
from secondreader.scoring.scaling import Scaling

Singles = NDArray[np.float32]

# How much each part may move a grade, as a variance against that of the markers' own noise.
VARIANCES = {
    "level": 100.0,
    "prior": 0.15,
    "straight": 0.15,
    "curved": 0.7,
    "states": 0.5,
    "words": 0.22,
    "letters": 0.2,
    "constructions": 0.09,
    "ideas": 0.1,
}
NGRAMS_BESIDE_STATES = 0.5  # an encoder says much of what they do

_WAVES = 512
_FREQUENCIES = (0.4, 0.4, 0.4, 1.6)  # squared; most bends are broad, some are tight
_LENGTH_EMPHASIS = 2.5  # what a feature is worth depends on length above all


@dataclass(frozen=True, eq=False)
class Design:
    standard: Floats  # essay × feature
    essays: Sequence[Evidence]
    prior: Floats
    waves: Singles
    state_scaling: Scaling
    vocabulary: Vocabulary
    ngrams: Ints  # the vocabulary's columns that are used

    @cached_property
    def widths(self) -> list[int]:
        """Of each part in `VARIANCES`."""
        blocks = np.bincount(self.vocabulary.blocks[self.ngrams], minlength=len(BLOCKS))
        dense = len(self.prior), 2 * self.waves.shape[1], len(self.state_scaling.centre)
        return [1, 1, *dense, *blocks.tolist()]

    @cached_property
    def scales(self) -> Singles:
        """Of each column, so that each part's rows are as long as its variance says."""
        _level, _prior, straight, curved, states, *_blocks = self.widths
        beside = 1 / NGRAMS_BESIDE_STATES if states else 1
        lengths = [1, 1, straight, curved / 2, max(states, 1), *[beside] * len(BLOCKS)]
        variances = np.array(list(VARIANCES.values())) / lengths
        return np.asarray(np.sqrt(variances), np.float32).repeat(self.widths)

    def rows(self, chosen: Ints, scales: Singles) -> Singles:
        standard, essays = self.standard[chosen], [self.essays[row] for row in chosen]
        parts: list[NDArray[np.floating]] = [
            np.ones((len(chosen), 1)),
            standard @ self.prior[:, None],
            standard,
            wave_values(standard, self.waves),
            self.state_scaling(np.array([essay.states for essay in essays], float)),
            self.vocabulary.matrix([essay.ngrams for essay in essays], self.ngrams),
        ]
        rows = np.concatenate(parts, axis=1, dtype=np.float32)
        rows *= scales
        return rows

    def split(self, columns: NDArray[np.floating]) -> list[NDArray[np.floating]]:
        return np.split(columns, np.cumsum(self.widths)[:-1], axis=-1)


def draw_waves(names: Sequence[str]) -> Singles:
    """Random Fourier features (Rahimi & Recht 2007): a Gaussian kernel that keeps no essay."""
    emphasis = np.array([_LENGTH_EMPHASIS if ASPECT_OF[name] == "length" else 1 for name in names])
    frequencies = np.sqrt(np.resize(_FREQUENCIES, _WAVES) / len(names))
    directions = np.random.default_rng(0).standard_normal((len(names), _WAVES))
    return np.asarray(directions * emphasis[:, None] * frequencies, np.float32)


def wave_values(standard: Floats, waves: Singles) -> Singles:
    phases = standard.astype(np.float32) @ waves
    return np.concatenate([np.cos(phases), np.sin(phases)], axis=-1)
