"""A language: one pack's data, each part loaded when it is first needed."""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from secondreader import packs
from secondreader.document import BETWEEN_ESSAYS, Document, Kind, Pos, text_offsets
from secondreader.errors import UserError
from secondreader.groups import Groups
from secondreader.language import storage
from secondreader.language.dictionary import Dictionary
from secondreader.language.lemmatiser import Lemmatiser
from secondreader.language.paragraphs import paragraph_spans
from secondreader.language.reference import Reference
from secondreader.language.sentences import SentenceSplitter
from secondreader.language.tagger import Network, Tagger
from secondreader.language.tokens import WORD_CACHE, Tokeniser, kind_of, normalise
from secondreader.memo import Memo, Rows


def load_language(name: str) -> "Language":
    """By its code, or by its pack's folder."""
    return _load(name if Path(name).name != name else name.lower())


@cache
def _load(name: str) -> "Language":
    return Language(name, packs.find(name))


class Language:
    def __init__(self, name: str, folder: Path) -> None:
        manifest = json.loads((folder / packs.MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > storage.FORMAT:
            raise UserError(f"The language pack '{name}' needs a newer Second Reader.")
        self.name = name
        self.folder = folder
        self.code: str = manifest["code"]
        self.version: str = manifest["version"]
        self.common_words: dict[str, float] = manifest["common_words"]
        self.tags: tuple[str, ...] = tuple(tag for _pos, tag in manifest["tags"])
        self.tag_pos = np.array([Pos[pos] for pos, _tag in manifest["tags"]], dtype=np.intp)
        self.dictionary = Dictionary(folder / storage.DICTIONARIES)
        self.table = cache(self._table)
        self.lemma = lru_cache(WORD_CACHE)(self._lemma)
        self._pieces = Memo[str]()

    def __reduce__(self) -> tuple[Any, ...]:
        return load_language, (self.name,)  # a worker process loads its own

    def parse(self, text: str) -> Document:
        """Analyse a text, taking it on trust that it is in this language."""
        return self.parse_together([text])

    def parse_together(self, texts: Sequence[str]) -> Document:
        """As `parse`, for several essays in one document."""
        pieces = self._pieces.rows(self.tokeniser.pieces(BETWEEN_ESSAYS.join(texts)))
        ends = pieces.column(len, np.intp).cumsum()
        starts = ends - pieces.column(_token_length, np.intp)
        rows = pieces.through(_word_in)
        kinds = rows.column(kind_of, np.intp)

        written = [paragraph_spans(text) for text in texts]
        by_essay = Groups.of_sizes(list(map(len, written)))
        openings = np.array([start for spans in written for start, _end in spans], np.intp)
        openings += by_essay.spread(text_offsets(texts))
        paragraphs = Groups(np.append(starts.searchsorted(openings), len(starts)))
        has_words = paragraphs.maxima(kinds < Kind.PUNCTUATION)
        if not has_words.all():  # such as a row of stars
            kept = paragraphs.spread(has_words)
            starts, ends, rows, kinds = starts[kept], ends[kept], rows[kept], kinds[kept]
            paragraphs = Groups.of_sizes(paragraphs.sizes[has_words])
            by_essay = by_essay.among(has_words.nonzero()[0])

        sentences = self._splitter.bounds(rows, starts, ends, kinds, paragraphs.bounds)
        tags = self.tagger.tag(rows, sentences, Groups(paragraphs.bounds[by_essay.bounds]))
        names = (kinds == Kind.PLACEHOLDER).nonzero()[0]
        tags[names[self.tag_pos[tags[names]] != Pos.PROPN]] = self._name_tag
        bounds = sentences, sentences.searchsorted(paragraphs.bounds), by_essay.bounds
        return Document(texts, self, starts, ends, rows, kinds, tags, *bounds)

    def word_rows(self, words: Sequence[str]) -> Rows[str]:
        return self._pieces.rows(words).through(_word_in)

    def lemma_of(self, reading: tuple[str, int]) -> str:
        """Of a word in any case, with its tag."""
        return self.lemma(reading[0].lower(), reading[1])

    def is_stop_word(self, word: str) -> bool:
        return word.lower() in self.stop_words

    def zipf(self, word: str) -> float:
        """log10 of a word's uses per billion words of general text; 0 if it is too rare to tell."""
        return self.frequencies.get(word.lower(), 0.0)

    @cached_property
    def frequencies(self) -> dict[str, float]:
        words, hundredths = storage.load_arrays(self.folder / storage.FREQUENCIES, "words", "zipf")
        return dict(zip(storage.unpack_words(words), (hundredths / 100).tolist(), strict=True))

    @cached_property
    def reference(self) -> Reference:
        return Reference(self.folder / storage.COUNTS, len(self.tags))

    @cached_property
    def tokeniser(self) -> Tokeniser:
        lists = self.table("words").get("abbreviations", {})
        kinds = ("leading", "closing", "before_numbers")
        return Tokeniser(*(frozenset(lists.get(kind, "").split()) for kind in kinds))

    @cached_property
    def tagger(self) -> Tagger:
        names = ("embeddings", "step", "hidden", "hidden_bias", "output", "output_bias")
        features, *stored = storage.load_arrays(self.folder / storage.TAGGER, "features", *names)
        embeddings, step, *layers = (array.astype(np.float32) for array in stored)
        network = Network(storage.unpack_words(features), embeddings * step, *layers)
        return Tagger(network, self.dictionary)

    @cached_property
    def _splitter(self) -> SentenceSplitter:
        return SentenceSplitter(self.tokeniser, self.stop_words)

    @cached_property
    def _name_tag(self) -> int:
        return int(np.argmax(self.tag_pos == Pos.PROPN))  # tags are listed commonest first

    @cached_property
    def _lemmatiser(self) -> Lemmatiser:
        stored = json.loads((self.folder / storage.LEMMAS).read_text(encoding="utf-8"))
        return Lemmatiser(stored["rules"], stored["exceptions"], self.dictionary)

    @cached_property
    def _irregular(self) -> list[list[tuple[re.Pattern[str], str]]]:
        by_pos = {
            Pos[pos]: [(re.compile(f"(?:{ending})$"), lemma) for ending, lemma in forms.items()]
            for pos, forms in self.table("words").get("irregular", {}).items()
        }
        return [by_pos.get(pos, []) for pos in self.tag_pos.tolist()]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(self.table("words").get("stop_words", "").split())

    def _table(self, name: str) -> dict[str, Any]:
        path = self.folder / f"{name}.toml"
        try:
            return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        except tomllib.TOMLDecodeError as error:
            raise UserError(f"{path}: {error}") from None

    def _lemma(self, word: str, tag: int) -> str:
        for ending, lemma in self._irregular[tag]:
            if found := ending.search(word):  # also last in a compound
                return word[: found.start()] + lemma
        return self._lemmatiser.lemma(word, tag)


def _token_length(piece: str) -> int:
    return len(piece.lstrip())


def _word_in(piece: str) -> str:
    return normalise(piece.lstrip())
