"""The arithmetic of severity and inconsistency.

There are two witnesses. The model has seen the whole class, but cannot fully tell a generous
teacher from pupils who are better than it can see. Blind markers can, but have seen few essays.
The two are weighed by their precision, and only the blind markers can confirm a finding.
"""

import numpy as np

from secondreader.audit.columns import Grouping
from secondreader.audit.estimates import Estimate, Z
from secondreader.audit.shrinkage import per, shrink, shrink_gently, true_variance, warily
from secondreader.scale import Floats

Witness = tuple[Floats, Floats]  # each class's generosity in steps, and its variance


def model_witness(grades: Floats, expected: Floats, classes: Grouping, unit: float) -> Witness:
    """Each class's grades less what its strength would lead one to expect, with the variance."""
    sizes, residuals = classes.sums(), grades - expected
    noise = np.sum((residuals - classes.spread_out(classes.means(residuals))) ** 2) + unit / 2
    noise /= len(grades) - np.sum(sizes > 0) + 1
    # The model was fitted without the class, so the gap is to the others, not to everyone.
    gaps = classes.means(residuals) * (1 - sizes / len(grades))
    strength = classes.means(grades) - gaps - grades.mean()
    strength = shrink(strength, per(expected.var() + 1e-9, sizes), unit * 0.3**2)[0]

    # A model sees only part of a strong class's strength, and the rest looks like generosity.
    # That rest is between none and as much as the model misses of any essay's grade; where
    # there are many classes, they show how much.
    most = min(noise / (expected.var() + 1e-9), 5.0)
    variances = per(noise, warily(sizes))
    weights = 1 / (variances + true_variance(gaps - most / 2 * strength, variances, unit * 0.3**2))
    doubt = 1 / (1 / (most / 3) ** 2 + weights @ strength**2)
    unseen = np.clip(doubt * (most / 2 / (most / 3) ** 2 + weights @ (strength * gaps)), 0, most)
    return gaps - unseen * strength, variances + doubt * strength**2


def combine(by_model: Witness, by_blind: Witness, unit: float) -> tuple[list[Estimate], Floats]:
    """Severities from both witnesses, and the blind markers' own in standard errors."""
    (model, model_variance), (blind, blind_variance) = by_model, by_blind
    unseen = unit * 0.12**2  # how much classes usually differ in ways that no model sees
    apart, apart_variance = blind - model, blind_variance + model_variance
    if np.isfinite(apart_variance).any():
        blind = blind - np.average(apart, weights=1 / (apart_variance + unseen))
        unseen = true_variance(blind - model, apart_variance, unseen)
    precision = 1 / (model_variance + unseen) + 1 / blind_variance
    known = precision > 0
    if known.sum() < 2:
        return [Estimate()] * len(model), np.zeros(len(model))
    both = (model / (model_variance + unseen) + blind / blind_variance)[known] / precision[known]
    typical = np.median(both)
    found = iter(shrink_gently(typical - both, 1 / precision[known], unit * 0.2**2).tolist())
    estimates = [Estimate(*next(found)) if each else Estimate() for each in known]
    return estimates, (typical - blind) / np.sqrt(blind_variance)


def inconsistency(residuals: Floats, groups: Grouping) -> list[Estimate]:
    """Each group's scatter around its own mean, against that of all groups."""
    squares = (residuals - groups.spread_out(groups.means(residuals))) ** 2
    freedom = np.maximum(groups.sums() - 1, 0)
    if np.sum(freedom > 0) < 2 or groups.sums(squares).sum() < 1e-9:
        return [Estimate()] * len(groups)
    ratios = (
        groups.sums(squares) / np.maximum(freedom, 1) * freedom.sum() / groups.sums(squares).sum()
    )
    tails = max(squares.var() / squares.mean() ** 2, 2.0)  # 2 for a bell curve
    excess, variances = shrink(ratios - 1, per(tails, freedom), usual=0.3**2)
    reach = np.exp(Z * np.sqrt(variances) / 2)
    return [
        Estimate(float(ratio), float(ratio / factor), float(ratio * factor)) if df else Estimate()
        for ratio, factor, df in zip(np.sqrt(1 + excess), reach, freedom, strict=True)
    ]
