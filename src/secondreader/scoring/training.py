"""Learning from grades, and judging each graded essay by a model that never saw its grade."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.errors import UserError
from secondreader.language import load_language
from secondreader.metrics import correlation, defined, quadratic_kappa, within
from secondreader.scale import Scale, choose_scale
from secondreader.scoring.calibration import Predictions, calibrate, in_units, likely_range
from secondreader.scoring.catalogue import METHOD_FEATURES
from secondreader.scoring.discriminant import discriminant_held_out, fit_discriminant
from secondreader.scoring.examiner import Examiner
from secondreader.scoring.markers import DiscriminantMarker, RegressionMarker
from secondreader.scoring.measured import Measured
from secondreader.scoring.model import Model, Opinion, Trait
from secondreader.scoring.prior import default_features, prior_weights
from secondreader.scoring.regression import fit_regression
from secondreader.scoring.scaling import learn_scaling
from secondreader.translation import _

MIN_GRADED = 5

Weights = dict[str, float]


class TooFewGrades(UserError):
    pass


def train(
    measured: Measured,
    grades: Iterable[object],
    scale: Scale | str | None = None,
    *,
    method: str = "default",
    traits: Mapping[str, Iterable[object]] | None = None,
    trait_scales: Mapping[str, Scale | str] | None = None,
    prior: Weights | None = None,
) -> Model:
    """Grades are as typed. Essays without one inform the scaling. `prior` replaces the shipped."""
    learnt = {}
    overall = _learn_trait(measured, list(grades), scale, method, prior)
    for name, column in (traits or {}).items():
        try:
            own_scale = (trait_scales or {}).get(name)
            learnt[name] = _learn_trait(measured, list(column), own_scale, method, prior)
        except UserError as error:
            raise type(error)(f"{name}: {error}") from None
    version = load_language(measured.language).version
    return Model(method, version, _examiner_for(measured, method), overall, learnt)


def held_out(
    measured: Measured,
    steps: Floats,
    scale: Scale,
    method: str = "default",
    groups: Ints | None = None,
    prior: Weights | None = None,
) -> Predictions:
    """For each graded essay, by a model that saw no grade of its group (by default, itself)."""
    return _fit(measured, steps, len(scale), method, groups, prior)[1]


def held_out_opinions(
    measured: Measured, grades: Iterable[object], scale: Scale | str | None = None
) -> list[Opinion]:
    """The default method's opinion of each essay, which does not echo the essay's own grade."""
    grades = list(grades)
    scale = choose_scale(scale, grades)
    marker, predictions = _fit(measured, scale.steps(grades), len(scale), "default")
    assert isinstance(marker, RegressionMarker)
    examiner = _examiner_for(measured, "default")
    own = Predictions(*(column[~measured.declined] for column in predictions))
    mark = partial(marker.mark, examiner=examiner, held_out=own)
    return Trait(marker, str(scale)).opinions(measured.narrowed(examiner), mark)


def _examiner_for(measured: Measured, method: str) -> Examiner:
    if method not in METHOD_FEATURES:
        raise UserError(_("There is no scoring method called “{method}”.", method=method))
    if method == "default":
        return replace(measured.examiner, features=default_features(measured.language))
    return replace(measured.examiner, features=METHOD_FEATURES[method], encoder=None)


def _learn_trait(
    measured: Measured,
    grades: Sequence[object],
    scale: Scale | str | None,
    method: str,
    prior: Weights | None,
) -> Trait:
    scale = choose_scale(scale, grades)
    steps = scale.steps(grades)
    marker, predictions = _fit(measured, steps, len(scale), method, prior=prior)
    rows = (np.isfinite(steps) & ~measured.declined).nonzero()[0]
    given, (score, grade, mean, sd) = steps[rows], np.array(predictions)[:, rows]
    ranges = zip(mean.tolist(), sd.tolist(), grade.astype(int).tolist(), strict=True)
    low, high = np.transpose([likely_range(*row, len(scale) - 1) for row in ranges])
    figures = {
        "quadratic_kappa": defined(quadratic_kappa(scale.to_points(given), scale.to_points(grade))),
        "exact": defined(within(given, grade, 0)),
        "adjacent": defined(within(given, grade, 1)),
        "correlation": defined(correlation(given, score)),
        "coverage": float(np.mean((low <= given) & (given <= high))),
    }
    return Trait(marker, str(scale), len(rows), figures)


def _fit(
    measured: Measured,
    steps: Floats,
    grade_count: int,
    method: str,
    groups: Ints | None = None,
    prior: Weights | None = None,
) -> tuple[RegressionMarker | DiscriminantMarker, Predictions]:
    names = _examiner_for(measured, method).features
    groups = np.arange(len(steps)) if groups is None else np.asarray(groups)
    if not len(measured) == len(steps) == len(groups):
        raise UserError(_("Every column needs one value for each essay."))
    steps = np.where(measured.declined, np.nan, steps)
    _check_enough(steps[np.isfinite(steps)])
    features = np.where(measured.declined[:, None], np.nan, measured.columns(names))
    if method != "default":
        chances = discriminant_held_out(features, steps, grade_count, groups)
        mean = chances @ np.arange(grade_count)
        sd = float(np.sqrt(np.nanmean((steps - mean) ** 2)))
        predictions = Predictions(mean, chances.argmax(axis=1) + 0 * mean, mean, sd + 0 * mean)
        return DiscriminantMarker(fit_discriminant(features, steps, grade_count), sd), predictions

    kept = ~measured.declined
    features = features[kept]
    regression, outputs = fit_regression(
        names,
        features,
        list(compress(measured.evidence, kept)),
        measured.examiner.vocabulary,
        prior_weights(names, learn_scaling(features)(features), measured.language, prior),
        in_units(steps[kept], grade_count - 1),
        groups[kept],
    )
    calibration, of_kept = calibrate(outputs, steps[kept], groups[kept], grade_count - 1)
    columns = np.full((len(of_kept), len(steps)), np.nan)
    columns[:, kept] = of_kept
    return RegressionMarker(regression, calibration), Predictions(*columns)


def _check_enough(steps: Floats) -> None:
    if len(steps) < MIN_GRADED:
        raise TooFewGrades(
            _(
                "A model needs at least {least} graded essays that can be scored, and about 30 to"
                " be useful. This class has {count}.",
                least=MIN_GRADED,
                count=len(steps),
            )
        )
    if steps.min() == steps.max():
        raise TooFewGrades(
            _("Every essay has the same grade. A model needs essays with at least two grades.")
        )
