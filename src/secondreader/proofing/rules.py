"""A pack's rules of grammar and punctuation: where they are broken, and how to mend it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from secondreader.document import Document
from secondreader.errors import UserError
from secondreader.language import Language
from secondreader.proofing.compounds import joined
from secondreader.proofing.context import CONTEXTS, Context
from secondreader.proofing.findings import KINDS, Mark, Rule, cased_like
from secondreader.proofing.forms import Forms
from secondreader.proofing.matcher import Matcher
from secondreader.proofing.patterns import Notation, Slot, Variant
from secondreader.proofing.traits import Traits

# Mends that need nothing but the marked words.
_MENDS: dict[str, Callable[[list[str]], str]] = {
    "capital": lambda words: " ".join(words).capitalize(),
    "small": lambda words: " ".join(words).lower(),
    "stop": lambda words: f". {words[-1]}",
    "hyphen": "-".join,
    "close": "".join,
    "open": lambda words: f"{''.join(words[:-1])} {words[-1]}",
    "swap": lambda words: " ".join([words[-1], *words[:-1]]),
    "": lambda words: "",
}


class _Case(NamedTuple):
    rule: Rule
    variant: Variant
    mend: str


class RuleCheck:
    def __init__(self, language: Language, forms: Forms) -> None:
        table = language.table("proofing")
        self._language = language
        self._forms = forms
        self._cases: list[_Case] = []
        name = "forms"
        try:
            self._traits = Traits(language, forms)
            notation = Notation(table.get("lists", {}), table.get("phrases", {}))
            for name, entry in table.get("rules", {}).items():
                rule, mend = Rule.of(name, entry), entry.get("mend", "")
                variants = [v for p in entry.get("patterns", ()) for v in notation.variants(p)]
                self._check(rule, variants, mend)
                self._cases += [_Case(rule, variant, mend) for variant in variants]
        except (LookupError, ValueError, re.error) as error:
            path = language.folder / "proofing.toml"
            raise UserError(f"{path}: cannot read '{name}': {error}") from None
        variants = [case.variant for case in self._cases]
        self._matcher = Matcher(variants, self._traits) if variants else None

    def find(self, context: Context) -> Iterator[Mark]:
        """In the order that the pack lists its rules."""
        document = context.document
        for number, tokens in sorted(self._matcher.matches(context) if self._matcher else ()):
            rule, (_slots, first, stop), mend = case = self._cases[number]
            marked = range(tokens[first], tokens[stop - 1] + 1)
            if mend != "join" or joined(document, marked):
                yield Mark(marked, rule, partial(self._mend, document, marked, case))

    def _check(self, rule: Rule, variants: list[Variant], mend: str) -> None:
        tests = {test for variant in variants for slot in variant.slots for test in slot.tests}
        named = {t for test in tests for t in test.traits if t[0] in ":~+@" and t[1:]}
        unknown = named - self._traits.names | {rule.kind} - {*KINDS} | {mend} - {*_MENDS, "join"}
        if unknown:
            raise ValueError(f"there is no {min(unknown)}")
        if any(test.traits & {*CONTEXTS} and test.traits - {*CONTEXTS} for test in tests):
            raise ValueError(f"{', '.join(CONTEXTS)} cannot share a | with other traits")

    def _mend(self, document: Document, marked: range, case: _Case) -> list[str]:
        words = document.words[marked.start : marked.stop]
        slots = case.variant.slots[case.variant.first : case.variant.stop]
        if case.mend == "join":
            return joined(document, marked)
        if case.mend or all(slot.target is None for slot in slots):
            return [mended] if (mended := _MENDS[case.mend](words)) else []
        choices = [self._turned(word, slot) for word, slot in zip(words, slots, strict=True)]
        wordings = (" ".join(filter(None, choice)) for choice in product(*choices))
        return [cased_like(words[0], wording) for wording in wordings]

    def _turned(self, word: str, slot: Slot) -> list[str]:
        """What a slot's target makes of its word."""
        if slot.target is None:
            return [word]
        if slot.target.startswith(":"):
            forms, wanted = self._traits.forms_of_tag, slot.target[1:]
            kin = [form for form, tag in self._forms.inflections(word) if wanted in forms[tag]]
            return [form for form in kin if form != word.lower()][:1]
        if slot.target.startswith("$"):
            rows = (row.split() for row in self._language.table("proofing")["paradigms"])
            column = int(slot.target[1:]) - 1
            return [row[column] for row in rows if word.lower() in row][:1]
        return slot.target.replace("_", " ").replace("*", word).split("|")
