"""Key words and key phrases, by a learned ranking or by OpenEssayist's graph."""

from dataclasses import dataclass

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.document import Span
from secondreader.errors import UserError
from secondreader.feedback import word_graph
from secondreader.feedback.candidates import Candidates, find_candidates, noun_phrases
from secondreader.feedback.content import Content
from secondreader.feedback.term_ranking import is_doubtful, phrase_scores, word_scores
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
    if method not in METHODS:
        raise UserError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    if not content.terms:
        return KeyTerms([], [])
    if method == "default":
        words = _key_words(content, word_scores(content))
        phrases = noun_phrases(content)
        scores = phrase_scores(content, phrases, ranking)
    else:
        centrality = word_graph.CENTRALITIES[method](content)
        words = _key_words(content, centrality)
        is_key = np.isin(content.term_of, [content.index[word.text] for word in words])
        phrases = find_candidates(content, is_key, is_key)
        # Runs of key words come first, by their uses and summed scores, and then the words alone.
        running = np.append(0.0, centrality[content.term_of].cumsum()) / centrality.max()
        starts, lengths = phrases.starts[phrases.firsts], phrases.lengths[phrases.firsts]
        sums = (running[starts + lengths] - running[starts]).round(9)
        scores = np.where(lengths > 1, 1 + sums * np.bincount(phrases.owners), sums)
    return KeyTerms(words, _key_phrases(content, phrases, scores))


def _key_words(content: Content, scores: Floats) -> list[KeyTerm]:
    """The terms down to the elbow of their scores."""
    order = (-scores).argsort(kind="stable")
    ranked = scores[order]
    wanted = min(max(word_graph.elbow(ranked), FEWEST_WORDS), MOST_WORDS)
    words: list[KeyTerm] = []
    for term, score in zip(order[:wanted].tolist(), ranked[:wanted].tolist(), strict=True):
        lemma = content.terms[term]
        tokens = content.tokens_of(lemma)
        hosts = set(content.term_of[tokens].tolist())
        if term in hosts or len(hosts) > 1:  # part of just one compound, which speaks for itself
            spans = _spans(content, tokens, 1)
            words.append(KeyTerm(lemma, score / float(ranked[0]), spans, (lemma,)))
    return words


def _key_phrases(content: Content, phrases: Candidates, scores: Floats) -> list[KeyTerm]:
    """The best candidates. Those that add nothing come last, and only to make up the number."""
    chosen: list[tuple[Ints, int, float]] = []
    spare: list[tuple[Ints, int, float]] = []
    taken: set[int] = set()  # tokens
    for candidate in (-scores).argsort(kind="stable")[: 10 * MOST_PHRASES].tolist():
        starts = phrases.starts[phrases.owners == candidate]
        length = int(phrases.lengths[phrases.firsts[candidate]])
        uses = [range(start, start + length) for start in starts.tolist()]
        overlapping = sum(not taken.isdisjoint(use) for use in uses)
        if overlapping > OVERLAP * len(uses) or is_doubtful(content, uses[0]):
            spare.append((starts, length, 0.0))
            continue
        chosen.append((starts, length, float(scores[candidate])))
        if len(chosen) == MOST_PHRASES:
            break
        if length > 1:
            taken.update(*uses)
    chosen += spare[: max(FEWEST_PHRASES - len(chosen), 0)]
    best = max((score for _starts, _length, score in chosen), default=0.0) or 1.0
    return [_phrase(content, starts, length, score / best) for starts, length, score in chosen]


def _phrase(content: Content, starts: Ints, length: int, score: float) -> KeyTerm:
    document = content.document
    uses = starts.tolist()
    lemmas = tuple(document.lemmas[uses[0] : uses[0] + length])
    forms = [" ".join(document.lower[start : start + length]) for start in uses[:20]]
    form = max(forms, key=lambda form: (forms.count(form), -len(form)))
    # Capitals are kept only if the phrase never goes without them.
    text = max(
        " ".join(document.words[start : start + length])
        for start, own in zip(uses, forms, strict=False)
        if own == form
    )
    if length == 1:  # with its other word classes, and the compounds that it is part of
        starts = content.tokens_of(lemmas[0])
    return KeyTerm(text, score, _spans(content, starts, length), lemmas)


def _spans(content: Content, starts: Ints, length: int) -> tuple[Span, ...]:
    document = content.document
    spans = map(
        Span, document.starts[starts].tolist(), document.ends[starts + (length - 1)].tolist()
    )
    if length == 1:
        return tuple(spans)
    apart: list[Span] = []
    for span in spans:  # "bus school bus" overlaps itself in "bus school bus school bus"
        if not apart or span.start >= apart[-1].end:
            apart.append(span)
    return tuple(apart)
