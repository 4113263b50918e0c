"""Where sentences begin. Pupils forget capitals and spaces, so a full stop is enough."""

from dataclasses import dataclass

import numpy as np

from secondreader.arrays import Ints, Mask, changes
from secondreader.document import Kind
from secondreader.language.tokens import Tokeniser
from secondreader.memo import Rows

_STOPS = ".!?…"
_CLOSERS = "\"'”’»)]"

# What a token can be, a bit each.
_STOP, _ELLIPSIS, _ABBREVIATION, _CLOSING, _LEADING = (1 << bit for bit in range(5))
_CLOSER, _TRAILER, _PAUSE, _CAPITAL, _SMALL, _OPENER = (1 << bit for bit in range(5, 11))


@dataclass(frozen=True, eq=False)
class SentenceSplitter:
    tokeniser: Tokeniser
    stop_words: frozenset[str]

    def bounds(
        self, words: Rows[str], starts: Ints, ends: Ints, kinds: Ints, paragraph_bounds: Ints
    ) -> Ints:
        """Each sentence's first token, and last the number of tokens.

        Every paragraph must hold a word.
        """
        opens_paragraph = np.zeros(len(kinds) + 1, np.bool_)
        opens_paragraph[paragraph_bounds] = True
        opens = opens_paragraph.copy()
        opens[_openings(words.column(self._traits, np.int16), starts, ends)] = True

        # Stray dots and emoji join the sentence before them, and a list's "1." the one after.
        cuts = opens.nonzero()[0]
        is_text = (kinds < Kind.PUNCTUATION) & (kinds != Kind.NUMBER)
        words_before = is_text.nonzero()[0].searchsorted(cuts)
        at_paragraph_start = np.maximum.accumulate(words_before * opens_paragraph[cuts])
        has_words = np.append(words_before[1:] > words_before[:-1], False)
        return cuts.compress(
            opens_paragraph[cuts] | has_words & (words_before > at_paragraph_start)
        )

    def _traits(self, token: str) -> int:
        first, lower = token[0], token.lower()
        traits = _CAPITAL * first.isupper() | _SMALL * first.islower()
        if token.isalpha():
            return traits | _OPENER * (token.istitle() and lower in self.stop_words)
        is_emoji = first >= "\u2600" and not first.isalnum()
        return (
            traits
            | _STOP * (token[-1] in _STOPS)
            | _ELLIPSIS * token.startswith(("..", "…"))
            | _ABBREVIATION * first.isalpha()
            | _CLOSING * (lower in self.tokeniser.closing)
            | _LEADING * (lower in self.tokeniser.leading)
            | _CLOSER * (token in _CLOSERS)
            | _TRAILER * (is_emoji or first in _STOPS)
            | _PAUSE * (token in ",;:")
        )


def _openings(traits: Ints, starts: Ints, ends: Ints) -> Ints:
    """The tokens that follow the end of a sentence, and the marks that trail it."""
    trails = _has(traits, _TRAILER)
    trails[1:] |= _has(traits[1:], _CLOSER) & (starts[1:] == ends[:-1])
    stops, others = _has(traits, _STOP).nonzero()[0], np.append(~trails, True).nonzero()[0]
    following = others[others.searchsorted(stops, "right")]
    counts = changes(following) & (following < len(traits))  # the first of several stops
    stops, following = stops[counts], following[counts]

    mark, word = traits[stops], traits[following]
    is_initial = ~_has(mark, _LEADING)
    after_abbreviation = np.where(
        _has(mark, _CLOSING), _has(word, _CAPITAL), is_initial & _has(word, _OPENER)
    )
    is_quoted = _has(traits[following - 1], _CLOSER)  # "Coming?" she asked.
    runs_on = _has(word, _SMALL) & (is_quoted | _has(mark, _ELLIPSIS))
    is_abbreviation = _has(mark, _ABBREVIATION) & (following == stops + 1)
    return following[np.where(is_abbreviation, after_abbreviation, ~runs_on) & ~_has(word, _PAUSE)]


def _has(traits: Ints, bit: int) -> Mask:
    return np.asarray(traits & bit != 0)
