"""What the role models see of a paragraph. No feature is a word, so one model fits any language."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from math import log

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.document import Document, Kind, Pos, per_document
from secondreader.groups import Groups
from secondreader.language.tokens import kind_of
from secondreader.structure.cohesion import cohesion
from secondreader.structure.cues import cue_counts

_ENTRY = re.compile(r"\W{0,2}\d{0,3}\W{0,3}[^\W\d][\w'’ -]{1,30}, [^\Wa-zåäö\d]")  # Surname, N
_NUMBERED = re.compile(r"\[?\d{1,3}[].)]")
_EARLY_YEAR = re.compile(r"[(,.] ?(?:1[5-9]|20)\d\d[a-z]?[).,:]")


class Shape(IntEnum):
    LOWER = 0
    STOP_WORD = auto()
    CAPITALISED = auto()
    INITIAL = auto()
    YEAR = auto()
    NUMBER = auto()
    ADDRESS = auto()
    FULL_STOP = auto()
    COMMA = auto()
    QUESTION = auto()
    EXCLAMATION = auto()
    QUOTATION = auto()
    BRACKET = auto()
    COLON = auto()
    OTHER = auto()


_MARKS = {
    **dict.fromkeys('"“”„«»', Shape.QUOTATION),
    **dict.fromkeys("()[]", Shape.BRACKET),
    **dict.fromkeys(":;", Shape.COLON),
    **{".": Shape.FULL_STOP, ",": Shape.COMMA, "?": Shape.QUESTION, "!": Shape.EXCLAMATION},
}
# Articles, particles and the like are left out: languages differ too much in their use.
_POS = np.array([Pos.ADJ, Pos.ADV, Pos.AUX, Pos.CCONJ, Pos.PRON, Pos.PROPN, Pos.SCONJ, Pos.VERB])


@per_document  # both networks ask
def _surface(document: Document) -> Floats:
    """Each paragraph's size, and its shares of capitals, figures, marks and word classes."""
    width = len(Shape) + len(Pos)
    cells = document.paragraph_of * width
    shapes = np.where(document.is_stop, Shape.STOP_WORD, document.per_type(_shape, np.intp))
    cells = np.concatenate([cells + shapes, cells + (document.pos + len(Shape))])
    counts = np.bincount(cells, minlength=document.paragraph_count * width).reshape(-1, width)
    shapes = counts[:, : len(Shape)]
    sizes = shapes.sum(axis=1, keepdims=True)
    sentences = document.paragraph_bounds[1:] - document.paragraph_bounds[:-1]
    counted = np.concatenate([sizes, sentences[:, None], shapes[:, Shape.INITIAL :]], axis=1)
    shares = np.concatenate([shapes, counts[:, len(Shape) + _POS]], axis=1) / (sizes + 2)
    return np.concatenate([np.log1p(counted), np.sqrt(shares)], axis=1)


def back_matter_features(document: Document, paragraphs: list[int]) -> Floats:
    """What tells references and appendices from running text, for the given paragraphs."""
    text, rows = document.text, []
    spans = [document.paragraphs[paragraph] for paragraph in paragraphs]
    total = sum(end - start for start, end in spans)
    before = 0
    for start, end in spans:
        rows.append(
            (
                _ENTRY.match(text, start, end) is not None,
                _NUMBERED.match(text, start, end) is not None,
                _EARLY_YEAR.search(text, start, min(end, start + 80)) is not None,
                text[end - 1] == ".",
                before / total,
                log(total / 2000),
            )
        )
        before += end - start
    own = np.concatenate([_surface(document)[paragraphs], rows], axis=1)
    padded = np.concatenate([own[:1], own, own[-1:]])
    return np.concatenate([own, padded[:-2] + padded[2:]], axis=1)


def prose_features(document: Document, paragraphs: Sequence[int]) -> Floats:
    """What tells an opening and an ending from the body, with those paragraphs as the essays."""
    chosen = np.array(paragraphs, np.intp)
    by_essay = document.paragraphs_by_essay.among(chosen)
    counts = by_essay.spread(by_essay.sizes)[:, None]
    own = np.concatenate([_surface(document)[chosen], cohesion(document, chosen)], axis=1)
    unusual = own - by_essay.spread(by_essay.sums(own)) / counts
    unusual /= 3 * np.sqrt(by_essay.spread(by_essay.sums(unusual**2)) / counts) + 0.1
    cues = np.sqrt(cue_counts(document)[chosen])
    return np.concatenate([own, unusual, cues, _places(document, chosen, by_essay)], axis=1)


def _places(document: Document, paragraphs: Ints, by_essay: Groups) -> Floats:
    bounds, text = document.tokens_by_paragraph.bounds, document.text
    starts, ends = document.starts[bounds[paragraphs]], document.ends[bounds[paragraphs + 1] - 1]
    place, to_come, length = by_essay.places, by_essay.remaining, ends - starts
    last, total = place + to_come, by_essay.spread(by_essay.sums(length))
    running = np.append(0, length.cumsum())
    before = running[:-1] - by_essay.spread(running[by_essay.firsts])
    after, size = total - before - length, np.log(length) / 3
    columns = [
        *(place == 0, place == 1, to_come == 1, to_come == 0),
        *np.log([1 + place, 1 + to_come, 1 + last]),
        *(last == 2, last == 4),
        *np.log([1 + before / 200, 1 + after / 200, total / 2000]),
        *np.log([0.02 + before / total, 0.02 + after / total]),
        *(length / total, by_essay.before(size), by_essay.after(size)),
        [text[start].islower() for start in starts.tolist()],  # a paragraph broken by mistake
        [text[end - 1].isalnum() or text[end - 1] in ",:" for end in ends.tolist()],
    ]
    return np.array(columns).T


def _shape(token: str) -> int:
    kind = kind_of(token)
    if kind == Kind.NUMBER:
        return int(Shape.YEAR if re.match(r"(1[5-9]|20)\d\d(?!\d)", token) else Shape.NUMBER)
    if kind == Kind.ADDRESS:
        return int(Shape.OTHER if "@" in token else Shape.ADDRESS)
    if kind >= Kind.PUNCTUATION:
        return int(_MARKS.get(token[0], Shape.OTHER))
    if kind == Kind.ABBREVIATION:
        return int(Shape.INITIAL)
    return int(Shape.CAPITALISED if token[0].isupper() else Shape.LOWER)
