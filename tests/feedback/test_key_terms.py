import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from secondreader.errors import UserError
from secondreader.feedback import word_graph
from secondreader.feedback.compounds import compound_parts
from secondreader.feedback.content import find_content
from secondreader.feedback.key_sentences import rank_sentences
from secondreader.feedback.key_terms import METHODS, find_key_terms
from secondreader.feedback.similarity import sentence_vectors
from secondreader.feedback.stop_words import subject_stop_words
from secondreader.groups import Groups
from secondreader.language import load_language
from secondreader.structure import find_structure

EXAMPLES = Path(__file__).parents[2] / "examples"
every_method = pytest.mark.parametrize("method", METHODS)


def content_of(text, code="en", task=None, **options):
    parse = load_language(code).parse
    document = parse(text)
    return find_content(document, find_structure(document), task=task and parse(task), **options)


def example(code):
    return content_of((EXAMPLES / code / "essay.txt").read_text(encoding="utf-8"), code)


def texts(terms):
    return [term.text for term in terms]


def sentences(content, indices):
    return [content.document.text[slice(*content.document.sentences[i])] for i in indices]


@every_method
@pytest.mark.parametrize(
    ("code", "topic"), [("en", {"sleep", "school"}), ("sv", {"mobil", "elev"})]
)
def test_an_essays_topic_leads_its_key_words(code, topic, method):
    terms = find_key_terms(example(code), method)
    assert topic <= set(texts(terms.words[:5]))
    assert len(terms.phrases) >= 10 or method != "default"


@pytest.mark.parametrize(("code", "phrase"), [("en", "school day"), ("sv", "mobilförbud")])
def test_phrases_that_recur_come_before_passing_mentions(code, phrase):
    best = find_key_terms(example(code)).phrases[:5]
    assert phrase in texts(best)
    assert all(term.count > 1 for term in best)


def test_citations_give_no_terms():
    content = content_of("Sleep matters (Berg & Lund, 2020; Ek et al, 2019), as Ek et al show.")
    assert content.terms == ["sleep", "matter", "ek", "show"]
    assert content.counts[content.index["ek"]] == 1


def test_a_misspelt_stop_word_is_no_term():
    assert content_of("It failed becuase of rain, and thier dog was sad.").terms == [
        *("fail", "rain", "dog", "sad")
    ]


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("mobilförbud", ("mobil", "förbud")),
        ("skolbibliotek", ("skola", "bibliotek")),
        ("arbetsplats", ("arbete", "plats")),
        ("gymnasieelev", ("gymnasium", "elev")),
        *(
            (word, ())
            for word in (
                "förbud",
                "kultur",
                "verksamhet",
                "ändring",
                "inslag",
                "framtid",
                "sextonåring",
            )
        ),
    ],
)
def test_compounds_are_split_and_simple_words_are_not(word, parts):
    assert compound_parts(load_language("sv"), word) == parts


def test_a_compound_counts_towards_its_parts():
    content = content_of("Ett mobilförbud vore bra. Mobilen stör. En mobiltelefon kostar.", "sv")
    best = find_key_terms(content).words[0]
    assert best.text == "mobil"
    assert [content.document.text[a:b] for a, b in best.spans] == [
        *("mobilförbud", "Mobilen", "mobiltelefon")
    ]


@every_method
def test_a_short_text_gives_the_few_key_words_that_it_has(method):
    words = find_key_terms(content_of("Cats sleep. Dogs bark."), method).words
    assert sorted(texts(words)) == ["bark", "cat", "dog", "sleep"]


@every_method
def test_no_phrase_spans_a_comma(method):
    content = content_of("The club has strict rules, rules that nobody reads.")
    phrases = find_key_terms(content, method).phrases
    assert phrases
    assert all("," not in content.document.text[a:b] for term in phrases for a, b in term.spans)


@every_method
def test_words_with_digits_and_hyphens_can_be_key(method):
    text = "COVID-19 closed our school. The virus spread, and COVID-19 changed how we study."
    assert "covid-19" in texts(find_key_terms(content_of(text), method).words)


def test_the_papers_phrases_are_runs_of_key_words():
    text = "School bus drivers strike. The school bus is late. Parents blame school bus drivers."
    assert find_key_terms(content_of(text), "pagerank").phrases[0].lemmas[:2] == ("school", "bus")


