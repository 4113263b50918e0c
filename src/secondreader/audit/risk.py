"""What grade would an independent marker give? A model of marking, fitted to the grades at hand.

A marker forms an impression of an essay, and cuts on that hidden scale turn it into a grade. The
impression is the model's opinion plus a surprise. Some of the surprise is quality that the model
missed, which a second marker will see too; the rest is the first marker's own. Now and then the
surprise is wild: a slip of the pen, or an essay that the model misjudged altogether.

The first grades show the cuts and the size of the surprises. Only blind grades can show how much
of a surprise carries over to a second marker, so without them that is an assumption.

One class shows the cuts and the surprises only roughly: it may lack a grade altogether. The cuts
therefore start out evenly spaced, and the second marker's surprise follows Student's t.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, logit, ndtr

from secondreader.audit.columns import Codes, Grouping, Mask
from secondreader.audit.shrinkage import per, shrink
from secondreader.scale import Floats

WILD = 3.0  # how many times larger a wild surprise is than an ordinary one
STRAY = 0.001  # how often a second marker's grade has nothing to do with the essay
USUALLY_EXPLAINED = 0.55  # of the grades' variance, by a model
MOST_EXPLAINED = 0.8  # beyond this, a close fit is luck or one marker's habit
USUAL_WORTH = 30  # essays: the weight of that figure, and of evenly spaced cuts
MOST_SAMPLED = 400  # opinions by which the cuts are placed
FOLDS = 10
TINY = 1e-12


class SecondMarker(NamedTuple):
    """How a second marker's impression departs from the assumption, which is all zeros."""

    shift: float = 0.0
    tilt: float = 0.0  # extra weight on the model's opinion
    carry: float = 0.0  # extra share of an ordinary surprise that carries over
    log_spread: float = 0.0
    slips: float = 0.0  # extra log odds that a wild surprise was the first marker's


LEEWAY = np.array(SecondMarker(shift=0.4, tilt=0.2, carry=0.2, log_spread=0.25, slips=1.5))
LEVEL_LEEWAY = 0.5  # in the log odds of all risks
MISJUDGED = 0.02  # the usual share of essays that a model gets wildly wrong; more must be slips


@dataclass(frozen=True)
class Impressions:
    """What the first grade reveals about each essay, in units of an ordinary surprise."""

    cuts: Floats  # the lower end of each grade, then infinity
    essays: int  # that the fit rests on
    spread: float  # of a second marker's surprise
    carry: float
    slip_odds: float  # the assumed log odds that a wild surprise was the first marker's
    columns: Floats  # a row for each of the names that `below` unpacks

    def __getitem__(self, rows: Codes) -> "Impressions":
        return replace(self, columns=self.columns[:, rows])

    def below(self, steps: Floats, marker: SecondMarker, offset: Floats | float = 0.0) -> Floats:
        """The probability that a second marker's grade is lower than the given step."""
        opinion, wild, surprise, unsure, wild_surprise = self.columns
        count = len(self.cuts) - 1
        at = np.clip(steps, 0, count).astype(int)
        room = self.cuts[at] - offset - marker.shift - (1 + marker.tilt) * opinion
        own, carry = self.spread * np.exp(marker.log_spread), self.carry + marker.carry
        noise = np.sqrt(own**2 * (1 - self.carry**2) + carry**2 * unsure)
        slip = expit(self.slip_odds + marker.slips)
        attentive = (
            (1 - wild) * _student((room - carry * surprise) / noise, self.essays)
            + wild * slip * _student(room / own, self.essays)
            + wild * (1 - slip) * _student((room - wild_surprise) / (1.3 * own), self.essays)
        )
        return np.asarray((1 - STRAY) * attentive + STRAY * at / count)


