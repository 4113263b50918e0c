"""A paragraph that has little to do with the rest of the text.

For each of a paragraph's terms, we ask how much likelier the rest of the essay makes it than
general use does. The mean log ratio is the paragraph's fit. It tells more than a cosine does,
because sharing a rare word counts for far more than sharing a common one.
"""

import re
from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np

from secondreader.arrays import intern
from secondreader.feedback.advice.draft import Draft, advice
from secondreader.feedback.content import Content
from secondreader.feedback.labels import listed_terms
from secondreader.feedback.result import Advice, Paragraph
from secondreader.feedback.roots import root
from secondreader.groups import Groups
from secondreader.translation import _

SHORTEST_PARAGRAPH = 30  # words; a shorter one says too little to judge
SHORTEST_REST, AMPLE_REST = 100, 350  # with few words to share, a weak fit proves little
BLOCK_QUOTATION = 100  # words; a longer one ends in its source
ESSAY_WEIGHT = 0.27  # of the essay's own counts, against general use
# The more paragraphs there are, the lower the weakest falls by chance alone.
THRESHOLD, FALL = 0.62, 0.15
SHORTFALL = 22  # fit times words; a brief paragraph may well miss the subject's words by chance


def check_connection(draft: Draft) -> Iterator[Advice]:
    if draft.is_story or len(draft.prose) < 3:  # a story may change its scene
        return
    document = draft.document
    quoted = np.bincount(document.paragraph_of, draft.content.is_quoted & document.is_word).tolist()
    judged = [
        (paragraph, fit)
        for paragraph, fit, in_quotes in zip(draft.paragraphs, draft.fits, quoted, strict=True)
        if paragraph.number and paragraph.words >= max(SHORTEST_PARAGRAPH, 2 * in_quotes)
    ]
    if len(judged) < 2:
        return
    # It must be weak both in itself and beside the other paragraphs.
    usual = median(fit for _paragraph, fit in judged)
    limit = THRESHOLD * len(judged) ** -FALL * usual
    for paragraph, fit in sorted(judged, key=lambda pair: pair[1]):
        evidence = min((draft.words - paragraph.words) / AMPLE_REST, 1)
        shortfall = (usual - fit) * paragraph.words * evidence
        is_weak = fit**2 < limit * evidence**2 and shortfall >= SHORTFALL
        if is_weak and _should_fit(draft, paragraph) and not _names_subject(draft, paragraph):
            yield _stands_apart(draft, paragraph)


def _should_fit(draft: Draft, paragraph: Paragraph) -> bool:
    """An opening, an ending or a block quotation may reach outside the subject."""
    number = paragraph.number
    is_inner = 1 < number < len(draft.prose) and paragraph.role != "summary"
    is_led_into = number > 1 and draft.document.text[draft.prose[number - 2].end - 1] == ":"
    may_be_quoted = paragraph.words < BLOCK_QUOTATION or draft.text_of(paragraph).endswith(")")
    return (
        (is_inner or paragraph.role == "body")
        and not (is_led_into and may_be_quoted)
        and draft.words - paragraph.words >= SHORTEST_REST
    )


def _names_subject(draft: Draft, paragraph: Paragraph) -> bool:
    """New details about the essay's own subject, or the task's, are no digression."""
    places = map(draft.paragraphs_with, draft.key_ideas[:3])
    if sum(paragraph.number in numbers and len(numbers) > 2 for numbers in places) >= 2:
        return True
    words = set(re.findall(r"\w+", draft.text_of(paragraph).lower()))
    return sum(term.text.lower() in words for term in draft.task_terms) >= 2


def paragraph_fits(content: Content) -> list[list[float]]:
    """For each essay."""
    document, terms = content.document, content.terms_by_essay
    roots = intern(map(partial(root, document.language), content.terms))[1]
    kin = terms.uses(roots)
    root_of = np.empty(len(roots), np.intp)  # its first term stands for a root
    root_of[kin.rows] = kin.by_key.spread(kin.rows[kin.by_key.firsts])
    frequency = np.zeros(len(roots))
    np.maximum.at(frequency, root_of, 10 ** (-2 - 5 * content.rarity))  # in general use
    in_prose = content.in_prose[content.tokens]
    tokens, used = content.tokens[in_prose], root_of[content.term_ids[in_prose]]

    cells, here = np.unique(document.paragraph_of[tokens] * len(roots) + used, return_counts=True)
    rows, columns = np.divmod(cells, max(len(roots), 1))
    elsewhere = np.bincount(used)[columns] - here
    paragraphs, sizes = (
        document.paragraphs_by_essay,
        document.tokens_by_paragraph.among(tokens).sizes,
    )
    rest = np.maximum(paragraphs.spread(paragraphs.sums(sizes)) - sizes, 1)[rows]
    gains = np.log1p(ESSAY_WEIGHT * elsewhere / rest / frequency[columns])
    by_paragraph = Groups.of_sizes(np.bincount(rows, minlength=document.paragraph_count))
    return paragraphs.split(by_paragraph.means(gains).tolist())


def _stands_apart(draft: Draft, paragraph: Paragraph) -> Advice:
    absent = (i for i in draft.key_ideas if paragraph.number not in draft.paragraphs_with(i))
    ideas = draft.named(absent, 2)
    return advice(
        "unconnected_paragraph",
        _(
            "Paragraph {number}, {opening}, shares few words with the rest of your text.",
            number=paragraph.number,
            opening=draft.opening(paragraph),
        ),
        _("Your reader may not see why it is there."),
        _(
            "What does it have to do with {terms}? Could a sentence make that clear?",
            terms=listed_terms(ideas),
        )
        if ideas
        else _("What does it add to your main point? Could a sentence make that clear?"),
        [paragraph],
        subject=draft.opening(paragraph),
    )
