"""The words that may be suggested, and a quick search for those that resemble a misspelling."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from secondreader.language import Language
from secondreader.language.storage import pack_words, unpack_words
from secondreader.proofing import stored

SEARCH_CACHE = 2**15
NEIGHBOURS = 10
RAREST_NAME = 3.0  # Zipf
ZIPF_STEP = 0.1
_REPEATED = re.compile(r"(.)(?=\1)")


class Neighbour(NamedTuple):
    word: str
    zipf: float
    by_letter: int  # edits between it and the word that was sought
    by_sound: int

    @property
    def closeness(self) -> float:
        """Its frequency, less the improbability of the edits, on the Zipf scale."""
        return self.zipf - 1.6 * self.by_letter - 1.2 * self.by_sound


def closeness(neighbours: Iterable[Neighbour]) -> float:
    """How readily the likeliest of some words would be mistyped as the one that was sought."""
    return max((neighbour.closeness for neighbour in neighbours), default=-math.inf)


class Sounds:
    """Writes alike what writers of a language confuse: doubled letters, and the pack's sounds."""

    def __init__(self, language: Language) -> None:
        spellings = language.table("proofing").get("spelling", {}).get("sounds", {})
        self._keys = ["", *spellings]
        self._pattern = re.compile("|".join(f"({ways})" for ways in spellings.values()) or "(?!)")

    def __call__(self, word: str) -> str:
        sounds = self._pattern.sub(lambda found: self._keys[found.lastindex or 0], word.lower())
        return _REPEATED.sub("", sounds)


def letter_bits(sounds: str) -> int:
    """A bit for each letter's first use and one for its second. An edit changes two at most."""
    bits = 0
    for letter in sounds:
        bit = 1 << ord(letter) % 32
        bits |= bit << 32 if bits & bit else bit
    return bits


def list_words(language: Language) -> stored.Arrays:
    """The dictionary's words that are in general use and fit to suggest, shortest first."""
    table = language.table("proofing").get("spelling", {})
    barred, wrong = table.get("no_suggest_flag"), set(table.get("wrong", "").split())
    dictionary, sounds_of = language.dictionary, Sounds(language)
    rows = []
    for lower, zipf in language.frequencies.items():
        forms = (lower, lower.capitalize()) if zipf >= RAREST_NAME else (lower,)
        word = next(filter(dictionary.knows, forms), "")
        if not word.replace("'", "").isalpha() or lower in wrong:
            continue
        if not (barred and any(barred in flags for flags in dictionary.flags(word))):
            rows.append((len(sounds := sounds_of(word)), word, sounds, round(zipf / ZIPF_STEP)))
    lengths, words, keys, zipfs = zip(*sorted(rows) or [(0, "", "", 0)], strict=True)
    return {
        "words": pack_words(words),
        "sounds": pack_words(keys),
        "lengths": np.array(lengths, np.uint8),
        "zipfs": np.array(zipfs, np.uint8),
        "letters": np.array(list(map(letter_bits, keys)), np.uint64),
    }


class Lexicon:
    def __init__(self, language: Language) -> None:
        arrays = stored.load(language, "words") or list_words(language)
        self.sounds_of = Sounds(language)
        self.near = lru_cache(SEARCH_CACHE)(self._near)
        self._words = np.fromiter(unpack_words(arrays["words"]), object)
        self._sounds = np.fromiter(unpack_words(arrays["sounds"]), object)
        self._zipfs = arrays["zipfs"] * ZIPF_STEP
        self._letters = arrays["letters"]
        lengths = arrays["lengths"]
        self._first_of_length: list[int] = lengths.searchsorted(np.arange(100)).tolist()
        # A long word, or a common one, is still recognised when more of its letters are wrong.
        reach = 2 + (lengths > 6) + (lengths > 9) + (self._zipfs > 3.5) * (lengths > 3)
        self._reach = reach.astype(np.uint8)

    def _near(self, word: str) -> tuple[Neighbour, ...]:
        """The likeliest few for a word in lower case, which is not among them."""
        sounds = self.sounds_of(word)
        if len(sounds) + 3 >= len(self._first_of_length):
            return ()
        first = self._first_of_length[max(len(sounds) - 2, 0)]
        stop = self._first_of_length[len(sounds) + 3]
        differing = np.bitwise_count(self._letters[first:stop] ^ np.uint64(letter_bits(sounds)))
        rows = (differing <= self._reach[first:stop]).nonzero()[0] + first
        by_sound = cdist(
            [sounds], self._sounds[rows].tolist(), scorer=OSA.distance, dtype=np.int32
        )[0]
        close = (by_sound <= min(max(by_sound.min(initial=9), 1) + 1, 3)).nonzero()[0]
        rows, by_sound = rows[close], by_sound[close]
        others, zipfs = self._words[rows].tolist(), self._zipfs[rows]
        by_letter = list(map(OSA.distance, repeat(word), map(str.lower, others)))
        best = (by_letter + 0.8 * by_sound - 0.5 * zipfs).argsort(kind="stable")[: NEIGHBOURS + 1]
        found = list(zip(others, zipfs.tolist(), by_letter, by_sound.tolist(), strict=True))
        return tuple([Neighbour._make(found[row]) for row in best.tolist() if by_letter[row]])
