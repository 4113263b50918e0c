import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import secondreader
from secondreader.audit import moderate, yields
from secondreader.audit.budget import budget_size
from secondreader.audit.evidence import held_out_regression
from secondreader.errors import UserError
from secondreader.translation import speaking


def column(moderation, name):
    """A field of the queue, back in the order of the input."""
    return np.array([getattr(d, name) for d in sorted(moderation.essays, key=lambda d: int(d.id))])


def test_planted_slips_come_first_with_direction_and_reason(simulate):
    exam = simulate(noise=0.3, clue=0.3)
    low, high = np.flatnonzero(exam.grades == 1)[:10], np.flatnonzero(exam.grades == 4)[:10]
    exam.grades[low], exam.grades[high] = 4, 1
    queue = secondreader.moderate(exam.grades, evidence=exam.evidence).essays
    assert {int(d.id) - 1 for d in queue[:15]} <= {*low, *high}
    assert [d.risk for d in queue] == sorted((d.risk for d in queue), reverse=True)
    raised = next(d for d in queue if d.grade == "4")
    assert raised.direction == "too high"
    assert raised.reason.startswith("Graded 4, but essays like this one usually get only")
    assert raised.reason.endswith("For that grade it is unusually low in clue.")
    with speaking("sv"):
        assert raised.reason.startswith("Fick 4")


@pytest.mark.parametrize("groups", [None, np.arange(40) % 3])
def test_an_opinion_never_rests_on_the_essays_own_grade(groups):
    terms, target = np.random.default_rng(0).normal(size=(40, 2)), np.arange(40.0)
    changed = np.where(np.arange(40) == 0 if groups is None else groups == 0, 99, target)
    before, after = (held_out_regression(terms, each, groups) for each in (target, changed))
    assert after[0] == pytest.approx(before[0])
    assert after[1] != pytest.approx(before[1])


def test_an_essays_own_blind_grade_never_moves_its_risk(simulate):
    exam = simulate(size=10)
    other = np.concatenate([[(exam.blind[0] + 3) % 6], exam.blind[1:]])
    before, after = (
        column(moderate(exam.grades, evidence=exam.evidence, blind=b, raters=exam.raters), "risk")
        for b in (exam.blind, other)
    )
    assert before[0] == after[0]
    assert (before != after).any()


@pytest.mark.parametrize("harshness", [0, 0.7])
def test_risks_are_calibrated_by_blind_grades(simulate, harshness):
    exam = simulate(size=300, noise=0.8)
    blind = exam.mark(exam.quality - harshness)
    found = moderate(exam.grades, evidence=exam.evidence, blind=blind)
    for band in yields.by_risk(found).values():
        assert abs(band.found - band.expected) < 3 * np.sqrt(band.expected) + 2


@pytest.mark.parametrize("scale", ["0-5", None])
def test_low_risks_hold_in_classes_of_ten_whose_markers_differ_in_care(simulate, scale):
    risks, deviant = [], []
    for seed, noise in enumerate(np.linspace(0.2, 0.7, 150)):
        exam = simulate(classes=1, size=10, noise=noise, seed=seed)
        if np.ptp(exam.grades):
            found = moderate(exam.grades, evidence=exam.evidence, scale=scale)
            risks += list(column(found, "risk"))
            deviant += list(np.abs(exam.grades - exam.blind) >= found.rule.steps)
    risks, deviant = np.array(risks), np.array(deviant)
    for limit in (0.005, 0.02, 0.05):
        expected = risks[risks < limit].sum()
        assert deviant[risks < limit].sum() <= expected + 3 * np.sqrt(expected) + 1
    assert np.mean(risks < 0.05) > 0.25


def test_a_grade_that_nobody_was_given_stays_possible():
    lengths = {"length": [1, 2, 5, 3, 4, 6, 8, 7, 9, 10]}
    declared, inferred = (
        moderate([2, 2, 2, 3, 3, 3, 3, 4, 4, 4], evidence=lengths, scale=scale)
        for scale in ("1-6", None)
    )
    for found in (declared, inferred):
        assert all(0.001 < d.risk < 0.2 for d in found.essays if d.grade == "3")
    assert any("beyond 2-4" in note for note in inferred.notes)
    assert not any("beyond" in note for note in declared.notes)


