"""Key words and key phrases, by a learned ranking or by OpenEssayist's graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.document import Span, spans
from secondreader.errors import UserError
from secondreader.feedback import word_graph
from secondreader.feedback.candidates import Candidates, find_candidates, noun_phrases
from secondreader.feedback.content import Content
from secondreader.feedback.term_ranking import doubtful, phrase_scores, run_scores, word_scores
from secondreader.groups import Groups
from secondreader.network import Network

METHODS = ("default", "betweenness", "pagerank")
FEWEST_WORDS, MOST_WORDS = 5, 30
FEWEST_PHRASES, MOST_PHRASES = 10, 15
OVERLAP = 0.7  # a phrase with more of its uses inside better phrases adds nothing


@dataclass(frozen=True)
class KeyTerm:
    text: str  # a word's lemma, or a phrase as it is most often written
    score: float  # from 0 to 1
    spans: tuple[Span, ...]
    lemmas: tuple[str, ...]

    @property
    def count(self) -> int:
        return len(self.spans)


@dataclass(frozen=True)
class KeyTerms:
    """Best first."""

    words: list[KeyTerm]
    phrases: list[KeyTerm]


def find_key_terms(
    content: Content, method: str = "default", ranking: Network | None = None
) -> KeyTerms:
    """`ranking` stands in for the shipped one, by which the default method orders phrases."""
    return key_terms_of_each(content, method, ranking)[0]


def key_terms_of_each(
    content: Content, method: str, ranking: Network | None = None
) -> list[KeyTerms]:
    if method not in METHODS:
        raise UserError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    if not content.terms:
        return [KeyTerms([], []) for _essay in content.structures]
    uses = _Uses(content)
    if method == "default":
        weights = word_scores(content)
        keys, phrases = _key_words(uses, weights), noun_phrases(content)
        scores = phrase_scores(content, phrases, ranking)
    else:
        centrality = word_graph.CENTRALITIES[method]
        weights = np.concatenate([centrality(own) for own in content.essays if own.terms])
        keys = _key_words(uses, weights)
        is_key = np.isin(content.term_of, keys)
        phrases = find_candidates(content, is_key, is_key)
        scores = run_scores(content, phrases, weights)

    by_essay = content.terms_by_essay
    shares = weights[keys] / by_essay.maxima(weights)[by_essay.owners[keys]]
    words = [
        KeyTerm(content.terms[term], share, uses.of_term(term), (content.terms[term],))
        for term, share in zip(keys.tolist(), shares.tolist(), strict=True)
    ]
    own_words = by_essay.among(np.sort(keys)).split(words)
    return list(map(KeyTerms, own_words, _key_phrases(uses, phrases, scores)))


class _Uses:
    """Where terms and phrases stand in their essays, and how they are written."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.by_term = Groups.of_sizes(content.counts)
        self.tokens = content.tokens[content.term_ids.argsort(kind="stable")]
        document = content.document
        offsets = document.tokens_by_essay.spread(document.offsets)
        self._starts, self._ends = document.starts - offsets, document.ends - offsets
        self._spans = spans(self._starts[self.tokens], self._ends[self.tokens])
        self._bounds = self.by_term.bounds.tolist()

    def of_term(self, term: int) -> tuple[Span, ...]:
        """With its other word classes, and the compounds that it is part of."""
        return tuple(self._spans[self._bounds[term] : self._bounds[term + 1]])

    def phrase(self, starts: list[int], length: int, score: float) -> KeyTerm:
        first = starts[0]
        lemmas = tuple(self.content.document.lemmas[first : first + length])
        if length == 1:
            places = self.of_term(self.content.term_of.item(first))
        else:
            places = tuple(self._apart(starts, length))
        return KeyTerm(self._written(starts[:20], length), score, places, lemmas)

    def _apart(self, starts: list[int], length: int) -> Iterator[Span]:
        """In "bus school bus school bus", the phrase "bus school bus" overlaps itself."""
        reached = 0
        for start in starts:
            if start >= reached:
                reached = start + length
                yield Span(self._starts.item(start), self._ends.item(reached - 1))

    def _written(self, starts: list[int], length: int) -> str:
        """In its commonest form. Capitals are kept only if it never goes without them."""
        words = self.content.document.words
        written = [" ".join(words[start : start + length]) for start in starts]
        if written.count(written[0]) == len(written):
            return written[0]
        forms = list(map(str.lower, written))
        form = max(dict.fromkeys(forms), key=lambda form: (forms.count(form), -len(form)))
        return max(compress(written, map(form.__eq__, forms)))


def _key_words(uses: _Uses, scores: Floats) -> Ints:
    """Each essay's terms down to the elbow of their scores, best first."""
    by_essay, by_term = uses.content.terms_by_essay, uses.by_term
    order = by_essay.ranked(scores)
    wanted = np.clip(word_graph.elbows(scores[order], by_essay), FEWEST_WORDS, MOST_WORDS)
    # A part of just one compound is left out: the compound speaks for itself.
    hosts = uses.content.term_of[uses.tokens]
    stands_out = by_term.maxima(
        (hosts == by_term.owners) | (hosts != by_term.spread(hosts[by_term.firsts]))
    )
    return order.compress((by_essay.places < by_essay.spread(wanted)) & stands_out[order])


def _key_phrases(uses: _Uses, phrases: Candidates, scores: Floats) -> Iterator[list[KeyTerm]]:
    """Each essay's best candidates. Those that add nothing come last, to make up the number."""
    all_starts, bounds = phrases.starts.tolist(), phrases.uses.bounds.tolist()
    lengths, all_scores = phrases.lengths.tolist(), scores.tolist()
    is_doubtful = doubtful(uses.content, phrases).tolist()
    for ranked in phrases.by_essay.split(phrases.by_essay.ranked(scores).tolist()):
        chosen: list[tuple[list[int], int, float]] = []
        spare: list[tuple[list[int], int, float]] = []
        taken: set[int] = set()  # tokens
        for candidate in ranked[: 10 * MOST_PHRASES]:
            starts, length = (
                all_starts[bounds[candidate] : bounds[candidate + 1]],
                lengths[candidate],
            )
            covered = [range(start, start + length) for start in starts]
            overlapping = len(starts) - sum(map(taken.isdisjoint, covered))
            if overlapping > OVERLAP * len(starts) or is_doubtful[candidate]:
                spare.append((starts, length, 0.0))
                continue
            chosen.append((starts, length, all_scores[candidate]))
            if len(chosen) == MOST_PHRASES:
                break
            if length > 1:
                taken.update(*covered)
        chosen += spare[: max(FEWEST_PHRASES - len(chosen), 0)]
        best = (chosen and chosen[0][2]) or 1.0
        yield [uses.phrase(starts, length, score / best) for starts, length, score in chosen]
