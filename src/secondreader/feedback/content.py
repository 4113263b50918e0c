"""An essay's content words: what key terms, key sentences and similarity are all counted from."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, count, repeat

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Document, Kind, Pos, pos_table
from secondreader.feedback.compounds import compound_parts
from secondreader.groups import Groups
from secondreader.language import Language
from secondreader.structure import Role, Structure, find_quotations, shared_words
from secondreader.structure.roles import PROSE

CONTENT = pos_table(Pos.NOUN, Pos.PROPN, Pos.ADJ, Pos.VERB)
_CITATION = re.compile(r"\((?=[^()]{0,200}\b(?:1[5-9]|20)\d\d)[^()]{1,300}\)")  # (Berg 2020)
_LATIN = frozenset(["et", "al", "ibid", "cit"])  # of citations, in any language
_COMMONEST, _RAREST = 7.0, 2.0  # Zipf


@dataclass(frozen=True, eq=False)
class Content:
    """A term is a content word's lemma, or a part of a compound. Each essay has its own."""

    document: Document
    structures: Sequence[Structure]
    task: Document | None
    terms: list[str]
    terms_by_essay: Groups
    term_of: Ints  # each token's own lemma; -1 if it is no content word
    tokens: Ints  # with `term_ids`, every use of every term, in text order
    term_ids: Ints

    @property
    def essays(self) -> list[Content]:
        """Each as it would have been found alone."""
        return [self] if len(self.structures) == 1 else self._essays

    @property
    def structure(self) -> Structure:
        [structure] = self.structures
        return structure

    @cached_property
    def index(self) -> dict[str, int]:
        """Of each term, in a single essay."""
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    def paragraphs(self, *roles: Role) -> Mask:
        return _paragraphs(self.structures, roles)

    @cached_property
    def own_term_of(self) -> Ints:
        """`term_of`, counted from each essay's first term."""
        firsts = self.document.tokens_by_essay.spread(self.terms_by_essay.firsts)
        return np.asarray(np.maximum(self.term_of - firsts, -1))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.term_ids, minlength=len(self.terms))

    @cached_property
    def rarity(self) -> Floats:
        """From near 0 for the commonest words in general use, to 1."""
        frequencies = map(self.document.language.frequencies.get, self.terms, repeat(0.0))
        zipf = np.fromiter(frequencies, np.float64, len(self.terms))
        return np.clip((_COMMONEST - zipf) / (_COMMONEST - _RAREST), 0.05, 1.0)

    @cached_property
    def is_quoted(self) -> Mask:
        return find_quotations(self.document)

    @cached_property
    def is_copied(self) -> Mask:
        """The tokens that repeat the task word for word."""
        if self.task is None:
            return np.zeros(len(self.document), np.bool_)
        return shared_words(self.document, self.task)

    @cached_property
    def is_own(self) -> Mask:
        """The tokens of the prose that are neither quoted nor copied."""
        return self.in_prose & ~(self.is_quoted | self.is_copied)

    @cached_property
    def in_prose(self) -> Mask:
        """By token."""
        return self.document.tokens_by_paragraph.spread(self.paragraphs(*PROSE))

    @cached_property
    def _essays(self) -> list[Content]:
        tokens, terms = self.document.tokens_by_essay, self.terms_by_essay
        uses = tokens.among(self.tokens)
        columns = (
            terms.split(self.terms),
            map(Groups, np.column_stack([0 * terms.sizes, terms.sizes])),
            tokens.split(self.own_term_of),
            uses.split(self.tokens - uses.spread(tokens.firsts)),
            uses.split(self.term_ids - uses.spread(terms.firsts)),
        )
        essays = [
            Content(essay, [structure], self.task, *own)
            for essay, structure, *own in zip(
                self.document.essays, self.structures, *columns, strict=True
            )
        ]
        terms.hand_down(self, essays, "counts", "rarity")
        tokens.hand_down(self, essays, "is_quoted", "is_copied", "is_own", "in_prose")
        return essays


def find_content(
    document: Document,
    structure: Structure,
    *,
    task: Document | None = None,
    stop_words: Collection[str] = (),
) -> Content:
    """`stop_words` are lemmas to leave out, besides the language's general ones."""
    return content_of_each(document, [structure], task, stop_words)


def content_of_each(
    document: Document,
    structures: Sequence[Structure],
    task: Document | None,
    stop_words: Collection[str],
) -> Content:
    """As `find_content`, with a structure for each of the document's essays."""
    words = _content_words(document, structures)
    lemmas = document.lemma_rows[words]
    found = lemmas.column(_term_finder(document.language), object).tolist()
    if stop_words:
        found = [[term for term in terms if term not in stop_words] for terms in found]

    terms: list[str] = []
    sizes: list[int] = []
    term_ids: list[int] = []
    own_ids: list[int] = []
    by_essay = document.tokens_by_essay.among(words)
    for own, its_terms in zip(by_essay.split(lemmas.keys()), by_essay.split(found), strict=True):
        uses = list(chain.from_iterable(its_terms))
        index = dict(zip(dict.fromkeys(uses), count(len(terms))))
        terms += index
        sizes.append(len(index))
        term_ids += map(index.__getitem__, uses)
        own_ids += map(index.get, own, repeat(-1))
    term_of = np.full(len(document), -1)
    term_of[words] = own_ids
    tokens = words.repeat(np.fromiter(map(len, found), np.intp))
    columns = Groups.of_sizes(sizes), term_of, tokens, np.array(term_ids, np.intp)
    return Content(document, structures, task, terms, *columns)


def _content_words(document: Document, structures: Sequence[Structure]) -> Ints:
    in_text = _paragraphs(structures, (Role.TITLE, Role.HEADING, *PROSE))
    is_content = CONTENT[document.pos] | document.per_type(_has_digit, np.bool_)  # COVID-19
    is_content &= (document.kinds == Kind.WORD) & ~document.is_stop
    for offset, text in zip(document.offsets.tolist(), document.texts, strict=True):
        for citation in _CITATION.finditer(text):
            first, stop = document.starts.searchsorted(np.add(offset, citation.span()))
            is_content[first:stop] = False
    return np.flatnonzero(is_content & document.tokens_by_paragraph.spread(in_text))


def _paragraphs(structures: Sequence[Structure], roles: Collection[Role]) -> Mask:
    return np.array([role in roles for own in structures for role in own.roles], np.bool_)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


@cache
def _term_finder(language: Language) -> Callable[[str], tuple[str, ...]]:
    return partial(_terms, language)


def _terms(language: Language, lemma: str) -> tuple[str, ...]:
    if len(lemma) < 2 or lemma in _LATIN:
        return ()
    if language.is_stop_word(lemma) or _is_misspelt_stop_word(language, lemma):
        return ()
    return (lemma, *compound_parts(language, lemma))


def _is_misspelt_stop_word(language: Language, lemma: str) -> bool:
    """A pupil who writes "becuase" does so every time, and it would pass for a rare term."""
    if not 4 <= len(lemma) <= 12 or language.zipf(lemma) > 4.5:
        return False
    near = not _stop_word_slips(language).isdisjoint(_one_letter_less(lemma))
    return near and not any(map(language.dictionary.knows, (lemma, lemma.title(), lemma.upper())))


@cache
def _stop_word_slips(language: Language) -> frozenset[str]:
    words = (word for word in language.stop_words if len(word) > 4)
    return frozenset(form for word in words for form in _one_letter_less(word))


def _one_letter_less(word: str) -> list[str]:
    """With the word itself. Two words that are one slip apart have one of these in common."""
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