def test_a_queues_blind_grades_correct_the_estimate_for_all_essays(simulate):
    exam = simulate(size=200)
    blind = exam.mark(exam.quality - 1)
    truth = np.sum(np.abs(exam.grades - blind) >= 2)
    first = moderate(exam.grades, evidence=exam.evidence, budget="10%")
    chosen, chances = column(first, "selected") != "", column(first, "probability")
    second = moderate(
        exam.grades,
        evidence=exam.evidence,
        blind=np.where(chosen, blind, np.nan),
        probabilities=chances,
        budget=50,
    )
    assert first.expected_in_all.value < truth / 2
    assert second.expected_in_all.value == pytest.approx(truth, rel=0.25)
    counted = yields.counted_in_all(second)
    assert counted.low < truth < counted.high
    assert not (chosen & (column(second, "selected") != "")).any()
    assert (column(second, "probability") >= chances).all()


def test_a_budget_buys_the_riskiest_and_a_random_sample_with_known_chances(simulate):
    exam = simulate()
    found = moderate(exam.grades, evidence=exam.evidence, budget="5%")
    selected = [d.selected for d in found.essays]
    assert (selected[:27], selected.count("risk"), selected.count("random")) == (
        ["risk"] * 27,
        27,
        3,
    )
    assert [d.probability for d in found.essays] == pytest.approx([1] * 27 + [3 / 573] * 573)
    assert found.expected_found.value == pytest.approx(
        sum(d.risk for d in found.essays if d.selected)
    )
    assert sum(row[2] + row[3] for row in yields.make_up(found)) == 27


@pytest.mark.parametrize(("budget", "size"), [(7, 7), ("91", 91), ("5,3 %", 90), ("0.01%", 1)])
def test_budgets_are_read_as_typed(budget, size):
    assert budget_size(budget, 1702) == size


@pytest.mark.parametrize("budget", [0, "0.05", "-3", "120%", "many", ""])
def test_a_faulty_budget_is_refused(budget):
    with pytest.raises(UserError, match="whole number of essays"):
        budget_size(budget, 100)


def test_a_boundary_puts_the_grades_beside_it_first(simulate):
    exam = simulate()
    found = moderate(exam.grades, evidence=exam.evidence, boundary=2, blind=exam.blind)
    top = found.essays[:30]
    assert {(d.grade, d.direction) for d in top} <= {
        *[(grade, "too low") for grade in "01"],
        *[(grade, "too high") for grade in "23"],
    }
    assert column(found, "deviant").tolist() == ((exam.grades < 2) != (exam.blind < 2)).tolist()
    assert np.mean([d.deviant for d in top]) > 3 * column(found, "deviant").mean()


def test_on_a_scale_of_two_grades_one_step_is_deviant(simulate):
    exam = simulate()
    found = moderate(np.where(exam.grades > 1, "pass", "fail"), evidence=exam.evidence)
    assert found.rule.steps == 1
    assert found.essays[0].risk > 0.5


def test_the_order_of_the_input_changes_nothing(simulate):
    exam = simulate(size=10)

    def queue(rows):
        blind = np.where(np.arange(100) % 3, np.nan, exam.blind)
        evidence = {"clue": exam.evidence["clue"][rows].round()}
        found = moderate(
            exam.grades[rows], ids=rows, evidence=evidence, blind=blind[rows], budget=20
        )
        return [(d.id, round(d.risk, 4), d.selected) for d in found.essays]

    assert queue(np.arange(100)) == queue(np.random.default_rng(1).permutation(100))


def test_essays_without_a_grade_come_last_and_missing_evidence_is_allowed(simulate):
    exam = simulate(size=5)
    exam.grades[0] = exam.evidence["clue"][1] = np.nan
    found = moderate(exam.grades, evidence=exam.evidence, budget=1000)
    *graded, last = found.essays
    assert (last.id, last.risk, last.selected, last.reason) == (
        "1",
        None,
        "",
        "The essay has no grade.",
    )
    assert all(0 <= d.risk <= 1 and d.selected for d in graded)
    assert "Essays without a grade, which come last: 1." in found.notes


