"""Which language a text is in, judged by its commonest words."""

import json
import re
import string
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from secondreader import packs
from secondreader.arrays import Floats
from secondreader.errors import LanguageError
from secondreader.language.pack import Language, load_language
from secondreader.translation import _, later

COMMON_WORDS = 500  # known for each language
OTHER_LANGUAGES = Path(__file__).with_name("other_languages.json")
NAMES = {
    "ar": later("Arabic"), "bg": later("Bulgarian"), "ca": later("Catalan"), "cs": later("Czech"),
    "da": later("Danish"), "de": later("German"), "el": later("Greek"), "en": later("English"),
    "es": later("Spanish"), "fa": later("Persian"), "fi": later("Finnish"), "fr": later("French"),
    "hu": later("Hungarian"), "id": later("Indonesian"), "is": later("Icelandic"),
    "it": later("Italian"), "lt": later("Lithuanian"), "lv": later("Latvian"),
    "nb": later("Norwegian"), "nl": later("Dutch"), "pl": later("Polish"),
    "pt": later("Portuguese"), "ro": later("Romanian"), "ru": later("Russian"),
    "sh": later("Bosnian, Croatian or Serbian"), "sv": later("Swedish"), "tr": later("Turkish"),
    "uk": later("Ukrainian"), "vi": later("Vietnamese"),
}  # fmt: skip

_SAMPLE = 120  # words, spread over the text
_UNLISTED = 4.0  # the Zipf frequency assumed for a word that is not among a language's commonest
_CLEAR_LEAD = 4.0  # ten thousand times likelier
_FEWEST_KNOWN = 0.35  # share of the letters that stand in dictionary words
_ENOUGH_LETTERS = 30
_NO_WORD = re.compile(r"[\d@_/.]|^\W*$")
_AROUND_WORDS = string.punctuation + "“”‘’«»…–—"


@dataclass(frozen=True)
class _Likelihoods:
    codes: list[str]  # those of the packs come first
    rows: dict[str, int]
    table: Floats  # word × language

    def of(self, words: list[str]) -> Floats:
        rows = [self.rows[word] for word in words if word in self.rows]
        return np.asarray(self.table.take(rows, axis=0).sum(axis=0))


def detect_language(text: str, expected: str | None = None) -> Language:
    """The text's pack, or `expected` unless the text is clearly in another language."""
    languages, likelihoods = _candidates(expected)
    chunks = unicodedata.normalize("NFC", text).split()
    sample = [chunk.strip(_AROUND_WORDS) for chunk in chunks[:: len(chunks) // _SAMPLE + 1]]
    words = [word for word in dict.fromkeys(sample) if word.isalpha() or not _NO_WORD.search(word)]
    scores = likelihoods.of(list(map(str.lower, words)))

    best = scores[: len(languages)].max()
    if scores.max() - best > _CLEAR_LEAD + best / 10:
        raise _refusal(name_of(likelihoods.codes[int(scores.argmax())]), languages)
    close = [pack for pack, score in zip(languages, scores, strict=False) if best - score < 2]
    # The weakest spellers get few words right, but those are the language's commonest.
    if len(close) == 1 and best > 6 + len(words) / 5:
        return close[0]
    known, language = max(((_known_share(words, pack), pack) for pack in close), key=lambda p: p[0])
    if known < _FEWEST_KNOWN and sum(map(len, words)) >= _ENOUGH_LETTERS:
        raise _refusal(None, languages)
    return language


def name_of(code: str) -> str:
    return _(NAMES[code]) if code in NAMES else code


def _known_share(words: list[str], language: Language) -> float:
    known = filter(language.dictionary.knows, words)
    return sum(map(len, known)) / max(sum(map(len, words)), 1)


def _refusal(found: str | None, languages: list[Language]) -> LanguageError:
    wanted = _(" or ").join(name_of(language.code) for language in languages)
    if found is None:
        return LanguageError(_("The text does not seem to be in {wanted}.", wanted=wanted))
    return LanguageError(
        _("The text seems to be in {found}, not in {wanted}.", found=found, wanted=wanted)
    )


@cache
def _candidates(expected: str | None) -> tuple[list[Language], _Likelihoods]:
    """The packs that may be chosen, and the likelihoods for them and every other language."""
    installed = [load_language(code) for code in packs.installed()]
    languages = [load_language(expected)] if expected else installed
    common = {language.code: language.common_words for language in languages}
    others = json.loads(OTHER_LANGUAGES.read_text(encoding="utf-8"))
    others |= {language.code: language.common_words for language in installed}
    common |= {code: words for code, words in others.items() if code not in common}

    rows: dict[str, int] = {}
    table = np.zeros((sum(map(len, common.values())), len(common)))
    for column, zipfs in enumerate(common.values()):
        places = [rows.setdefault(word, len(rows)) for word in zipfs]
        table[places, column] = np.maximum(np.array(list(zipfs.values())) - _UNLISTED, 0)
    return languages, _Likelihoods(list(common), rows, table)
