"""How key a word or a phrase is, by the default method."""

from functools import cache
from pathlib import Path

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Pos, pos_table
from secondreader.feedback.candidates import LONGEST, NOMINAL, NOUN, Candidates
from secondreader.feedback.content import Content
from secondreader.language import Language
from secondreader.network import Network
from secondreader.structure import Role

RANKING = Path(__file__).with_name("phrases.npz")
VAGUE = 0.2  # what is left of a vague word's score
MANY_USES = 8

_VERBAL = pos_table(Pos.VERB, Pos.AUX)
_USES, _SUPPORT = 0, 1  # among the features


def word_scores(content: Content) -> Floats:
    """Uses, times rarity in general text. A common noun counts double, as does the title."""
    document, tokens = content.document, content.tokens
    is_noun = document.pos[tokens] == Pos.NOUN
    in_title = content.structure.paragraphs(Role.TITLE)[document.paragraph_of[tokens]]
    uses = np.bincount(content.term_ids, (1 + is_noun) * (1 + in_title))
    # One mention says little, however rare the word.
    return np.asarray(uses * (1 - 0.6 / content.counts) * content.rarity * _specificity(content))


def phrase_scores(content: Content, phrases: Candidates, ranking: Network | None = None) -> Floats:
    """The learned odds of being a key phrase, raised for what recurs in a text of some length.

    The ranking learned from abstracts, which name each thing once. An essay that names a thing
    once is not about it.
    """
    if not len(phrases):
        return np.zeros(0)
    features = phrase_features(content, phrases)
    room = min(max((content.document.word_count - 100) / 150, 0.0), 1.0)
    recurrence = np.minimum(features[:, [_USES, _SUPPORT]], np.log(MANY_USES)) @ [1.0, 0.6]
    odds = np.exp((ranking or _shipped())(features)[:, 0] + room * recurrence)
    terms = content.term_of[phrases.starts[phrases.firsts]]
    odds *= np.where(phrases.lengths[phrases.firsts] == 1, _specificity(content)[terms] ** 3, 1.0)
    return np.asarray(np.log1p(odds))


def is_doubtful(content: Content, tokens: range) -> bool:
    """Whether a phrase holds what is probably a slip: an unknown word that is used only once."""
    document = content.document
    for token in tokens:
        term = content.term_of[token]
        if content.rarity[term] > 0.9 and content.counts[term] == 1:
            word = document.words[token]
            if word.islower() and word.isalpha() and not document.language.dictionary.knows(word):
                return True
    return False


def phrase_features(content: Content, phrases: Candidates) -> Floats:
    """A row for each candidate. No feature is a word or a tag, so one ranking fits any language."""
    size = len(content.document)
    counts = np.bincount(phrases.owners)
    ends = counts.cumsum()
    order = phrases.owners.argsort(kind="stable")
    starts, lengths = phrases.starts[order], phrases.lengths[order]
    settings = np.add.reduceat(_settings(content, starts, lengths), ends - counts, 1, np.float64)
    earliest, latest, lengths = starts[ends - counts], starts[ends - 1], lengths[ends - 1]

    # A shorter phrase repeats its last word, which leaves the extremes as they are.
    tokens = earliest + np.minimum(np.arange(LONGEST)[:, None], lengths - 1)
    terms = content.term_of[tokens]
    rarity, word_uses = content.rarity[terms], np.log(content.counts)[terms]
    # A compound is a phrase written as one word, and the uses of its parts speak for it.
    support = np.zeros(size, np.intp)
    np.maximum.at(support, content.tokens, content.counts[content.term_ids])
    log_support = np.log(support[tokens])
    words = lengths + (np.bincount(content.tokens)[tokens[-1]] > 1)
    own_uses, rarest = np.log(counts), rarity.max(0)
    columns = [
        *(np.where(lengths == 1, word_uses[0], own_uses), log_support.max(0)),
        *(own_uses, own_uses - own_uses.max(), words == 1, words == 2, words == 3),
        *(np.log1p(earliest / 10), earliest / size, (latest - earliest) / size),
        *(rarity[0], rarity[-1], rarity.min(0), rarest, rarest == 1),
        *(log_support[0], word_uses[-1], word_uses.min(0), (log_support * rarity).max(0)),
        np.full(len(phrases), np.log(size / 500)),
    ]
    return np.concatenate([columns, settings[:-2] / counts, np.log1p(settings[-4:])]).T


def _settings(content: Content, starts: Ints, lengths: Ints) -> Mask:
    """Where each use stands: a row per question, and a column per use."""
    document, stops = content.document, starts + lengths
    pos = np.where(document.is_stop & NOMINAL[document.pos], Pos.DET, document.pos)
    pos = np.concatenate([pos, [Pos.PUNCT] * 2])  # past the end, and at -1 before the start
    before, first, last, after = pos[starts - 1], pos[starts], pos[stops - 1], pos[stops]
    begins, ends = ~NOMINAL[before], ~NOUN[after]
    is_opening = content.structure.paragraphs(Role.TITLE)
    is_opening[0] = True
    return np.array(
        [
            *(begins, ends, NOUN[before], before == Pos.DET, before == Pos.ADP),
            *(after == Pos.PUNCT, after == Pos.ADP, after == Pos.CCONJ, _VERBAL[after]),
            *(first == Pos.ADJ, first == Pos.VERB, last == Pos.VERB, last == Pos.PROPN),
            (after == Pos.NUM) | (pos[stops + 1] == Pos.NUM),  # a citation or a figure
            begins & ends,
            is_opening[document.paragraph_of[starts]] & (starts < 25),
            *(starts < 200, starts < 1000),
        ]
    )


def _specificity(content: Content) -> Floats:
    weights = np.ones(len(content.terms))
    vague = _vague_words(content.document.language)
    weights[[content.index[word] for word in vague if word in content.index]] = VAGUE
    return weights


@cache
def _vague_words(language: Language) -> list[str]:
    return list(language.table("terms").get("words", {}).get("vague", "").split())


@cache
def _shipped() -> Network:
    return Network.load(RANKING)
