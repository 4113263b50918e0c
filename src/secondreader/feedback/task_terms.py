"""The terms that a task asks a writer to take up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise

from rapidfuzz.distance import OSA

from secondreader.arrays import Mask
from secondreader.document import Document, Kind, Pos
from secondreader.errors import LanguageError
from secondreader.feedback.compounds import compound_parts
from secondreader.feedback.content import Content
from secondreader.feedback.result import TaskTerm
from secondreader.feedback.roots import is_among, root, roots_in, word_list
from secondreader.language import Language, detect_language
from secondreader.structure import find_quotations, passages

MOST_TERMS = 12
LONGEST_TERM = 6  # tokens, with its quotation marks
SHORTEST_TOPIC = 5  # letters
MISSPELT = 0.3  # the share of its letters that may be wrong in a word that is still the term


@dataclass(frozen=True)
class Demand:
    text: str  # as the task writes it
    lemmas: tuple[str, ...]  # any one of them takes it up


def find_task_terms(content: Content, misspelt: list[str]) -> tuple[TaskTerm, ...]:
    """Whether the running text uses each term, in any form. Copying the task does not count."""
    asked = [] if content.task is None else demands(content.task)
    if not asked:
        return ()
    document = content.document
    counts = content.in_prose & ~content.is_copied
    words = set(compress(document.lower, counts.tolist()))
    roots = roots_in(content, counts[content.tokens])

    def is_taken_up(demand: Demand) -> bool:
        word = demand.text.lower()
        return (
            word in words
            or any(is_among(document.language, lemma, roots) for lemma in demand.lemmas)
            or any(OSA.normalized_distance(word, slip) <= MISSPELT for slip in misspelt)
        )

    return tuple(TaskTerm(demand.text, is_taken_up(demand)) for demand in asked)


@lru_cache(16)  # a class shares its task
def demands(task: Document) -> list[Demand]:
    """The nouns of the task's questions and instructions, but for words about the writing itself.

    What the rest of the task says is background, and what follows "such as" is optional.
    """
    language = task.language
    try:
        detect_language(task.text, expected=language.name)
    except LanguageError:  # an English essay is often set in Swedish
        return []
    about_writing = word_list(language, "about_writing") | word_list(language, "instructions")
    is_quoted = _long_quotations(task)
    sentences = [range(*bounds) for bounds in pairwise(task.sentence_bounds.tolist())]
    found: dict[str, Demand] = {}
    for sentence in [s for s in sentences if _asks(task, s)] or sentences:
        for token in _without_means(task, _before_examples(task, sentence)):
            lemma, word = task.lemmas[token], task.lower[token]
            forms = (lemma, word, *language.dictionary.stems(word))
            is_subject = not is_quoted[token] and about_writing.isdisjoint(forms)
            if is_subject and _names_a_thing(task, token):
                text = task.words[token] if _is_name(task, token) else word
                parts = (p for p in compound_parts(language, lemma) if p not in about_writing)
                lemmas = (lemma, *sorted(parts, key=language.zipf)[:1], *_topic(language, lemma))
                found.setdefault(root(language, lemma), Demand(text, lemmas))
    uses = Counter(task.lemmas)
    return sorted(found.values(), key=lambda demand: -uses[demand.lemmas[0]])[:MOST_TERMS]


def _asks(task: Document, sentence: range) -> bool:
    """A question, or an instruction that is not about the layout or the handing in."""
    language, words = task.language, task.lower[sentence.start : sentence.stop]
    if not word_list(language, "formalities").isdisjoint(words):
        return False
    addresses_writer = not word_list(language, "addressing").isdisjoint(words)
    has_verb = not {Pos.VERB, Pos.AUX}.isdisjoint(task.pos[sentence.start : sentence.stop].tolist())
    is_question = "?" in words and (has_verb or sentence.start > 0)  # else it is the title
    return is_question or any(
        word in word_list(language, "instructions")
        and (addresses_writer or place < 2 or not words[place - 1].isalpha())
        for place, word in enumerate(words)
    )


def _long_quotations(task: Document) -> Mask:
    """Short ones mark terms, and long ones are material to think about."""
    quoted = find_quotations(task)
    for span in passages(task, quoted):
        first, stop = task.starts.searchsorted(span)
        quoted[first:stop] = stop - first > LONGEST_TERM
    return quoted


def _before_examples(task: Document, sentence: range) -> range:
    cues = word_list(task.language, "examples")
    for token in sentence:
        if task.lower[token] in cues or "_".join(task.lower[token : token + 2]) in cues:
            return range(sentence.start, token)
    return sentence


def _without_means(task: Document, tokens: range) -> Iterator[int]:
    """What a writer is told to use is no subject, but in "Use the terms supply and demand"."""
    means, naming, instructions = (
        word_list(task.language, name) for name in ("means", "naming", "instructions")
    )
    is_means = False
    for token in tokens:
        word = task.lower[token]
        opens_clause = token == tokens.start or task.pos[token - 1] in (Pos.CCONJ, Pos.PUNCT)
        if (opens_clause and word in means) or "_".join(task.lower[token : token + 2]) in means:
            is_means = True
        elif word in naming or (word in instructions and task.pos[token] != Pos.NOUN):
            is_means = False
        elif not is_means:
            yield token


def _topic(language: Language, lemma: str) -> list[str]:
    """The "berättar" of "berättarperspektiv", whose last part is only about the writing."""
    general = word_list(language, "about_writing")
    return [lemma[:cut] for cut in range(SHORTEST_TOPIC, len(lemma) - 3) if lemma[cut:] in general]


def _names_a_thing(task: Document, token: int) -> bool:
    """A noun, or a word listed beside one, as "learning" is in "sleep, learning and transport"."""
    if task.kinds[token] != Kind.WORD or task.is_stop[token] or len(task.lower[token]) < 3:
        return False
    around = task.pos[max(token - 2, 0) : token + 2].tolist()
    is_listed = (
        len(around) == 4
        and around[0] == Pos.NOUN
        and (around[1] == Pos.CCONJ or task.lower[token - 1] == ",")
        and around[3] in (Pos.CCONJ, Pos.PUNCT, Pos.ADP)
    )
    return bool(is_listed or task.pos[token] == Pos.NOUN or _is_name(task, token))


def _is_name(task: Document, token: int) -> bool:
    is_first = token == task.sentence_bounds[task.sentence_of[token]]
    is_capitalised = task.words[token].istitle() and not is_first and task.is_word[token - 1]
    return bool(is_capitalised or task.pos[token] == Pos.PROPN)
