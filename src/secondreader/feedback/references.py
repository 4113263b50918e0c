"""Reading citations and the reference list: by author and year or page, by number, in footnotes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from secondreader.document import Span
from secondreader.feedback.roots import word_list
from secondreader.language import Language

LONGEST_RANGE = 30  # in "[3-7]"
LEAD = 4  # words
LOOK_BACK = 80  # characters, for the authors before "(2019)"

_YEAR = r"(?:1[5-9]|20)\d\d"
_PAGE = r"(?:[a-z]{1,3}\.\s?)?\d{1,4}(?:[-–]\d+)?"
_NAME = r"(?<![\w'’-])(?:[dDO]['’])?[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]++(?:['’-][^\W\d_]{2,}+)*+"
_RAISED = "[⁰¹²³⁴-⁹]{1,3}"
_BRACKETS = re.compile(rf"\(([^()]{{1,400}})\)|\[([^][]{{1,400}})\]|({_RAISED})")
_OPENING = re.compile("[(\\[⁰¹²³⁴-⁹]")  # which is found five times as fast
_NUMBERS = re.compile(r"(\d{1,3}(?: ?[-–,;] ?\d{1,3})*)(?:, ?[a-z]{1,3}\. ?[\d–-]+)?")
_UNIT = re.compile(r"(?:\d|\b\w{1,2})\Z")  # before a raised figure: m², 10³
_ENTRY_NUMBER = re.compile(rf"\[(\d{{1,3}})\]|\(?(\d{{1,3}})[.)\s]|({_RAISED})")
_STARTS_WITH_YEAR = re.compile(rf"({_YEAR})[a-z]?(?:$|[,:;])")
_LEGAL_CASE = re.compile(r"\bvs?\.\s\Z")
_SURNAME_FIRST = re.compile(rf"{_NAME}, [^\W\d_a-z]")
_SAME_AUTHOR = re.compile(rf"[-–—_]{{2}}|\(?{_YEAR}")
_YEARS = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_LINE = re.compile(r"\S.*")
_WORD = re.compile(r"[^\W\d_]{2,}")
_ACCENTS = re.compile(r"[\u0300-\u036f]")


@dataclass(frozen=True)
class Citation:
    span: Span
    names: tuple[str, ...] = ()
    year: str = ""
    number: int = 0
    bracket: str = ""  # that its number stands in


@dataclass(frozen=True)
class Entry:
    span: Span
    number: int  # 0 if it has none
    words: list[str]
    lead: list[str]  # its first words, before any year: the author's name, or the title
    years: list[str]
    initials: str  # an organisation may be cited as "who"
    is_whole: bool  # and not a subheading, an address or the rest of a broken line


def plain_words(text: str) -> list[str]:
    """Without case or accents, which writers often leave out in one of two places."""
    lower = text.lower()
    if not lower.isascii():
        lower = _ACCENTS.sub("", unicodedata.normalize("NFKD", lower))
    return _WORD.findall(lower)


def read_entries(text: str, paragraphs: Iterable[Span]) -> list[Entry]:
    entries: list[Entry] = []
    for span in (span for paragraph in paragraphs for span in _entry_spans(text, paragraph)):
        written = text[span.start : span.end]
        words, years = plain_words(written), _YEARS.findall(written)
        lead = plain_words(_YEARS.split(written, 1)[0])[:LEAD]
        if entries and _SAME_AUTHOR.match(written):
            lead = entries[-1].lead
            words = lead[:2] + words
        numbered = _ENTRY_NUMBER.match(written)
        number = _number(numbered[numbered.lastindex or 0]) if numbered else 0
        initials = "".join(word[0] for word in written.split()[:10] if word[0].isupper()).lower()
        is_address = "://" in written.split()[0] or written.startswith("www.")
        is_whole = bool(years or _SURNAME_FIRST.match(written)) and not is_address
        entries.append(Entry(span, number, words, lead, years, initials, is_whole))
    return entries


def _entry_spans(text: str, paragraph: Span) -> list[Span]:
    """A paragraph's lines, if it holds a list of entries."""
    lines = [Span(*line.span()) for line in _LINE.finditer(text, *paragraph)]
    starts = (_ENTRY_NUMBER.match(text, *line) or _YEARS.search(text, *line) for line in lines)
    return lines if all(starts) else [paragraph]


def find_citations(language: Language, text: str, paragraph: Span) -> Iterator[Citation]:
    """But for legal cases and works cited at second hand, which need no entry of their own."""
    if not _OPENING.search(text, *paragraph):
        return
    for citation in _bracketed(language, text, paragraph):
        start = citation.span.start
        if not _LEGAL_CASE.search(text, max(start - 5, 0), start):
            yield citation


