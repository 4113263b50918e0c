"""Whether a doubtful word is excused by the company that it keeps."""

import re
from itertools import compress

import numpy as np

from secondreader.proofing.context import SELDOM, Context
from secondreader.proofing.spelling import COMMON, Verdict
from secondreader.proofing.suggestions import Suggester

SHORT_NAME = 6  # letters; most such names are a slip away from some word
FAMOUS = 4.75  # Zipf
_DOMAIN = re.compile(r"\.(nu|fi|no|dk|io|info)\b")  # addresses that the tokeniser dare not assume
# What follows an author's name: any other authors, and a year.
_CITED = re.compile(r"(?:,? (?:\w{1,3} |& )?[A-ZÅÄÖ]\w+){0,3}(?: et al\.| m\.fl\.)?(?: \(|, )\d{4}")
_SURE = (Verdict.WRONG, Verdict.LACKS_CAPITAL)


class Company:
    """Tells names, foreign phrases and rare words from slips by the words beside them."""

    def __init__(self, context: Context, suggester: Suggester) -> None:
        self._context = context
        self._document = context.document
        self._is_first = context.is_first
        self._suggester = suggester
        self._within: dict[range, set[str]] = {}

    def excuses(self, token: int, verdict: int) -> bool:
        document, word = self._document, self._document.words[token]
        if _DOMAIN.match(document.text, document.ends[token]):
            return True
        if verdict in _SURE:
            return False
        if verdict == Verdict.WRONG_IF_ODD:
            return self._meant(token)[:1] != word[0] or min(self._fit(token)) < SELDOM
        essay = self._context.essay_of(token)
        beside = [other for other in (token - 1, token + 1) if other in essay]
        if verdict == Verdict.WRONG_UNLESS_FOREIGN:
            return any(map(self._is_foreign, beside))
        if _CITED.match(document.text, document.ends[token]):
            return True
        if word.isupper():  # among small letters it is an acronym
            return not any(document.words[other].isupper() for other in beside)
        if verdict == Verdict.WRONG_IF_FIRST and self._stands_within(word, essay):
            return True
        meant = self._meant(token)
        if names := list(filter(self._is_name, beside)):  # but Midde East is a slip
            zipf = document.language.zipf
            is_famous = min(zipf(meant), zipf(document.words[names[-1]])) > FAMOUS
            return not is_famous and self._fit(token)[names[-1] > token] < SELDOM
        is_short = len(word) <= SHORT_NAME
        return verdict == Verdict.WRONG_IF_FIRST and is_short and not self._fit(token)[1]

    def _stands_within(self, word: str, essay: range) -> bool:
        """Whether it also stands elsewhere than first in a sentence."""
        if essay not in self._within:
            tokens = slice(essay.start, essay.stop)
            is_within = (~self._is_first[tokens]).tolist()
            self._within[essay] = set(compress(self._document.words[tokens], is_within))
        return word in self._within[essay]

    def _meant(self, token: int) -> str:
        ranked = self._suggester.ranked(self._document.words[token].lower())
        return ranked[0][1] if ranked else ""

    def _fit(self, token: int) -> list[int]:
        """How often the best correction is met after the word before, and before the word after."""
        reference = self._document.language.reference
        ids = np.array(list(map(reference.id, self._context.around(token, self._meant(token)))))
        return list(reference.pair_counts(ids[:-1], ids[1:]))

    def _is_name(self, token: int) -> bool:
        document = self._document
        if not document.words[token][0].isupper() or document.is_stop[token]:
            return False
        return not (
            self._is_first[token]
            and document.language.dictionary.knows(document.words[token].lower())
        )

    def _is_foreign(self, token: int) -> bool:
        language, word = self._document.language, self._document.words[token].lower()
        is_unknown = word.isalpha() and not language.dictionary.knows(word)
        return is_unknown and language.zipf(word) >= COMMON
