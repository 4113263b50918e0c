import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondreader.document import Kind, Pos
from secondreader.language import load_language, parse
from secondreader.language.tokens import normalise

CASES = Path(__file__).parents[1] / "cases"
TEXTS = [json.loads(line) for line in (CASES / "text.jsonl").read_text("utf-8").splitlines()]
PIECES = [*"aåIé1 .,!?\n\r\t\"”'()-:@_\xad\u0301😀\x00", "t.ex.", "Dr.", "www.", "the ", "\n\n"]
any_text = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


def sentences(text, code):
    return [text[start:end] for start, end in parse(text, code).sentences]


@pytest.mark.parametrize("case", TEXTS, ids=lambda case: case["id"])
def test_acceptance_case(case):
    document = parse(case["text"], case["language"])
    assert document.sentence_count == case["sentences"]
    assert {token.lower() for token in case.get("tokens_include", ())} <= set(document.lower)


@given(any_text, st.sampled_from(["sv", "en"]))
def test_offsets_slice_back_to_tokens_and_bounds_nest(text, code):
    language = load_language(code)
    pieces = language.tokeniser.pieces(text)
    assert "".join(pieces) == text.rstrip()

    document = language.parse(text)
    written = [text[start:end] for start, end in zip(document.starts, document.ends, strict=True)]
    assert set(written) <= {piece.lstrip() for piece in pieces}
    assert document.words == list(map(normalise, written))
    assert len(document.lemmas) == len(document.sentence_of) == len(document)
    assert (np.diff(document.sentence_bounds) > 0).all()
    assert (np.diff(document.paragraph_bounds) > 0).all()
    assert document.paragraph_bounds[-1] == document.sentence_count
    assert set(document.sentence_of[document.is_word]) == set(range(document.sentence_count))


@given(any_text, st.sampled_from(["sv", "en"]))
def test_cross_entropies_are_finite_for_any_text(text, code):
    document = load_language(code).parse(text)
    reference = document.language.reference
    measures = (
        reference.tag_cross_entropy,
        reference.vocabulary_cross_entropy,
        reference.hybrid_cross_entropy,
    )
    assert np.isfinite([measure(document) for measure in measures]).all()


@pytest.mark.parametrize(
    "expected",
    [
        ["i went home.", "then i slept."],
        ['He said, "Stop."', "We stopped."],
        ["J. K. Rowling lives in the U.K.", "She writes."],
        ["We chose plan B.", "It worked."],
        ["I said no.", "Room no. 4 was taken."],
        ["So do I.", "Nobody else does."],
        ["Wait... what happened?!", "Nothing."],
        ["1. Buy milk.", "Then go home."],
        ["It costs $3.50 at example.org.", "That is cheap."],
    ],
)
def test_sentences_as_pupils_write_them(expected):
    assert sentences(" ".join(expected), "en") == expected


def test_placeholders_count_as_names():
    document = parse("Dear @CAPS1, I saw Generic_Name and @PERSON2's dog at SCHOOL_NAME.")
    placeholders = document.kinds == Kind.PLACEHOLDER
    assert placeholders.sum() == 4
    assert (document.pos[placeholders] == Pos.PROPN).all()


def test_swedish_is_tagged_and_lemmatised():
    document = parse("Eleverna läste böckerna i ett nytt skolbibliotek med en lärare.")
    assert " ".join(document.lemmas) == "elev läsa bok i en ny skolbibliotek med en lärare ."
    assert document.language.tags[document.tags[6]] == "NN|NEU|SIN|IND|NOM"


def test_irregular_swedish_nouns_find_their_lemmas():
    lemmas = parse("Min bror såg lärarna och vetenskapsmännen med glasögon i storstäderna.").lemmas
    assert {"bror", "lärare", "vetenskapsman", "glasögon", "storstad"} <= set(lemmas)


def test_english_is_tagged_and_lemmatised():
    document = parse("The children weren’t running to better libraries.")
    assert " ".join(document.lemmas) == "the child be run to good library ."
    assert [Pos(pos).name for pos in document.pos[:4]] == ["DET", "NOUN", "AUX", "VERB"]


def test_accents_typed_apart_and_soft_hyphens_give_the_same_words():
    assert (
        parse("Vi a\u030aker till skol\xadgården.").words == parse("Vi åker till skolgården.").words
    )


@pytest.mark.parametrize("code", ["sv", "en"])
@pytest.mark.parametrize("layout", ["utf8", "wrapped-72", "line-per-paragraph", "crlf"])
def test_paragraphs_survive_any_layout(code, layout):
    expected = json.loads((CASES / "expected.json").read_text("utf-8"))["essays"][code]
    text = (CASES / f"essays/{code}-{layout}.txt").read_bytes().decode()
    found = [" ".join(text[start:end].split()) for start, end in parse(text, code).paragraphs]
    assert found == expected["paragraphs"]


def test_a_row_of_stars_is_no_paragraph():
    assert parse("It began.\n\n* * *\n\nIt ended.").paragraphs == [(0, 9), (18, 27)]


@pytest.mark.parametrize(
    ("edited", "informal"),
    [
        (
            "Utredningen föreslår att åtgärderna genomförs inom ramen för befintliga anslag.",
            "Haha jag tycker typ att den är så himla bra, måste kolla!",
        ),
        (
            "The analysis indicates that federal agencies require additional resources.",
            "Wow I really love that stuff, it's so cool lol!",
        ),
    ],
)
def test_edited_text_leans_to_the_edited_corpus(edited, informal):
    edited, informal = parse(edited), parse(informal)
    reference = edited.language.reference
    for measure in (reference.vocabulary_cross_entropy, reference.hybrid_cross_entropy):
        assert measure(edited) > 0 > measure(informal)


def test_shuffled_words_surprise_the_tag_model():
    surprise = load_language("en").reference.tag_cross_entropy
    ordered = parse("The pupils in our school have asked for a longer break.")
    assert surprise(parse("For the a have our in asked longer pupils break school.")) > surprise(
        ordered
    )
