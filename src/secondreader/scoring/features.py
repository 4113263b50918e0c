"""The named features of essays. docs/features.md gives each one's formula.

Every feature is finite for every text: a share of nothing is 0.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints, runs_of, share
from secondreader.document import Kind, Pos
from secondreader.groups import Groups
from secondreader.language import Language
from secondreader.proofing import KINDS, count_each, paper
from secondreader.scoring.catalogue import POS_FEATURES
from secondreader.scoring.words import COMMA, Words
from secondreader.structure import Role, find_quotations, find_structures

Values = dict[str, NDArray[Any]]  # by feature, for each essay
Tasks = Sequence[str]  # the text of each essay's task
Family = Callable[[Words, Tasks], Values]

LONG_WORD = 7  # letters, as in the readability index LIX
_NEARBY = 40  # words
_MOST_PARAGRAPHS = 7


def named_features(words: Words, tasks: Tasks, names: Collection[str] | None = None) -> Values:
    """All of them, or at least `names`."""
    values: Values = {}
    for family in (
        _FAMILIES if names is None else _families_for(tuple(names), words.document.language)
    ):
        values |= family(words, tasks)
    return values


def _length(words: Words, _tasks: Tasks) -> Values:
    count = words.spoken_by_essay.sizes
    return {
        "words": count,
        "words_fourth_root": count**0.25,
        "letters_root": words.by_essay.sums(words.letters) ** 0.5,
        "sentences_root": words.document.sentences_by_essay.sizes**0.5,
        "content_words_root": words.content_sizes**0.5,
    }


def _vocabulary(words: Words, _tasks: Tasks) -> Values:
    tokens, spoken, content = words.by_essay, words.spoken_by_essay, words.content.by_essay
    lettered = tokens.sums(words.letters > 0)
    previous = words.word_uses.previous
    is_new = previous < 0
    is_fresh = is_new | (np.arange(len(previous)) - previous > _NEARBY)
    new = words.content.tokens[words.is_new_content]
    zipf, new_letters, news = np.maximum(words.zipf[new], 2), words.letters[new], tokens.among(new)
    return {
        "mean_word_length": share(tokens.sums(words.letters), lettered),
        "long_words": share(tokens.sums(words.letters >= LONG_WORD), lettered),
        "ovix": ovix(spoken.sizes, spoken.sums(is_new)),
        "variety": spoken.means(is_fresh),
        "content_variety": share(news.sizes, content.sizes),
        "known_words_root": spoken.sums(words.is_known[words.spoken] & is_new) ** 0.5,
        "function_words_root": spoken.sums(words.document.is_stop[words.spoken] & is_new) ** 0.5,
        "long_words_root": news.sums(new_letters >= LONG_WORD) ** 0.5,
        "uncommon_words_root": news.sums(zipf < 4.5) ** 0.5,
        "rare_words_root": news.sums(zipf < 3.7) ** 0.5,
        "word_rarity": news.means(7 - zipf),
        "content_word_length": news.means(new_letters),
        "content_share": share(content.sizes, spoken.sizes),
    }


def ovix(tokens: Ints, types: Ints) -> Floats:
    """Hultman's word variation index. A text with no word twice is given half a repetition."""
    count = np.maximum(tokens, 2)
    variation = np.log(np.clip(types, 1, count - 0.5)) / np.log(count)
    return np.where(tokens < 2, 0.0, np.log(count) / np.log(2 - variation))


def _parts_of_speech(words: Words, _tasks: Tasks) -> Values:
    counts = _tally(words.by_essay, words.document.pos, len(Pos))
    return dict(zip(POS_FEATURES, counts.T / np.maximum(words.by_essay.sizes, 1), strict=True))


def _sentences(words: Words, _tasks: Tasks) -> Values:
    document, count, lengths = (
        words.document,
        words.spoken_by_essay.sizes,
        words.spoken_by_sentence.sizes,
    )
    tokens, sentences = words.by_essay, document.sentences_by_essay
    is_mark = document.kinds == Kind.PUNCTUATION
    marks = is_mark.nonzero()[0]
    from_mark = Groups.opened_by(is_mark | (tokens.places == 0))
    stretches = from_mark.sizes - is_mark[from_mark.firsts]
    mean = share(count, sentences.sizes)
    openings = words.hashes[document.sentence_bounds[:-1]]
    firsts, trigrams = tokens.runs(3)
    return {
        "sentence_length": np.log1p(mean),
        "sentence_length_spread": share(
            sentences.means((lengths - sentences.spread(mean)) ** 2) ** 0.5, mean
        ),
        "long_sentences": share(sentences.sums(np.maximum(lengths - 30, 0)), count),
        "short_sentences": sentences.means(lengths < 7),
        "unbroken_stretch": np.log1p(
            share(tokens.among(from_mark.firsts).sums(stretches**2), count)
        ),
        "commas": share(tokens.sums(words.hashes == COMMA), count) ** 0.5,
        "punctuation_variety": tokens.among(marks).varieties(words.hashes[marks]) ** 0.5,
        "opening_variety": sentences.varieties(openings) / (sentences.sizes + 2),
        "tag_variety": (_tally(tokens, document.tags, len(document.language.tags)) > 0).sum(axis=1),
        "constructions_root": trigrams.varieties(runs_of(document.tags.view(np.uint64), 3)[firsts])
        ** 0.5,
    }


