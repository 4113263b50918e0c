from pathlib import Path

import numpy as np
import pytest

from secondreader import metrics, read_essays
from secondreader.audit import Estimate, agree, evaluate
from secondreader.audit.estimates import bootstrap
from secondreader.audit.findings import partial_correlation
from secondreader.audit.learning import learning_curve
from secondreader.errors import UserError
from secondreader.scale import parse_scale

HUMAN = np.array([0, 1, 2, 3, 4, 2, 3, 1, 2, 4, 3, 2, 0, 1, 3, 2.0])
SYSTEM = np.array([4, 16, 22, 29, 31, 24, 36, 7, 11, 38, 22, 25, 12, 14, 33, 26]) / 10


def outcomes(evaluation):
    return {str(check.name): check.outcome for check in evaluation.verdict.checks}


def test_fairness_has_the_values_of_rsmtool_12():
    [found] = evaluate(HUMAN, scores=SYSTEM, groups={"g": list("aaaaabbbbbbccccc")}).fairness
    differences = [group.difference.value for group in found.subgroups]
    assert differences == pytest.approx([-0.0921962010, -0.2449260132, 0.3861074168])
    explained = [found.accuracy, found.difference, found.conditional]
    assert [each.share for each in explained] == pytest.approx(
        [-0.10991509, 0.22131034, 0.07864253]
    )
    assert [each.p for each in explained] == pytest.approx([0.77700177, 0.07760814, 0.26713508])
    assert all(group.small for group in found.subgroups)


def test_partial_correlation_has_the_value_of_rsmtool_12():
    assert partial_correlation(HUMAN, SYSTEM, np.arange(16.0)) == pytest.approx(0.875432)


@pytest.mark.parametrize("n", [300, 20_000])
def test_a_bootstrap_interval_is_as_wide_as_theory_says_in_any_order(n):
    a, noise = np.random.default_rng(0).normal(size=(2, n))
    found = bootstrap(metrics.correlation, a, a + noise)
    assert found.high - found.low == pytest.approx(2 * 1.96 * 0.5 / np.sqrt(n), rel=0.2)
    assert bootstrap(metrics.correlation, a[::-1], (a + noise)[::-1]).low == pytest.approx(
        found.low
    )


def test_good_scores_pass_with_a_warning_about_leniency(simulate):
    exam = simulate()
    verdict = evaluate(exam.grades, scores=exam.quality).verdict
    assert (verdict.outcome, verdict.summary) == ("good", "Good enough: every threshold is met.")
    assert "cannot reveal that teacher's leniency" in verdict.notes[0]


def test_scores_that_run_high_miss_on_the_mean_difference(simulate):
    exam = simulate()
    verdict = evaluate(exam.grades, scores=exam.quality + 0.4).verdict
    assert verdict.summary == "Not good enough. Missed: mean difference."


def test_an_interval_that_spans_the_threshold_gives_no_verdict(simulate):
    exam = simulate(size=4, seed=1)
    verdict = evaluate(exam.grades, scores=exam.evidence["clue"]).verdict
    assert verdict.summary.startswith("Too few essays to tell")
    assert agree("ABCDE", "ABCDE").verdict.outcome == "unclear"


def test_the_verdict_allows_for_markers_who_agree_less_themselves(simulate):
    exam = simulate(size=200, noise=1)
    scores = exam.mark(exam.quality)
    assert evaluate(exam.grades, scores=scores).verdict.outcome == "poor"
    beside = evaluate(exam.grades, scores=scores, second=exam.blind)
    assert beside.verdict.outcome == "good"
    assert "markers themselves fall short" in beside.verdict.notes[0]
    assert beside.loss["quadratic_kappa"].value == pytest.approx(0, abs=0.05)


def test_markers_who_guess_do_not_excuse_a_scorer_that_guesses():
    first, second, scores = np.random.default_rng(0).integers(0, 4, (3, 500))
    assert evaluate(first, scores=scores, second=second).verdict.outcome == "poor"


def test_a_scorer_well_below_good_markers_misses_on_the_loss(simulate):
    exam = simulate(size=200, noise=0.1, clue=0.7)
    found = evaluate(exam.grades, scores=exam.evidence["clue"], second=exam.blind)
    assert found.verdict.summary == "Not good enough. Missed: loss against the markers."


