"""What blind grades say about the first grades, once the way they were chosen is allowed for.

A queue holds the grades that looked furthest out, so its raw gaps overstate. Every gap is
therefore adjusted by regression on what the choice was based on, the grade and the model's
opinion, and what remains is weighted by the inverse of the essay's chance of being chosen.
"""

from dataclasses import dataclass

import numpy as np

from secondreader.audit.columns import Grouping
from secondreader.audit.estimates import Estimate
from secondreader.audit.shrinkage import per, shrink, warily
from secondreader.scale import Floats

USUAL_SLOPE = 0.55  # of the gap on the grade; and the same, negative, on the model's opinion
SLOPE_VARIANCE = 0.2**2


@dataclass(frozen=True)
class Remarks:
    """The essays that have a blind grade."""

    gaps: Floats  # the first grade less the blind one, in steps
    weights: Floats
    raters: Grouping
    markers: Grouping
    unit: float  # the variance of the first grades, which sets the size of what is usual


@dataclass(frozen=True)
class Gaps:
    """By first rater, the mean gap that re-marking the whole class would show."""

    raters: Floats
    rater_variances: Floats
    markers: Floats  # how much each blind marker adds to a gap: their severity
    marker_variances: Floats
    residuals: Floats


def overall_gap(remarks: Remarks, departures: Floats, modelled: bool) -> Estimate:
    """The mean gap over all essays, by the generalised regression estimator.

    `departures` holds each essay's grade and expected grade, less their means over all essays.
    If the choice of essays is `modelled`, the weights only have the regression's error left to
    correct, and a correction from a handful of random essays is shrunk like any other estimate.
    """
    slopes, doubt, noise = _slopes(
        departures - departures.mean(axis=0), remarks.gaps - remarks.gaps.mean(), 1, remarks.unit
    )
    adjusted, shares = remarks.gaps - departures @ slopes, remarks.weights / remarks.weights.sum()
    even = np.full(len(shares), 1 / len(shares))
    noise = max(noise, float(shares @ (adjusted - adjusted.mean()) ** 2))
    luck, trust = noise * float(shares @ shares - even @ even), 1.0
    if modelled:
        error = max(float((shares - even) @ adjusted) ** 2 - luck, remarks.unit * 0.3**2)
        trust = error / (error + luck)
    shares = trust * shares + (1 - trust) * even
    reach = shares @ departures
    variance = noise / len(shares) + trust * luck + reach @ doubt @ reach
    return Estimate.normal(float(shares @ adjusted), variance)


def gaps_by_rater(remarks: Remarks, departures: Floats, class_sizes: Floats) -> Gaps:
    """Fit gap = first rater + blind marker + slopes, the departures being from each class's mean.

    A blind marker's severity shows only beside other markers of the same rater's essays.
    """
    raters, markers, weights = remarks.raters, remarks.markers, remarks.weights
    counts = raters.sums()
    classes = int(np.count_nonzero(counts))

    def within(values: Floats) -> Floats:
        return values - raters.spread_out(raters.means(values))

    _pairs, pair, together = np.unique(
        raters.codes * (len(markers) + 1) + markers.codes, return_inverse=True, return_counts=True
    )
    share = together[pair] / raters.spread_out(counts)  # of the rater's essays, by this marker
    comparable = markers.sums(1 - share)
    centred = np.column_stack([within(column) for column in departures.T])
    severities = np.zeros(len(markers))
    for _round in range(25 if len(markers) else 1):
        gaps = remarks.gaps - markers.spread_out(severities)
        slopes, doubt, noise = _slopes(centred, within(gaps), classes, remarks.unit)
        residuals = within(gaps) - centred @ slopes
        raw = severities + markers.sums(residuals) / np.maximum(comparable, 1e-9)
        shrunk, variances = shrink(raw, per(noise, comparable), remarks.unit * 0.3**2)
        severities = (severities + shrunk) / 2  # a full step overshoots where markers are few

    reach = np.column_stack([raters.means(column, weights) for column in departures.T])
    effective = raters.sums(weights) ** 2 / np.maximum(raters.sums(weights**2), 1e-12)
    rater_variances = (
        per(noise, effective)
        + np.sum(reach @ doubt * reach, axis=1)
        + raters.means(share * markers.spread_out(variances))
        + per(noise / 2, warily(class_sizes))  # a class is only a sample of its rater's marking
    )
    means = raters.means(gaps - departures @ slopes, weights)
    return Gaps(means, rater_variances, severities, variances, residuals)


def _slopes(
    departures: Floats, gaps: Floats, means_taken: int, unit: float
) -> tuple[Floats, Floats, float]:
    """Ridge regression towards the usual slopes: the slopes, their covariance, and the noise."""
    slopes = usual = np.array([USUAL_SLOPE, -USUAL_SLOPE])
    for _round in range(2):
        squares = np.sum((gaps - departures @ slopes) ** 2)
        noise = float(squares + 3 * unit / 2) / (len(gaps) - means_taken + 3)
        doubt = np.linalg.inv(departures.T @ departures / noise + np.eye(2) / SLOPE_VARIANCE)
        slopes = doubt @ (departures.T @ gaps / noise + usual / SLOPE_VARIANCE)
    return slopes, np.asarray(doubt, dtype=float), noise
