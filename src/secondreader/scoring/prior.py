"""What tends to go with a good grade on any task, before a single grade is seen."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from secondreader.arrays import Floats
from secondreader.language import load_language
from secondreader.scoring.catalogue import FEATURES, METHOD_FEATURES

PRIOR = Path(__file__).with_name("prior.json")

_STEADYING = 0.5  # keeps a small class's correlations from playing features off each other


@cache
def shared_weights() -> dict[str, float]:
    """By standardised feature, in standard deviations of the grades. Made by training/prior.py."""
    return dict(json.loads(PRIOR.read_text(encoding="utf-8"))["weights"])


def published_correlations(language: str) -> dict[str, float]:
    """Between features and grades, as research on essays in this language has found them."""
    return dict(load_language(language).table("scoring").get("correlations", {}))


def default_features(language: str) -> tuple[str, ...]:
    wanted = {*METHOD_FEATURES["default"], *published_correlations(language)}
    return tuple(name for name in FEATURES if name in wanted)


def prior_weights(
    names: tuple[str, ...], standard: Floats, language: str, shared: dict[str, float] | None = None
) -> Floats:
    """For a class whose features, called `names`, are `standard`.

    Where a language has published correlations, half the say goes to the regression that they
    imply, given how the features go together in this class.
    """
    weights = np.array([(shared or shared_weights()).get(name, 0.0) for name in names])
    published = published_correlations(language)
    if published:
        columns = [names.index(name) for name in published]
        correlations = np.array(list(published.values()))
        together = standard[:, columns].T @ standard[:, columns] / len(standard)
        implied = np.linalg.solve(together + _STEADYING * np.eye(len(columns)), correlations)
        weights[columns] += np.where(implied * correlations > 0, implied * (1 + _STEADYING), 0)
        weights /= 2
    return weights
