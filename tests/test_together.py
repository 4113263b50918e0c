"""An essay gets the same result, to the last bit, whichever essays are worked on beside it."""

import csv
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from secondreader import memo
from secondreader.document import Document
from secondreader.errors import UserError
from secondreader.feedback import Analyser, Submission, analyse
from secondreader.language import load_language
from secondreader.scoring import Task, measure
from secondreader.scoring.examiner import Script

EXAMPLES = Path(__file__).parents[1] / "examples"
COLUMNS = ["starts", "ends", "kinds", "tags", "sentence_bounds", "paragraph_bounds", "essay_bounds"]
NOISE = [". ", "...", '?" ', " (Berg 2020) ", "\n", "\n\n", "\n\n***\n\n", " t.ex. ", " Dr. ", "😀"]
NOISE += [' "', " A. ", ",", " 1. ", " teh ", "\n\nReferences\n\nBerg, A. (2020). Sleep. Press."]
codes = pytest.mark.parametrize("code", ["sv", "en"])


def read(code, name):
    return (EXAMPLES / code / name).read_text(encoding="utf-8")


@cache
def class_of(code):
    return [row["text"] for row in csv.DictReader(read(code, "class.csv").splitlines(True))]


def odd_essays(code, count=60):
    """Cut anywhere, so that one ends as the next might go on, and with tricks for the guards."""
    chance, whole = random.Random(0), [read(code, "essay.txt"), *class_of(code)]
    texts = ["", "***", "the", "the", ".", *whole[:4]]
    while len(texts) < count:
        words = chance.choice(whole).split(" ")
        first = chance.randrange(len(words))
        cut = first + chance.choice([1, 3, 30, 300])
        for part in words[first:cut], words[cut:]:
            text = "".join(
                w + (chance.choice(NOISE) if chance.random() < 0.05 else " ") for w in part
            )
            tricks = [text, read(code, "task.txt"), " ".join(chance.sample(part, len(part)))]
            texts.append(f"{text} {chance.choice([*tricks, '', '', ''])}")
    return texts


def columns(essay):
    return essay.text, essay.words, *(getattr(essay, name).tolist() for name in COLUMNS)


@codes
def test_parsing(code, monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 500)  # so that essays lie on different sheets
    language, texts = load_language(code), odd_essays(code)
    alone, together = list(map(language.parse, texts)), language.parse_together(texts)
    assert list(map(columns, together.essays)) == list(map(columns, alone))
    assert columns(Document.join(alone)) == columns(together)


@codes
def test_evidence_for_a_grade(code):
    tasks = [Task("set", read(code, "task.txt")), Task("source", read(code, "source.txt")), None]
    examiner = measure(class_of(code), tasks=tasks[:2] * 15).examiner
    scripts = [
        Script(text, tasks[number % 3], number % 7 == 0, number % 2 == 0)
        for number, text in enumerate(odd_essays(code))
    ]
    together = examiner(scripts)
    assert len({flag for essay in together for flag in essay.flags}) >= 4
    for script, essay in zip(scripts, together, strict=True):
        [alone] = examiner([script])
        assert essay.flags == alone.flags
        np.testing.assert_array_equal(essay.features, alone.features)
        np.testing.assert_array_equal(essay.ngrams, alone.ngrams)


@codes
@pytest.mark.parametrize("method", ["default", "pagerank"])
def test_feedback(code, method):
    analyser = Analyser(code, read(code, "task.txt") * (method == "pagerank"), method=method)
    drafts = [Submission(text) for text in odd_essays(code)]
    assert analyser(drafts) == [analyser([draft])[0] for draft in drafts]


def test_an_analyser_reads_its_arguments_as_analyse_does():
    text, source = read("en", "essay.txt"), read("en", "source.txt")
    options = {"task": None, "sources": source, "subject_texts": [source, text]}
    analyser = Analyser(**options)
    expected = [analyse(text, **options), analyse(text, footnotes=["A note"], **options)]
    assert analyser(iter([text, Submission(text, "A note")])) == expected
    assert (expected[1].source_count, expected[1].footnotes) == (1, ("A note",))
    with pytest.raises(UserError, match="list of essays"):
        analyser(text)
