"""An essay's content words: what key terms, key sentences and similarity are all counted from."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import repeat

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Document, Kind, Pos, pos_table
from secondreader.feedback.compounds import compound_parts
from secondreader.language import Language
from secondreader.language.tokens import WORD_CACHE
from secondreader.structure import Role, Structure, find_quotations, shared_words
from secondreader.structure.roles import PROSE

CONTENT = pos_table(Pos.NOUN, Pos.PROPN, Pos.ADJ, Pos.VERB)
_CITATION = re.compile(r"\((?=[^()]{0,200}\b(?:1[5-9]|20)\d\d)[^()]{1,300}\)")  # (Berg 2020)
_LATIN = frozenset(["et", "al", "ibid", "cit"])  # of citations, in any language
_COMMONEST, _RAREST = 7.0, 2.0  # Zipf


@dataclass(frozen=True, eq=False)
class Content:
    """A term is a content word's lemma, or a part of a compound."""

    document: Document
    structure: Structure
    task: Document | None
    terms: list[str]
    index: dict[str, int]  # of each term
    term_of: Ints  # each token's own lemma; -1 if it is no content word
    tokens: Ints  # with `term_ids`, every use of every term, in text order
    term_ids: Ints

    def tokens_of(self, term: str) -> Ints:
        return self.tokens.compress(self.term_ids == self.index.get(term, -1))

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
        is_prose = self.structure.is_prose[self.document.paragraph_of]
        return is_prose & ~(self.is_quoted | self.is_copied)


def find_content(
    document: Document,
    structure: Structure,
    *,
    task: Document | None = None,
    stop_words: Collection[str] = (),
) -> Content:
    """`stop_words` are lemmas to leave out, besides the language's general ones."""
    language = document.language
    in_text = structure.paragraphs(Role.TITLE, Role.HEADING, *PROSE)[document.paragraph_of]
    is_content = CONTENT[document.pos] | document.per_type(_has_digit, np.bool_)  # COVID-19
    is_content &= (document.kinds == Kind.WORD) & ~document.is_stop
    for citation in _CITATION.finditer(document.text):
        first, stop = document.starts.searchsorted(citation.span())
        is_content[first:stop] = False
    words = (is_content & in_text).nonzero()[0].tolist()

    lemmas = document.lemmas
    index: dict[str, int] = {}
    term_of = [-1] * len(document)
    tokens, term_ids = [], []
    for token in words:
        lemma = lemmas[token]
        for term in _terms(language, lemma):
            if term not in stop_words:
                tokens.append(token)
                term_ids.append(index.setdefault(term, len(index)))
        term_of[token] = index.get(lemma, -1)
    arrays = (np.array(column, np.intp) for column in (term_of, tokens, term_ids))
    return Content(document, structure, task, list(index), index, *arrays)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


@lru_cache(WORD_CACHE)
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
    near = any(form in _stop_word_slips(language) for form in _one_letter_less(lemma))
    return near and not any(map(language.dictionary.knows, (lemma, lemma.title(), lemma.upper())))


@cache
def _stop_word_slips(language: Language) -> frozenset[str]:
    words = (word for word in language.stop_words if len(word) > 4)
    return frozenset(form for word in words for form in _one_letter_less(word))


def _one_letter_less(word: str) -> list[str]:
    """With the word itself. Two words that are one slip apart have one of these in common."""
    return [word[:place] + word[place + 1 :] for place in range(len(word) + 1)]
