"""Advice on what comes twice, or runs too long."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from rapidfuzz import fuzz

from secondreader.arrays import Mask
from secondreader.document import Document, Kind, Pos, pos_table
from secondreader.feedback.advice.draft import Draft, advice
from secondreader.feedback.result import Advice
from secondreader.feedback.roots import word_list
from secondreader.translation import _

# Lengths are in English words; a pack's `length_ratio` scales them. Longer texts are written for
# more practised readers, so the limits rise from the first figure to the second.
TEXT_LENGTHS = (500, 2500)
LONG_SENTENCE = (62, 76)
LONG_PARAGRAPH = (250, 450)
SHORTEST_REPEAT = (5, 8)
SHORTEST_NEAR_REPEAT = 9
NEAR_REPEAT = 80  # per cent alike, word by word
MOST_ALIKE = 10  # earlier sentences to compare with, which keeps the work linear
PAUSES = (";", ":", "•")

_VERBS = pos_table(Pos.VERB, Pos.AUX)


def check_repetition(draft: Draft) -> Iterator[Advice]:
    if draft.is_story:  # where a refrain is a device
        return
    sentences = draft.document.sentences
    for later, earlier in _repeats(draft).items():
        first, again = sentences[earlier], sentences[later]
        numbers = {"first": draft.number_at(first), "second": draft.number_at(again)}
        yield advice(
            "repeated_sentence",
            _("Paragraph {first} says {opening} twice.", opening=draft.opening(again), **numbers)
            if numbers["first"] == numbers["second"]
            else _(
                "{opening} in paragraph {second} repeats a sentence in paragraph {first}.",
                opening=draft.opening(again),
                **numbers,
            ),
            _("Your reader may wonder whether they have missed something new."),
            _("Where does it do most good, and what could you say in the other place?"),
            [again, first],
            subject=draft.opening(first),
        )


def _repeats(draft: Draft) -> dict[int, int]:
    """The earlier sentence that each repeating one repeats.

    They may differ in small words only: sentences built alike about different things are parallel.
    """
    document = draft.document
    bounds = document.sentence_bounds
    prints = draft.fingerprints * (document.is_word & ~document.is_stop)
    sums = np.add.reduceat(prints, bounds[:-1]).tolist() if len(prints) else []
    if len(set(sums)) == len(sums):
        return {}
    alike: defaultdict[int, list[int]] = defaultdict(list)
    pairs, shortest = {}, _limit(draft, SHORTEST_REPEAT)
    for later, total in enumerate(sums):
        role = draft.paragraphs[document.paragraph_of_sentence[later]].role
        if role not in ("introduction", "body", "conclusion"):  # a summary is meant to repeat
            continue
        tokens = bounds[later : later + 2]
        for earlier in alike[total][:MOST_ALIKE]:
            first, again = draft.words_in(*bounds[earlier : earlier + 2]), draft.words_in(*tokens)
            is_exact = first == again and len(again) >= shortest
            # A conclusion may restate a point.
            is_repeat = is_exact or (role == "body" and _is_near(draft, first, again))
            are_lines = _stands_alone(document, earlier) and _stands_alone(document, later)
            if is_repeat and not are_lines and _is_own_statement(draft, slice(*tokens)):
                pairs[later] = earlier
                break
        alike[total].append(later)
    return pairs


def _stands_alone(document: Document, sentence: int) -> bool:
    """As a caption, an example or an item in a list does."""
    paragraph = int(document.paragraph_of_sentence[sentence])
    return document.sentences[sentence] == document.paragraphs[paragraph]


def _is_near(draft: Draft, first: list[str], again: list[str]) -> bool:
    return (
        len(again) >= SHORTEST_NEAR_REPEAT
        and fuzz.ratio(first, again) >= NEAR_REPEAT
        and word_list(draft.document.language, "contrasts").isdisjoint(set(first) ^ set(again))
    )


def _is_own_statement(draft: Draft, tokens: slice) -> bool:
    """Not a quotation that is looked at again, nor a lead-in or a row of figures."""
    document = draft.document
    is_word, kinds = document.is_word[tokens], document.kinds[tokens]
    return bool(
        _VERBS[document.pos[tokens]].any()
        and document.words[tokens.stop - 1] != ":"
        and not draft.content.is_quoted[tokens][is_word].all()
        and 2 * np.count_nonzero(kinds == Kind.WORD) > len(kinds)
    )


def check_paragraph_length(draft: Draft) -> Iterator[Advice]:
    limit = _limit(draft, LONG_PARAGRAPH)
    long = [p for p in draft.prose if p.words > limit and p.role != "summary"]
    for paragraph in sorted(long, key=lambda paragraph: -paragraph.words):
        yield advice(
            "long_paragraph",
            _("Your whole text is one paragraph of {words} words.", words=paragraph.words)
            if len(draft.prose) == 1
            else _(
                "Paragraph {number}, {opening}, has {words} words.",
                number=paragraph.number,
                opening=draft.opening(paragraph),
                words=paragraph.words,
            ),
            _("A new paragraph gives your reader a pause, and shows that something new begins."),
            _("Where does the time, the place or the speaker change?")
            if draft.is_story
            else _("Where do you move from one point to the next?"),
            [paragraph],
            subject=draft.opening(paragraph),
        )


def check_sentence_length(draft: Draft) -> Iterator[Advice]:
    document, limit = draft.document, _limit(draft, LONG_SENTENCE)
    if document.tokens_by_sentence.sizes.max(initial=0) <= limit:
        return
    own = draft.content.in_prose & (document.kinds == Kind.WORD) & ~draft.content.is_quoted
    lengths = document.tokens_by_sentence.sums(own)
    long = np.flatnonzero(lengths > limit)
    for sentence in long[np.argsort(-lengths[long], kind="stable")].tolist():
        tokens = range(*document.sentence_bounds[sentence : sentence + 2])
        if _longest_stretch(draft, tokens, own[tokens.start : tokens.stop]) > limit:
            span = document.sentences[sentence]
            yield advice(
                "long_sentence",
                _(
                    "The sentence {opening} in paragraph {number} runs to {words} words.",
                    opening=draft.opening(span),
                    number=draft.number_at(span),
                    words=len(draft.words_in(tokens.start, tokens.stop)),
                ),
                _("By its end, your reader may have lost hold of how it began."),
                _("Read it aloud. Where does one thought end and the next begin?"),
                [span],
                subject=draft.opening(span),
            )


def _longest_stretch(draft: Draft, tokens: range, counts: Mask) -> int:
    """In words, between pauses, and leaving out brackets."""
    document = draft.document
    longest = length = depth = 0
    for token, is_counted in zip(tokens, counts.tolist(), strict=True):
        word = document.words[token]
        depth = max(depth + (word == "(") - (word == ")"), 0)
        length = 0 if word in PAUSES and not depth else length + (is_counted and not depth)
        longest = max(longest, length)
    return longest


def _limit(draft: Draft, limits: tuple[int, int]) -> float:
    ratio = draft.document.language.table("advice").get("length_ratio", 1)
    (short, long), (lowest, highest) = TEXT_LENGTHS, limits
    grown = min(max(draft.words - short, 0), long - short)
    return float(ratio * ((highest - lowest) / (long - short) * grown + lowest))
