import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondreader.language import load_language
from secondreader.scoring.catalogue import ASPECT_OF, ASPECTS, CLASS_FEATURES, FEATURES
from secondreader.scoring.features import named_features, ovix
from secondreader.scoring.words import Words


def features(text, code="en", task=""):
    values = named_features(Words(load_language(code).parse(text)), [task])
    return {name: column.item() for name, column in values.items()}


def test_the_papers_simple_features_follow_their_formulas():
    found = features("The cat saw the elephant. The elephant slept.")
    assert found["words"] == 8
    assert found["words_fourth_root"] == pytest.approx(8**0.25)
    assert found["mean_word_length"] == pytest.approx(36 / 8)
    assert found["long_words"] == 2 / 8
    assert found["ovix"] == pytest.approx(math.log(8) / math.log(2 - math.log(5) / math.log(8)))
    assert (found["share_det"], found["share_noun"], found["share_punct"]) == (0.3, 0.3, 0.2)


def test_ovix_is_finite_when_no_word_comes_twice():
    assert ovix(10, 9) < ovix(10, 10) < math.inf


def test_the_papers_error_features_are_shares_of_the_words():
    found = features("Min mobil telefon är jättte bra och jag använder den.", "sv")
    assert (found["misspellings"], found["split_compounds"]) == (0.1, 0.1)


def test_formal_prose_leans_to_the_edited_corpus():
    formal = features("Regeringen föreslår att riksdagen antar förslaget till ny lag.", "sv")
    chatty = features("Jag tycker typ att det är jättekul, haha, så himla mysigt!", "sv")
    for name in "vocabulary_cross_entropy", "hybrid_cross_entropy":
        assert formal[name] > 0 > chatty[name]


def test_words_out_of_order_are_odd_by_tags_and_by_pairs():
    plain = features("She said that the train would be late in the morning.")
    odd = features("The said in would she the be that morning late train.")
    assert odd["tag_cross_entropy"] > plain["tag_cross_entropy"]
    assert odd["odd_pairs"] > plain["odd_pairs"]


def test_a_placeholder_is_a_word_but_no_long_one():
    found = features("I met @ORGANIZATION1 today.")
    assert (found["words"], found["long_words"]) == (4, 0)


def test_the_task_is_matched_through_inflection():
    found = features("Trains were delayed.", task="Discuss the delays to a train.")
    assert found["task_share"] == 1


@pytest.mark.parametrize("code", ["en", "sv"])
@given(text=st.sampled_from(["", "Hi", "ONE SENTENCE.", "..."]) | st.text(max_size=80))
def test_every_feature_is_finite_for_any_text(code, text):
    found = features(text, code, task=text[:20])
    assert set(found) == set(FEATURES) - set(CLASS_FEATURES)
    assert all(map(math.isfinite, found.values()))


def test_every_feature_has_an_aspect_and_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "features.md").read_text(encoding="utf-8")
    assert set(ASPECT_OF.values()) <= set(ASPECTS)
    assert [name for name in FEATURES if f"`{name}`" not in page] == []
