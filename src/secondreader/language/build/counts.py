"""Counting words and n-grams in the reference corpora. Only frequent items stay, and no names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Ints
from secondreader.document import Kind
from secondreader.errors import UserError
from secondreader.language.build.treebank import read_lines
from secondreader.language.pack import Language
from secondreader.language.reference import (
    HYBRID_PATTERNS,
    SLOT_BITS,
    NgramTable,
    hybrid_keys,
    leaning,
    ngram_keys,
)
from secondreader.language.storage import pack_words
from secondreader.language.tokens import kind_of

RAREST_WORD = 4
RAREST_PAIR = 2
RAREST_HYBRID = 8
LARGEST_SOURCE = 3  # times the smallest of its register, so that no one source's topics rule
BLOCK = 1000  # tokens that are sampled together


@dataclass(frozen=True)
class Corpus:
    words: Ints
    lemmas: Ints
    tags: Ints


def count_corpora(
    language: Language, edited: Sequence[Path], informal: Sequence[Path], mixed: Sequence[Path]
) -> dict[str, NDArray[Any]]:
    """The arrays that `Reference` reads."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    tagged = {path: _tag(path, language, index) for path in (*edited, *informal, *mixed)}
    words, rows = _vocabulary(list(index), _joined(tagged.values()).words, language)
    corpora = {p: Corpus(rows[c.words], rows[c.lemmas], c.tags) for p, c in tagged.items()}
    everything = _joined(corpora.values()).words
    formal, casual = _equal_samples([corpora[p] for p in edited], [corpora[p] for p in informal])

    pairs = ngram_keys(everything, everything)[(everything[:-1] > 0) & (everything[1:] > 0)]
    arrays: dict[str, NDArray[Any]] = {
        "words": pack_words(words),
        "counts": np.bincount(everything, minlength=len(words)),
        "edited": np.bincount(formal.words, minlength=len(words)),
        "informal": np.bincount(casual.words, minlength=len(words)),
        **_frequent(pairs, RAREST_PAIR).stored("pairs"),
        **_frequent(ngram_keys(*[formal.tags] * 3), 1).stored("tag_trigrams"),
    }
    keys = (hybrid_keys(corpus.words, corpus.lemmas, corpus.tags) for corpus in (formal, casual))
    for pattern, in_edited, in_informal in zip(HYBRID_PATTERNS, *keys, strict=True):
        both = _frequent(np.concatenate([in_edited, in_informal]), RAREST_HYBRID)
        edited_counts = _frequent(in_edited, 1)[both.keys]
        bits = leaning(edited_counts, both.values - edited_counts).round(1).astype(np.float16)
        arrays |= NgramTable(both.keys, bits).stored(pattern)
    return arrays


def _tag(path: Path, language: Language, index: defaultdict[str, int]) -> Corpus:
    def ids(words: list[str]) -> Ints:
        return np.fromiter(map(index.__getitem__, words), np.intp, len(words))

    documents = map(language.parse, _passages(path))
    pieces = [Corpus(ids(d.words), ids(d.lemmas), d.tags) for d in documents if len(d)]
    if not pieces:
        raise UserError(f"{path} has no text.")
    return _joined(pieces)


def _passages(path: Path) -> Iterator[str]:
    lines = filter(None, read_lines(path))
    while passage := "\n\n".join(islice(lines, 100)):
        yield passage


def _vocabulary(forms: list[str], tokens: Ints, language: Language) -> tuple[list[str], Ints]:
    """The words to keep, in lower case and commonest first, and each form's row among them."""
    uses: defaultdict[str, int] = defaultdict(int)
    counts = np.bincount(tokens, minlength=len(forms)).tolist()
    for form, times in zip(forms, counts, strict=True):
        uses[form.lower()] += times
    uncapitalised = {f for f, n in zip(forms, counts, strict=True) if n > uses[f.lower()] / 2}

    def is_common(word: str) -> bool:
        if uses[word] < RAREST_WORD or kind_of(word) in (Kind.ADDRESS, Kind.PLACEHOLDER):
            return False
        is_name = language.dictionary.knows(word.title()) or word not in uncapitalised
        return language.dictionary.knows(word) or not is_name or not word.islower()

    kept = sorted(filter(is_common, uses), key=lambda word: (-uses[word], word))
    words = ["", *kept][: 2**SLOT_BITS]
    rows = {word: row for row, word in enumerate(words)}
    return words, np.array([rows.get(form.lower(), 0) for form in forms], dtype=np.intp)


def _equal_samples(*registers: list[Corpus]) -> list[Corpus]:
    """A sample of each register, all of one size, drawn as evenly as its sources allow."""
    sizes = [np.array([len(source.words) for source in sources]) for sources in registers]
    total = min(int(np.minimum(s, LARGEST_SOURCE * s.min()).sum()) for s in sizes)
    samples = []
    for sources in registers:
        left, pieces = total, []
        for done, source in enumerate(sorted(sources, key=lambda s: len(s.words))):
            share = min(len(source.words), left // (len(sources) - done))
            pieces.append(_sample(source, share))
            left -= share
        samples.append(_joined(pieces))
    return samples


def _sample(corpus: Corpus, size: int) -> Corpus:
    blocks = np.arange(len(corpus.words)) // BLOCK
    order = np.random.default_rng(0).permutation(blocks[-1] + 1)[blocks]
    chosen = order.argsort(kind="stable")[:size]
    return Corpus(corpus.words[chosen], corpus.lemmas[chosen], corpus.tags[chosen])


def _joined(corpora: Iterable[Corpus]) -> Corpus:
    columns = zip(*((c.words, c.lemmas, c.tags) for c in corpora), strict=True)
    return Corpus(*map(np.concatenate, columns))


def _frequent(keys: Ints, rarest: int) -> NgramTable:
    distinct, counts = np.unique(keys, return_counts=True)
    return NgramTable(distinct[counts >= rarest], counts[counts >= rarest].astype(np.int32))
