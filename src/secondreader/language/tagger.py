"""Parts of speech from a small network over a window of five words.

All evidence belongs to one word type, so a type's share of the hidden layer at each of the five
places is worked out once. Tagging a text is then a sum of five rows a token and one product.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from secondreader.arrays import Ints
from secondreader.document import Kind
from secondreader.groups import Groups
from secondreader.language.dictionary import Dictionary
from secondreader.language.tokens import WORD_CACHE, kind_of
from secondreader.memo import BLANK, Rows
from secondreader.network import BLOCK, Embeddings, Weights, blocks

WINDOW = 5
EDGE = ""  # the word beyond either end of a sentence
_PLACES = np.arange(WINDOW)[:, None]


@dataclass(frozen=True)
class Network:
    features: list[str]
    embeddings: Weights  # feature × width
    hidden: Weights  # (WINDOW × width) × units
    hidden_bias: Weights
    output: Weights  # units × tag
    output_bias: Weights


def evidence(word: str, dictionary: Dictionary) -> list[str]:
    """What a word's form and its dictionary entry say about it."""
    if word == EDGE:
        return ["edge"]
    if kind_of(word) == Kind.PLACEHOLDER:
        return ["name's" if word.endswith("'s") else "name"]
    lower = word.lower() if word.isalpha() else re.sub(r"\d", "0", word.lower())
    shape = "".join([shape for shape, _run in groupby(word[:40], _shape)])
    head = word.rpartition("-")[2] or word
    known = "common" if dictionary.knows(head.lower()) else str(dictionary.knows(head))
    entry = head.lower() if known == "common" else head
    stems, affixes, parts = dictionary.analysis(entry)
    by_entry, by_affixes, by_flags = _inflection(tuple(dictionary.flags(entry)), tuple(affixes))
    found = [
        f"word {lower}",
        f"shape {shape}",
        f"known {known} {shape[:2]}",
        f"length {min(len(word), 12) // 2}",
        by_entry,
        by_affixes + lower[-2:],
        *["end " + lower[-size:] for size in range(1, min(len(lower), 5) + 1)],
        *["start " + lower[:size] for size in range(2, min(len(lower), 4))],
        *by_flags,
        *map("stem ".__add__, stems),
        *map("word ".__add__, parts[-1:]),
    ]
    return list(dict.fromkeys(found))


@lru_cache(WORD_CACHE)
def _inflection(flags: tuple[str, ...], affixes: tuple[str, ...]) -> tuple[str, str, list[str]]:
    """Evidence that all the words which inflect alike have in common."""
    kinds, rules = sorted(set(flags)), sorted(set(affixes))
    each = [f"flag {flag}" for flag in sorted(set("".join(flags)))]
    return f"entry {kinds} {rules}", f"affixes {rules} ", each


@lru_cache(1024)
def _shape(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else character


def windows(type_ids: Ints, sentence_bounds: Ints, edge: int) -> Ints:
    """For each of the five places, the type that each token has there."""
    reach = WINDOW // 2
    places = np.arange(len(type_ids)) + reach * (Groups(sentence_bounds).owners + 1)
    padded = np.full(len(type_ids) + reach * len(sentence_bounds), edge)
    padded[places] = type_ids
    return padded.take(places + (_PLACES - reach))


class Tagger:
    def __init__(self, network: Network, dictionary: Dictionary) -> None:
        self._network = network
        self._dictionary = dictionary
        self._units = len(network.hidden_bias)
        self._embeddings = Embeddings(network.features, network.embeddings)
        self._by_place = np.hstack(np.split(network.hidden, WINDOW))
        self._dtype = np.dtype((np.float32, (WINDOW, self._units)))
        self._edge = self._shares([EDGE])[0]
        # Whole blocks, as NumPy is slow to spread a number or a row over one.
        self._zeros = np.zeros((BLOCK, self._units), np.float32)
        self._biases = np.tile(network.output_bias, (BLOCK, 1))

    def tag(self, words: Rows[str], sentence_bounds: Ints, by_essay: Groups) -> Ints:
        shares = words.table(self._shares, self._dtype)
        shares[BLANK] = self._edge
        shares = shares.reshape(-1, self._units)
        rows = windows(words.rows, sentence_bounds, edge=BLANK) * WINDOW + _PLACES
        tags = np.empty(len(words.rows), np.intp)
        for block in blocks(by_essay):
            hidden = shares.take(rows[0, block], axis=0)
            for place in range(1, WINDOW):
                hidden += shares.take(rows[place, block], axis=0)
            np.maximum(hidden, self._zeros[: len(hidden)], out=hidden)
            scores = hidden @ self._network.output
            scores += self._biases[: len(scores)]
            scores.argmax(axis=1, out=tags[block])
        return tags

    def _shares(self, words: list[str]) -> Weights:
        vectors = self._embeddings.sums([evidence(word, self._dictionary) for word in words])
        shares: Weights = vectors[:, None] @ self._by_place  # word by word, as in `blocks`
        shares[..., : self._units] += self._network.hidden_bias
        return shares.reshape(len(words), WINDOW, -1)