def _phrasing(words: Words, _tasks: Tasks) -> Values:
    document, reference, tokens = words.document, words.document.language.reference, words.by_essay
    seconds = words.is_word_pair.nonzero()[0]
    bits, pairs = words.pair_bits[seconds], tokens.among(seconds)
    oddness = np.maximum(-1.5 - words.pair_bits, 0)
    at_marks = tokens.sums(oddness * ~words.is_word_pair)
    return {
        "tag_cross_entropy": reference.tag_cross_entropy(document),
        "vocabulary_cross_entropy": reference.vocabulary_cross_entropy(document),
        "pair_strength": pairs.means(bits),
        "fixed_pairs": pairs.means(bits > 4),
        "odd_pairs": pairs.means(oddness[seconds]) ** 0.5,
        "very_odd_pairs": pairs.means(bits < -4) ** 0.5,
        "odd_punctuation": share(at_marks, words.spoken_by_essay.sizes) ** 0.5,
    }


def _hybrid_ngrams(words: Words, _tasks: Tasks) -> Values:
    document = words.document
    return {"hybrid_cross_entropy": document.language.reference.hybrid_cross_entropy(document)}


def _cohesion(words: Words, _tasks: Tasks) -> Values:
    document, previous, content = (
        words.document,
        words.content_uses.previous,
        words.content.by_essay,
    )
    sentence, sentences = document.sentence_of[words.content.tokens], document.sentences_by_essay
    gaps = np.where(previous >= 0, sentence - sentence[previous], -1)
    is_linked = np.zeros(document.sentence_count, np.bool_)
    is_linked[sentence[gaps == 1]] = True
    firsts, runs = words.spoken_by_essay.runs(3)
    different = runs.varieties(runs_of(words.hashes[words.spoken], 3)[firsts])
    return {
        "linked_sentences": share(sentences.sums(is_linked), sentences.sizes - 1),
        "distant_links": content.means(gaps > 3),
        "repeats_in_sentence": content.means(gaps == 0) ** 0.5,
        "repeated_phrases": share(runs.sizes - different, runs.sizes) ** 0.5,
    }


def _layout(words: Words, _tasks: Tasks) -> Values:
    paragraphs = words.document.paragraphs_by_essay.sums(words.is_prose)
    return {
        "paragraphs": np.log1p(np.minimum(paragraphs, _MOST_PARAGRAPHS)),
        "quoted": words.by_essay.means(find_quotations(words.document)) ** 0.5,
    }


def _roles(words: Words, _tasks: Tasks) -> Values:
    structures = find_structures(words.document)
    return {
        f"has_{role}": np.array([role in structure.roles for structure in structures], float)
        for role in (Role.INTRODUCTION, Role.CONCLUSION)
    }


def _errors(words: Words, tasks: Tasks) -> Values:
    document, count = words.document, words.spoken_by_essay.sizes
    found = count_each(document, tasks)
    values = {f"{kind}_errors": share(found[kind], count) ** 0.5 for kind in KINDS}
    small = document.word_rows[document.sentence_bounds[:-1]].column(_begins_small, np.bool_)
    return values | {"lower_case_starts": document.sentences_by_essay.means(small) ** 0.5}


def _paper_errors(words: Words, _tasks: Tasks) -> Values:
    finders = {"misspellings": paper.misspelt, "split_compounds": paper.split_up}
    return {
        name: share(words.by_essay.among(find(words.document)).sizes, words.spoken_by_essay.sizes)
        for name, find in finders.items()
    }


def _task_relation(words: Words, tasks: Tasks) -> Values:
    shared = words.shared_with(tasks)
    return {
        "task_coverage": share(shared, words.task_sizes(tasks)) ** 0.5,
        "task_share": share(shared, words.content_sizes),
    }


def _tally(groups: Groups, classes: Ints, count: int) -> Ints:
    """Group × class."""
    cells = groups.owners * count + classes
    return np.bincount(cells, minlength=len(groups) * count).reshape(-1, count)


def _begins_small(word: str) -> bool:
    return word[0].islower()


_FAMILIES: tuple[Family, ...] = (
    _length, _vocabulary, _parts_of_speech, _sentences, _phrasing, _hybrid_ngrams, _cohesion,
    _layout, _roles, _errors, _paper_errors, _task_relation,
)  # fmt: skip


@cache
def _families_for(names: tuple[str, ...], language: Language) -> list[Family]:
    nothing = Words(language.parse(""))
    return [family for family in _FAMILIES if not family(nothing, [""]).keys().isdisjoint(names)]
