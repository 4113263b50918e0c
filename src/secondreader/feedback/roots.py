"""Finding a term in any of its forms: "bullying" in "bullied", "mobbning" in "mobbad"."""

from functools import cache, lru_cache

from secondreader.arrays import Mask
from secondreader.feedback.content import Content
from secondreader.language import Language
from secondreader.language.tokens import WORD_CACHE

SHORTEST_ROOT = 4


@cache
def word_list(language: Language, name: str) -> frozenset[str]:
    """One of the lists in the pack's advice.toml; empty if the pack has none."""
    return frozenset(language.table("advice").get(name, "").split())


@lru_cache(WORD_CACHE)
def root(language: Language, lemma: str) -> str:
    """The lemma without its longest derivational ending."""
    endings = word_list(language, "endings")
    cuts = (cut for cut in range(SHORTEST_ROOT, len(lemma)) if lemma[cut:] in endings)
    return lemma[: next(cuts, None)]


def roots_in(content: Content, uses: Mask) -> set[str]:
    """Of the terms at the chosen ones of `content.tokens`."""
    language, terms = content.document.language, content.terms
    return {root(language, terms[term]) for term in set(content.term_ids[uses].tolist())}


def is_among(language: Language, lemma: str, roots: set[str]) -> bool:
    """Lenient, since advice about a word that is in fact there costs trust."""
    own = root(language, lemma)
    return (
        own in roots
        or any(own[:cut] in roots for cut in range(max(SHORTEST_ROOT, len(own) - 2), len(own)))
        or (len(own) >= SHORTEST_ROOT and any(other.startswith(own) for other in roots))
    )
