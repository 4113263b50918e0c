"""Advice on what the writer was given: the task, the word limit and the sources."""

from collections.abc import Iterator

import numpy as np

from secondreader.document import Span
from secondreader.feedback.advice.draft import Draft, advice
from secondreader.feedback.labels import listed_terms
from secondreader.feedback.result import Advice
from secondreader.structure import passages, shared_words
from secondreader.translation import _, _n

MOST_NAMED = 4
WELL_UNDER = 0.5  # of the word limit
COPIED_WORDS = 8  # in a row; fewer are often just the natural way to say a thing
COPIED_TERMS = 3
BLOCK_QUOTATION = 30  # words, from which a quotation may be set apart instead of marked


def check_task(draft: Draft) -> Iterator[Advice]:
    missing = [term.text for term in draft.task_terms if not term.taken_up][:MOST_NAMED]
    if missing and not draft.is_story:  # a story shows its theme without naming it
        yield advice(
            "task_terms",
            _n(
                "The task mentions {terms}, but the word is not in your own text.",
                "The task mentions {terms}, but these words are not in your own text.",
                len(missing),
                terms=listed_terms(missing),
            ),
            _("Your reader will look for an answer to each part of the task."),
            _("Have you dealt with this in other words? If not, where would it fit?"),
        )


def check_length(draft: Draft) -> Iterator[Advice]:
    limit, words = draft.word_limit, draft.words
    if limit is None:
        return
    if words > limit:
        document = draft.document
        first_over = np.flatnonzero(draft.content.in_prose & document.is_word)[limit]
        sentence = document.sentences[document.sentence_of[first_over]]
        yield advice(
            "word_limit",
            _(
                "Your text has {words} words, not counting headings and references, which is "
                "{over} more than the limit of {limit}. It passes the limit in paragraph {number}.",
                words=words,
                over=words - limit,
                limit=limit,
                number=draft.number_at(sentence),
            ),
            _("Choosing what matters most is part of the task."),
            _("Which passage, anywhere in the text, would your reader miss least?"),
            [sentence],
        )
    elif words < WELL_UNDER * limit:
        yield advice(
            "short_text",
            _("You have used {words} of the {limit} words allowed.", words=words, limit=limit),
            _("A reader can only follow the thinking that you put on the page."),
            _("Which moment would you like your reader to see more clearly?")
            if draft.is_story
            else _("Which of your points most needs an example or an explanation?"),
        )


def check_copying(draft: Draft) -> Iterator[Advice]:
    if not draft.sources:
        return
    document, content = draft.document, draft.content
    shared = np.any([shared_words(document, source, COPIED_WORDS) for source in draft.sources], 0)
    for span in passages(document, shared & content.is_own):
        first, stop = document.starts.searchsorted(span)
        words = int(document.is_word[first:stop].sum())
        terms = int((content.term_of[first:stop] >= 0).sum())
        if (
            words >= COPIED_WORDS
            and terms >= COPIED_TERMS
            and not _is_set_apart(draft, span, words)
        ):
            yield advice(
                "copied_passage",
                _(
                    "Paragraph {number} has {count} words in a row that are the same as in a "
                    "source, without quotation marks: {opening}",
                    number=draft.number_at(span),
                    count=words,
                    opening=draft.opening(span),
                ),
                _("Your reader needs to see which words are yours and which are borrowed."),
                _("Do the exact words matter enough to quote, or can you say it in your own way?"),
                [span],
                subject=draft.opening(span),
            )


def _is_set_apart(draft: Draft, span: Span, words: int) -> bool:
    """A long quotation in a paragraph of its own, after a colon, needs no marks."""
    number = draft.number_at(span)
    return (
        words >= BLOCK_QUOTATION
        and number > 1
        and span.start == draft.prose[number - 1].start
        and draft.text_of(draft.prose[number - 2]).endswith(":")
    )
