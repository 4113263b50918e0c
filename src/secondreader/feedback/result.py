"""Feedback as plain values, which can be stored and shown again without the analyser.

Roles and kinds are strings, so that stored feedback opens after one is renamed or dropped.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from secondreader.document import Span
from secondreader.errors import UserError
from secondreader.translation import _

FORMAT = 1
MOST_PRIORITIES = 3
FEWEST_PHRASES = 2
SPELLING_KINDS = ("spelling", "split_compound")

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=vars)


@dataclass(frozen=True)
class Paragraph:
    start: int
    end: int
    role: str
    words: int
    number: int  # from 1 in the running text; 0 for a heading, a reference and the like


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class KeyWord:
    lemma: str
    score: float
    count: int
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class KeyPhrase:
    text: str
    score: float
    count: int
    spans: tuple[Span, ...]
    lemmas: tuple[str, ...]


@dataclass(frozen=True)
class Error:
    start: int
    end: int
    kind: str
    message: str
    suggestions: tuple[str, ...]
    title: str
    pattern: str  # the same for errors that have one cause


@dataclass(frozen=True)
class Advice:
    kind: str
    key: str  # the same in a later draft while the problem is the same
    title: str
    finding: str  # what was seen, and where
    reason: str  # why it matters to a reader
    question: str  # a hint, never the solution
    spans: tuple[Span, ...]

    @property
    def message(self) -> str:
        return f"{self.finding} {self.reason} {self.question}"


@dataclass(frozen=True)
class Strength:
    kind: str
    message: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class TaskTerm:
    text: str
    taken_up: bool


@dataclass(frozen=True)
class Link:
    """Two parts of the text that share terms, each named by its first paragraph's number."""

    first: int
    second: int
    similarity: float
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Feedback:
    """Offsets count code points of `text`. Ranked lists come best, or most important, first."""

    language: str
    text: str
    words: int  # in the running text
    paragraphs: tuple[Paragraph, ...]
    sentences: tuple[Sentence, ...]
    key_sentences: tuple[Sentence, ...]
    key_words: tuple[KeyWord, ...]
    key_phrases: tuple[KeyPhrase, ...]
    errors: tuple[Error, ...]
    advice: tuple[Advice, ...]
    strength: Strength | None
    links: tuple[Link, ...]
    paragraphs_per_part: int  # in `links`: 1, but for a very long text
    task: str
    task_terms: tuple[TaskTerm, ...]
    genre: str
    word_limit: int | None
    source_count: int
    footnotes: tuple[str, ...]

    def passage(self, place: Span | Paragraph | Sentence | Error) -> str:
        return self.text[place.start : place.end]

    def written(self, lemma: str) -> str:
        """With its capitals, if the text never has it without them."""
        found = lemma not in self.text and re.search(re.escape(lemma), self.text, re.IGNORECASE)
        return found[0] if found else lemma

    def leading_phrases(self) -> list[KeyPhrase]:
        """The phrases of several words that come more than once; failing those, the first few
        that are free of errors and hold a key word that does.
        """
        phrases = [phrase for phrase in self.key_phrases if len(phrase.lemmas) > 1]
        recurring = {word.lemma for word in self.key_words if word.count > 1}
        return [phrase for phrase in phrases if phrase.count > 1] or [
            phrase
            for phrase in phrases
            for start, end in phrase.spans
            if not recurring.isdisjoint(phrase.lemmas)
            and not any(error.start < end and start < error.end for error in self.errors)
        ][:FEWEST_PHRASES]

    def priorities(self, dismissed: Collection[str] = ()) -> list[Advice]:
        """What to work on first: at most three pieces of advice, no two of one kind."""
        first_of_kind: dict[str, Advice] = {}
        for advice in self.advice:
            if advice.key not in dismissed:
                first_of_kind.setdefault(advice.kind, advice)
        return list(first_of_kind.values())[:MOST_PRIORITIES]

    def without_spelling(self) -> Feedback:
        """For a pupil whose spelling is to be disregarded."""
        spelling = {Span(e.start, e.end) for e in self.errors if e.kind in SPELLING_KINDS}
        return replace(
            self,
            errors=tuple(e for e in self.errors if e.kind not in SPELLING_KINDS),
            advice=tuple(
                a for a in self.advice if a.kind != "recurring_error" or a.spans[0] not in spelling
            ),
        )

    def to_json(self) -> dict[str, Any]:
        stored: dict[str, Any] = json.loads(self.json_text())
        return stored

    def json_text(self, before: Mapping[str, Any] = {}, after: Mapping[str, Any] = {}) -> str:
        """On one line, between any other fields."""
        advice = [vars(piece) | {"message": piece.message} for piece in self.advice]
        return _ENCODER.encode(
            {**before, "format": FORMAT, **vars(self), "advice": advice, **after}
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Feedback:
        if stored["format"] > FORMAT:
            raise UserError(_("This feedback was made by a newer version of Second Reader."))
        values = {
            name: [_restored(kind, row) for row in stored[name]] for name, kind in _ROWS.items()
        }
        strength = stored["strength"] and _restored(Strength, stored["strength"])
        feedback: Feedback = _restored(cls, {**stored, **values, "strength": strength})
        return feedback


_ROWS: dict[str, type] = {
    "paragraphs": Paragraph,
    "sentences": Sentence,
    "key_sentences": Sentence,
    "key_words": KeyWord,
    "key_phrases": KeyPhrase,
    "errors": Error,
    "advice": Advice,
    "links": Link,
    "task_terms": TaskTerm,
}


def _restored(kind: type, stored: Mapping[str, Any]) -> Any:
    values = {field.name: stored[field.name] for field in fields(kind)}
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = tuple(map(Span._make, value) if name == "spans" else value)
    return kind(**values)
