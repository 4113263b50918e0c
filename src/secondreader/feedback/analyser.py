"""From a text to its feedback."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from secondreader.document import Document, Span
from secondreader.errors import LanguageError, UserError
from secondreader.feedback.advice import Draft, advise, find_strength
from secondreader.feedback.advice.connection import paragraph_fits
from secondreader.feedback.advice.patterns import ONE_WORD
from secondreader.feedback.content import Content, content_of_each
from secondreader.feedback.key_sentences import KeySentences, key_sentences_of_each
from secondreader.feedback.key_terms import KeyTerms, key_terms_of_each
from secondreader.feedback.labels import GENRES
from secondreader.feedback.links import Links, find_links
from secondreader.feedback.result import Error, Feedback, KeyPhrase, KeyWord, Paragraph, Sentence
from secondreader.feedback.stop_words import subject_stop_words
from secondreader.feedback.stories import read_as_stories
from secondreader.feedback.task_terms import find_task_terms
from secondreader.language import Language, detect_language, in_piles
from secondreader.proofing import Finding, proof_each
from secondreader.structure import Role, Structure, find_structures
from secondreader.structure.roles import PROSE
from secondreader.translation import _, speaking

DECIMALS = 4


def analyse(
    text: str,
    *,
    language: str | None = None,
    task: str = "",
    word_limit: int | None = None,
    genre: str | None = None,
    sources: Sequence[str] = (),
    footnotes: Sequence[str] = (),
    roles: Mapping[int, str] | Mapping[str, str] | None = None,
    accepted_words: Iterable[str] = (),
    subject_texts: Sequence[str] = (),
    method: str = "default",
) -> Feedback:
    """Feedback on a draft, worded in the draft's own language.

    `task`, `sources` and `subject_texts` are texts. `roles` holds the writer's corrections, by
    paragraph index. `method` is "default", or one of the paper's: "betweenness" or "pagerank".
    """
    lists = sources, accepted_words, subject_texts
    analyser = Analyser(language, task, word_limit, genre, method, *lists)
    return analyser([Submission(text, footnotes, roles)])[0]


class Submission(NamedTuple):
    text: str
    footnotes: Sequence[str] = ()
    roles: Mapping[int, str] | Mapping[str, str] | None = None


class Analyser:
    """Gives feedback on many drafts at once. The arguments are those of `analyse`."""

    def __init__(
        self,
        language: str | None = None,
        task: str | None = "",
        word_limit: int | None = None,
        genre: str | None = None,
        method: str = "default",
        sources: Iterable[str] = (),
        accepted_words: Iterable[str] = (),
        subject_texts: Iterable[str] = (),
    ) -> None:
        if genre and genre not in GENRES:
            raise UserError(_("The genre must be one of: {names}.", names=", ".join(GENRES)))
        if word_limit is not None and word_limit < 1:
            raise UserError(_("The word limit must be at least 1."))
        self.language, self.task, self.word_limit = language, task or "", word_limit
        self.genre, self.method, self.sources = genre, method, _texts(sources)
        self.accepted_words, self.subject_texts = _texts(accepted_words), _texts(subject_texts)

    def __call__(self, essays: Iterable[str | Submission]) -> list[Feedback]:
        if isinstance(essays, str | Submission):
            raise UserError(_("Give a list of essays, not one text."))
        drafts = [Submission(essay) if isinstance(essay, str) else essay for essay in essays]
        texts = [draft.text for draft in drafts]
        languages = [detect_language(text, self.language) for text in texts]
        found = in_piles(
            lambda pile, indices: self._read(pile, [drafts[i] for i in indices]), texts, languages
        )
        return list(found.values())

    def _read(self, document: Document, drafts: list[Submission]) -> list[Feedback]:
        pack = document.language
        task = _parsed(pack, self.task) if self.task.strip() else None
        genres = self._genres(document, task)
        corrections = [_corrections(draft.roles or {}) for draft in drafts]
        found = find_structures(document, corrections)
        structures = list(map(_in_genre, found, genres, corrections))
        content = content_of_each(document, structures, task, _stop_words(pack, self.subject_texts))
        paragraphs = _paragraphs(content)
        known = [self.task, *self.sources, *self.subject_texts, *self.accepted_words]
        columns = (
            *(drafts, genres, content.essays, paragraphs),
            key_terms_of_each(content, self.method),
            key_sentences_of_each(content, self.method),
            find_links(content),
            paragraph_fits(content),
        )
        with speaking(pack.name):
            return list(map(self._feedback, *columns, _errors(document, paragraphs, known)))

    def _genres(self, document: Document, task: Document | None) -> list[str]:
        if self.genre or self.sources:  # an answer to a source may retell it
            return [self.genre or "argumentative"] * len(document.texts)
        return ["narrative" if s else "argumentative" for s in read_as_stories(document, task)]

    def _feedback(
        self,
        submission: Submission,
        genre: str,
        content: Content,
        paragraphs: tuple[Paragraph, ...],
        terms: KeyTerms,
        ranking: KeySentences,
        links: Links,
        fits: list[float],
        errors: tuple[Error, ...],
    ) -> Feedback:
        text, pack = submission.text, content.document.language
        scores = ranking.scores.round(DECIMALS).tolist()
        sentences = (
            tuple(map(Sentence, *zip(*content.document.sentences, strict=True), scores))
            if scores
            else ()
        )
        misspelt = [text[e.start : e.end].lower() for e in errors if e.kind == "spelling"]
        draft = Draft(
            content=content,
            paragraphs=paragraphs,
            fits=fits,
            key_words=tuple(
                KeyWord(t.text, round(t.score, DECIMALS), t.count, t.spans) for t in terms.words
            ),
            key_phrases=tuple(
                KeyPhrase(t.text, round(t.score, DECIMALS), t.count, t.spans, t.lemmas)
                for t in terms.phrases
            ),
            errors=errors,
            task_terms=find_task_terms(content, misspelt),
            genre=genre,
            word_limit=self.word_limit,
            sources=tuple(_parsed(pack, source) for source in self.sources),
            footnotes=_texts(submission.footnotes),
        )
        advice = advise(draft)
        return Feedback(
            language=pack.code,
            text=text,
            words=draft.words,
            paragraphs=paragraphs,
            sentences=sentences,
            key_sentences=tuple(sentences[index] for index in ranking.best),
            key_words=draft.key_words,
            key_phrases=draft.key_phrases,
            errors=errors,
            advice=advice,
            strength=find_strength(draft, advice),
            links=links.links,
            paragraphs_per_part=links.paragraphs_per_part,
            task=self.task,
            task_terms=draft.task_terms,
            genre=genre,
            word_limit=self.word_limit,
            source_count=len(self.sources),
            footnotes=draft.footnotes,
        )


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    """One text alone would otherwise be taken letter by letter."""
    return (texts,) if isinstance(texts, str) else tuple(texts)


@lru_cache(64)  # a class shares its task and sources
def _parsed(language: Language, text: str) -> Document:
    return language.parse(text)


@lru_cache(8)
def _stop_words(language: Language, texts: tuple[str, ...]) -> frozenset[str]:
    return subject_stop_words(list(map(language.parse, texts))) if texts else frozenset()


def _corrections(roles: Mapping[int, str] | Mapping[str, str]) -> dict[int, Role]:
    try:
        return {int(index): Role(role) for index, role in roles.items()}
    except ValueError:
        raise UserError(_("A role must be one of: {names}.", names=", ".join(Role))) from None


def _in_genre(structure: Structure, genre: str, corrections: dict[int, Role]) -> Structure:
    if genre != "narrative":
        return structure
    framing = (Role.INTRODUCTION, Role.CONCLUSION)  # a story has neither, unless its writer says so
    return replace(
        structure,
        roles=tuple(
            Role.BODY if role in framing and index not in corrections else role
            for index, role in enumerate(structure.roles)
        ),
    )


def _paragraphs(content: Content) -> list[tuple[Paragraph, ...]]:
    document, by_essay = content.document, content.document.paragraphs_by_essay
    all_words = by_essay.split(document.tokens_by_paragraph.sums(document.is_word).tolist())
    all_prose = by_essay.split(content.paragraphs(*PROSE).tolist())
    return [
        tuple(
            Paragraph(*span, str(role), count, int(number) if prose else 0)
            for span, role, count, prose, number in zip(
                essay.paragraphs,
                structure.roles,
                words,
                is_prose,
                accumulate(is_prose),
                strict=True,
            )
        )
        for essay, structure, words, is_prose in zip(
            document.essays, content.structures, all_words, all_prose, strict=True
        )
    ]


def _is_foreign(document: Document, paragraph: Paragraph) -> bool:
    """A Swedish thesis has its abstract in English."""
    try:
        detect_language(document.text[paragraph.start : paragraph.end], document.language.name)
    except LanguageError:
        return True
    return False


def _errors(
    document: Document, paragraphs: list[tuple[Paragraph, ...]], known: list[str]
) -> list[tuple[Error, ...]]:
    unread = [
        [
            Span(p.start, p.end)
            for p in own
            if p.role == Role.REFERENCES or (p.role == Role.SUMMARY and _is_foreign(essay, p))
        ]
        for essay, own in zip(document.essays, paragraphs, strict=True)
    ]
    findings = proof_each(document, ["\n".join(known)] * len(unread), unread)
    return [
        tuple(_error(text, finding) for finding in own)
        for text, own in zip(document.texts, findings, strict=True)
    ]


def _error(text: str, found: Finding) -> Error:
    start, end, pattern = found.start, found.end, found.rule
    if pattern == "spelling":  # two misspellings have one cause only if they are one word
        pattern = ONE_WORD + text[start:end].lower()
    return Error(start, end, found.kind, found.message, found.suggestions, found.title, pattern)
