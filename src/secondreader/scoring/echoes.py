"""Text that has come before, in the essay or in its task. Each finder marks the tokens."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from secondreader.arrays import Floats, Hashes, Ints, Mask, distinct, look_up, runs_of
from secondreader.groups import Groups
from secondreader.scoring.words import Words, task_words

_ECHO = 4  # words in a row that count as said before
_MOSTLY = 0.85  # of a sentence
_LONGEST_REPEAT = 25  # words, inside a sentence that also says something new
_LONGEST_QUOTATION = 60
_SHORTEST_SOURCE = 250  # words; anything shorter is the task alone
_WHOLLY = 1.0


def repeated(words: Words) -> Mask:
    """Sentences and long passages that the essay has had before."""
    firsts, by_essay, runs = _runs(words)
    uses = by_essay.uses(runs)
    echoes = np.zeros(len(words.spoken), np.bool_)
    echoes[firsts[uses.rows[~uses.is_first]]] = True
    longest = np.minimum(_LONGEST_REPEAT, words.spoken_by_essay.sizes // 2)
    sentences = _echoing_sentences(words, echoes, _MOSTLY) | _reworded_sentences(words)
    return _echoed(words, echoes, sentences, longest)


def copied(words: Words, tasks: Sequence[str]) -> Mask:
    """Text pasted from each essay's task or its sources.

    A short passage from a source is evidence, and stays, where the writer's own sentences
    stand before and after it in the paragraph.
    """
    document = words.document
    if not any(tasks):
        return np.zeros(len(document), np.bool_)
    given = [task_words(task, document.language) for task in tasks]
    firsts, by_essay, runs = _runs(words)
    echoes = np.zeros(len(words.spoken), np.bool_)
    for task, rows in by_essay.labelled(given):
        echoes[firsts[rows]] = look_up(_runs_in(task), runs[rows])[1]
    has_sources = document.sentences_by_essay.spread(
        [len(task.spoken) >= _SHORTEST_SOURCE for task in given]
    )
    sentences = _echoing_sentences(words, echoes, np.where(has_sources, _WHOLLY, _MOSTLY))
    own_before = np.append(0, (~sentences).cumsum())
    at_bounds, paragraph = own_before[document.paragraph_bounds], document.paragraph_of_sentence
    is_framed = (at_bounds[paragraph] < own_before[1:]) & (
        own_before[1:] < at_bounds[paragraph + 1]
    )
    sentences &= ~(has_sources & is_framed)
    return _echoed(words, echoes, sentences, np.full(len(tasks), _LONGEST_QUOTATION))


def _runs(words: Words) -> tuple[Ints, Groups, Hashes]:
    """The first of the words in each run, the runs by essay, and a hash of each."""
    firsts, by_essay = words.spoken_by_essay.runs(_ECHO)
    return firsts, by_essay, runs_of(words.skeletons[words.spoken], _ECHO)[firsts]


def _covered(echoes: Mask) -> Mask:
    """`echoes` marks each run of words that has been seen before, by its first word."""
    covered = echoes.copy()
    for place in range(1, _ECHO):
        covered[place:] |= echoes[:-place]
    return covered


def _echoing_sentences(words: Words, echoes: Mask, share: Floats | float) -> Mask:
    sentences = words.spoken_by_sentence
    return sentences.sums(_covered(echoes)) >= np.maximum(share * sentences.sizes, _ECHO)


def _reworded_sentences(words: Words) -> Mask:
    """Those with just the content words of an earlier one, whatever the order and small words."""
    document, content = words.document, words.content
    sentences = document.tokens_by_sentence.among(content.tokens)
    previous = document.sentences_by_essay.uses(sentences.sums(content.stems)).previous
    return (previous >= 0) & (sentences.sizes >= _ECHO)


def _echoed(words: Words, echoes: Mask, sentences: Mask, longest: Ints) -> Mask:
    """Those sentences, and any unbroken passage of echoes that reaches into them or is long."""
    document, spoken, at = words.document, words.spoken_by_essay, echoes.nonzero()[0]
    passages = Groups.opened_by(np.diff(at, prepend=-2) > 1)
    is_long = passages.sizes > np.maximum(longest - _ECHO, 0)[spoken.owners[at[passages.firsts]]]
    # Pasted text runs on into the sentence before it, if that lacks its full stop.
    is_cut = is_long | passages.maxima(sentences[words.spoken_by_sentence.owners[at]])
    found = document.tokens_by_sentence.spread(sentences)
    if is_cut.any():
        in_passage = np.zeros(len(echoes), np.bool_)
        in_passage[at] = passages.spread(is_cut)
        word_before = np.maximum(
            document.is_word.cumsum() - 1, words.by_essay.spread(spoken.firsts)
        )
        found |= _covered(in_passage)[word_before]
    return found


@lru_cache(256)
def _runs_in(task: Words) -> Hashes:
    return distinct(_runs(task)[2])
