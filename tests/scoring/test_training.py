import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from secondreader import Scorer
from secondreader.errors import UserError
from secondreader.scale import parse_scale
from secondreader.scoring import (
    TooFewGrades,
    held_out,
    held_out_opinions,
    measure,
    rank,
    regression,
    train,
)
from secondreader.scoring.prior import shared_weights
from secondreader.translation import speaking

SCALE = parse_scale("F-A")


def test_the_default_learns_from_thirty_essays(example):
    assert example.model.figures["correlation"] > 0.85
    assert (example.model.essays, example.model.scale) == (30, SCALE)
    assert example.model.language == example.code


def test_a_class_is_ranked_with_no_grades(example):
    opinions = rank(example.measured)
    scores = np.array([opinion.score for opinion in opinions])
    assert np.corrcoef(scores, SCALE.steps(example.grades))[0, 1] > 0.85
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=1e-3)
    assert {opinion.grade for opinion in opinions} == {None}


def test_the_prior_never_rewards_an_error():
    assert all(weight < 0 for name, weight in shared_weights().items() if "errors" in name)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("scale", ["F-A", "0,1,2,5,9,10"])
def test_reasons_add_up_to_the_score(english, method, scale):
    grades = list(map(parse_scale(scale).grade, SCALE.steps(english.grades)))
    model = train(english.measured, grades, scale, method=method)
    for opinion in map(model.opinion, english.texts[:6]):
        amounts = [reason.amount for reason in opinion.reasons]
        assert opinion.baseline + sum(amounts) == pytest.approx(opinion.score)
        assert amounts == sorted(amounts, key=abs, reverse=True)
        low, grade, high = model.scale.steps([opinion.low, opinion.grade, opinion.high])
        assert low <= grade <= high


def test_a_very_short_essays_main_reason_is_its_length_in_the_language_spoken(swedish):
    reason = swedish.model.opinion(min(swedish.texts, key=len)).reasons[0]
    with speaking("sv"):
        assert (reason.label, reason.amount < 0) == ("Längd och utveckling", True)


@pytest.mark.parametrize("method", ["default", "paper", "length"])
def test_a_held_out_score_does_not_follow_the_essays_own_grade(english, method):
    steps = SCALE.steps(english.grades)
    scores = []
    for steps[0] in 0, 5:
        scores.append(held_out(english.measured, steps, SCALE, method).score[0])
    assert scores[1] == pytest.approx(scores[0], abs=0.15 if method == "default" else 1e-6)


def test_held_out_opinions_are_the_held_out_scores_with_reasons(english):
    opinions = held_out_opinions(english.measured, english.grades)
    scores = held_out(english.measured, SCALE.steps(english.grades), SCALE).score
    totals = [o.baseline + sum(reason.amount for reason in o.reasons) for o in opinions]
    assert [o.score for o in opinions] == pytest.approx(scores) == totals


def test_an_ungraded_row_gets_the_models_ordinary_score(english):
    grades = [None, *english.grades[1:]]
    model = train(english.measured, grades)
    ordinary = model.weigh(english.measured.narrowed(model.examiner))[0].score
    found = held_out(english.measured, SCALE.steps(grades), SCALE).score[0]
    assert found == pytest.approx(ordinary, abs=1e-4)


def test_the_order_of_the_essays_does_not_matter(english):
    model = train(measure(english.texts[::-1], task=english.task), english.grades[::-1])
    expected = english.model.opinion(english.essay).score
    assert model.opinion(english.essay).score == pytest.approx(expected, abs=1e-3)


def test_grades_that_the_text_cannot_explain_give_wide_ranges(english):
    model = train(english.measured, random.Random(1).sample(english.grades, 30))
    opinion = model.opinion(english.essay)
    assert SCALE.step(opinion.high) - SCALE.step(opinion.low) >= 3


