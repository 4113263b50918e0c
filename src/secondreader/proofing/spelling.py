"""Which words are misspelt. The dictionary has the first say, and frequencies the last."""

import re
from enum import IntEnum
from functools import lru_cache

from secondreader.document import Kind
from secondreader.language import Language
from secondreader.language.tokens import WORD_CACHE, kind_of
from secondreader.proofing.lexicon import closeness
from secondreader.proofing.suggestions import Suggester

LONGEST_WORD = 40
LONGEST_ACRONYM = 5
SHORT_WORD = 8  # up to here, any string of letters resembles some word
WELL_ATTESTED = 5  # uses in edited text
# Frequencies are on the Zipf scale, where 1 is once in 100 million words and 4 is "essay".
RARE = 2.0
COMMON = 3.0
EVERYDAY = 3.4
VERY_COMMON = 4.0
# Limits on a neighbour's closeness: above the first even a well-formed word is a slip, and below
# the second a long word is taken for a term of some trade.
CLOSE = -0.7
REMOTE = -5.0
RAREST_PART = {0: 9, 1: 9, 2: 3.7, 3: 3.3, 4: 2.5}  # by length: most short strings are some word
_ROMAN = re.compile("x{0,3}(ix|iv|v?i{0,3})")
_CHECKED = re.compile(r"[a-zA-ZÀ-ÿ'-]{2,}")  # not other scripts, nor codes with digits


class Verdict(IntEnum):
    RIGHT = 0
    WRONG = 1
    WRONG_UNLESS_FOREIGN = 2  # common in general text, as are the words of an English title
    WRONG_UNLESS_NAME = 3  # capitalised, and a slip away from a very common word
    WRONG_IF_FIRST = 4  # capitalised, and like a word; within a sentence it is a name
    WRONG_IF_ODD = 5  # a rare word of the dictionary, a slip away from a very common one
    LACKS_CAPITAL = 6


