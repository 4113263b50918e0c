"""How well essays are scored: `python -m benchmarks.scoring [--encoder]`.

With `--encoder`, the first run reads 7 million tokens; the states are kept for the next.
"""

import hashlib
import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.common import CACHE, publish, table
from benchmarks.graded import FOLDS, Corpus, asap, ellipse
from secondreader.metrics import correlation, quadratic_kappa
from secondreader.scoring import Measured, TooFewGrades, held_out, measure, rank, train
from secondreader.scoring.calibration import likely_range
from secondreader.scoring.encoder import load_encoder, plain
from secondreader.scoring.examiner import Script
from training.prior import prior_without

METHODS = {"length": "Length alone", "paper": "The paper's method", "default": "Default"}
ENCODER = "Default with `--encoder`"
FEW = (10, 30, 100)
DRAWS = 10


class KeptEncoder:
    """The product's encoder, with each text's states kept on disk."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = CACHE / "states" / name.replace("/", "--")
        self.folder.mkdir(parents=True, exist_ok=True)

    def states(self, text: str) -> np.ndarray:
        path = self.folder / f"{hashlib.sha1(plain(text).encode()).hexdigest()}.npy"
        if not path.exists():
            np.save(path, load_encoder(self.name).states(text))
        return np.load(path)


def kappa(corpus: Corpus, given: np.ndarray, steps: np.ndarray) -> float:
    """A declined essay counts as the lowest grade."""
    points = corpus.scale.to_points
    return float(quadratic_kappa(points(given), points(np.nan_to_num(steps))))


def measure_split(fitting: Corpus, test: Corpus, with_encoder: bool) -> tuple[Measured, Measured]:
    """Vocabulary and scaling come from the fitting part alone."""
    measured = measure(fitting.texts, "en", fitting.task, encoder="" if with_encoder else None)
    examiner = measured.examiner
    return measured, Measured(examiner, examiner(list(map(Script, test.texts))))


def on_split(fitting: Corpus, test: Corpus, with_encoder: bool) -> dict[str, tuple[float, float]]:
    """Kappa, and how often `low`-`high` holds the marker's grade, for each method."""
    measured, tested = measure_split(fitting, test, with_encoder)
    runs = {name: (method, *map(no_states, (measured, tested))) for method, name in METHODS.items()}
    if with_encoder:
        runs[ENCODER] = "default", measured, tested
    results = {}
    for name, (method, learnt, asked) in runs.items():
        grades, prior = fitting.column("grade"), prior_without(fitting.name)
        model = train(learnt, grades, fitting.scale, method=method, prior=prior)
        opinions = model.weigh(asked.narrowed(model.examiner))
        grade, low, high = (
            test.scale.steps(getattr(opinion, part) for opinion in opinions)
            for part in ("grade", "low", "high")
        )
        is_held = (low <= test.steps) & (test.steps <= high)
        results[name] = kappa(test, test.steps, grade), float(is_held.mean())
    return results


def no_states(measured: Measured) -> Measured:
    evidence = [replace(essay, states=essay.states[:0]) for essay in measured.evidence]
    return Measured(replace(measured.examiner, encoder=None), evidence)


def from_few(corpus: Corpus, count: int, method: str) -> tuple[float, float]:
    """Kappa and coverage on the rest, as means over the draws."""
    results = []
    generator = np.random.default_rng(count)
    while len(results) < DRAWS:
        is_drawn = generator.permutation(len(corpus.rows)) < count
        steps = np.where(is_drawn, corpus.steps, np.nan)
        try:
            predictions = held_out(
                corpus.measured, steps, corpus.scale, method, prior=prior_without(corpus.name)
            )
        except TooFewGrades:  # all of one grade: the draw counts, as no agreement at all
            results.append((0.0, np.nan))
            continue
        _score, grade, mean, sd = np.array(predictions)[:, ~is_drawn]
        given, top = corpus.steps[~is_drawn], len(corpus.scale) - 1
        held = [
            not np.isnan(g) and (ends := likely_range(m, s, int(g), top))[0] <= true <= ends[1]
            for true, g, m, s in np.transpose([given, grade, mean, sd]).tolist()
        ]
        results.append((kappa(corpus, given, grade), np.mean(held)))
    return tuple(np.nanmean(results, axis=0))


def from_none(corpus: Corpus) -> tuple[float, float]:
    """Pearson's r for length, and for the prior. A declined essay comes last."""
    opinions = rank(corpus.measured, prior_without(corpus.name))
    scores = np.array([opinion.score for opinion in opinions], float)
    scores = np.nan_to_num(scores, nan=np.nanmin(scores))
    lengths = np.array([len(text.split()) for text in corpus.texts]) ** 0.25
    return float(correlation(lengths, corpus.steps)), float(correlation(scores, corpus.steps))


def with_mean(values: list[float]) -> list[float]:
    return [*map(float, values), float(np.mean(values))]


def main(with_encoder: bool) -> None:
    sets = [corpus.name.split()[1] for corpus in asap()]
    folds = [
        [on_split(c.fitting(k), c.where("fold", k), with_encoder) for k in range(FOLDS)]
        for c in asap()
    ]
    learners = on_split(ellipse("train"), ellipse("test"), with_encoder)

    def over_folds(name: str, part: int) -> list[float]:
        by_set = [np.mean([fold[name][part] for fold in one]) for one in folds]
        return [*with_mean(by_set), learners[name][part]]

    few = {
        (method, count): np.array([from_few(corpus, count, method) for corpus in asap()])
        for method in METHODS
        for count in FEW
    }
    unseen = np.array(list(map(from_none, asap())))
    headings = [*sets, "ASAP, mean"]
    publish(
        "Scoring",
        "`python -m benchmarks.scoring --encoder`. Guards are on, each ASAP set is given its task"
        " and sources, and a declined essay counts as the lowest grade. One set of settings serves"
        " throughout, chosen on ASAP's development folds and inside ELLIPSE's `train`. Every fold"
        " of ASAP is some other fold's development fold, as in the literature. The prior is always"
        " refitted without the set in question.",
        "Quadratic weighted kappa. ASAP: fitted on three of Taghipour & Ng's five folds, tested on"
        " a fourth, mean of the five turns. ELLIPSE: fitted on `train`, tested on `test`, in half"
        " points. The encoder is roberta-base.",
        table(["Method", *headings, "ELLIPSE"], [[n, *over_folds(n, 0)] for n in learners]),
        f"From few graded essays: kappa on the rest of the set, mean of {DRAWS} draws and 8 sets."
        " The rest, without its grades, informs the scaling.",
        table(
            ["Method", *(f"{count} essays" for count in FEW)],
            [[n, *(few[m, count][:, 0].mean() for count in FEW)] for m, n in METHODS.items()],
        ),
        "With no grades: Pearson's r with the grade.",
        table(
            ["Ranking", *headings],
            [
                ["Fourth root of length", *with_mean(unseen[:, 0])],
                ["Built-in prior", *with_mean(unseen[:, 1])],
            ],
        ),
        "How often `low`-`high` holds the marker's grade, by the default method. A range is made"
        " of whole grades, so on a short scale it holds more than the 80% that it must.",
        table(
            ["Graded essays", *headings, "ELLIPSE"],
            [
                *([count, *with_mean(few["default", count][:, 1]), ""] for count in FEW),
                ["As in the first table", *over_folds("Default", 1)],
            ],
        ),
    )


if __name__ == "__main__":
    with patch("secondreader.scoring.examiner.load_encoder", KeptEncoder):
        main("--encoder" in sys.argv or (CACHE / "states").exists())