def test_traits_have_scales_of_their_own_and_may_have_gaps(english):
    passed = ["pass" if grade < "E" else "fail" for grade in english.grades[:20]] + [""] * 10
    model = train(english.measured, english.grades, traits={"passed": passed})
    best, worst = max(english.texts, key=len), min(english.texts, key=len)
    assert [model.opinion(t).traits["passed"].grade for t in (best, worst)] == ["pass", "fail"]
    assert model.traits["passed"].essays == 20


def test_many_essays_are_learnt_from_by_their_commonest_ngrams(english, monkeypatch):
    generator = random.Random(0)
    sentences = [s for text in english.texts for s in text.replace("\n\n", " ").split(". ")]
    grades = [generator.randint(1, 5) for _essay in range(220)]
    measured = measure([". ".join(generator.sample(sentences, 2 * g)) + "." for g in grades])
    monkeypatch.setattr(regression, "_MOST_FOR_ALL_NGRAMS", 100)
    monkeypatch.setattr(regression, "_COMMONEST_NGRAMS", 50)
    assert train(measured, grades).figures["quadratic_kappa"] > 0.85


@pytest.mark.parametrize(
    ("grades", "message"),
    [([*"ABCD", *[""] * 26], "at least 5 graded essays"), (["C"] * 30, "at least two grades")],
)
def test_too_little_to_learn_from_says_what_is_needed(english, grades, message):
    with pytest.raises(TooFewGrades, match=message):
        train(english.measured, grades, "F-A")


def test_essays_with_no_word_in_common_can_still_be_learnt_from():
    texts = ["Cats purr.", "Dogs bark loudly.", "Rain", "We went home early today.", "Birds sing."]
    assert train(measure(texts, "en"), [1, 2, 1, 3, 2]).opinion("Fish swim.").grade in "123"


def test_a_column_of_the_wrong_length_is_refused(english):
    with pytest.raises(UserError, match="one value for each essay"):
        train(english.measured, english.grades[1:])


@given(
    text=st.text(max_size=60) | st.lists(st.sampled_from(["I", "we", "sleep", ",", ".", "\n\n"]))
)
def test_any_text_is_declined_or_scored_on_the_scale(english, text):
    opinion = english.model.opinion(text if isinstance(text, str) else " ".join(text))
    assert opinion.flags[0].declines if opinion.declined else 0 <= opinion.score <= 5


def test_the_scorer_works_in_scikit_learn(english):
    steps = SCALE.steps(english.grades).astype(int)
    assert cross_val_score(Scorer(), english.texts, steps, cv=2).min() > 0.6
    scorer = pickle.loads(pickle.dumps(Scorer(scale="F-A").fit(english.texts, english.grades)))
    assert list(scorer.predict([english.essay, ""])) == [english.grades[0], None]


def test_scoring_with_a_saved_model_loads_no_heavy_library(english, tmp_path):
    english.model.save(tmp_path / "model")
    code = (
        "import sys; from secondreader.scoring import Model;"
        "Model.load(sys.argv[1]).opinion('We need more sleep.');"
        "print(sorted({'scipy', 'sklearn', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"]) == b"[]\n"


def test_a_text_far_longer_than_the_class_may_have_any_grade(example):
    opinion = example.model.opinion("\n\n".join(example.texts))
    assert (opinion.low, opinion.high) == ("F", "A")
    assert "overlong" in opinion.flags
    assert "overlong" not in example.model.opinion(max(example.texts, key=len)).flags


def test_many_opinions_at_once_are_those_given_one_by_one(example):
    texts = [*example.texts, "", "xq zzv wrrp"]
    assert example.model.opinions(texts) == list(map(example.model.opinion, texts))


@pytest.mark.parametrize(
    "arguments",
    [{"texts": "ab"}, {"texts": [("a",), ("b",)]}, {"tasks": "ab"}, {"disregard_spelling": True}],
)
def test_arguments_that_could_be_misread_are_refused(english, arguments):
    with pytest.raises(UserError):
        english.model.opinions(**{"texts": english.texts[:2]} | arguments)
