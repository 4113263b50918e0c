"""How the paragraphs connect: for each, the others that it shares most terms with."""

from typing import NamedTuple

import numpy as np

from secondreader.arrays import Floats, Ints, changes
from secondreader.feedback.content import Content
from secondreader.feedback.result import Link
from secondreader.groups import Groups
from secondreader.structure.roles import PROSE

MOST_PARTS = 40  # beyond which neighbouring paragraphs are taken together
LINKS_EACH = 2
WEAKEST = 0.06
TERMS_EACH = 3


class Links(NamedTuple):
    links: tuple[Link, ...]
    paragraphs_per_part: int


def find_links(content: Content) -> list[Links]:
    """For each essay."""
    document = content.document
    prose = content.paragraphs(*PROSE).nonzero()[0]
    by_essay = document.paragraphs_by_essay.among(prose)
    sizes = np.maximum(-(-by_essay.sizes // MOST_PARTS), 1)
    parts = Groups.of_sizes(-(-by_essay.sizes // sizes))
    part_of = np.zeros(document.paragraph_count, np.intp)
    part_of[prose] = by_essay.spread(parts.firsts) + by_essay.places // by_essay.spread(sizes)

    firsts, seconds, terms, shares = _shared_terms(content, part_of)
    by_pair = Groups.opened_by(changes(firsts) | changes(seconds))
    firsts, seconds = firsts[by_pair.firsts], seconds[by_pair.firsts]
    cosines = by_pair.sums(shares).round(3)
    chosen = _closest(firsts, seconds, cosines)
    numbers = parts.places * parts.spread(sizes) + 1  # of each part's first paragraph
    named = (
        terms[first:stop][:TERMS_EACH].tolist()
        for first, stop in zip(
            by_pair.firsts[chosen].tolist(), by_pair.bounds[chosen + 1].tolist(), strict=True
        )
    )
    links = map(
        Link,
        *(
            column.tolist()
            for column in (numbers[firsts[chosen]], numbers[seconds[chosen]], cosines[chosen])
        ),
        (tuple(map(content.terms.__getitem__, own)) for own in named),
    )
    return list(
        map(Links, map(tuple, parts.among(firsts[chosen]).split(list(links))), sizes.tolist())
    )


def _shared_terms(content: Content, part_of: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """Each pair of parts, with the terms that both have and their shares of the cosine."""
    in_prose, width = content.in_prose[content.tokens], max(len(part_of), 1)
    parts = part_of[content.document.paragraph_of[content.tokens[in_prose]]]
    cells, uses = np.unique(content.term_ids[in_prose] * width + parts, return_counts=True)
    terms, parts = np.divmod(cells, width)
    weights = np.sqrt(uses) * content.rarity[terms]
    weights /= np.sqrt(np.bincount(parts, weights**2))[parts]

    partners = Groups.of_sizes(Groups.opened_by(changes(terms)).remaining)
    earlier = partners.owners
    later = earlier + partners.places + 1
    shares = weights[earlier] * weights[later]
    order = np.lexsort([-shares, parts[earlier] * width + parts[later]])
    earlier, later = earlier[order], later[order]
    return parts[earlier], parts[later], terms[earlier], shares[order]


def _closest(firsts: Ints, seconds: Ints, cosines: Floats) -> Ints:
    """The pairs that are among the best of one of their parts."""
    own, other = np.concatenate([firsts, seconds]), np.concatenate([seconds, firsts])
    order = np.lexsort([other, np.tile(-cosines, 2), own])
    is_chosen = np.zeros(len(order), np.bool_)
    is_chosen[order] = Groups.opened_by(changes(own[order])).places < LINKS_EACH
    return (is_chosen.reshape(2, -1).any(axis=0) & (cosines >= WEAKEST)).nonzero()[0]
