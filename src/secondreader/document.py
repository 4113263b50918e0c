"""The analysed text that every other part reads: immutable, made once, and columnar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from secondreader.arrays import Ints, Mask
from secondreader.groups import Groups
from secondreader.memo import Rows

if TYPE_CHECKING:
    from secondreader.language import Language

Result = TypeVar("Result")

BETWEEN_ESSAYS = "\n\n"


class Span(NamedTuple):
    """A stretch of a text, in code points."""

    start: int
    end: int


_as_span = partial(tuple.__new__, Span)  # three times as fast as the class


def spans(starts: Ints, ends: Ints) -> list[Span]:
    return list(map(_as_span, zip(starts.tolist(), ends.tolist(), strict=True)))


class Kind(IntEnum):
    """What a token is, judged from its characters alone."""

    WORD = 0
    ABBREVIATION = 1  # with its dots: t.ex., Dr.
    NUMBER = 2  # 3,5  46:e  1990s
    PLACEHOLDER = 3  # stands for an anonymised name: @PERSON1, Generic_Name
    ADDRESS = 4  # web or e-mail
    PUNCTUATION = 5
    SYMBOL = 6  # emoji, currency signs and the like


class Pos(IntEnum):
    """The universal parts of speech."""

    ADJ = 0
    ADP = 1
    ADV = 2
    AUX = 3
    CCONJ = 4
    DET = 5
    INTJ = 6
    NOUN = 7
    NUM = 8
    PART = 9
    PRON = 10
    PROPN = 11
    PUNCT = 12
    SCONJ = 13
    SYM = 14
    VERB = 15
    X = 16


def pos_table(*wanted: Pos) -> Mask:
    """A lookup table: `pos_table(Pos.NOUN, Pos.ADJ)[document.pos]` marks those tokens."""
    return np.isin(np.arange(len(Pos)), wanted)


@dataclass(frozen=True, eq=False)
class Document:
    """An essay with a row per token, or several essays end to end, to be worked on together.

    Sentence `s` is the tokens `sentence_bounds[s]:sentence_bounds[s + 1]`, and paragraph `p`
    the sentences `paragraph_bounds[p]:paragraph_bounds[p + 1]`. Neither is ever empty, but an
    essay may be. Columns that not every reader needs are made on first use.
    """

    texts: Sequence[str]
    language: Language
    starts: Ints  # in `text`
    ends: Ints
    word_rows: Rows[str]
    kinds: Ints  # of `Kind`
    tags: Ints  # into `language.tags`, the treebank's own fine-grained tags
    sentence_bounds: Ints
    paragraph_bounds: Ints
    essay_bounds: Ints  # in paragraphs

    @classmethod
    def join(cls, essays: Sequence[Document]) -> Document:
        """Single essays in one language, end to end."""
        first, texts = essays[0], [essay.text for essay in essays]
        if len(essays) == 1:
            return first
        if all(essay.word_rows.sheet is first.word_rows.sheet for essay in essays):
            rows = Rows(first.word_rows.sheet, np.concatenate([e.word_rows.rows for e in essays]))
        else:
            rows = first.language.word_rows([word for essay in essays for word in essay.words])
        tokens = Groups.of_sizes([len(essay) for essay in essays])
        sentences = Groups.of_sizes([essay.sentence_count for essay in essays])
        paragraphs = Groups.of_sizes([essay.paragraph_count for essay in essays])
        offsets = tokens.spread(text_offsets(texts))

        def column(name: str, stop: int | None = None) -> Ints:
            return np.concatenate([getattr(essay, name)[:stop] for essay in essays])

        def bounds(name: str, outer: Groups, inner: Groups) -> Ints:
            return np.append(column(name, -1) + outer.spread(inner.firsts), inner.bounds[-1])

        joined = cls(
            *(texts, first.language, column("starts") + offsets, column("ends") + offsets),
            *(rows, column("kinds"), column("tags")),
            bounds("sentence_bounds", sentences, tokens),
            bounds("paragraph_bounds", paragraphs, sentences),
            paragraphs.bounds,
        )
        vars(joined)["_essays"] = list(essays)  # with all that is known of them
        if all("pair_counts" in vars(essay) for essay in essays):
            vars(joined)["pair_counts"] = column("pair_counts")
        return joined

    def __len__(self) -> int:
        return len(self.starts)

    def per_type(self, measure: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """A value for each token, measured once per word type in all the documents.

        `measure` must depend on the word alone, and be the same function at every call.
        """
        return self.word_rows.column(measure, dtype)

    def span(self, first: int, stop: int) -> Span:
        """The text that the tokens `first:stop` cover."""
        return Span(self.starts.item(first), self.ends.item(stop - 1))

    @property
    def essays(self) -> list[Document]:
        """Each as it would have been parsed alone."""
        return [self] if len(self.texts) == 1 else self._essays

    @cached_property
    def text(self) -> str:
        return BETWEEN_ESSAYS.join(self.texts)

    @cached_property
    def offsets(self) -> Ints:
        """Where each essay begins in `text`."""
        return text_offsets(self.texts)

    @cached_property
    def words(self) -> list[str]:
        """Every token, punctuation too: case kept, NFC, straight apostrophes."""
        return self.word_rows.keys()

    @cached_property
    def lower(self) -> list[str]:
        lower: list[str] = self.per_type(str.lower, object).tolist()
        return lower

    @cached_property
    def pos(self) -> Ints:
        return self.language.tag_pos.take(self.tags)

    @cached_property
    def reading_rows(self) -> Rows[tuple[str, int]]:
        """Each word with its tag."""
        return self.word_rows.paired(self.tags, len(self.language.tags))

    @cached_property
    def lemma_rows(self) -> Rows[str]:
        return self.reading_rows.through(self.language.lemma_of)

    @cached_property
    def lemmas(self) -> list[str]:
        """In lower case."""
        return self.lemma_rows.keys()

    @cached_property
    def vocabulary_ids(self) -> Ints:
        """Each token's row in the pack's reference counts; 0 where it has none."""
        return self.per_type(self.language.reference.id, np.intp)

    @cached_property
    def pair_counts(self) -> Ints:
        """How often the reference text has each token after the one before it."""
        ids = self.vocabulary_ids
        return self.language.reference.pair_counts(self.tokens_by_essay.before(ids), ids)

    @cached_property
    def is_word(self) -> Mask:
        """The tokens that a word count includes: all but punctuation and symbols."""
        return self.kinds < Kind.PUNCTUATION

    @cached_property
    def is_stop(self) -> Mask:
        return self.per_type(self.language.is_stop_word, np.bool_)

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(self.is_word))

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_bounds) - 1

    @property
    def paragraph_count(self) -> int:
        return len(self.paragraph_bounds) - 1

    @cached_property
    def paragraphs_by_essay(self) -> Groups:
        return Groups(self.essay_bounds)

    @cached_property
    def sentences_by_essay(self) -> Groups:
        return Groups(self.paragraph_bounds[self.essay_bounds])

    @cached_property
    def tokens_by_essay(self) -> Groups:
        return Groups(self.sentence_bounds[self.sentences_by_essay.bounds])

    @cached_property
    def tokens_by_paragraph(self) -> Groups:
        return Groups(self.sentence_bounds[self.paragraph_bounds])

    @cached_property
    def tokens_by_sentence(self) -> Groups:
        return Groups(self.sentence_bounds)

    @property
    def sentence_of(self) -> Ints:
        """Each token's sentence."""
        return self.tokens_by_sentence.owners

    @property
    def paragraph_of(self) -> Ints:
        """Each token's paragraph."""
        return self.tokens_by_paragraph.owners

    @cached_property
    def paragraph_of_sentence(self) -> Ints:
        return Groups(self.paragraph_bounds).owners

    @cached_property
    def sentences(self) -> list[Span]:
        return self._spans(self.sentence_bounds)

    @cached_property
    def paragraphs(self) -> list[Span]:
        return self._spans(self.sentence_bounds[self.paragraph_bounds])

    @cached_property
    def _essays(self) -> list[Document]:
        tokens, offsets = self.tokens_by_essay, self.tokens_by_essay.spread(self.offsets)
        starts, ends = self.starts - offsets, self.ends - offsets
        parts = tokens, self.sentences_by_essay, self.paragraphs_by_essay
        essays = [
            Document(
                *([text], self.language, starts[own], ends[own]),
                *(self.word_rows[own], self.kinds[own], self.tags[own]),
                self.sentence_bounds[sentences.start : sentences.stop + 1] - own.start,
                self.paragraph_bounds[paragraphs.start : paragraphs.stop + 1] - sentences.start,
                np.array([0, paragraphs.stop - paragraphs.start]),
            )
            for text, own, sentences, paragraphs in zip(
                self.texts, *(part.slices for part in parts), strict=True
            )
        ]
        tokens.hand_down(self, essays, "pos", "is_word", "is_stop")
        return essays

    def _spans(self, token_bounds: Ints) -> list[Span]:
        return spans(self.starts[token_bounds[:-1]], self.ends[token_bounds[1:] - 1])


def text_offsets(texts: Sequence[str]) -> Ints:
    return Groups.of_sizes([len(text) + len(BETWEEN_ESSAYS) for text in texts]).firsts


def per_document(find: Callable[[Document], Result]) -> Callable[[Document], Result]:
    """Keeps what is found with the document, for the next one who asks."""
    name = f"{find.__module__}.{find.__name__}"

    @wraps(find)
    def found(document: Document) -> Result:
        kept: dict[str, Result] = vars(document)
        if name not in kept:
            kept[name] = find(document)
        return kept[name]

    return found