@pytest.mark.parametrize(
    ("grades", "options", "cause"),
    [
        ("CCCCCC", {}, "same grade"),
        ("AC", {}, "At least 5"),
        ("ABCDEF", {"steps": 6}, "from 1 to 5 steps"),
        ("ABCDEF", {"boundary": "F"}, "lowest grade that passes"),
        ("ABCDEF", {"raters": "ab"}, "differ in length"),
        ("ABCDEF", {"probabilities": [2] * 6}, "between 0 and 1"),
        ("ABCDEF", {"method": "paper"}, "needs texts or an evidence column"),
    ],
)
def test_what_cannot_be_moderated_is_refused_with_its_cause(grades, options, cause):
    with pytest.raises(UserError, match=cause):
        moderate(list(grades), **options)


GRADE = st.none() | st.integers(0, 4)
ROW = st.tuples(
    GRADE, GRADE, st.sampled_from([None, 0, 1, 1e9]), *[st.sampled_from(["", "a", "b"])] * 2
)


@settings(max_examples=25)
@given(st.lists(ROW, max_size=12))
@pytest.mark.filterwarnings("error")
def test_any_table_gives_risks_between_0_and_1(rows):
    rows += [(step, None, 1, "a", "") for step in range(5)]
    grades, blind, clue, raters, markers = zip(*rows, strict=True)
    found = moderate(
        grades, blind=blind, evidence={"clue": clue}, raters=raters, blind_raters=markers, budget=3
    )
    assert all(0 <= d.risk <= 1 for d in found.essays if d.grade)
    assert "nan" not in repr(found.severity)


def test_the_papers_rule_picks_grades_more_than_one_step_from_the_blind_models(simulate):
    exam = simulate(generosity=[2])
    found = moderate(exam.grades, evidence=exam.evidence, blind=exam.blind, method="paper")
    picks = np.abs(exam.grades - column(found, "expected")) > 1
    assert column(found, "risk").tolist() == picks.tolist()
    assert [d.selected for d in found.essays] == ["risk"] * picks.sum() + [""] * (~picks).sum()
    assert picks[:60].mean() > 3 * picks[60:].mean()
    assert found.expected_in_all is None


def test_a_reason_never_argues_against_its_direction():
    random = np.random.default_rng(0)
    length = random.normal(2, 1, 200)
    grades = (length + random.normal(0, 1, 200)).round().clip(0, 5)
    doubts = moderate(grades, evidence={"length": length}, boundary=2).essays
    assert {d.direction for d in doubts if "as much as" in d.reason} == {"too low"}
    assert {d.direction for d in doubts if "get only" in d.reason} == {"too high"}


def test_high_risks_among_few_essays_are_not_blamed_on_a_short_scale():
    notes = moderate(list("AFCAF"), evidence={"length": [1, 2, 3, 4, 5]}).notes
    assert not any("this fine" in note for note in notes)


def test_the_risks_level_is_in_doubt_until_blind_grades_outweigh_the_assumption(simulate):
    exam = simulate()
    none, three, every = (
        moderate(
            exam.grades,
            evidence=exam.evidence,
            blind=np.where(np.arange(600) < count, exam.blind, np.nan),
        )
        for count in (0, 3, 600)
    )
    warned = [any("assumption" in note for note in each.notes) for each in (none, three, every)]
    assert warned == [True, True, False]
    vague, sharp = none.essays[-1], every.essays[-1]
    assert vague.risk_high / vague.risk == pytest.approx(3.3, abs=0.1)
    assert vague.risk / vague.risk_low == pytest.approx(3.3, abs=0.1)
    assert 1 < sharp.risk_high / sharp.risk < 1.5


def test_a_teacher_who_grades_by_length_alone_is_not_taken_to_be_infallible():
    found = moderate(np.repeat(list("FEDCBA"), 5), evidence={"length": range(30)})
    assert 0.01 < np.median(column(found, "risk")) < 0.15


def test_an_essay_of_which_nothing_is_known_is_not_likened_to_others():
    found = moderate(list("FEDCBA"), evidence={"length": [1, 2, 3, 4, 5, None]})
    assert [d.grade for d in found.essays if "Nothing else is known" in d.reason] == ["A"]
    assert all("Nothing else is known" in d.reason for d in moderate(list("FEDCBA")).essays)
