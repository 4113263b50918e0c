"""Tokens with exact offsets. Contractions, hyphenated words and abbreviations stay whole."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from secondreader.document import Kind

WORD_CACHE = 2**16  # word types kept by each per-type cache; a year's essays rarely have more

_LETTER = r"[^\W\d_]"
_RUN = r"(?:[^\W_]++[\u0300-\u036f\xad]*+)++"  # with accents typed apart, and soft hyphens
_PLACEHOLDER = (
    r"(?:@[A-Z]{2,}\d*+|Generic_[A-Za-z]++|[A-Z]{2,20}(?:_[A-Z]{2,20}){1,3})(?:['’]?s)?(?!\w)"
)
_ADDRESS = (
    r"(?:https?://|www\.|doi:)[^\s<>]{0,2000}[\w/]"
    r"|\w[\w.+-]{0,63}+@\w[\w-]{0,63}+(?:\.[a-z][\w-]{0,63}+)++"
    r"|(?:\w[\w-]{0,63}+\.){1,4}(?:com|org|net|edu|gov|se|uk|eu)\b(?:/[^\s<>]{0,2000}[\w/])?"
)
# A colon joins an ending to a number or an acronym (46:e, EU:s, tv:n), and a hyphen may hang
# in wait for its compound (för- och nackdelar).
_WORD = (
    rf"(?:\d++(?:[.,:]\d++)++{_LETTER}*+|{_RUN})(?:[-‐‑'’´`&]{_RUN})*+"
    r"(?:(?<=[A-ZÅÄÖ\d]):[a-z]{1,4}\b|:(?:s|n|t|ar|na)\b)?(?:-(?=,? \w))?"
)
_EMOJI_TAIL = r"(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*+"
_TYPED_AS = str.maketrans(
    {"’": "'", "´": "'", "`": "'", "‐": "-", "‑": "-", "\xad": "", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"}
)


@dataclass(frozen=True)
class Tokeniser:
    """Abbreviations are listed in lower case with their dots."""

    leading: frozenset[str]  # never last in a sentence: dr. t.ex.
    closing: frozenset[str]  # often last in a sentence: etc. m.m.
    before_numbers: frozenset[str]  # abbreviations only there: no. 4, s. 12

    def pieces(self, text: str) -> list[str]:
        """The tokens as written, each with the space before it."""
        return self._pattern.findall(text.rstrip())

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        listed = self.leading | self.closing
        dotless = {word[:-1] for word in listed if "." in word[:-1]}  # t.ex, as often typed
        abbreviation = (
            rf"(?i:{_any_of(listed)}|{_any_of(dotless)}\b|{_any_of(self.before_numbers)}(?= ?\d))"
            rf"|(?:{_LETTER}\.){{2,}}+|[A-HJ-ZÅÄÖ]\.(?= ?[A-ZÅÄÖ(]|,)"
        )
        # Nearly all tokens are plain words and marks, so they go first.
        plain = rf"[a-zA-Z]++(?=[ ,])|,|\.(?=\s)|{_LETTER}++(?=[\s,])"
        plain += rf"|(?!{_any_of(listed | self.before_numbers)})[a-z]++(?=\.\s)"
        special = rf"{_PLACEHOLDER}|{_ADDRESS}|(?={_LETTER}{{1,8}}+\.)(?:{abbreviation})"
        return re.compile(rf"\s*+(?:{plain}|[.!?…]++|{special}|{_WORD}|--++|\S{_EMOJI_TAIL})")


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


def normalise(token: str) -> str:
    """One form for all the ways in which a token can be typed."""
    if token.isascii() and "`" not in token:
        return token
    return unicodedata.normalize("NFC", token.translate(_TYPED_AS)) or token


@lru_cache(WORD_CACHE)
def kind_of(token: str) -> Kind:
    if token.isalpha():
        return Kind.WORD
    if re.fullmatch(_PLACEHOLDER, token):
        return Kind.PLACEHOLDER
    if re.fullmatch(_ADDRESS, token):
        return Kind.ADDRESS
    if not token[0].isalnum():
        is_punctuation = unicodedata.category(token[0]).startswith("P")
        return Kind.PUNCTUATION if is_punctuation else Kind.SYMBOL
    if not token[0].isalpha() and not re.search(rf"-{_LETTER}|{_LETTER}{{4}}", token):
        return Kind.NUMBER
    return Kind.ABBREVIATION if "." in token and token[0].isalpha() else Kind.WORD
