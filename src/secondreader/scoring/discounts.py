"""Text that is no real writing: nonsense, lists and stuffing. Each finder marks the tokens."""

import numpy as np

from secondreader.arrays import Floats, Ints, Mask
from secondreader.document import Document
from secondreader.errors import LanguageError
from secondreader.language import detect_language
from secondreader.scoring.words import COMMA, Words
from secondreader.structure import Role, find_frame

_SHORTEST_REFERENCE = 8  # tokens

# Pairs of words in prose are some 1.6 bits likelier than chance, and shuffled ones 1.8 less likely.
_JUMBLED_BELOW = -0.4
_JUMBLED_BITS = 30
_FEWEST_PAIRS = 8
_UNKNOWN_IN_A_ROW = 8
_SUSPECT_UNKNOWN = 0.25  # of a paragraph's words
_FEWEST_UNKNOWN = 4
_LONGEST_LIST = 12

_LONG_WORD, _VERY_LONG_WORD = 9, 11  # letters
_RARE_BELOW = 4.9  # Zipf
_TAG_BITS = 4.5  # a tag that belongs in its sentence costs less
_HONEST_DOUBT = 0.25  # more than long words in honest prose average
_LESS_TELLING = 0.4
_FEWEST_STUFFED = 3
_LEEWAY = (0.6, 0.12)  # and so much more for chance, by the root of their number


def references(words: Words) -> Mask:
    """A reference list is no fault, but neither is it writing."""
    document = words.document
    roles = [role for essay in document.essays for role in find_frame(essay)]
    found, is_heading = (
        np.array([role == wanted for role in roles], np.bool_)
        for wanted in (Role.REFERENCES, Role.HEADING)
    )
    by_essay, sizes = document.paragraphs_by_essay, document.tokens_by_paragraph.sizes
    found |= by_essay.after(found) & is_heading
    is_list = by_essay.sums(sizes * ~words.is_prose) >= _SHORTEST_REFERENCE
    return document.tokens_by_paragraph.spread(found & by_essay.spread(is_list))


def is_jumbled(words: Words) -> Mask:
    """By essay."""
    pairs = words.by_essay.sums(words.is_word_pair)
    bits = words.by_essay.sums(words.pair_bits * words.is_word_pair)
    return np.asarray((pairs >= _FEWEST_PAIRS) & (bits < _JUMBLED_BELOW * pairs - 2))


def jumbled(words: Words) -> Mask:
    return _stretches(words, (_JUMBLED_BELOW - words.pair_bits) * words.is_word_pair, _JUMBLED_BITS)


def gibberish(words: Words) -> Mask:
    """Stretches with hardly a word of the language. A poor speller gets the small words right."""
    evidence = (1 - 2.5 * words.is_known) * (words.letters > 0)
    return _stretches(words, evidence, _UNKNOWN_IN_A_ROW)


def foreign(words: Words) -> Mask:
    """Paragraphs in another language, whose small words the dictionary may happen to know."""
    document, is_word = words.document, words.letters > 0
    paragraphs = document.tokens_by_paragraph
    unknown = paragraphs.sums(is_word & ~words.is_known)
    least = np.maximum(_SUSPECT_UNKNOWN * paragraphs.sums(is_word), _FEWEST_UNKNOWN)
    found = np.zeros(len(unknown), np.bool_)
    for index in (unknown >= least).nonzero()[0]:
        start, end = document.span(*paragraphs.bounds[index : index + 2])
        try:
            detect_language(document.text[start:end], document.language.name)
        except LanguageError:
            found[index] = True
    return paragraphs.spread(found)


def listed(words: Words) -> Mask:
    """Long bare lists inside a sentence: word upon word, with no small word to join them."""
    is_item = words.is_known & ~words.document.is_stop
    is_item[:-1] |= words.hashes[1:] == COMMA
    evidence = (4.0 * is_item - 3) * words.document.is_word
    evidence[words.document.sentence_bounds[1:] - 1] = -len(evidence)
    return _stretches(words, evidence, _LONGEST_LIST)