class Speller:
    """Judges each word by its form alone."""

    def __init__(self, language: Language, suggester: Suggester) -> None:
        table = language.table("proofing").get("spelling", {})
        self._language = language
        self._suggester = suggester
        self._knows = language.dictionary.knows
        tokeniser = language.tokeniser
        abbreviations = tokeniser.leading | tokeniser.closing | tokeniser.before_numbers
        self._right = {
            *table.get("right", "").split(),
            *(a.replace(".", "") for a in abbreviations),
        }
        self._wrong = frozenset(table.get("wrong", "").split()) | set(table.get("corrections", ()))
        self._derivations = list(map(re.compile, table.get("derivations", ())))
        self._endings = ("", *table.get("endings", "").split())
        self._joints = ("", *table.get("joints", ())) if table.get("compounds") else ()
        self._dropped = table.get("dropped", "")
        self.verdict = lru_cache(WORD_CACHE)(self._verdict)

    def is_accepted(self, word: str, accepted: frozenset[str]) -> bool:
        """Whether a word is listed, or is a listed term inflected or in a compound."""

        def is_term(form: str) -> bool:  # "the" in the task must not excuse "thes"
            return len(form) > 2 and form in accepted and not self._knows(form)

        word = word.lower()
        stems = [word.removesuffix(ending) for ending in self._endings if word.endswith(ending)]
        if word in accepted or any(is_term(s + end) for s in stems for end in self._endings):
            return True
        if "-" in word:
            parts = word.split("-")
            return all(self._knows(part) or self.is_accepted(part, accepted) for part in parts)
        return any(
            (is_term(first) and self._is_part(last)) or (is_term(last) and self._is_part(first))
            for stem in stems
            for first, last in self._halves(stem)
        )

    def may_be_term(self, word: str, is_name: bool) -> bool:
        """Whether a word is far enough from everyday words to be meant, if it is used often."""
        lower = word.lower()
        if lower in self._wrong or self._resembles(lower, EVERYDAY + 1.5 * is_name):
            return False
        return len(word) < 10 or all(n.by_letter > 1 for n in self._suggester.candidates(lower))

    def _verdict(self, word: str) -> Verdict:
        lower = word.lower()
        if kind_of(word) != Kind.WORD or not _CHECKED.fullmatch(word) or len(word) > LONGEST_WORD:
            return Verdict.RIGHT
        if lower in self._wrong:
            return Verdict.WRONG if word.islower() else Verdict.WRONG_UNLESS_NAME
        if lower in self._right or _ROMAN.fullmatch(lower):
            return Verdict.RIGHT
        if "-" in word:
            return self._of_hyphenated(word)
        if self._knows(word):
            return self._of_known(word) if word.islower() else Verdict.RIGHT
        if word.islower():
            return self._of_unknown(word)
        is_shouted = word.isupper() and len(word) > LONGEST_ACRONYM
        return self._of_capitalised(lower) if is_shouted or word[1:].islower() else Verdict.RIGHT

    def _of_hyphenated(self, word: str) -> Verdict:
        *firsts, last = word.split("-")
        if self._knows(word):
            return Verdict.RIGHT
        # The first parts may be names, abbreviations, or forms that never stand alone.
        parts = [p for p in firsts if last and len(p) > 4 and self._language.zipf(p) < RARE]
        wrong = any(self.verdict(part) == Verdict.WRONG for part in [*parts, last] if part)
        return Verdict(wrong and word.islower())

    def _of_unknown(self, word: str) -> Verdict:
        reference, zipf = self._language.reference, self._language.zipf(word)
        if (row := reference.id(word)) and reference.edited[row] >= WELL_ATTESTED:
            is_rare_slip = zipf < VERY_COMMON and self._is_slip(word, zipf + 2)
            return Verdict.WRONG if is_rare_slip else Verdict.RIGHT
        if zipf >= COMMON and self._knows(word.title()):
            is_slip = self._is_slip(word, zipf + 1.5)
            return Verdict.WRONG if is_slip else Verdict.LACKS_CAPITAL
        if zipf >= RARE:
            if not self._is_slip(word, zipf + 0.7) and not self._is_run_together(word):
                return Verdict.RIGHT
            return Verdict.WRONG_UNLESS_FOREIGN if zipf >= COMMON else Verdict.WRONG
        if self._is_well_formed(word):
            return Verdict(self._is_close(word))
        # Where words are freely compounded, many a real one is in no list of frequencies.
        is_long = len(word) > SHORT_WORD and (zipf or self._joints)
        return Verdict(not is_long or closeness(self._suggester.candidates(word)) > REMOTE)

    def _of_capitalised(self, word: str) -> Verdict:
        zipf = self._language.zipf(word)
        if len(word) < 4 or zipf >= VERY_COMMON:
            return Verdict.RIGHT
        if self._is_well_formed(word):  # as names often are
            return (
                Verdict.WRONG_IF_FIRST
                if self._is_close(word, max(zipf - 1, 0.5))
                else Verdict.RIGHT
            )
        if zipf < RARE and len(word) > 4 and self._is_slip(word, VERY_COMMON + (len(word) < 7)):
            return Verdict.WRONG_UNLESS_NAME
        for other in self._suggester.lexicon.near(word):  # Sverge, Europ
            if (
                other.word.istitle()
                and other.zipf > max(zipf + 2, VERY_COMMON + 0.4)
                and other.by_letter == 1
            ):
                return Verdict.WRONG_UNLESS_NAME
        is_like_word = self._resembles(word, max(zipf + 2, COMMON + (len(word) < 7)))
        return Verdict.WRONG_IF_FIRST if is_like_word else Verdict.RIGHT

    def _of_known(self, word: str) -> Verdict:
        """The dictionary may take a slip for an odd compound, or for a word that nobody uses."""
        if self._language.reference.id(word) or (zipf := self._language.zipf(word)) >= COMMON:
            return Verdict.RIGHT
        if parts := self._language.dictionary.parts(word):
            is_odd = zipf < RARE and min(map(len, parts)) <= 4
            return Verdict(
                is_odd and self._is_slip(word, max(zipf + 2, COMMON + 0.3), of_stem=True)
            )
        least = max(zipf + 2.5, VERY_COMMON)
        is_slip = len(word) <= SHORT_WORD and self._is_slip(word, least, of_stem=True)
        return Verdict.WRONG_IF_ODD if is_slip else Verdict.RIGHT

    def _is_slip(self, word: str, least_zipf: float, of_stem: bool = False) -> bool:
        """Whether a word at least so frequent is one edit away, or sounds the same."""
        return any(
            other.zipf >= least_zipf
            and (other.by_letter == 1 or other.by_sound == 0)
            and not (of_stem and self._are_inflections(word, other.word))
            for other in self._suggester.lexicon.near(word)
        )

    def _is_close(self, word: str, limit: float = CLOSE) -> bool:
        """Whether a well-formed word is more likely a slip, for another word than its own stem."""
        near = self._suggester.lexicon.near(word)
        return closeness(n for n in near if n.word not in word or not n.by_sound) > limit

    def _resembles(self, word: str, least_zipf: float) -> bool:
        """As `_is_slip`, but a long word may be two edits away."""
        edits = 1 + (len(word) >= SHORT_WORD)
        return any(
            other.zipf >= least_zipf and min(other.by_letter, other.by_sound + 1) <= edits
            for other in self._suggester.candidates(word)
        )

    def _are_inflections(self, word: str, other: str) -> bool:
        stems = self._language.dictionary.stems
        return not set(stems(word)).isdisjoint(stems(other))

    def _is_run_together(self, word: str) -> bool:
        return any(
            " " in other.word and other.zipf > 3.5 for other in self._suggester.candidates(word)
        )

    def _is_well_formed(self, word: str) -> bool:
        """Whether a word that no list holds is derived or compounded from sound parts."""
        found = (derivation.fullmatch(word) for derivation in self._derivations)
        if any(self._is_part(match[1]) for match in found if match):
            return True
        return any(
            self._is_part(last) and any(self._is_part(first + end) for end in ("", *self._dropped))
            for first, last in self._halves(word)
        )

    def _halves(self, word: str) -> list[tuple[str, str]]:
        return [
            (word[:cut].removesuffix(joint), word[cut:])
            for cut in range(2, len(word) - 2)
            for joint in self._joints
            if word[:cut].endswith(joint)
        ]

    def _is_part(self, word: str) -> bool:
        least = RAREST_PART.get(len(word), 0)
        if self._language.zipf(word) < least or self._language.is_stop_word(word):
            return False
        return self._knows(word)
