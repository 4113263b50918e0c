"""Telling a story from an essay when nobody has named the genre."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from secondreader.arrays import Mask
from secondreader.document import Document, Pos
from secondreader.feedback.roots import word_list
from secondreader.language import Language

FEWEST_VERBS = 8
PAST_SHARE = 0.6  # of the verbs that have a tense
PRONOUN_SHARE = 0.09  # of the words; history is in the past too, but has fewer
ARGUING_SHARE = 0.005  # of the words; an argument may rest on anecdotes
FEWEST_LINES = 2

_SPEECH = re.compile(r"[-–—\"“”»‘'].{1,200}?[,?!\"”’'] (\w+) (\w+)[^,\"”’]{0,40}(?:[.,]|$)")


def read_as_stories(document: Document, task: Document | None = None) -> Mask:
    """By essay. A story tells what someone did, or in the present tense has dialogue."""
    by_essay, language = document.tokens_by_essay, document.language
    if task is not None and word_list(task.language, "storytelling").isdisjoint(task.lemmas):
        return np.zeros(len(by_essay), np.bool_)
    past, present = (
        by_essay.sums(_tags(language, tense)[document.tags])
        for tense in ("past_tags", "present_tags")
    )
    words = by_essay.sums(document.is_word)
    is_story = (
        by_essay.sums(document.per_type(_argues(language), np.bool_)) <= ARGUING_SHARE * words
    )
    is_story &= by_essay.sums(document.pos == Pos.PRON) >= PRONOUN_SHARE * words
    for essay in (
        is_story & (past < np.maximum(FEWEST_VERBS, PAST_SHARE * (past + present)))
    ).nonzero()[0]:
        is_story[essay] = _has_dialogue(document.essays[essay])
    return np.asarray(is_story)


@cache
def _argues(language: Language) -> Callable[[str], bool]:
    return lambda word: word.lower() in word_list(language, "arguing")


def _has_dialogue(document: Document) -> bool:
    """Several paragraphs open with a line of speech, and say who spoke it."""
    speaking = word_list(document.language, "speaking")
    lines = (_SPEECH.match(document.text, *paragraph) for paragraph in document.paragraphs)
    return sum(bool(line and speaking & set(line.groups())) for line in lines) >= FEWEST_LINES


@cache
def _tags(language: Language, tense: str) -> Mask:
    marks = word_list(language, tense)
    return np.array([any(mark in tag for mark in marks) for tag in language.tags], np.bool_)
