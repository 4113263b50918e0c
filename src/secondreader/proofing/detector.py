"""A small network that finds the mistakes no rule describes, and names their kind.

It sees seven tokens at a time: each one's word, forms and tag, and the counts of each pair.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Document, Kind, Pos
from secondreader.language import Language
from secondreader.language.storage import unpack_words
from secondreader.language.tokens import kind_of
from secondreader.network import Embeddings, Weights, blocks
from secondreader.proofing import stored
from secondreader.proofing.compounds import joined
from secondreader.proofing.context import Context, padded
from secondreader.proofing.findings import Mark, Rule
from secondreader.proofing.forms import Forms

REACH = 3  # tokens seen on each side
STEPS = 8  # levels of a count or a frequency
LEAST_DOUBT = 0.5
NOUN_PAIR_ODDS = 8  # the network is too wary of calling two nouns a split compound
# Log odds for each e-fold rise in a sentence's share of doubted, and of marked, tokens.
DOUBTED_WEIGHT = 1.5
MARKED_WEIGHT = 1.4
TROUBLE_OFFSET = 10.7
SHORT_SENTENCE = 16  # tokens; a shorter one must not look troubled merely for being short


@dataclass(frozen=True)
class Network:
    features: list[str]
    mistakes: list[str]  # what each output stands for; the first is "no mistake"
    embeddings: Weights  # a row for each of `features`, and then for each of `place_features`
    layers: list[Weights]  # with the bias in the last row

    @classmethod
    def of(cls, arrays: stored.Arrays) -> "Network":
        layers = [arrays[name].astype(np.float32) for name in sorted(arrays) if "layer" in name]
        embeddings = arrays["embeddings"] * arrays["scales"].astype(np.float32)
        return cls(
            unpack_words(arrays["features"]), unpack_words(arrays["mistakes"]), embeddings, layers
        )


def word_features(word: str, language: Language, forms: Forms) -> list[str]:
    kind = kind_of(word)
    if kind == Kind.PLACEHOLDER:
        return word_features("Anna", language, forms)
    if kind in (Kind.NUMBER, Kind.ADDRESS, Kind.SYMBOL):
        return [f"kind {kind.name}"]
    lower, tags = word.lower(), forms.tags(word)
    return [
        f"word {lower}",
        f"{int(language.zipf(word))} {language.dictionary.knows(word)} {word.istitle()}",
        f"length {min(len(word), 16) // 2}",
        *(f"end {lower[-size:]}" for size in range(1, min(len(lower), 4))),
        *(f"can be {tag}" for tag in tags),
        *(f"usually {tag}" for tag in tags[:1]),
        *(f"lemma {language.lemma(lower, tag)}" for tag in tags[:1]),
    ]


def place_features(context: Context) -> list[Ints]:
    """Three numbers a token, from ranges that follow one another."""
    pairs = _level(np.log2(context.pairs + 1) * 0.65)
    expected = _level(np.log2(context.expected + 0.01) * 0.55 + 3.9)
    joins = _level(context.joined * 1.5 - 1)
    return [
        pairs * STEPS + expected,
        pairs * STEPS + joins + STEPS**2,
        context.document.tags + 2 * STEPS**2,
    ]


def _level(values: NDArray[np.float64]) -> Ints:
    return np.asarray(np.minimum(np.maximum(values, 0), STEPS - 1), np.intp)


class Detector:
    def __init__(self, language: Language, forms: Forms, network: Network) -> None:
        self._language = language
        self._forms = forms
        self._network = network
        self._of_word = Embeddings(network.features, network.embeddings)
        self._of_place = network.embeddings[len(network.features) :]
        # A kind of mistake that the pack gives no wording and no threshold is not reported.
        table = language.table("proofing")
        self._rules = {
            output: (Rule.of(name, entry), entry["threshold"], entry.get("words", 1))
            for output, name in enumerate(network.mistakes)
            if "threshold" in (entry := table.get("rules", {}).get(name, {}))
        }

        self._splits = [o for o, (rule, *_) in self._rules.items() if rule.kind == "split_compound"]

    def find(self, context: Context, is_marked: Mask) -> Iterator[Mark]:
        """The surest first. Other checks found `is_marked`."""
        document = context.document
        shares = self.probabilities(context)
        shares[_noun_pairs(document)[:, None], self._splits] *= NOUN_PAIR_ODDS
        shares /= np.einsum("ij->i", shares)[:, None]
        doubts = (1 - shares[:, 0]) * ~is_marked
        doubted = (doubts > LEAST_DOUBT).nonzero()[0]
        if not len(doubted):
            return
        trouble = _trouble(document, doubts, is_marked, doubted)
        for row in np.argsort(-doubts[doubted], kind="stable").tolist():
            token = int(doubted[row])
            output = int(shares[token, 1:].argmax()) + 1
            if output not in self._rules:
                continue
            rule, threshold, width = self._rules[output]
            if _log_odds(doubts[token]) + max(trouble[row], 0) < _log_odds(threshold):
                continue
            tokens = _extent(context, token, width, shares[:, output], doubts)
            if rule.kind == "split_compound":  # the network points at the second part
                tokens = range(token - 1, token + 1)
                if not _may_be_split(context, tokens):
                    continue
            elif not all(_is_plain_word(context, other) for other in tokens):
                continue
            yield Mark(tokens, rule, partial(_mend, document, tokens, rule))

    def probabilities(self, context: Context) -> Weights:
        """For each token, of each of the network's `mistakes`."""
        document = context.document
        width = self._of_place.shape[1]
        words = document.word_rows
        vectors = words.table(self._embed, (np.float32, (width,))).take(words.rows, axis=0)
        for features in place_features(context):
            vectors += self._of_place.take(features, axis=0)
        places = padded(document, REACH)
        spaced = np.zeros((places[-1] + REACH + 1, width), np.float32)
        spaced[places] = vectors
        parts = (places[block] for block in blocks(document.tokens_by_essay))
        return np.concatenate([self._classify(windows(spaced, part)) for part in parts])

    def _classify(self, values: Weights) -> Weights:
        *hidden, last = self._network.layers
        for layer in hidden:
            values = values @ layer[:-1]
            values += layer[-1]
            np.maximum(values, np.float32(0), out=values)
        odds = np.exp(np.minimum(values @ last[:-1] + last[-1], np.float32(60)))
        return np.asarray(odds / (odds @ np.ones((odds.shape[1], 1), np.float32)))

    def _embed(self, words: list[str]) -> Weights:
        return self._of_word.sums([word_features(w, self._language, self._forms) for w in words])


