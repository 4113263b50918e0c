"""Slips that happen to be words ("I thin that"): a look-alike fits both neighbours far better."""

from collections.abc import Iterator

import numpy as np

from secondreader.language import Language
from secondreader.proofing import stored
from secondreader.proofing.context import Context
from secondreader.proofing.lexicon import Lexicon

LOOKALIKES = 3
LONGEST_WORD = 10
SLIP = 0.7  # the log10 odds against a slip that changes a sound, or the first letter
SMOOTHING = 0.5
_IS_BEFORE = np.array([True, False])[:, None, None]


def list_lookalikes(language: Language, lexicon: Lexicon) -> stored.Arrays:
    """For each word of the reference text, those that it may be a slip for, with their log odds."""
    reference, dictionary = language.reference, language.dictionary
    ids = np.zeros((len(reference.words), LOOKALIKES), np.int32)
    odds = np.zeros(ids.shape, np.float16)
    for row, word in enumerate(reference.words):
        if not (1 < len(word) <= LONGEST_WORD and word.isalpha() and dictionary.knows(word)):
            continue
        found = [
            (
                np.log10(reference.counts[other] / reference.counts[row])
                - SLIP * (near.by_sound + (near.word[0] != word[0])),
                other,
            )
            for near in lexicon.near(word)
            if (near.by_letter == 1 or not near.by_sound)
            and (other := reference.id(near.word))
            and near.word.islower()
            and set(dictionary.stems(word)).isdisjoint(dictionary.stems(near.word))
        ]
        for column, (value, other) in enumerate(sorted(found, reverse=True)[:LOOKALIKES]):
            if value > -SLIP:
                ids[row, column], odds[row, column] = other, round(value, 1)
    return {"ids": ids, "odds": odds}


class Lookalikes:
    def __init__(self, language: Language, arrays: stored.Arrays) -> None:
        table = language.table("proofing").get("spelling", {})
        self._threshold = table.get("lookalike_odds", 3.5)
        self._ids, self._odds = arrays["ids"].astype(np.intp), arrays["odds"].astype(float)
        self._has_lookalike = self._odds[:, 0] > 0.5  # no context outweighs longer odds
        self._has_lookalike[list(map(language.reference.id, table.get("right", "").split()))] = (
            False
        )

    def find(self, context: Context) -> Iterator[tuple[int, str]]:
        """Each such token, with the word that was probably meant."""
        document = context.document
        reference, ids = document.language.reference, document.vocabulary_ids
        by_essay = document.tokens_by_essay
        is_odd = (context.pairs + by_essay.after(context.pairs) == 0) & self._has_lookalike.take(
            ids
        )
        tokens = (is_odd & (by_essay.places > 0) & (by_essay.remaining > 0)).nonzero()[0]
        if not len(tokens):
            return
        others = self._ids[ids[tokens]]  # a row a token
        sides = np.array([tokens, tokens + 1])[..., None]  # the pairs that each token is in
        beside = ids[sides - _IS_BEFORE]
        seen = reference.pair_counts(
            np.where(_IS_BEFORE, beside, others), np.where(_IS_BEFORE, others, beside)
        )
        by_chance = reference.counts[others] * (
            reference.counts[beside] * (beside > 0) / reference.size
        )
        gains = (
            (seen + SMOOTHING) / (by_chance + SMOOTHING) * (context.expected[sides] / SMOOTHING + 1)
        )
        odds = (self._odds[ids[tokens]] + np.log10(gains[0] * gains[1])) * (others > 0)
        for row in (odds.max(axis=1) > self._threshold).nonzero()[0].tolist():
            yield int(tokens[row]), reference.words[others[row, odds[row].argmax()]]