def carried_over(explained: float, essays: int) -> float:
    """The assumed correlation between two markers once the model's opinion is accounted for.

    The more of the grades' variance a model explains, the less is left for markers to share.
    In a small class the share explained is mostly luck, and says little about the markers.
    """
    explained = float(np.clip(explained, 0.0, MOST_EXPLAINED))
    lasting = (essays * explained + USUAL_WORTH * USUALLY_EXPLAINED) / (essays + USUAL_WORTH)
    markers_own = (1 - lasting) * (0.45 + 0.3 * lasting)
    return max(1 - markers_own / (1 - explained), 0.1)


def read_impressions(grades: Floats, expected: Floats, count: int) -> Impressions:
    """Fit the first markers: `expected` is each essay's held-out step, on a scale of `count`."""
    error = np.sqrt((np.sum((grades - expected) ** 2) + 0.5) / (len(grades) + 1))
    opinion = (expected - expected.mean()) / error
    n, at = len(grades), grades.astype(int)
    sample = np.argsort(opinion)[np.linspace(0, n - 1, min(n, MOST_SAMPLED)).astype(int)]
    shares = _shares_below(grades, expected[sample] + np.mean(grades - expected), error, count)

    def fit(log_slope: float, wild_odds: float) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        centre, wild = np.exp(log_slope) * opinion, expit(wild_odds)
        cuts = _cuts(shares, centre[sample], wild)
        ends = np.stack([cuts[at], cuts[at + 1]]) - centre
        return cuts, centre, ends, (1 - wild) * _mass(ends), wild * _mass(ends / WILD)

    def misfit(values: Floats) -> float:
        *_rest, ordinary, wild = fit(*values)
        prior = np.sum(((values - start) / [0.3, 1.0]) ** 2) / 2
        return float(prior - np.log(ordinary + wild).sum())

    start = np.array([0.1, logit(0.02)])
    best = minimize(misfit, start, method="Nelder-Mead", options=_simplex(start)).x
    cuts, centre, ends, ordinary, wild = fit(*best)
    surprise, unsure = _truncated(ends)
    columns = centre, wild / (ordinary + wild), surprise, unsure
    carry = carried_over(1 - error**2 / max(float(grades.var()), TINY), n)
    spread = max(float(centre.std()) * np.sqrt(1 / MOST_EXPLAINED - 1), 1.0)
    slip_odds = float(np.log(expit(best[1]) / MISJUDGED))
    return Impressions(
        cuts, n, spread, carry, slip_odds, np.stack([*columns, WILD * _truncated(ends / WILD)[0]])
    )


def chances_outside(
    impressions: Impressions, low: Floats, high: Floats, blind: Floats, raters: Grouping
) -> Floats:
    """Two rows: the chances that a second marker's step is below `low`, and above `high`.

    An essay that has a blind grade is judged by what the other folds' blind grades teach.
    """
    remarked = np.flatnonzero(~np.isnan(blind))
    folds = np.full(len(blind), FOLDS)
    folds[remarked] = np.arange(len(remarked)) % FOLDS
    chances, deviant = np.empty((2, len(blind))), (blind < low) | (blind > high)

    def outside(rows: Codes, marker: SecondMarker, habits: Floats) -> Floats:
        each, offset = impressions[rows], raters[rows].spread_out(habits)
        higher = 1 - each.below(high[rows] + 1, marker, offset)
        return np.stack([each.below(low[rows], marker, offset), np.maximum(higher, 0)])

    for fold in np.unique(folds):
        rows, known = np.flatnonzero(folds == fold), remarked[folds[remarked] != fold]
        learnt = _learn(impressions[known], blind[known], raters[known])
        factor = _odds_factor(outside(known, *learnt).sum(axis=0), deviant[known])
        raw = outside(rows, *learnt)
        chances[:, rows] = raw * factor / (1 + (factor - 1) * raw.sum(axis=0))
    return chances


