"""Measures of how well a passage belongs in its essay and its class, the same in any language.

padding.npz is fitted to these columns: after a change, run `python -m training.padding`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints
from secondreader.document import Pos
from secondreader.groups import Groups, Uses
from secondreader.scoring.features import LONG_WORD
from secondreader.scoring.passages import Passages, Sums
from secondreader.scoring.topic import Setting, class_use, general_share
from secondreader.scoring.words import Words

Columns = Iterator[NDArray[Any]]

_LONGEST = 1500  # words; the network has seen few longer essays
_LARGEST_CLASS = 300
_SELF_SHARE = 0.25  # words drawn from the essay itself, to each from the class
_FAR_APART = 5  # sentences
_DOUBT = 3  # words at the essay's own mean, added to a passage's
_SPECIFIC = (3.0, 5.5)  # Zipf: from a wholly specific word to one that fits any subject


def belonging(words: Words, settings: Sequence[Setting]) -> tuple[Passages, Floats]:
    """The passages, and a row of measures for each."""
    spoken, content = words.spoken_by_sentence, words.content
    by_sentence = words.document.tokens_by_sentence.among(content.tokens)
    use = class_use(words, settings)
    general = general_share(content.zipf)
    uses, unseen = content.by_essay.spread(
        [(s.topic.uses or 1, s.topic.unseen) for s in settings]
    ).T
    lift = use.users / uses / general + unseen
    own_lift = _SELF_SHARE / content.by_essay.spread(content.by_essay.sizes) / general
    passages = Passages(words.document, _strangeness(words, by_sentence, lift, own_lift))
    sizes, content_sizes = passages.sums(spoken.sizes), passages.sums(by_sentence.sizes)

    def means(values: NDArray[Any]) -> Sums:
        return _means(passages.sums(by_sentence.sums(values)), content_sizes)

    specific = _SPECIFIC[1] - content.zipf.clip(*_SPECIFIC)
    # A word that recurs ties passages together, unless it is the kind that anyone would repeat.
    by_stem = np.log1p(own_lift / lift)
    by_form = (words.letters[words.spoken] > 0) / general_share(words.zipf[words.spoken])
    by_form *= (words.word_uses.counts - 1) / words.spoken_by_essay.spread(words.by_essay.sizes)
    columns = (
        *(np.log1p(np.minimum(size, _LONGEST)) for size in (*sizes, *content_sizes)),
        *_place(words, passages),
        *_class(settings, passages),
        *_subject(by_sentence.sums(use.emphasis), content_sizes, passages),
        *means(np.log(lift)),
        *means(use.users > 0),
        *means(specific * (use.users == 0)),
        np.subtract(*means(specific)),  # languages differ in its level
        *_ties(by_stem, words.content_uses, by_sentence, content_sizes, passages),
        *_ties(np.log1p(by_form), words.word_uses, spoken, sizes, passages),
        *_manner(words, sizes, passages),
    )
    return passages, np.array(columns, float).T


def _strangeness(words: Words, by_sentence: Groups, lift: Floats, own_lift: Floats) -> Floats:
    """How far each sentence's words fall short of half the fit that is usual in the essay.

    A word fits if it is likelier than in general text, in the class or all through the essay.
    """
    uses, by_essay = words.content_uses, words.content.by_essay
    first, last = by_sentence.owners[_ends(uses)]
    is_spread = np.empty(len(lift), np.bool_)
    is_spread[uses.rows] = uses.by_key.spread(last - first > _FAR_APART)
    fit = np.log(lift + own_lift * is_spread)
    usual = by_essay.means(fit)
    return by_sentence.sums(by_essay.spread(usual - np.maximum(abs(usual), 0.8) / 2) - fit)


def _ends(uses: Uses) -> Ints:
    """Each word's first use, and its last."""
    return uses.rows[np.array([uses.by_key.firsts, uses.by_key.bounds[1:] - 1])]


def _place(words: Words, passages: Passages) -> Columns:
    document = words.document
    yield np.log(np.minimum(passages.stops - passages.firsts, 100))
    for bounds in document.sentences_by_essay.bounds, document.paragraph_bounds:
        is_bound = np.zeros(document.sentence_count + 1, np.bool_)
        is_bound[bounds] = True
        yield from (is_bound[passages.firsts], is_bound[passages.stops])


def _class(settings: Sequence[Setting], passages: Passages) -> Columns:
    """How far the class can vouch for anything."""
    rows = [(s.topic.typical_relevance > 0, s.topic.unseen, s.topic.essays) for s in settings]
    has_subject, unseen, essays = passages.by_essay.spread(rows).T
    yield from (has_subject, unseen, np.log1p(np.minimum(essays, _LARGEST_CLASS)))


def _subject(emphasis: Floats, sizes: Sums, passages: Passages) -> Columns:
    """The class's key words: inside, outside, and in the sentences on either side of each end."""
    sums = passages.sums(emphasis)
    yield np.sqrt(sums.inside)
    for part, size in zip(sums, sizes, strict=True):
        yield np.log((part + 0.05) / (size + 2))
    essays, roots = passages.sentences_by_essay, np.sqrt(emphasis)
    yield from (roots[passages.firsts], essays.before(roots)[passages.firsts])
    yield from (roots[passages.stops - 1], essays.after(roots)[passages.stops - 1])


def _ties(
    weights: Floats, uses: Uses, by_sentence: Groups, sizes: Sums, passages: Passages
) -> Columns:
    """Words that a passage shares with the rest, against those that it keeps to itself."""
    weights = weights * (uses.counts > 1)
    sums, by_word = passages.sums(by_sentence.sums(weights)), uses.by_key

    def enclosed(earlier: Ints, later: Ints, times: Ints | int) -> Floats:
        sentence = by_sentence.owners
        return passages.enclosed(sentence[earlier], sentence[later], weights[later] * times)

    recurs, again = (by_word.sizes > 1).nonzero()[0], (uses.previous >= 0).nonzero()[0]
    first, last = _ends(uses)[:, recurs]
    kept = enclosed(first, last, by_word.sizes[recurs])
    shared = np.maximum(sums.inside - kept, 0)
    yield np.sqrt(shared)
    for part in shared, kept, enclosed(uses.previous[again], again, 1):
        yield np.sqrt(part / (sizes.inside + 2))
    yield np.sqrt(sums.outside / (sizes.outside + 2))


def _manner(words: Words, sizes: Sums, passages: Passages) -> Columns:
    """A change of hand. Each habit is set against the writer's own, so errors count for nothing."""
    document = words.document
    by_sentence = document.tokens_by_sentence
    habits = (
        ~words.is_known & (words.letters > 0),
        words.is_word_pair & (words.pair_bits < -1),
        words.letters >= LONG_WORD,
        ~document.is_word,
    )
    total = np.maximum(sizes.inside + sizes.outside, 1)
    for counts in np.ones(len(by_sentence)), *map(by_sentence.sums, habits):
        inside, outside = passages.sums(counts)
        expected = (inside + outside) * sizes.inside / total
        yield (inside - expected) / np.sqrt(expected * sizes.outside / total + 0.5)
    for naming in Pos.NOUN, Pos.PROPN:  # filler names nothing
        yield from _means(passages.sums(by_sentence.sums(document.pos == naming)), sizes)


def _means(sums: Sums, sizes: Sums) -> Sums:
    doubt = _DOUBT * (sums.inside + sums.outside) / np.maximum(sizes.inside + sizes.outside, 1)
    return Sums(*((part + doubt) / (n + _DOUBT) for part, n in zip(sums, sizes, strict=True)))