def _bracketed(language: Language, text: str, paragraph: Span) -> Iterator[Citation]:
    for bracket in _BRACKETS.finditer(text, *paragraph):
        style, group = _style(language), bracket.lastindex or 0
        inner, whole = bracket[group], Span(*bracket.span())
        before = max(paragraph.start, whole.start - LOOK_BACK), whole.start
        if group == 3:
            if not _UNIT.search(text, *before):
                yield Citation(whole, number=_number(inner), bracket="[")
        elif numbers := _NUMBERS.fullmatch(inner):
            for number in _expanded(numbers[1]):
                yield Citation(whole, number=number, bracket=bracket[0][0])
        elif year := _STARTS_WITH_YEAR.match(inner):
            authors = style.before_year.search(text, *before)
            if authors and not (
                _is_title(language, authors[0])
                or style.no_author.search(text, before[0], authors.start())
            ):
                yield from _named(language, Span(authors.start(), whole.end), authors[1], year[1])
        elif _YEARS.search(inner):
            for cited in style.with_year.finditer(text, *bracket.span(group)):
                if not style.cited_in.match(text, cited.end()):
                    yield from _named(language, Span(*cited.span()), cited[1], cited[2])
        elif with_page := style.with_page.fullmatch(inner):
            yield from _named(language, Span(*bracket.span(group)), with_page[1])


def bracketed_years(text: str) -> set[str]:
    return {year for bracket in _BRACKETS.finditer(text) for year in _YEARS.findall(bracket[0])}


def cited_in_note(language: Language, note: str) -> Citation | None:
    """A footnote that opens with authors and gives a year or a page. Others are remarks."""
    opening = _style(language).note.match(note)
    if not opening or not (opening[2] or _YEARS.search(note)):
        return None
    if not opening[2] and all(language.dictionary.knows(w.lower()) for w in opening[1].split()):
        return None
    return next(_named(language, Span(*opening.span(1)), opening[1]), None)


def _named(language: Language, span: Span, written: str, year: str = "") -> Iterator[Citation]:
    others = word_list(language, "not_authors")
    names = [name for name in re.findall(_NAME, written) if not language.is_stop_word(name)]
    statutes = tuple(word_list(language, "statutes"))
    if names and names[-1].lower() not in others and not names[-1].lower().endswith(statutes):
        names = [name for name in names if name.lower() not in others]
        yield Citation(Span(span.start + written.index(names[0]), span.end), tuple(names), year)


def _is_title(language: Language, written: str) -> bool:
    """As in "the Civil Rights Act (1964)": an ordinary word ends a run of capitalised ones."""
    before, last = ["", *written.split()][-2:]
    is_run = before.istitle() and last.istitle() and not language.is_stop_word(before)
    return is_run and language.dictionary.knows(last.lower())


@dataclass(frozen=True)
class _Style:
    with_year: re.Pattern[str]  # Smith and Jones, 2019
    before_year: re.Pattern[str]  # Smith et al.'s
    with_page: re.Pattern[str]  # Woolf 44
    note: re.Pattern[str]
    no_author: re.Pattern[str]  # what stands before a source's source, or the end of a title
    cited_in: re.Pattern[str]


@cache
def _style(language: Language) -> _Style:
    def any_of(name: str) -> str:
        cues = (re.escape(cue).replace("_", r"\.?\s") for cue in sorted(word_list(language, name)))
        return f"(?i:{'|'.join(cues) or '(?!)'})"

    joint = rf",?\s(?:&|{any_of('name_joints')})\s"
    others = rf"(?:,?\s{any_of('and_others')}\.?)?"
    authors = rf"({_NAME}(?:(?:{joint}|,?\s){_NAME}){{0,7}}){others}"
    # Outside brackets, a comma may as well follow the word that opens the sentence.
    in_sentence = rf"((?:{_NAME},\s){{0,4}}{_NAME}{joint}{_NAME}|{_NAME}(?:\s{_NAME}){{0,3}})"
    return _Style(
        re.compile(rf"{authors},?\s?({_YEAR})[a-z]?(?![\w–-])"),
        re.compile(rf"{in_sentence}{others}(?:['’]s?)?\s?\Z"),
        re.compile(rf"{authors},?\s{_PAGE}"),
        re.compile(
            rf"(?:{any_of('see')}\.?\s)?{in_sentence}{others}(?:(,?\s\(?{_PAGE})|[,:]|\s\()"
        ),
        re.compile(rf"(?:\b{any_of('citing')}\b[^.]*|\w\s{_NAME}\s{any_of('in_titles')}\s)\Z"),
        re.compile(rf"[,;]?\s{any_of('cited_in')}\b"),
    )


def _number(digits: str) -> int:
    return int(unicodedata.normalize("NFKC", digits))


def _expanded(numbers: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", numbers):
        yield from range(int(first), int(last or first) + 1)[:LONGEST_RANGE]
