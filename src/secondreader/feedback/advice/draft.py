"""What every check looks at, and how it words its advice."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Ints, Mask
from secondreader.document import Document, Pos, Span
from secondreader.feedback.content import Content
from secondreader.feedback.labels import ADVICE_KINDS, quoted, shortened
from secondreader.feedback.result import Advice, Error, KeyPhrase, KeyWord, Paragraph, TaskTerm
from secondreader.feedback.roots import is_among, roots_in, word_list
from secondreader.translation import _

KEY_IDEAS = 7
DWELT_ON = 2  # uses
FORMS_SAMPLED = 7


@dataclass(frozen=True, eq=False)
class Draft:
    content: Content
    paragraphs: tuple[Paragraph, ...]
    fits: list[float]  # of each paragraph to the rest
    key_words: tuple[KeyWord, ...]
    key_phrases: tuple[KeyPhrase, ...]
    errors: tuple[Error, ...]
    task_terms: tuple[TaskTerm, ...]
    genre: str
    word_limit: int | None
    sources: tuple[Document, ...]
    footnotes: tuple[str, ...]

    @property
    def document(self) -> Document:
        return self.content.document

    @property
    def is_story(self) -> bool:
        return self.genre == "narrative"

    @cached_property
    def prose(self) -> list[Paragraph]:
        return [paragraph for paragraph in self.paragraphs if paragraph.number]

    @cached_property
    def words(self) -> int:
        return sum(paragraph.words for paragraph in self.prose)

    @cached_property
    def paragraph_of_use(self) -> Ints:
        """The paragraph of each of `content.tokens`."""
        return self.document.paragraph_of[self.content.tokens]

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """A number for each token, equal for the same word in any case."""
        return self.document.per_type(_fingerprint, np.uint64)

    @cached_property
    def key_ideas(self) -> list[str]:
        """The first of the key words that the main part dwells on."""
        content = self.content
        uses = np.bincount(content.term_ids[self.uses_in("body")], minlength=len(content.terms))
        general = word_list(self.document.language, "about_writing")
        lemmas = (word.lemma for word in self.key_words if word.lemma not in general)
        return [lemma for lemma in lemmas if uses[content.index[lemma]] >= DWELT_ON][:KEY_IDEAS]

    @cached_property
    def ideas_in(self) -> dict[str, list[str]]:
        """The key ideas that the introduction and the conclusion name, in any form."""
        found, language = {}, self.document.language
        for role in ("introduction", "conclusion"):
            roots = roots_in(self.content, self.uses_in(role))
            found[role] = [idea for idea in self.key_ideas if is_among(language, idea, roots)]
        return found

    def named(self, ideas: Iterable[str], count: int) -> list[str]:
        """The first few as the writer puts them: "cell phone", not "cell" and "phone".

        Nor are both a compound and its part named.
        """
        names, covered = list[str](), set[str]()
        for idea in ideas:
            if len(names) < count and not any(idea in word or word in idea for word in covered):
                uses = self.content.counts[self.content.index[idea]]
                phrases = (p for p in self.key_phrases if len(p.lemmas) > 1 and idea in p.lemmas)
                phrase = next((p for p in phrases if 2 * p.count >= uses), None)
                names.append(phrase.text if phrase else self.written(idea))
                covered.update(phrase.lemmas if phrase else [idea])
        return names

    def written(self, term: str) -> str:
        """A term in the form that the writer uses most. Only a name keeps its capital."""
        content, document = self.content, self.document
        tokens = np.flatnonzero(content.term_of == content.index[term])[:FORMS_SAMPLED]
        forms = [
            document.words[token] if pos == Pos.PROPN else document.words[token].lower()
            for token, pos in zip(tokens.tolist(), document.pos[tokens].tolist(), strict=True)
        ]
        return max(forms, key=forms.count, default=term)

    def paragraphs_with(self, term: str) -> set[int]:
        """By their numbers."""
        indices = set(
            self.paragraph_of_use[self.content.term_ids == self.content.index[term]].tolist()
        )
        return {self.paragraphs[index].number for index in indices} - {0}

    def words_in(self, first: int, stop: int) -> list[str]:
        """The words among the tokens `first:stop`, in lower case."""
        document = self.document
        return list(compress(document.lower[first:stop], document.is_word[first:stop].tolist()))

    def part(self, role: str) -> list[Paragraph]:
        return [paragraph for paragraph in self.paragraphs if paragraph.role == role]

    def uses_in(self, role: str) -> Mask:
        """Which of `content.tokens` stand in paragraphs of this role."""
        return np.array([p.role == role for p in self.paragraphs], np.bool_)[self.paragraph_of_use]

    def text_of(self, place: Span | Paragraph | Error) -> str:
        return self.document.text[place.start : place.end]

    def opening(self, place: Span | Paragraph) -> str:
        return quoted(shortened(self.text_of(place)))

    def number_at(self, place: Span | Error) -> int:
        """The number of the paragraph in which a passage begins."""
        token = int(self.document.starts.searchsorted(place.start, "right")) - 1
        return self.paragraphs[int(self.document.paragraph_of[max(token, 0)])].number


def _fingerprint(word: str) -> int:
    return zlib.crc32(word.lower().encode(errors="replace"))


def advice(
    kind: str,
    finding: str,
    reason: str,
    question: str,
    places: Iterable[Span | Paragraph | Error] = (),
    *,
    subject: str = "",
    title: str = "",
) -> Advice:
    """`subject` tells this advice from others of its kind, also in a later draft."""
    words = " ".join(re.findall(r"\w+", subject.lower()))
    key = f"{kind}:{zlib.crc32(words.encode()):08x}" if subject else kind
    spans = tuple(Span(place.start, place.end) for place in places)
    return Advice(kind, key, title or _(ADVICE_KINDS[kind]), finding, reason, question, spans)
