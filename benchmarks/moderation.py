"""How many deviant grades a queue finds, and whether its risks and severities can be believed."""

import csv
import sys
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from benchmarks.common import CORPORA, publish, table
from secondreader.audit import moderate, severity
from secondreader.errors import UserError
from secondreader.scale import choose_scale
from secondreader.scoring import measure

BUDGET = 91 / 1702  # the paper's
SLIPS = 0.087  # the paper's share of deviant grades
DRAWS = 5
SWEDISH = "swedish-grade-pairs"
CLASS_SETS = {SWEDISH: 2, "asap-2": 2, "asap-4": 2, "asap-6": 2, "asap-8": 5}  # with their gaps
IN_CLASSES = 1500  # essays from each set, at each size of class
BANDS = (0.005, 0.02, 0.1, 0.3)


@cache
def rows(name):
    with (CORPORA / "graded" / f"{name}.csv").open(encoding="utf-8", newline="") as lines:
        found = list(csv.DictReader(lines))
    return [row for row in found if row.get("split", "test") == "test"]


@cache
def markers(name):
    """Two markers' steps, and the scale in steps."""
    headings = ("teacher", "blind") if name == SWEDISH else ("rater1", "rater2")
    columns = [[row[heading] for row in rows(name)] for heading in headings]
    scale = choose_scale(None, *columns)
    return *map(scale.steps, columns), f"0-{len(scale) - 1}"


def basis(name, essays):
    """The argument that gives `moderate` these rows of a set."""
    if name == SWEDISH:
        return {"evidence": {"characters": [row["characters"] for row in essays]}}
    return {"texts": measure([row["text"] for row in essays], "en")}


@cache
def corpus(name):
    first, second, scale = markers(name)
    return first, second, {"scale": scale, **basis(name, rows(name))}


def top(moderation):
    """The rows of the essays within the budget."""
    size = round(BUDGET * len(moderation.essays))
    return [int(doubt.id) - 1 for doubt in moderation.essays[:size]]


def column(moderation, name):
    return np.array([getattr(d, name) for d in sorted(moderation.essays, key=lambda d: int(d.id))])


def swedish():
    teacher, blind, essays = corpus(SWEDISH)
    deviant, lines = np.abs(teacher - blind) >= 2, []
    for name, options in {
        "Teachers' grades alone": {},
        "With the other essays' blind grades": {"blind": blind},
        "The paper's rule, on length alone": {"blind": blind, "method": "paper"},
    }.items():
        found = moderate(teacher, **essays, **options)
        picks = np.flatnonzero(column(found, "risk") == 1) if "method" in options else top(found)
        hits = deviant[picks]
        lines.append([name, len(hits), f"{hits.sum()} ± {np.sqrt(len(hits) * hits.var()):.0f}"])
    lines.append(["The paper's full system, as published", 91, 43])
    lines.append(["At random", 91, f"{91 * deviant.mean():.0f}"])
    return (
        f"The scoring paper's 1,702 essays hold {deviant.sum()} grades that are two or more steps "
        "from the blind grade. The only evidence here is the length in characters, and each "
        "essay's own blind grade is hidden. With a standard error of about 5, this is level with "
        "the paper's system and does not show that it is better.",
        table(["Method", "Essays picked", "Deviant grades found"], lines),
    )


def with_slips(steps, random):
    slipped, slip = random.random(len(steps)) < SLIPS, random.choice([-2, 2], len(steps))
    slip[(steps + slip < 0) | (steps + slip > steps.max())] *= -1
    return steps + slip * slipped, slipped


