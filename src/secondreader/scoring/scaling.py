"""Features in standard deviations from a class's mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats

FURTHEST = 4.0  # no one feature can carry an essay off, however extreme it is made


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    factor: Floats  # 0 for a feature that does not vary

    def __call__(self, features: NDArray[np.floating]) -> Floats:
        return np.minimum(np.maximum(self.unbounded(features), -FURTHEST), FURTHEST)

    def unbounded(self, features: NDArray[np.floating]) -> Floats:
        return (features - self.centre) * self.factor


def learn_scaling(features: Floats) -> Scaling:
    tamed = np.clip(features, *np.quantile(features, [0.01, 0.99], axis=0))
    spread = tamed.std(axis=0)
    varies = spread > 1e-9
    return Scaling(tamed.mean(axis=0), varies / np.where(varies, spread, 1))
