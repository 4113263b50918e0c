"""Advice on the introduction and the conclusion."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

import numpy as np

from secondreader.arrays import distinct, look_up, runs_of
from secondreader.document import Pos, pos_table
from secondreader.feedback.advice.draft import Draft, advice
from secondreader.feedback.labels import listed_terms
from secondreader.feedback.result import Advice, Paragraph
from secondreader.feedback.roots import is_among, roots_in, word_list
from secondreader.structure import Role
from secondreader.translation import _, later

SHORTEST_TEXT = 200  # words; in less, shares and key ideas mean little
LARGEST_SHARE = 0.42
SMALLEST_SHARE = 0.04
FEWEST_WORDS = 16
NAMED_IDEAS = 3
MUCH = 3  # uses
NEW_TERMS, NEW_SHARE, NEW_RARITY = 5, 0.6, 0.45
REPEATED_SHARE, REPEATED_RUN = 0.7, 4

_NOUNS = pos_table(Pos.NOUN, Pos.PROPN)

OPENING_QUESTIONS = {
    "argumentative": later("What is the issue, and where do you stand on it?"),
    "expository": later("What will you explain, and why is it worth knowing?"),
    "report": later("What did you set out to find, and how is the report laid out?"),
}
CLOSING_QUESTIONS = {
    "argumentative": later(
        "What should your reader think or do, now that you have made your case?"
    ),
    "expository": later("What is the main thing that your reader should now understand?"),
    "report": later("What did you find, and what follows from it?"),
}


def check_framing(draft: Draft) -> Iterator[Advice]:
    if draft.is_story or not draft.part("body"):
        return
    yield from _missing(draft)
    if draft.words < SHORTEST_TEXT:
        return
    if introduction := draft.part("introduction"):
        yield from _introduction(draft, introduction)
    if conclusion := draft.part("conclusion"):
        yield from _conclusion(draft, conclusion)


def _missing(draft: Draft) -> Iterator[Advice]:
    structure, first, last = draft.content.structure, draft.part("body")[0], draft.part("body")[-1]
    if structure.lacks_introduction:
        yield advice(
            "missing_introduction",
            _(
                "Your text seems to go straight into its subject: {opening}",
                opening=draft.opening(first),
            ),
            _("An introduction tells your reader what to expect, which makes the rest easier."),
            _(OPENING_QUESTIONS[draft.genre]),
            [first],
        )
    if structure.lacks_conclusion:
        yield advice(
            "missing_conclusion",
            _(
                "Your text seems to stop after its last point, in paragraph {number}: {opening}",
                number=last.number,
                opening=draft.opening(last),
            ),
            _("Without a conclusion, your reader has to work out what it all adds up to."),
            _(CLOSING_QUESTIONS[draft.genre]),
            [last],
        )


def _introduction(draft: Draft, part: list[Paragraph]) -> Iterator[Advice]:
    words = sum(paragraph.words for paragraph in part)
    size = _("The introduction has {words} of your {total} words.", words=words, total=draft.words)
    if _is_long(draft, words):
        reason = _("Your reader waits a long time for the main part.")
        question = _("What must be said at the start, and what could wait until later?")
        yield advice("introduction_length", size, reason, question, part)
    elif _is_short(draft, part):
        reason = _("That gives your reader little time to see what the text is about.")
        yield advice("introduction_length", size, reason, _(OPENING_QUESTIONS[draft.genre]), part)
    elif _lacks_ideas(draft, "introduction"):
        yield advice(
            "introduction_ideas",
            _(
                "The main part says much about {terms}, but the introduction does not name them.",
                terms=listed_terms(draft.named(_main_ideas(draft), NAMED_IDEAS)),
            ),
            _("Your reader uses the introduction to know what to look for."),
            _("If these are your main ideas, how could the introduction point ahead to them?"),
            part,
        )


def _conclusion(draft: Draft, part: list[Paragraph]) -> Iterator[Advice]:
    words = sum(paragraph.words for paragraph in part)
    size = _("The conclusion has {words} of your {total} words.", words=words, total=draft.words)
    closing_question = _(CLOSING_QUESTIONS[draft.genre])
    if _is_short(draft, part):
        reason = _("That is little room to draw your points together.")
        yield advice("conclusion_length", size, reason, closing_question, part)
        return
    if _is_long(draft, words):
        reason = _("In a long ending, your main message is harder to pick out.")
        question = _("Does some of it belong in the main part?")
        yield advice("conclusion_length", size, reason, question, part)
    if _lacks_ideas(draft, "conclusion"):
        yield advice(
            "conclusion_ideas",
            _(
                "The main part says much about {terms}, but the conclusion does not name them.",
                terms=listed_terms(draft.named(_main_ideas(draft), NAMED_IDEAS)),
            ),
            _("The conclusion is what your reader will remember best."),
            _("If these are your main ideas, what do you want to say about them at the end?"),
            part,
        )
    # A report's conclusion is the place for recommendations, which are new by nature.
    if draft.genre != "report" and (terms := _new_terms(draft)):
        yield advice(
            "conclusion_new_ideas",
            _(
                "The conclusion brings in {terms}, which you have not mentioned before.",
                terms=listed_terms(draft.named(terms, NAMED_IDEAS)),
            ),
            _("A new point at the very end gets no room to be explained."),
            _("Is this a wider view of what you have shown, or a point for the main part?"),
            part,
        )
    elif _repeated_share(draft) >= REPEATED_SHARE:
        yield advice(
            "conclusion_repeats",
            _("Most of the conclusion repeats earlier sentences in the same words."),
            _("Your reader has just read them, and now wants to know what they add up to."),
            closing_question,
            part,
        )


def _is_long(draft: Draft, words: int) -> bool:
    return words > LARGEST_SHARE * draft.words


def _is_short(draft: Draft, part: list[Paragraph]) -> bool:
    """A single short sentence, among paragraphs far longer. A line without a stop is a heading."""
    words = sum(paragraph.words for paragraph in part)
    usual = median(paragraph.words for paragraph in draft.part("body"))
    is_sentence = len(part) == 1 and draft.text_of(part[0]).endswith((".", "!", "?"))
    return is_sentence and words < min(FEWEST_WORDS, SMALLEST_SHARE * draft.words, usual / 3)


def _lacks_ideas(draft: Draft, role: str) -> bool:
    """A tiny part of a long text may be only a motto, or the end of a longer part."""
    is_sizeable = sum(p.words for p in draft.part(role)) >= SMALLEST_SHARE * draft.words
    return is_sizeable and len(_main_ideas(draft)) >= NAMED_IDEAS and not draft.ideas_in[role]


def _main_ideas(draft: Draft) -> list[str]:
    content = draft.content
    return [idea for idea in draft.key_ideas if content.counts[content.index[idea]] >= MUCH]


def _new_terms(draft: Draft) -> list[str]:
    """The conclusion's uncommon nouns that are new, weightiest first, if they dominate it."""
    content, document = draft.content, draft.document
    here = draft.uses_in("conclusion")
    tokens = distinct(content.tokens[here])
    tokens = tokens[
        _NOUNS[document.pos[tokens]] & content.is_own[tokens] & (content.term_of[tokens] >= 0)
    ]
    tokens = tokens[content.rarity[content.term_of[tokens]] >= NEW_RARITY]
    fewest = max(NEW_TERMS, NEW_SHARE * len(tokens))
    uses = np.bincount(content.term_ids[here], minlength=len(content.terms))
    tokens = tokens[(uses == content.counts)[content.term_of[tokens]]]
    if len(tokens) < fewest:
        return []
    earlier, language = roots_in(content, ~here), document.language
    new = Counter(
        term
        for token in tokens.tolist()
        if (term := content.terms[content.term_of[token]])
        not in word_list(language, "about_writing")
        and language.dictionary.knows(document.words[token])  # else it may be an old one, misspelt
        and not is_among(language, term, earlier)
    )
    if new.total() < fewest:
        return []
    return sorted(new, key=lambda term: -new[term] * content.rarity[content.index[term]])


def _repeated_share(draft: Draft) -> float:
    """Of the conclusion's words, the share in runs that the introduction or main part has too."""
    content, is_word = draft.content, draft.document.is_word
    earlier, here = (
        runs_of(
            draft.fingerprints[content.paragraphs(*roles)[draft.document.paragraph_of] & is_word],
            REPEATED_RUN,
        )
        for roles in ((Role.INTRODUCTION, Role.BODY), (Role.CONCLUSION,))
    )
    if not len(here):
        return 0.0
    is_covered = np.convolve(look_up(np.sort(earlier), here)[1], np.ones(REPEATED_RUN)) > 0
    return np.count_nonzero(is_covered) / len(is_covered)
