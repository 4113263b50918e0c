"""Words that are not the writer's own: quotations, and passages shared with another text."""

import re
from functools import lru_cache
from itertools import compress

import numpy as np

from secondreader.arrays import Mask
from secondreader.document import Document, Span

LONGEST_QUOTATION = 5000  # characters

_OPENS = r"(?<![\w.!?])"
# Languages pair their marks differently (“so”, ”så”, „so“), and pupils mix them, so a mark's place
# tells whether it opens. An apostrophe looks like a single mark, which must therefore stand tight.
_QUOTATION = re.compile(
    r"(?<!\d)(?:[“„]|[\"”](?=\w)|(?<!\w)[\"”])[^\"“”„]++(?:(?<!\s)[\"”“]|[\"”](?!\w))"
    r"|[«»][^«»]++[«»]"
    rf"|{_OPENS}''(?:[^']|'(?!'))++''"
    rf"|{_OPENS}['‘’](?=[^\W\d])(?:[^'‘’]|(?<=\w)['’](?=\w))++(?<!\s)['’](?!\w)"
)


def find_quotations(document: Document) -> Mask:
    """The tokens inside quotation marks, with the marks. An unclosed mark quotes nothing."""
    quoted = np.zeros(len(document), np.bool_)
    marks = document.per_type(_is_mark, np.bool_).nonzero()[0]
    paragraph_stops = document.tokens_by_paragraph.bounds[document.paragraph_of[marks] + 1]
    starts = document.starts[marks]
    limits = np.minimum(document.ends[paragraph_stops - 1], starts + LONGEST_QUOTATION)
    taken = 0
    for token, start, end in zip(marks.tolist(), starts.tolist(), limits.tolist(), strict=True):
        if token >= taken and (match := _QUOTATION.match(document.text, start, end)):
            taken = int(document.starts.searchsorted(match.end()))
            quoted[token:taken] = True
    return quoted


def shared_words(document: Document, other: Document, at_least: int = 6) -> Mask:
    """The tokens in any run of `at_least` words that `other` has too, whatever the punctuation."""
    known = _known_runs(other, at_least)
    found = list(map(known.__contains__, _runs(document, at_least)))
    shared = np.zeros(len(document), np.bool_)
    if any(found):
        words, essay_of = np.flatnonzero(document.is_word).tolist(), document.tokens_by_essay.owners
        for first, last in compress(zip(words, words[at_least - 1 :], strict=False), found):
            shared[first : last + 1] |= essay_of[first] == essay_of[last]
    return shared


def passages(document: Document, tokens: Mask) -> list[Span]:
    """The text that each run of marked tokens covers."""
    edges = np.flatnonzero(np.diff(tokens, prepend=False, append=False))
    return [document.span(first, stop) for first, stop in edges.reshape(-1, 2)]


def _is_mark(token: str) -> bool:
    return token in "\"“”„«»'‘"


def _runs(document: Document, length: int) -> "zip[tuple[str, ...]]":
    words = list(compress(document.lower, document.is_word.tolist()))
    return zip(*(words[offset:] for offset in range(length)), strict=False)


@lru_cache(16)  # a class shares its task and sources
def _known_runs(document: Document, length: int) -> frozenset[tuple[str, ...]]:
    return frozenset(_runs(document, length))
