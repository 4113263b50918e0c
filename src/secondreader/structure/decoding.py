"""Roles as a sequence: each part is a run of paragraphs from one end of the text.

A network gives every paragraph three scores for a run: for lying inside it, for being its innermost
paragraph, and for being the first one beyond it. Each possible length of the run, none included, is
scored by their sum, so the whole sequence is weighed at once and the result is a probability.
"""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import exp
from pathlib import Path

from secondreader.arrays import Floats
from secondreader.network import Network

# The columns of the two networks' scores.
BACK_MATTER_RUN, IS_REFERENCE = slice(0, 3), 3
SUMMARY_RUN, OPENING_RUN, CONCLUSION_RUN = slice(0, 3), slice(3, 6), slice(6, 9)

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class RoleModel:
    back_matter: Network
    prose: Network


@cache
def shipped_model() -> RoleModel:
    return RoleModel(Network.load(FOLDER / "back_matter.npz"), Network.load(FOLDER / "prose.npz"))


def length_scores(scores: Floats) -> Floats:
    """For a run of 0, 1, 2 … paragraphs from the first row. It always leaves the last row."""
    inside, innermost, beyond = scores.T
    totals: Floats = beyond.copy()
    totals[1:] += (inside.cumsum() + innermost)[:-1]
    return totals


def chances_inside(scores: Floats, longest: int) -> list[float]:
    """How likely each row is to lie in a run from the first row, of at most `longest` rows."""
    totals = length_scores(scores[: longest + 1]).tolist()
    highest = max(totals)
    at_most = list(accumulate(exp(total - highest) for total in totals))
    return [1 - mass / at_most[-1] for mass in at_most] + [0.0] * (len(scores) - len(totals))
