"""How key a word or a phrase is."""

from collections.abc import Callable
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
    in_title = content.paragraphs(Role.TITLE)[document.paragraph_of[tokens]]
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
    words = phrases.by_essay.spread(content.document.tokens_by_essay.sums(content.document.is_word))
    room = np.clip((words - 100) / 150, 0, 1)
    uses, support = np.minimum(features.T[[_USES, _SUPPORT]], np.log(MANY_USES))
    learnt = (ranking or _shipped()).by_essay(features, phrases.by_essay)[:, 0]
    odds = np.exp(learnt + room * (uses + 0.6 * support))
    specificity = _specificity(content)[content.term_of[phrases.earliest]]
    return np.asarray(np.log1p(odds * np.where(phrases.lengths == 1, specificity**3, 1.0)))


def run_scores(content: Content, runs: Candidates, centrality: Floats) -> Floats:
    """The paper's: runs of key words by their uses and summed scores, and then the words alone."""
    terms = content.terms_by_essay
    shares = centrality / terms.spread(np.maximum(terms.maxima(centrality), 1e-12))
    is_own = np.arange(LONGEST)[:, None] < runs.lengths
    sums = (shares[content.term_of[_tokens(runs)]] * is_own).sum(axis=0).round(9)
    return np.asarray(np.where(runs.lengths > 1, 1 + sums * runs.uses.sizes, sums))


def doubtful(content: Content, phrases: Candidates) -> Mask:
    """The phrases that hold what is probably a slip: an unknown word that is used only once."""
    tokens = _tokens(phrases)
    is_lone = ((content.rarity > 0.9) & (content.counts == 1))[content.term_of[tokens]]
    is_unknown = content.document.per_type(_unknown(content.document.language), np.bool_)
    return np.asarray((is_lone & is_unknown[tokens]).any(axis=0))


def phrase_features(content: Content, phrases: Candidates) -> Floats:
    """A row for each candidate. No feature is a word or a tag, so one ranking fits any language."""
    by_essay, essays = phrases.by_essay, content.document.tokens_by_essay
    size, counts, lengths = by_essay.spread(essays.sizes), phrases.uses.sizes, phrases.lengths
    settings = phrases.uses.sums(
        _settings(content, phrases.starts, phrases.uses.spread(lengths)).T
    ).T
    earliest = essays.places[phrases.earliest]
    latest = essays.places[phrases.starts[phrases.uses.bounds[1:] - 1]]

    tokens = _tokens(phrases)
    terms = content.term_of[tokens]
    rarity, word_uses = content.rarity[terms], np.log(content.counts)[terms]
    # A compound is a phrase written as one word, and the uses of its parts speak for it.
    support = np.zeros(len(content.document), np.intp)
    np.maximum.at(support, content.tokens, content.counts[content.term_ids])
    log_support = np.log(support[tokens])
    words = lengths + (np.bincount(content.tokens)[tokens[-1]] > 1)
    own_uses, rarest = np.log(counts), rarity.max(0)
    columns = [
        *(np.where(lengths == 1, word_uses[0], own_uses), log_support.max(0)),
        *(
            own_uses,
            own_uses - by_essay.spread(by_essay.maxima(own_uses)),
            words == 1,
            words == 2,
            words == 3,
        ),
        *(np.log1p(earliest / 10), earliest / size, (latest - earliest) / size),
        *(rarity[0], rarity[-1], rarity.min(0), rarest, rarest == 1),
        *(log_support[0], word_uses[-1], word_uses.min(0), (log_support * rarity).max(0)),
        np.log(size / 500),
    ]
    return np.concatenate([columns, settings[:-2] / counts, np.log1p(settings[-4:])]).T


def _tokens(phrases: Candidates) -> Ints:
    """Place × candidate. A shorter one repeats its last word, which changes no extreme."""
    return phrases.earliest + np.minimum(np.arange(LONGEST)[:, None], phrases.lengths - 1)


def _settings(content: Content, starts: Ints, lengths: Ints) -> Mask:
    """Where each use stands: a row per question, and a column per use."""
    document, essays, lasts = (
        content.document,
        content.document.tokens_by_essay,
        starts + lengths - 1,
    )
    pos = np.where(document.is_stop & NOMINAL[document.pos], Pos.DET, document.pos)
    place, to_come = essays.places[starts], essays.remaining[lasts]
    first, last = pos[starts], pos[lasts]
    before, after, further = (
        np.where(is_there, pos.take(tokens, mode="clip"), Pos.PUNCT)
        for tokens, is_there in (
            (starts - 1, place > 0),
            (lasts + 1, to_come > 0),
            (lasts + 2, to_come > 1),
        )
    )
    begins, ends = ~NOMINAL[before], ~NOUN[after]
    is_opening = content.paragraphs(Role.TITLE) | (document.paragraphs_by_essay.places == 0)
    return np.array(
        [
            *(begins, ends, NOUN[before], before == Pos.DET, before == Pos.ADP),
            *(after == Pos.PUNCT, after == Pos.ADP, after == Pos.CCONJ, _VERBAL[after]),
            *(first == Pos.ADJ, first == Pos.VERB, last == Pos.VERB, last == Pos.PROPN),
            (after == Pos.NUM) | (further == Pos.NUM),  # a citation or a figure
            begins & ends,
            is_opening[document.paragraph_of[starts]] & (place < 25),
            *(place < 200, place < 1000),
        ]
    )


def _specificity(content: Content) -> Floats:
    is_vague = map(_vague_words(content.document.language).__contains__, content.terms)
    return np.where(np.fromiter(is_vague, np.bool_), VAGUE, 1.0)


@cache
def _vague_words(language: Language) -> frozenset[str]:
    return frozenset(language.table("terms").get("words", {}).get("vague", "").split())


@cache
def _unknown(language: Language) -> Callable[[str], bool]:
    return lambda word: word.islower() and word.isalpha() and not language.dictionary.knows(word)


@cache
def _shipped() -> Network:
    return Network.load(RANKING)