def test_the_graph_links_neighbours_within_a_sentence_only():
    content = content_of("Cats chase the mice. Dogs chase a ball.")
    edges = {
        frozenset(content.terms[t] for t in edge)
        for edge in zip(*word_graph.adjacent_terms(content), strict=True)
    }
    assert edges == {frozenset(("chase", word)) for word in ("cat", "mouse", "dog", "ball")}
    hub = content.index["chase"]
    assert word_graph.betweenness(content)[hub] == pytest.approx(6, abs=1e-3)
    assert word_graph.pagerank(content)[hub] == pytest.approx(0.15 * 4.4 / (1 - 0.85**2), rel=1e-2)


def test_the_elbow_is_where_the_long_tail_begins():
    scores = np.array([10, 8, 6, 1.0, 0.9, 0.8, 0.7, 0.6, 0.5, *np.ones(4)])
    assert word_graph.elbows(scores, Groups.of_sizes([9, 0, 4])).tolist() == [3, 0, 4]


def test_subject_stop_words_are_those_that_every_reference_text_uses():
    topics = ("membrane", "nucleus", "enzyme", "protein", "virus", "tissue")
    text = "\n\n".join(
        f"Every cell depends on a {topic}, and the {topic} on it." for topic in topics
    )
    stop_words = subject_stop_words([load_language("en").parse(text)])
    assert stop_words == {"cell", "depend"}
    content = content_of("A cell has a membrane. The cell wall is firm.", stop_words=stop_words)
    terms = find_key_terms(content)
    assert not any("cell" in term.lemmas for term in terms.words + terms.phrases)
    assert subject_stop_words([]) == frozenset()


def test_an_unknown_method_is_refused():
    with pytest.raises(UserError, match="pagerank"):
        find_key_terms(content_of("Cats sleep."), "magic")


@every_method
def test_the_task_quotations_and_references_supply_no_key_sentence(method):
    task = "Should the school library stay open in the evening for all pupils?"
    own = "A quiet library helps pupils to study after school."
    quoted = "“The school library is the best place for pupils in the evening.”"
    source = "Berg, A. (2020). The school library and its pupils in the evening. London: Press."
    content = content_of(f"{task} {own} {quoted}\n\nSources\n\n{source}", task=task)
    ranking = rank_sentences(content, method)
    assert sentences(content, ranking.order) == [own]
    assert np.count_nonzero(ranking.scores) == 1


def test_the_thesis_is_a_key_sentence():
    content = example("sv")
    assert any("I den här texten" in s for s in sentences(content, rank_sentences(content).best))


def test_a_repeated_sentence_is_not_key_twice():
    content = example("en")
    best = sentences(content, rank_sentences(content).best)[0]
    content = content_of(content.document.text.replace(best, f"{best} {best}"))
    assert sentences(content, rank_sentences(content).best).count(best) == 1


def test_text_rank_equals_pagerank_over_the_full_matrix_of_cosines():
    content = example("en")
    ranking, vectors = rank_sentences(content, "pagerank"), sentence_vectors(content)
    matrix = np.zeros((vectors.count, len(content.terms)))
    matrix[vectors.rows, vectors.terms] = vectors.weights
    cosines = matrix[ranking.order] @ matrix[ranking.order].T
    np.fill_diagonal(cosines, 0)
    moves = cosines / np.maximum(cosines.sum(axis=0), 1e-12)
    ranks = np.linalg.solve(np.eye(len(moves)) - 0.85 * moves, np.full(len(moves), 0.15))
    assert ranking.scores[ranking.order] == pytest.approx(ranks / ranks.max(), abs=1e-3)


WORDS = ["school", "bus", "School bus", "the", "red", "is", "rain", "1", ",", ".", "”", "\n\n", "λ"]


@every_method
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=25))
def test_any_text_gives_finite_ranked_results(method, words):
    content = content_of(" ".join(words))
    terms, ranking = find_key_terms(content, method), rank_sentences(content, method)
    for ranked in (terms.words, terms.phrases):
        assert all(1 >= a.score >= b.score >= 0 for a, b in pairwise(ranked))
        for term in ranked:
            assert term.count
            assert all(a.end <= b.start for a, b in pairwise(term.spans))
    assert ((ranking.scores >= 0) & (ranking.scores <= 1)).all()
    assert sorted(ranking.order) == np.flatnonzero(ranking.scores).tolist()


def test_the_default_method_loads_no_heavy_library():
    script = (
        "import sys, secondreader.feedback as f; f.analyse('The school bus is late again today.');"
        "sys.exit(bool({'scipy', 'sklearn', 'rustworkx'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