def planted():
    lines = []
    for name in ("asap-1", "asap-2", "asap-4", "ellipse"):
        first, second, essays = corpus(name)
        found = []
        for seed in range(DRAWS):
            grades, slipped = with_slips(first, np.random.default_rng(seed))
            picks = top(moderate(grades, **essays))
            found.append([slipped[picks].mean(), np.mean(np.abs(grades - second)[picks] >= 2)])
        slips, deviant = np.array(found).T
        lines.append([name, slips.mean(), f"{slips.min():.2f}-{slips.max():.2f}", deviant.mean()])
    return (
        f"**Simulated.** Two-step slips are planted at random in 8.7% of `rater1`, and the first "
        f"5.3% of the queue is examined: no blind grades, the mean of {DRAWS} draws. For ELLIPSE, "
        "the test part.",
        table(["Set", "Planted slips", "Range of draws", "Two steps from `rater2`"], lines),
    )


def real_pairs():
    lines = []
    for name, steps in {
        SWEDISH: 2,
        "asap-1": 2,
        "asap-4": 1,
        "asap-7": 4,
        "asap-8": 5,
        "ellipse": 2,
    }.items():
        first, second, essays = corpus(name)
        deviant = np.abs(first - second) >= steps
        alone = moderate(first, steps=steps, budget="10%", **essays)
        queued = np.where(column(alone, "selected") != "", second, np.nan)
        after = moderate(first, steps=steps, blind=queued, **essays)
        taught = moderate(first, steps=steps, blind=second, **essays)
        counts = [m.expected_in_all for m in (alone, after, taught)]
        lines.append(
            [
                name,
                steps,
                deviant.mean(),
                deviant[top(alone)].mean(),
                deviant[top(taught)].mean(),
                deviant.sum(),
                *(f"{c.value:.0f} ({c.low:.0f}-{c.high:.0f})" for c in counts),
            ]
        )
    precision = ["Set", "Gap", "At random", "No blind grades", "Others' blind grades"]
    counted = [
        "Set",
        "Really deviant",
        "Expected, no blind grades",
        "After a 10% round",
        "With all",
    ]
    return (
        "Real pairs of markers: the share of the first 5.3% of the queue on which the second "
        "marker differs by at least the gap. On ASAP 7 a simpler prototype reached 0.36, and the "
        "standard error is about 0.05.",
        table(precision, [line[:5] for line in lines]),
        "Calibration on the same sets: the sum of the risks, with its 95% interval. The assumption "
        "that stands in for blind grades was chosen with these sets in view, so that column is "
        "not an independent test. Nor is the last, where the level is fitted to the other folds.",
        table(counted, [line[:1] + line[5:] for line in lines]),
    )


