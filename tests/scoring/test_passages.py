import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from secondreader.language import load_language
from secondreader.scoring.passages import Passages

shapes = st.lists(st.lists(st.integers(1, 5), max_size=4), min_size=1, max_size=4)


def pile(shapes):
    """Essays with so many sentences in each paragraph."""
    texts = ["\n\n".join(" ".join(["We went home."] * n) for n in shape) for shape in shapes]
    return load_language("en").parse_together(texts)


def passages_in(document):
    return Passages(document, np.sin(np.arange(document.sentence_count)))


def runs(passages):
    return list(zip(passages.firsts.tolist(), passages.stops.tolist(), strict=True))


def test_passages_are_beginnings_endings_paragraphs_windows_and_the_strangest_run():
    beginnings, endings = {(0, at) for at in range(1, 7)}, {(at, 7) for at in range(1, 7)}
    passages = Passages(pile([[3, 2, 2]]), np.array([1, -3, 2, -1, 2, -3, 1]))
    assert set(runs(passages)) == beginnings | endings | {(3, 5), (1, 5), (2, 6), (2, 5)}


@given(shapes)
def test_sums_are_those_of_the_passage_and_the_rest_of_its_essay(shapes):
    document = pile(shapes)
    passages, values = passages_in(document), np.arange(document.sentence_count) ** 2
    inside, outside = passages.sums(values)
    assert inside.tolist() == [values[first:stop].sum() for first, stop in runs(passages)]
    totals = document.sentences_by_essay.sums(values)
    assert (inside + outside).tolist() == passages.by_essay.spread(totals).tolist()


@given(shapes)
def test_a_pair_counts_for_the_passages_that_hold_both_its_sentences(shapes):
    document = pile(shapes)
    passages, (earlier, later) = passages_in(document), np.triu_indices(document.sentence_count)
    weights = np.arange(len(earlier)) / 4
    assert passages.enclosed(earlier, later, weights).tolist() == [
        weights[(first <= earlier) & (later < stop)].sum() for first, stop in runs(passages)
    ]
