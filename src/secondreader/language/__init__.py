"""From text to `Document`, by way of a language pack."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from secondreader.document import Document
from secondreader.language.detection import detect_language
from secondreader.language.pack import Language, load_language

__all__ = ["Language", "detect_language", "in_piles", "load_language", "parse", "piles"]

Result = TypeVar("Result")

_PILE = 300_000  # characters; more would only take memory


def parse(text: str, language: str | None = None) -> Document:
    """Analyse a text. Raises `LanguageError` if it is not in `language`, or in none we have."""
    return detect_language(text, expected=language).parse(text)


def piles(
    texts: Sequence[str], languages: Sequence[Language | None]
) -> Iterator[tuple[Document, list[int]]]:
    """Texts parsed some at a time, with their indices. One with no language is left out."""
    waiting: defaultdict[Language, list[list[int]]] = defaultdict(list)
    room: dict[Language, int] = {}
    for index, (text, language) in enumerate(zip(texts, languages, strict=True)):
        if language:
            if len(text) > room.get(language, -1):
                waiting[language].append([])
                room[language] = _PILE
            waiting[language][-1].append(index)
            room[language] -= len(text)
    for language, lists in waiting.items():
        for indices in lists:
            yield language.parse_together([texts[index] for index in indices]), indices


def in_piles(
    work: Callable[[Document, list[int]], Sequence[Result]],
    texts: Sequence[str],
    languages: Sequence[Language | None],
) -> dict[int, Result]:
    """What `work` gives for each essay of each of the `piles`, by index and in order."""
    results: list[tuple[int, Result]] = []
    for document, indices in piles(texts, languages):
        results += zip(indices, work(document, indices), strict=True)
    return dict(sorted(results))