def _odds_factor(risks: Floats, deviant: Mask) -> float:
    """What the odds must be multiplied by to promise as many deviant grades as were found.

    The fit is ruled by small disagreements, which are many, and may misjudge the rare large ones.
    """
    odds = logit(risks.clip(TINY, 1 - TINY))

    def slope(shift: float) -> float:
        return float(deviant.sum() - expit(odds + shift).sum() - shift / LEVEL_LEEWAY**2)

    reach = 1 + len(risks) * LEVEL_LEEWAY**2
    return float(np.exp(brentq(slope, -reach, reach, xtol=1e-6)))


def _learn(known: Impressions, blind: Floats, raters: Grouping) -> tuple[SecondMarker, Floats]:
    """The second markers' departure from the assumption, and how it differs by first rater.

    Which essays were re-marked depended on their grades and the model's opinion. Both are
    conditioned on here, so a queue teaches without bias and needs no weights.
    """
    if not len(blind):
        return SecondMarker(), np.zeros(len(raters))

    def log_chance(marker: SecondMarker, offset: float = 0.0) -> Floats:
        chance = known.below(blind + 1, marker, offset) - known.below(blind, marker, offset)
        return np.asarray(np.log(chance))

    def misfit(values: Floats) -> float:
        return float(values @ values / 2 - log_chance(SecondMarker(*values * LEEWAY)).sum())

    best = minimize(lambda values: misfit(values) / len(blind), np.zeros(len(LEEWAY)), tol=1e-4)
    marker = SecondMarker(*best.x * LEEWAY)
    pull = (log_chance(marker, 0.01) - log_chance(marker, -0.01)) / 0.02
    information = max(float(np.mean(pull**2)), 0.5)
    variances = per(1 / information, raters.sums())
    return marker, shrink(raters.means(pull) / information, variances, usual=0.3**2)[0]


def _shares_below(grades: Floats, expected: Floats, error: float, count: int) -> Floats:
    """The share of grades below each cut, mixed with the share that even steps would give."""
    n, unrounded = len(grades), np.sqrt(max(error**2 - 1 / 12, error**2 / 2))
    even = _student((np.arange(count - 1)[:, None] + 0.5 - expected) / unrounded, n).mean(axis=1)
    below = np.cumsum(np.bincount(grades.astype(int), minlength=count))[:-1]
    return np.asarray((below + USUAL_WORTH * even) / (n + USUAL_WORTH))


def _student(t: Floats, freedom: int) -> Floats:
    """Student's distribution function by Wallace's approximation, which is many times faster."""
    z = np.sqrt(freedom * np.log1p(t**2 / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    return np.asarray(ndtr(np.copysign(z, t)))


def _cuts(shares: Floats, centres: Floats, wild: float) -> Floats:
    """The cuts that give each grade its share of the essays."""
    grid = np.linspace(centres.min() - 12, centres.max() + 12, 160)
    room = grid[:, None] - centres
    below = ((1 - wild) * ndtr(room) + wild * ndtr(room / WILD)).mean(axis=1)
    inner = np.interp(logit(shares.clip(TINY, 1 - TINY)), logit(below.clip(TINY, 1 - TINY)), grid)
    return np.concatenate([[-np.inf], inner, [np.inf]])


def _mass(ends: Floats) -> Floats:
    return np.asarray(ndtr(ends[1]) - ndtr(ends[0]) + TINY)


def _truncated(ends: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of a standard normal value that is known to lie between the ends."""
    ends = ends.clip([[-7], [-6]], [[6], [7]])
    density, mass = np.exp(-(ends**2) / 2) / np.sqrt(2 * np.pi), _mass(ends)
    mean = ((density[0] - density[1]) / mass).clip(*ends)
    variance = 1 + (ends[0] * density[0] - ends[1] * density[1]) / mass - mean**2
    return mean, variance.clip(0, 1)


def _simplex(start: Floats) -> dict[str, object]:
    corners = start + np.array([[0, 0], [0.2, 0], [0, 1]])
    return {"initial_simplex": corners, "xatol": 0.02, "fatol": 0.05}
