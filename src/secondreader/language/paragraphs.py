"""Paragraphs in plain text, whether it has a line per paragraph or lines wrapped by hand."""

import re
from itertools import pairwise

from secondreader.document import Span

_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_BREAK = re.compile(rf"\r\n|[{_BREAKS}]")
_FINISHED = re.compile(r"[.!?…:][\"'”’»)\]]*$")
_LIST_ITEM = re.compile(r"(?:[-–•*]|\d{1,3}[.)]|[a-z]\)|\[\d{1,3}\])\s")
_WRAPPED_WIDTHS = range(30, 140)
_FULL_LINE = 0.85  # of the width: lines wrapped in a proportional font differ in length


def paragraph_spans(text: str) -> list[Span]:
    """A blank line always ends a paragraph, and a line break does unless it is only a wrap."""
    lines = [Span(*match.span()) for match in _LINE.finditer(text)]
    joints = [
        (text[above.start : above.end], _BREAK.split(text[above.end : below.start]), below)
        for above, below in pairwise(lines)
    ]
    single = [(line, text[slice(*below)]) for line, gap, below in joints if len(gap) == 2]
    width = _wrapping_width(single)

    paragraphs = lines[:1]
    for line, gap, below in joints:
        if len(gap) == 2 and _runs_on(line, gap[1], text[slice(*below)], width):
            paragraphs[-1] = Span(paragraphs[-1].start, below.end)
        else:
            paragraphs.append(below)
    return paragraphs


def _breaks_sentence(line: str, following: str) -> bool:
    return following[0].islower() and not _FINISHED.search(line[-8:])


def _wrapping_width(neighbours: list[tuple[str, str]]) -> int | None:
    """The width at which the lines were wrapped, if many of them break off in mid-sentence."""
    broken = sorted(len(line) for line, below in neighbours if _breaks_sentence(line, below))
    if len(broken) < max(2, len(neighbours) / 4):
        return None
    width = broken[len(broken) * 3 // 4]
    return width if width in _WRAPPED_WIDTHS else None


def _runs_on(line: str, indent: str, following: str, width: int | None) -> bool:
    if _LIST_ITEM.match(following) and (width is None or _FINISHED.search(line[-8:])):
        return False
    if width is None:  # a short line without a stop is a title or a greeting
        return _breaks_sentence(line, following) and len(line) >= _WRAPPED_WIDTHS.start
    if _breaks_sentence(line, following):
        return True
    opens_indented = len(indent.expandtabs()) > 1 and _FINISHED.search(line[-8:])
    next_word = following.split(maxsplit=1)[0]
    return not opens_indented and len(line) + 1 + len(next_word) > _FULL_LINE * width
