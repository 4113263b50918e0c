"""From a regression's raw output to a score, and to the grades that a marker may give."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.scoring.ridge import fit_ridge

CONFIDENCE = 0.8
# On a short scale the step from one grade to two would else take nearly every range to 95%.
# Markers' grades are more peaked than a normal curve, so such a grade holds oftener than this.
_CONFIDENCE_IN_ONE = 0.7

_KNOTS = (0.05, 0.25, 0.5, 0.75, 0.95)  # quantiles of the raw output
_BENDING = 0.4  # how freely the curve may leave the straight line
_LEAST_SLOPE = 0.2
_MOST_STRETCH = 1.6  # a model that knows little must not make a show of knowing
_MARGIN = 0.1  # of a step, at each end of the scale
_GUESSED_ERROR = 0.6  # in the scale's usual spread
_GUESS_COUNTS_AS = 3  # essays


class Predictions(NamedTuple):
    """In steps of the scale; NaN where an essay is declined."""

    score: Floats  # stretched to the spread of the markers' grades
    grade: Floats
    mean: Floats  # the grade to expect from a marker
    sd: Floats  # of that grade


@dataclass(frozen=True, eq=False)
class Calibration:
    outputs: Floats  # the corners of a rising curve...
    expected: Floats  # ...to the grade that markers give on average
    centre: float
    stretch: float
    sd: float
    top: int  # the highest step

    def predictions(self, outputs: Floats) -> Predictions:
        mean = np.interp(outputs, self.outputs, self.expected)
        return _predictions(mean, self.centre, self.stretch, self.sd, self.top)


def usual_spread(top: int) -> float:
    """A first guess at the standard deviation of grades: finer scales are used less fully."""
    return float(0.45 * top**0.62)


def in_units(steps: Floats, top: int) -> Floats:
    """Steps as the regression takes and gives them. The unit is known before any grade is."""
    return (steps - top / 2) / usual_spread(top)


def calibrate(
    outputs: Floats, steps: Floats, groups: Ints, top: int
) -> tuple[Calibration, Predictions]:
    """`outputs` are held out for the graded rows, and so are the predictions that come back."""
    graded = np.isfinite(steps).nonzero()[0]
    unit = usual_spread(top)
    raw = top / 2 + unit * outputs
    knots = np.quantile(raw, _KNOTS)
    corners = np.concatenate([[knots[0] - 10 * unit], knots, [knots[-1] + 10 * unit]])
    hinges = _hinges(np.concatenate([corners, raw[graded]]), knots) * _BENDING / unit
    at_corners, design = np.split(hinges - hinges[len(corners) :].mean(axis=0), [len(corners)])
    weights, held_out = fit_ridge(design.__getitem__, (steps - raw)[graded], groups[graded])
    bent = corners + at_corners @ weights
    rises = np.maximum(np.diff(bent), _LEAST_SLOPE * np.diff(corners))
    expected = np.append(0, rises.cumsum())
    expected += np.median(bent - expected)

    mean = np.interp(raw, corners, expected)
    mean[graded] = raw[graded] + held_out
    squares = np.nan_to_num(steps - mean) ** 2
    is_graded = np.isfinite(steps).astype(float)
    _names, group = np.unique(groups, return_inverse=True)
    own_squares = np.bincount(group, squares)[group] * is_graded
    own_count = np.bincount(group, is_graded)[group] * is_graded

    def spread(squares: Floats, count: Floats) -> tuple[Floats, Floats]:
        guess = _GUESS_COUNTS_AS * (_GUESSED_ERROR * unit) ** 2
        variance = (squares + guess) / (count + _GUESS_COUNTS_AS)
        stretch = np.minimum(np.sqrt(1 + variance / max(mean.var(), 1e-9)), _MOST_STRETCH)
        return stretch, np.sqrt(variance * (1 + 2 / (count + _GUESS_COUNTS_AS)))

    centre = float(mean.mean())
    stretch, sd = map(float, spread(*np.array([squares.sum(), len(graded)], float)))
    each = spread(squares.sum() - own_squares, len(graded) - own_count)
    calibration = Calibration(in_units(corners, top), expected, centre, stretch, sd, top)
    return calibration, _predictions(mean, centre, *each, top)


def likely_range(mean: float, sd: float, grade: int, top: int) -> tuple[int, int]:
    """The narrowest run of steps round `grade` that is likely enough to hold a marker's grade.

    That grade is taken to be normal, rounded, and kept on the scale.
    """
    width = math.sqrt(2 * max(sd * sd - 1 / 12, sd * sd / 2, 1e-6))  # rounding adds a twelfth

    def below(step: int) -> float:
        if not 0 < step <= top:
            return float(step > 0)
        return (1 + math.erf((step - 0.5 - mean) / width)) / 2

    low = high = grade
    in_one = _CONFIDENCE_IN_ONE if top > 1 else CONFIDENCE
    while below(high + 1) - below(low) < (in_one if low == high else CONFIDENCE):
        downwards, upwards = below(low) - below(low - 1), below(high + 2) - below(high + 1)
        if downwards > upwards or (downwards == upwards and mean < low):
            low -= 1
        else:
            high += 1
    return low, high


def _hinges(points: Floats, knots: Floats) -> Floats:
    """From the middle knot both ways, and from each of the others outwards."""
    middle = len(knots) // 2
    lower, upper = knots[: middle + 1] - points[:, None], points[:, None] - knots[middle:]
    return np.maximum(np.hstack([lower, upper]), 0)


def _predictions(
    mean: Floats, centre: float, stretch: Floats | float, sd: Floats | float, top: int
) -> Predictions:
    """Expectations crowd the middle; stretched, they agree best with markers by kappa."""
    score = centre + (mean - centre) * stretch
    inner = np.minimum(np.maximum(score, _MARGIN), top - _MARGIN)
    beyond = score - inner  # squeezed into the margin, so that the best and worst keep their order
    score = inner + beyond / (1 + abs(beyond) / _MARGIN)
    mean = np.minimum(np.maximum(mean, 0), top)
    return Predictions(score, np.floor(score + 0.5), mean, sd + 0 * mean)
