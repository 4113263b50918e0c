"""The phrases that might be key phrases."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from secondreader.arrays import Ints, Mask, changes
from secondreader.document import Pos, pos_table
from secondreader.feedback.content import CONTENT, Content
from secondreader.groups import Groups
from secondreader.language import Language

LONGEST = 4  # words
NOUN = pos_table(Pos.NOUN, Pos.PROPN)
NOMINAL = NOUN | pos_table(Pos.ADJ)

_MIXER = 1_000_003  # makes one number of a phrase's terms


@dataclass(frozen=True)
class Candidates:
    """An essay's phrases with the same lemmas are one candidate. Its uses are in text order."""

    starts: Ints  # tokens, for each use
    uses: Groups  # by candidate
    lengths: Ints  # of each candidate
    by_essay: Groups

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def earliest(self) -> Ints:
        return self.starts[self.uses.firsts]


def find_candidates(content: Content, inside: Mask, last: Mask) -> Candidates:
    """Every stretch of tokens that are all `inside`, in one sentence, and ends at one of `last`."""
    sentence_of = content.document.sentence_of
    starts = last.nonzero()[0]
    keys = content.own_term_of[starts] + 1
    found = [(starts, keys)]
    joins = np.zeros(len(inside), np.bool_)  # the token before
    joins[1:] = inside[:-1] & (sentence_of[:-1] == sentence_of[1:])
    for _ in range(1, LONGEST):
        longer = joins[starts]
        starts = starts[longer] - 1
        keys = keys[longer] * _MIXER + content.own_term_of[starts] + 1
        found.append((starts, keys))
    lengths = np.arange(1, LONGEST + 1).repeat([len(part) for part, _keys in found])
    starts, keys = map(np.concatenate, zip(*found, strict=True))
    by_essay = content.document.tokens_by_essay
    order = np.lexsort([keys, by_essay.owners[starts]])
    essays = by_essay.owners[starts[order]]
    uses = Groups.opened_by(changes(essays) | changes(keys[order]))
    sizes = np.bincount(essays[uses.firsts], minlength=len(by_essay))
    return Candidates(starts[order], uses, lengths[order[uses.firsts]], Groups.of_sizes(sizes))


def noun_phrases(content: Content) -> Candidates:
    """Adjectives and nouns that end in a noun."""
    modifiers, heads = _phrase_tags(content.document.language)
    tags, pos, is_term = content.document.tags, content.document.pos, content.term_of >= 0
    is_code = ~CONTENT[pos]  # a term such as COVID-19, whatever its tag
    inside = (modifiers[tags] | is_code) & is_term
    # A noun before an adjective is often a mistagged verb.
    inside[:-1] &= (pos[:-1] != Pos.NOUN) | (pos[1:] != Pos.ADJ)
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
