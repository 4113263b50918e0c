"""An evaluation as plain data, for JSON."""

from dataclasses import asdict

from secondreader.audit import Evaluation
from secondreader.audit.comparison import Comparison


def as_json(evaluation: Evaluation) -> dict[str, object]:
    verdict, learning = evaluation.verdict, evaluation.learning
    checks = [
        {"name": str(c.name), **asdict(c.estimate), "outcome": c.outcome} for c in verdict.checks
    ]
    return _figures(evaluation.subject) | {
        "scale": str(evaluation.scale),
        "grades": evaluation.scale.grades,
        "verdict": {"outcome": verdict.outcome, "summary": verdict.summary, "checks": checks},
        "beside": {each.key: _figures(each) for each in evaluation.comparisons[1:]},
        "loss": {key: asdict(estimate) for key, estimate in evaluation.loss.items()},
        "trained_on": {each.key: _figures(each) for each in evaluation.by_target},
        "learning_curve": learning
        and {"points": learning.points, "more": learning.more, "answer": learning.answer},
        "features": [asdict(feature) for feature in evaluation.features],
        "fairness": [asdict(grouping) for grouping in evaluation.fairness],
        "disagreements": [asdict(essay) for essay in evaluation.disagreements],
        "notes": [*verdict.notes, *evaluation.notes],
    }


def _figures(comparison: Comparison) -> dict[str, object]:
    measures = comparison.measures.by_name()
    return {
        "n": comparison.n,
        **{key: estimate.value for key, estimate in measures.items()},
        "confusion": comparison.confusion,
        "intervals": {key: [estimate.low, estimate.high] for key, estimate in measures.items()},
    }
