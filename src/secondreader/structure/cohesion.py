"""How a paragraph's lemmas recur: an introduction's come back, and a conclusion's are old."""

from dataclasses import dataclass

import numpy as np

from secondreader.arrays import Floats, Ints, Mask, changes
from secondreader.document import Document
from secondreader.groups import Groups


@dataclass(frozen=True)
class _Mentions:
    """A row for each lemma of each paragraph. Those of one lemma in one essay lie together."""

    by_lemma: Groups
    paragraphs: Ints  # counted among the chosen ones
    in_head: Mask  # the paragraph's first sentence
    in_tail: Mask  # and its last


def cohesion(document: Document, paragraphs: Ints) -> Floats:
    """A row of shares for each of the paragraphs, which are taken as their whole essay."""
    by_essay, mentions = document.paragraphs_by_essay.among(paragraphs), _read(document, paragraphs)
    by_lemma, row = mentions.by_lemma, mentions.paragraphs
    head, tail = mentions.in_head, mentions.in_tail
    counts = by_essay.spread(by_essay.sizes)
    place, count = by_essay.places[row], counts[row]
    holders = by_lemma.spread(by_lemma.sizes)
    first, last = (by_lemma.spread(place[at]) for at in (by_lemma.firsts, by_lemma.bounds[1:] - 1))

    shared = holders > 1
    common = holders > np.maximum(2, count * 0.4)
    particular = shared & ~common
    edge = 1 + (count - 1) // 7
    seen = place > first
    before = seen & (by_lemma.before(place) == place - 1)
    opening = particular & seen & (first == 0)
    spread = np.floor(1000 * np.log(holders))  # whole numbers, whose sum is the same in any order

    def totals(*columns: Mask | Floats) -> Floats:
        return np.array([np.bincount(row, column, len(paragraphs)) for column in columns])

    words, in_head, in_tail, generality = totals(holders > 0, head, tail, spread)
    of_paragraph = totals(
        *(shared, seen, common, shared & (first < edge), shared & (last >= count - edge)),
        *(before, particular & before, particular & by_lemma.after(before)),
        *(particular & (last == count - 1) & (place < last), opening),
    )
    of_paragraph = np.insert(of_paragraph, 5, generality / 1000 / np.log(counts), axis=0)
    of_head = totals(
        head & shared, head & before, head & before & by_lemma.before(tail), head & opening
    )
    all_common, all_spread = (
        by_essay.spread(by_essay.sums(column)) for column in totals(common & ~seen, spread * ~seen)
    )
    # Where in the body each lemma is used: a paragraph that sums up touches many such places.
    last_but_one = by_lemma.spread(place[by_lemma.bounds[1:] - 2 + (by_lemma.sizes == 1)])
    home = np.where((last == count - 1) & (last_but_one > 0), last_but_one, last)
    pairs = np.sort((row * len(paragraphs) + home).compress(particular))
    homes = np.bincount(pairs[changes(pairs)] // len(paragraphs), minlength=len(paragraphs))
    columns = [
        *(of_paragraph / (words + 2)),
        *(of_head / (in_head + 1)),
        *(totals(common, common & head, common & tail) / (all_common + 1)),
        *(totals(tail & shared) / (in_tail + 1)),
        homes / np.minimum(counts, 10),
        generality / (all_spread + 1000),
    ]
    return np.array(columns).T


def _read(document: Document, paragraphs: Ints) -> _Mentions:
    row_of = np.full(document.paragraph_count, -1)
    row_of[paragraphs] = np.arange(len(paragraphs))
    rows = document.tokens_by_paragraph.spread(row_of)
    tokens = (document.is_word & ~document.is_stop & (rows >= 0)).nonzero()[0]
    uses = document.tokens_by_essay.among(tokens).uses(document.lemma_rows.rows[tokens])
    tokens = tokens[uses.rows]
    by_mention = Groups.opened_by(uses.is_first | changes(rows[tokens]))
    firsts, lasts = tokens[by_mention.firsts], tokens[by_mention.bounds[1:] - 1]
    own = document.paragraph_of[firsts]
    return _Mentions(
        Groups.opened_by(uses.is_first[by_mention.firsts]),
        rows[firsts],
        document.sentence_of[firsts] == document.paragraph_bounds[own],
        document.sentence_of[lasts] == document.paragraph_bounds[own + 1] - 1,
    )