def windows(spaced: Weights, places: Ints) -> Weights:
    """For each place, its row and those of its neighbours side by side."""
    return spaced.take(places[:, None] + np.arange(-REACH, REACH + 1), axis=0).reshape(
        len(places), -1
    )


def _trouble(document: Document, doubts: Weights, is_marked: Mask, tokens: Ints) -> Floats:
    """The log odds that each token's doubt gains from the state of the rest of its sentence.

    Mistakes come in company, and an odd phrase in a sound sentence is seldom one.
    """
    sentences, firsts = document.sentence_of[tokens], document.sentence_bounds[:-1]
    lengths = np.maximum(np.diff(document.sentence_bounds)[sentences] + 3, SHORT_SENTENCE)

    def elsewhere(values: NDArray[Any], reach: int) -> Floats:
        """What is nearby may be the same mistake, or the cause of the doubt."""
        steps, by_essay = np.arange(-reach, reach + 1)[:, None], document.tokens_by_essay
        is_in_essay = (steps >= -by_essay.places[tokens]) & (steps <= by_essay.remaining[tokens])
        nearby = sum(values.take(tokens + steps, mode="clip").astype(float) * is_in_essay)
        totals = np.add.reduceat(values, firsts, dtype=float)[sentences]
        return np.asarray(np.maximum(totals - nearby, 0))

    doubted, marked = elsewhere(doubts, 1) + 0.5, elsewhere(is_marked, 2) + 0.3
    gain = DOUBTED_WEIGHT * np.log(doubted / lengths) + MARKED_WEIGHT * np.log(marked / lengths)
    return np.asarray(gain + TROUBLE_OFFSET)


def _extent(context: Context, token: int, width: int, shares: Weights, doubts: Weights) -> range:
    """The token, with a neighbour that is also in doubt or that the mistake must include."""
    sentence_of = context.document.sentence_of
    beside = [
        other
        for other in (token - 1, token + 1)
        if 0 <= other < len(doubts)
        and sentence_of[other] == sentence_of[token]
        and doubts[other] > (LEAST_DOUBT if width == 1 else 0)
        and _is_plain_word(context, other)
    ]
    other = max(beside, key=(doubts if width == 1 else shares).__getitem__, default=token)
    return range(min(token, other), max(token, other) + 1)


def _noun_pairs(document: Document) -> Ints:
    """Each noun that follows another, unless that may be a genitive."""
    is_noun = document.pos == Pos.NOUN
    joints = tuple(document.language.table("proofing")["spelling"].get("joints", ()))
    seconds = (document.tokens_by_essay.before(is_noun) & is_noun).nonzero()[0].tolist()
    return np.array([s for s in seconds if not document.words[s - 1].endswith(joints)], np.intp)


def _may_be_split(context: Context, tokens: range) -> bool:
    document, (first, last) = context.document, tokens
    essay = context.essay_of(last)
    is_name = document.words[first].istitle() and not context.is_first[first]
    if (
        first not in essay
        or context.is_first[last]
        or document.is_stop[first]
        or is_name
        or len(document.words[last]) < 3
    ):
        return False
    # After an article, an adjective and a noun are two words: en stor stad.
    phrase = document.pos[max(first - 1, essay.start) : last + 1].tolist()
    return phrase != [Pos.DET, Pos.ADJ, Pos.NOUN] and bool(joined(document, tokens))


def _is_plain_word(context: Context, token: int) -> bool:
    """Names and terms are beyond the network's knowledge."""
    document, word = context.document, context.document.words[token]
    is_name = not word.islower() and not context.is_first[token]
    return word[0].isalpha() and not is_name and document.language.dictionary.knows(word.lower())


def _log_odds(share: float) -> float:
    return math.log(share / max(1 - share, 1e-6))


def _mend(document: Document, tokens: range, rule: Rule) -> list[str]:
    return joined(document, tokens) if rule.kind == "split_compound" else []