def stuffed(words: Words, is_usual: Mask) -> Mask:
    """Long words, if too many of them read as put in afterwards.

    Such a word goes with neither neighbour, and its sentence is likelier without it, by pairs of
    words and by parts of speech. The longest, and those that the class does not use, tell most.
    """
    tokens, spoken = words.by_essay, words.spoken_by_essay
    is_long = (words.letters >= _LONG_WORD) & words.is_known & (words.zipf < _RARE_BELOW)
    bonds = (words.pair_bits >= 1) & words.is_word_pair
    is_loose = is_long & ~bonds & ~tokens.after(bonds)
    long = is_long.nonzero()[0]
    by_essay = tokens.among(long)
    weights = np.where(is_usual[long], _LESS_TELLING, 1)
    weights[words.letters[long] < _VERY_LONG_WORD] *= _LESS_TELLING
    allowance = (
        _HONEST_DOUBT * by_essay.sums(weights) + _LEEWAY[0] + _LEEWAY[1] * by_essay.sizes**0.5
    )

    is_inner = is_loose[long] & (tokens.places[long] > 0) & (tokens.remaining[long] > 0)
    at, weights = long[is_inner], weights[is_inner]
    by_essay = tokens.among(at)
    saved = words.bits_between(at - 1, at + 1) - words.pair_bits[at] - words.pair_bits[at + 1]
    doubt = (1 + np.tanh((saved + _tag_bits_saved(words.document, at)) / 4)) / 2
    loose_words = is_loose[words.spoken]
    in_list = spoken.before(loose_words) & spoken.after(loose_words)
    doubt[in_list[words.spoken.searchsorted(at)]] = 1
    is_stuffed = (by_essay.sizes >= _FEWEST_STUFFED) & (by_essay.sums(doubt * weights) >= allowance)
    found = is_loose & tokens.spread(is_stuffed)
    is_comma = tokens.before(found) & tokens.after(found) & (words.letters == 0)  # of a list
    return np.asarray(found | is_comma)


def without(document: Document, cut: Mask) -> str:
    """An essay's text less those tokens, and less the sentences in which they leave no word."""
    has_words = np.bincount(document.sentence_of, document.is_word & ~cut) > 0
    kept = (~cut & has_words[document.sentence_of]).nonzero()[0]
    if not len(kept):
        return ""
    paragraphs = document.paragraph_of[kept]
    breaks = ((np.diff(kept) > 1) | (np.diff(paragraphs) > 0)).nonzero()[0] + 1
    pieces: dict[int, list[str]] = {}
    for piece in np.split(kept, breaks):
        start, end = document.span(piece[0], piece[-1] + 1)
        pieces.setdefault(document.paragraph_of[piece[0]], []).extend(
            document.text[start:end].split()
        )
    return "\n\n".join(map(" ".join, pieces.values()))


def _stretches(words: Words, evidence: Floats, enough: float) -> Mask:
    """The stretches over which the evidence sums to `enough`, each from its trough to its peak."""
    found = np.zeros(len(evidence), np.bool_)
    # A first look across all the essays, where one can only add to the next, clears most of them.
    for essay in (words.by_essay.maxima(_rise(evidence)[1:]) > enough - 1).nonzero()[0]:
        tokens = words.by_essay.slices[essay]
        risen = _rise(evidence[tokens])
        troughs = np.append((risen == 0).nonzero()[0], len(risen))
        for index in (np.maximum.reduceat(risen, troughs[:-1]) >= enough).nonzero()[0]:
            first, stop = troughs[index : index + 2]
            found[tokens][first : first + risen[first:stop].argmax()] = True
    return found


def _rise(evidence: Floats) -> Floats:
    """Of the running sum over its lowest point so far, from before the first item."""
    total = np.concatenate([[0.0], evidence.cumsum()])
    return np.asarray(total - np.fmin.accumulate(total))


def _tag_bits_saved(document: Document, at: Ints) -> Floats:
    """By leaving out each of those tokens."""
    tokens = document.tokens_by_essay
    steps = np.clip(np.arange(-2, 3)[:, None], -tokens.places[at], tokens.remaining[at])
    a, b, c, d, e = document.tags[at + steps]
    trigrams = np.array([(a, b, c), (b, c, d), (c, d, e), (a, b, d), (b, d, e)]).swapaxes(0, 1)
    bits = document.language.reference.tag_surprise(*trigrams)
    return np.asarray(sum(bits[:3]) - sum(bits[3:]) - _TAG_BITS)
