import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from secondreader import memo
from secondreader.language.reference import NgramTable


def test_a_word_is_measured_once():
    measured = []

    def length(word):
        measured.append(word)
        return len(word)

    words = memo.Memo()
    assert words.rows(["a", "bb", "a"]).column(length, int).tolist() == [1, 2, 1]
    assert words.rows(["bb", "ccc"]).column(length, int).tolist() == [2, 3]
    assert sorted(measured) == ["a", "bb", "ccc"]


def test_earlier_rows_outlive_a_full_sheet(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 4)
    words = memo.Memo()
    texts = [list("abc"), list("cde"), list("abcdefgh"), [], list("aaaaaaaaz")]
    all_rows = [words.rows(text) for text in texts]
    assert [rows.column(str.upper, object).tolist() for rows in all_rows] == [
        [letter.upper() for letter in text] for text in texts
    ]
    assert len(all_rows[-1].sheet) == 2


@given(st.dictionaries(st.integers(0, 2**57), st.integers(1, 9)), st.lists(st.integers(0, 2**57)))
def test_an_ngram_table_answers_as_a_dictionary_does(counts, others):
    keys = sorted(counts)
    table = NgramTable(np.array(keys, np.intp), np.array([counts[key] for key in keys]))
    asked = [*keys, *others]
    assert table[np.array(asked, np.intp)].tolist() == [counts.get(key, 0) for key in asked]


def test_forms_and_pairs_are_keys_of_their_own():
    rows = memo.Memo().rows(["A", "a", "b", "A"])
    lower = rows.through(str.lower)
    assert (lower.keys(), lower.rows.tolist()) == (["a", "a", "b", "a"], [0, 0, 1, 0])
    assert lower.paired(np.array([2, 0, 2, 2]), 3).keys() == [
        ("a", 2),
        ("a", 0),
        ("b", 2),
        ("a", 2),
    ]
