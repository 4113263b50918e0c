"""How far the general level of the risks can be trusted. Their order depends on it much less."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from secondreader.audit.columns import Mask
from secondreader.audit.estimates import Estimate, Z
from secondreader.scale import Floats

ASSUMPTION_WORTH = 3  # in the information that blind grades give, which is Σ p(1 - p)
BEYOND_THE_QUEUE = 0.2  # in log odds: a queue's level need not hold for essays unlike its own


@dataclass(frozen=True)
class Level:
    reach: float  # half the 95% interval of the log odds
    assumed: bool  # the assumption about markers still outweighs the blind grades

    @classmethod
    def of(cls, risks: Floats, remarked: Mask) -> "Level":
        information = float(risks[remarked] @ (1 - risks[remarked]))
        variance = 1 / (ASSUMPTION_WORTH + information) + BEYOND_THE_QUEUE**2 * np.mean(~remarked)
        return cls(Z * math.sqrt(variance), information < ASSUMPTION_WORTH)

    def ends(self, risks: Floats) -> Floats:
        """Two rows: the risks at the lowest likely level, and at the highest."""
        return np.asarray(expit(logit(risks) + np.array([[-self.reach], [self.reach]])))

    def count(self, risks: Floats) -> Estimate:
        """How many deviant grades the essays hold. The interval covers luck as well."""
        total, luck = float(risks.sum()), Z * np.sqrt(risks @ (1 - risks))
        fewer, more = np.hypot(self.ends(risks).sum(axis=1) - total, luck)
        low, high = math.floor(total - fewer + 0.5), math.ceil(total + more)
        return Estimate(total, max(min(low, math.floor(total)), 0), min(high, len(risks)))