def test_a_group_that_the_scorer_wrongs_is_named_unless_it_is_small(simulate):
    exam = simulate(size=200)
    for size, outcome in ((200, "missed"), (20, "unclear")):
        group = np.where(np.arange(2000) < size, "learners", "others")
        scores = exam.quality - 0.5 * (group == "learners")
        found = evaluate(exam.grades, scores=scores, groups={"language": group})
        assert found.verdict.checks[-1].outcome == outcome
        assert ("“learners”" in found.verdict.summary) == (outcome == "missed")


def test_missing_scores_and_second_grades_are_counted_in_notes(simulate):
    exam = simulate(size=10)
    exam.quality[:3] = exam.blind[50:] = np.nan
    found = evaluate(exam.grades, scores=exam.quality, second=exam.blind)
    assert [each.n for each in found.comparisons] == [97, 47, 97]
    assert [note[-4:] for note in found.notes] == [": 3.", " 47."]
    empty = evaluate(exam.grades, scores=exam.quality, second=[""] * 100)
    assert empty.subject.measures.prmse.value is None
    assert "No essay has a second grade" in empty.notes[1]


def test_the_mean_of_two_markers_is_rounded_down_in_steps():
    first, second = ["IG", "G", "MVG", "G"], ["MVG", "VG", "VG", ""]
    found = evaluate(first, second=second, train_on="mean", scores=["G", "G", "VG", "G"])
    assert (found.subject.n, found.subject.measures.exact.value) == (3, 1)


def test_numbers_beside_letter_grades_are_rescaled_and_said_to_be():
    found = evaluate(list("FEDCBA") * 5, scores=[100, 200, 300, 400, 500, 600] * 5)
    assert found.subject.measures.exact.value == 1
    assert "mean difference" not in outcomes(found)
    assert "not grades" in found.notes[0]


def test_a_single_grade_gives_undefined_measures_and_no_verdict():
    found = agree(["C"] * 30, ["C"] * 30)
    assert found.subject.measures.quadratic_kappa.value is None
    assert found.verdict.summary.startswith("No verdict is possible")
    with pytest.raises(UserError, match="No essay has both grades"):
        agree(["C", "A"], [None, None])


def test_the_largest_disagreements_come_first_with_their_essays():
    found = evaluate("ACCF", scores="FCBF", ids="wxyz", originals=["W", "X", "Y", "Z"])
    assert [(d.id, d.grade, d.other, d.text) for d in found.disagreements] == [
        ("w", "A", "F", "W"),
        ("y", "C", "B", "Y"),
    ]


@pytest.mark.parametrize(
    ("limit", "slope", "answer"),
    [
        (0.9, 0.1, "no need"),
        (0.95, 1.5, "still rises"),
        (0.76, 1.5, "would bring"),
        (0.5, 0.5, "unlikely"),
        (0.725, 0.1, "which side"),
        (0.695, 0.1, "may not settle"),
    ],
)
def test_the_learning_curve_answers_how_many_more_to_grade(limit, slope, answer):
    steps, scale = np.arange(400.0) % 5, parse_scale("0-4")

    def predict(shown, hidden):
        kappa = limit - slope / np.sqrt(len(shown))
        return (
            2 + (steps[hidden] - 2) * (1 - np.sqrt(1 - kappa**2)) / kappa
        )  # has that quadratic kappa

    now = limit - slope / 20
    curve = learning_curve(predict, steps, scale, Estimate(now, now - 0.04, now + 0.04), bar=0.7)
    assert answer in curve.answer
    if answer == "would bring":
        assert curve.more == pytest.approx((1.5 / 0.06) ** 2 - 400, rel=0.2)


@pytest.mark.parametrize(("fails", "outcome"), [(1, "unclear"), (4, "unclear"), (12, "good")])
def test_perfect_agreement_counts_only_if_enough_grades_differ(fails, outcome):
    grades = ["fail"] * fails + ["pass"] * (30 - fails)
    assert agree(grades, grades).verdict.outcome == outcome


def test_copies_count_once_in_the_learning_curve_and_empty_essays_are_no_copies():
    essays = list(read_essays(Path(__file__).parents[2] / "examples/en/class.csv"))[:12] * 2
    found = evaluate([e.grade for e in essays] + ["F"] * 2, [e.text for e in essays] + [""] * 2)
    assert found.learning.points[-1][0] == 12 + 2 - 1
    assert "Essays with the same text as another, and held out with it: 12." in found.notes
