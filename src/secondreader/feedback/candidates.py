"""The phrases that might be key phrases."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from secondreader.arrays import Ints, Mask
from secondreader.document import Pos, pos_table
from secondreader.feedback.content import CONTENT, Content
from secondreader.language import Language

LONGEST = 4  # words
NOUN = pos_table(Pos.NOUN, Pos.PROPN)
NOMINAL = NOUN | pos_table(Pos.ADJ)

_MIXER = 1_000_003  # makes one number of a phrase's terms


@dataclass(frozen=True)
class Candidates:
    """Phrases with the same lemmas are one candidate. Its uses are in text order."""

    starts: Ints  # tokens, for each use
    lengths: Ints
    owners: Ints  # the candidate that is used
    firsts: Ints  # each candidate's first use

    def __len__(self) -> int:
        return len(self.firsts)


def find_candidates(content: Content, inside: Mask, last: Mask) -> Candidates:
    """Every stretch of tokens that are all `inside`, in one sentence, and ends at one of `last`."""
    sentence_of = content.document.sentence_of
    starts = last.nonzero()[0]
    keys = content.term_of[starts] + 1
    found = [(starts, keys)]
    joins = np.zeros(len(inside), np.bool_)  # the token before
    joins[1:] = inside[:-1] & (sentence_of[:-1] == sentence_of[1:])
    for _ in range(1, LONGEST):
        longer = joins[starts]
        starts = starts[longer] - 1
        keys = keys[longer] * _MIXER + content.term_of[starts] + 1
        found.append((starts, keys))
    all_starts, all_keys = zip(*found, strict=True)
    lengths = np.arange(1, LONGEST + 1).repeat([len(part) for part in all_starts])
    _keys, firsts, owners = np.unique(
        np.concatenate(all_keys), return_index=True, return_inverse=True
    )
    return Candidates(np.concatenate(all_starts), lengths, owners, firsts)


def noun_phrases(content: Content) -> Candidates:
    """Adjectives and nouns that end in a noun."""
    modifiers, heads = _phrase_tags(content.document.language)
    tags, pos, is_term = content.document.tags, content.document.pos, content.term_of >= 0
    is_code = ~CONTENT[pos]  # a term such as COVID-19, whatever its tag
    inside = (modifiers[tags] | is_code) & is_term
    inside[:-1] &= (pos[:-1] != Pos.NOUN) | (
        pos[1:] != Pos.ADJ
    )  # such a noun is often a mistagged verb
    return find_candidates(content, inside, (heads[tags] | is_code) & is_term)


@cache
def _phrase_tags(language: Language) -> tuple[Mask, Mask]:
    """The tags that may modify, and those that may end a phrase: the pack's, or by word class."""
    patterns = language.table("terms").get("phrases")
    if not patterns:
        return NOMINAL[language.tag_pos], NOUN[language.tag_pos]
    modifiers, heads = (
        np.array([bool(re.fullmatch(patterns[kind], tag)) for tag in language.tags])
        for kind in ("modifiers", "heads")
    )
    return modifiers, heads
