"""What a queue yields: by budget, by grade, and against the blind grades where there are any."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from secondreader.audit.doubts import TOO_HIGH, TOO_LOW, Doubt
from secondreader.audit.estimates import Estimate, Z
from secondreader.audit.moderation import Moderation

BUDGETS = (0, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1)
RISK_BANDS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1)


@dataclass(frozen=True)
class Yield:
    """A set of essays: the deviant grades that the risks promise, and those that were found."""

    essays: int
    expected: float
    found: int | None  # None unless every one has a blind grade

    @classmethod
    def of(cls, doubts: list[Doubt]) -> "Yield":
        outcomes = [doubt.deviant for doubt in doubts]
        found = None if None in outcomes else outcomes.count(True)
        return cls(len(doubts), sum(doubt.risk or 0.0 for doubt in doubts), found)


def expected_among(moderation: Moderation, first: int) -> Estimate:
    """The deviant grades among so many of the most doubtful essays."""
    risks = np.array([doubt.risk for doubt in moderation.essays[:first]], dtype=float)
    return moderation.level.count(risks) if moderation.level else Estimate()


def graded(moderation: Moderation) -> list[Doubt]:
    return [doubt for doubt in moderation.essays if doubt.risk is not None]


def queue(moderation: Moderation) -> list[Doubt]:
    """The essays chosen for their risk or, without a budget, the most doubtful twentieth."""
    ranked = graded(moderation)
    chosen = [doubt for doubt in ranked if doubt.selected == "risk"]
    return chosen or ranked[: max(len(ranked) // 20, 5)]


def by_budget(moderation: Moderation) -> list[Yield]:
    ranked = graded(moderation)
    return [Yield.of(ranked[:size]) for size in sorted({round(b * len(ranked)) for b in BUDGETS})]


def by_risk(moderation: Moderation) -> dict[tuple[float, float], Yield]:
    """The essays that have blind grades, in bands of risk: the check of calibration."""
    bands: dict[tuple[float, float], list[Doubt]] = {}
    for doubt in graded(moderation):
        if doubt.deviant is not None:
            top = max(int(np.searchsorted(RISK_BANDS, doubt.risk or 0.0)), 1)
            bands.setdefault((RISK_BANDS[top - 1], RISK_BANDS[top]), []).append(doubt)
    return {band: Yield.of(doubts) for band, doubts in bands.items()}


def make_up(moderation: Moderation) -> list[tuple[str, int, int, int]]:
    """For each grade in use, best first: its essays, and those queued as too high and too low."""
    everyone = Counter(doubt.grade for doubt in moderation.essays)
    queued = Counter((doubt.grade, doubt.direction) for doubt in queue(moderation))
    return [
        (grade, everyone[grade], queued[grade, TOO_HIGH], queued[grade, TOO_LOW])
        for grade in reversed(moderation.scale.grades)
        if everyone[grade]
    ]


def counted_in_all(moderation: Moderation) -> Estimate | None:
    """The deviant grades among all essays, with no model: those found, and the rest at the rate
    in the random sample. None if no essay was re-marked at random."""
    essays = graded(moderation)
    drawn = [
        (d.deviant, d.earlier_probability)
        for d in essays
        if d.deviant is not None and 0 < (d.earlier_probability or 1) < 1
    ]
    if not drawn:
        return None
    outcomes, chances = np.array(drawn, dtype=float).T
    n, rate = len(drawn), float(np.average(outcomes, weights=1 / chances))
    found, unseen = sum(d.deviant is True for d in essays), sum(d.deviant is None for d in essays)
    # Wilson's interval, which stays honest when the sample holds no deviant grade at all.
    reach = Z * np.sqrt(n * rate * (1 - rate) + Z**2 / 4)
    low, high = ((n * rate + Z**2 / 2 + side) / (n + Z**2) for side in (-reach, reach))
    return Estimate(*(found + unseen * float(share) for share in (rate, low, high)))