def classes_of(size):
    """Random classes: two markers' steps, the scale, and the other arguments of `moderate`."""
    random = np.random.default_rng(size)
    for name, steps in CLASS_SETS.items():
        first, second, scale = markers(name)
        for _draw in range(IN_CLASSES // size):
            drawn = random.choice(len(first), size, replace=False)
            essays = basis(name, [rows(name)[at] for at in drawn])
            yield first[drawn], second[drawn], scale, {"steps": steps, **essays}


def outcome(first, second, scale, options):
    """A class's risks, its deviant grades, and whether the interval holds their count."""
    found, deviant = (
        moderate(first, scale=scale, **options),
        abs(first - second) >= options["steps"],
    )
    count = found.expected_in_all
    return column(found, "risk"), deviant, [count.low <= deviant.sum() <= count.high]


def calibration(outcomes):
    """Found and expected in each band, the log loss, and how often the interval holds."""
    risks, deviant, held = map(np.concatenate, zip(*outcomes, strict=True))
    bands = np.digitize(risks, BANDS) == np.arange(len(BANDS) + 1)[:, None]
    loss = -np.log(np.where(deviant, risks, 1 - risks).clip(1e-6)).mean()
    cells = [f"{deviant[band].sum()} / {risks[band].sum():.1f}" for band in bands]
    return [*cells, float(loss), float(np.mean(held))]


def small_classes():
    lines = []
    for size in (10, 20, 30, 100):
        found = {"stated": [], "inferred": []}
        for first, second, scale, options in classes_of(size):
            for outcomes, given in zip(found.values(), (scale, None), strict=True):
                with suppress(UserError):  # one grade for all, or a range shorter than the gap
                    outcomes.append(outcome(first, second, given, options))
        lines += [[size, name, *calibration(outcomes)] for name, outcomes in found.items()]
    bands = [f"{100 * low:g}-{100 * high:g}%" for low, high in pairwise((0, *BANDS, 1))]
    return (
        "Single classes, with no blind grades: deviant grades found / expected in each band of "
        f"risk. For each size, {IN_CLASSES:,} essays are drawn in classes from each of the Swedish "
        "pairs and ASAP 2, 4, 6 and 8, with a gap of 2 (5 on ASAP 8). The allowance for small "
        "classes was worked out on ASAP 1, 3, 5 and 7. The last column is the share of classes "
        "whose count of deviant grades lies in the stated 95% interval.",
        table(["Class", "Scale", *bands, "Log loss", "Interval holds"], lines),
    )


def biased_raters():
    first, second, essays = corpus("asap-7")
    kinds = {"Generous by 2 steps": [0, 1], "Harsh by 2 steps": [2], "Strong pupils": [3]}
    kinds["The rest"] = range(4, 30)
    found = {kind: [] for kind in kinds}
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        raters = random.choice([0, 1, 2, *range(4, 30)], len(first))
        strong = np.flatnonzero(first + second >= np.quantile(first + second, 0.67))
        raters[random.choice(strong, len(first) // 30, replace=False)] = 3
        grades = (first + np.array([2, 2, -2] + [0] * 27)[raters]).clip(0, first.max())
        before = moderate(grades, raters=raters, budget="10%", **essays)
        after = severity(
            grades,
            scale=before.scale,
            raters=raters,
            blind=np.where(column(before, "selected") != "", second, np.nan),
            probabilities=column(before, "probability"),
            expected=column(before, "expected"),
        )
        seen, checked = ({int(r.name): r for r in s.raters} for s in (before.severity, after))
        for kind, members in kinds.items():
            found[kind] += [
                [
                    np.mean((first - grades)[raters == at]),
                    seen[at].severity.value,
                    bool(seen[at].leaning),
                    checked[at].severity.value,
                    checked[at].confirmed,
                ]
                for at in members
            ]
    headings = ["Raters", "Planted severity", "Model alone", "Share named"]
    return (
        "**Simulated.** ASAP 7's essays (scale 0-12) are dealt to 30 raters, and `rater1` is "
        "shifted for three of them, within the scale. One fair rater has only pupils from the best "
        f"third. A 10% round is then re-marked with `rater2`. Means of {DRAWS} draws.",
        table(
            [*headings, "After the round", "Share confirmed"],
            [[kind, *np.mean(values, axis=0).tolist()] for kind, values in found.items()],
        ),
    )


def growth():
    first, second, essays = corpus("asap-7")
    lines = []
    for n in (10_000, 100_000):
        random = np.random.default_rng(0)
        drawn, texts = random.integers(len(first), size=n), essays["texts"]
        known = {"blind": np.where(random.random(n) < 0.05, second[drawn], np.nan)}
        known |= {"raters": np.arange(n) // 30, "scale": essays["scale"], "budget": "5%"}
        lines.append([f"{n:,}"])
        for basis in (
            {"evidence": {"words": texts.words[drawn]}},
            {"texts": replace(texts, evidence=[texts.evidence[row] for row in drawn])},
        ):
            start = time.process_time()
            moderate(first[drawn], **known, **basis)
            lines[-1].append(f"{time.process_time() - start:.1f}")
    return (
        "**Simulated.** CPU seconds of `moderate` on one core, on essays drawn repeatedly from "
        "ASAP 7, with a rater for every 30 and blind grades for 5%. Reading and measuring the "
        "texts, which costs the same for each essay, is not included.",
        table(["Essays", "From one evidence column", "From measured texts"], lines),
    )


if __name__ == "__main__":
    csv.field_size_limit(sys.maxsize)
    parts = swedish(), planted(), real_pairs(), small_classes(), biased_raters(), growth()
    publish("Moderation", "`python -m benchmarks.moderation`", *(b for p in parts for b in p))
