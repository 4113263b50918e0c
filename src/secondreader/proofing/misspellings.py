"""A text's misspellings: the words in doubt that their place does not show to be names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from secondreader.language import Language
from secondreader.language.tokens import normalise
from secondreader.proofing import stored
from secondreader.proofing.company import Company
from secondreader.proofing.context import Context
from secondreader.proofing.findings import Mark, Rule, cased_like
from secondreader.proofing.lookalikes import Lookalikes
from secondreader.proofing.spelling import Speller, Verdict
from secondreader.proofing.suggestions import Suggester

OFTEN = 3  # uses in one text
_PLAIN = {"kind": "spelling", "title": "Spelling", "message": "This word seems to be misspelt."}


@lru_cache(64)
def _words_in(text: str) -> frozenset[str]:
    words = re.findall(r"\w+(?:['-]\w+)*", normalise(text).lower())
    return frozenset([*words, *(part for word in words for part in word.split("-"))])


class SpellingCheck:
    def __init__(self, language: Language) -> None:
        table = language.table("proofing")
        self.suggester = Suggester(language)
        self.speller = Speller(language, self.suggester)
        self._misspelt = Rule.of("spelling", _PLAIN | table.get("spelling", {}))
        arrays = stored.load(language, "lookalikes")
        self._lookalikes = Lookalikes(language, arrays) if arrays else None
        self._confused = Rule.of(
            "confused-word", _PLAIN | table.get("rules", {}).get("confused-word", {})
        )
        self._uncapitalised = Rule.of("name-capital", _PLAIN | table.get("name-capital", {}))

    def find(self, context: Context, accepted: Sequence[Iterable[str]]) -> Iterator[Mark]:
        """`accepted` is by essay."""
        words, essay_of = context.document.words, context.document.tokens_by_essay.owners
        listed = [_words_in(own if isinstance(own, str) else "\n".join(own)) for own in accepted]
        yield from self._by_form(context, listed)
        for token, meant in self._lookalikes.find(context) if self._lookalikes else ():
            if words[token].islower() and words[token] not in listed[essay_of[token]]:
                yield Mark(range(token, token + 1), self._confused, partial(list, [meant]))

    def _by_form(self, context: Context, listed: list[frozenset[str]]) -> Iterator[Mark]:
        document, speller = context.document, self.speller
        verdicts = document.per_type(speller.verdict, np.int8)
        doubted = verdicts.nonzero()[0]
        words = document.word_rows[doubted].keys()
        essays = document.tokens_by_essay.owners[doubted].tolist()
        uses = Counter(zip(essays, words, strict=True))
        company = Company(context, self.suggester)
        columns = doubted.tolist(), essays, words, verdicts[doubted].tolist()
        for token, essay, word, verdict in zip(*columns, strict=True):
            if listed[essay] and speller.is_accepted(word, listed[essay]):
                continue
            if company.excuses(token, verdict):
                continue
            tokens, is_name = (
                range(token, token + 1),
                not (word.islower() or context.is_first[token]),
            )
            if verdict == Verdict.LACKS_CAPITAL:
                yield Mark(tokens, self._uncapitalised, partial(list, [word.capitalize()]))
            elif uses[essay, word] < OFTEN or not speller.may_be_term(word, is_name):
                yield Mark(tokens, self._misspelt, partial(self._mend, context, token))

    def _mend(self, context: Context, token: int) -> list[str]:
        word = context.document.words[token]
        found = self.suggester.in_context(*context.around(token, word))
        return [cased_like(word, other) for other in found if other != word.lower()]
