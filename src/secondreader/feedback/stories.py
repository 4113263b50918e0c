"""Telling a story from an essay when nobody has named the genre."""

import re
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


def reads_as_story(document: Document, task: Document | None = None) -> bool:
    """A story tells what someone did. One in the present tense is known by its dialogue."""
    if task is not None and word_list(task.language, "storytelling").isdisjoint(task.lemmas):
        return False
    past, present = (
        np.count_nonzero(_tags(document.language, tense)[document.tags])
        for tense in ("past_tags", "present_tags")
    )
    if past < max(FEWEST_VERBS, PAST_SHARE * (past + present)) and not _has_dialogue(document):
        return False
    arguing = sum(map(word_list(document.language, "arguing").__contains__, document.lower))
    return bool(
        arguing <= ARGUING_SHARE * document.word_count
        and np.count_nonzero(document.pos == Pos.PRON) >= PRONOUN_SHARE * document.word_count
    )


def _has_dialogue(document: Document) -> bool:
    """Several paragraphs open with a line of speech, and say who spoke it."""
    speaking = word_list(document.language, "speaking")
    lines = (_SPEECH.match(document.text, *paragraph) for paragraph in document.paragraphs)
    return sum(bool(line and speaking & set(line.groups())) for line in lines) >= FEWEST_LINES


@cache
def _tags(language: Language, tense: str) -> Mask:
    marks = word_list(language, tense)
    return np.array([any(mark in tag for mark in marks) for tag in language.tags], np.bool_)
