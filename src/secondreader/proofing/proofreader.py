"""All checks of a text, with the surest first: no word is marked twice."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from secondreader.arrays import Ints, Mask
from secondreader.document import Document, Kind, Span
from secondreader.language import Language
from secondreader.proofing import stored
from secondreader.proofing.context import Context
from secondreader.proofing.detector import Detector, Network
from secondreader.proofing.findings import KINDS, Finding, Mark
from secondreader.proofing.forms import Forms
from secondreader.proofing.misspellings import SpellingCheck
from secondreader.proofing.rules import RuleCheck
from secondreader.structure import find_quotations


def proof(
    document: Document, *, accepted: Iterable[str] = (), skip: Iterable[Span] = ()
) -> list[Finding]:
    """A text's likely mistakes, in text order. Quotations, addresses and `skip` are left out.

    `accepted` holds words, or whole texts such as the task, whose words are not misspellings.
    """
    return proof_each(document, [accepted], [skip])[0]


def proof_each(
    document: Document, accepted: Sequence[Iterable[str]], skip: Sequence[Iterable[Span]] = ()
) -> list[list[Finding]]:
    """As `proof`, with arguments and findings for each of the document's essays."""
    marks = _marks(document, accepted, skip)
    firsts = np.array([mark.tokens.start for mark in marks], np.intp)
    stops = np.array([mark.tokens.stop for mark in marks], np.intp)
    by_essay = document.tokens_by_essay.among(firsts)
    offsets = by_essay.spread(document.offsets)
    starts, ends = document.starts[firsts] - offsets, document.ends[stops - 1] - offsets
    found = zip(starts.tolist(), ends.tolist(), marks, strict=True)
    return by_essay.split([Finding(start, end, mark.rule, mark.mend) for start, end, mark in found])


def count_errors(
    document: Document, *, accepted: Iterable[str] = (), skip: Iterable[Span] = ()
) -> dict[str, int]:
    """How many findings there are of each kind."""
    return {kind: int(n[0]) for kind, n in count_each(document, [accepted], [skip]).items()}


def count_each(
    document: Document, accepted: Sequence[Iterable[str]], skip: Sequence[Iterable[Span]] = ()
) -> dict[str, Ints]:
    """As `count_errors`, for each of the document's essays."""
    marks, by_essay = _marks(document, accepted, skip), document.tokens_by_essay
    firsts = {kind: [m.tokens.start for m in marks if m.rule.kind == kind] for kind in KINDS}
    return {kind: by_essay.among(np.array(firsts[kind], np.intp)).sizes for kind in KINDS}


def corrected(document: Document, *, accepted: Iterable[str] = ()) -> str:
    """The text with the best suggestion in place of each misspelling and split compound."""
    pieces, done = [], 0
    for finding in proof(document, accepted=accepted):
        if finding.kind in ("spelling", "split_compound") and finding.suggestions:
            pieces += [document.text[done : finding.start], finding.suggestions[0]]
            done = finding.end
    return "".join([*pieces, document.text[done:]])


def _marks(
    document: Document, accepted: Sequence[Iterable[str]], skip: Sequence[Iterable[Span]]
) -> list[Mark]:
    if not len(document):
        return []
    is_proofed = ~find_quotations(document) & (document.kinds != Kind.ADDRESS)
    for offset, spans in zip(document.offsets.tolist(), skip, strict=False):
        for start, end in spans:
            first = document.ends.searchsorted(offset + start, "right")
            is_proofed[first : document.starts.searchsorted(offset + end)] = False
    return proofreader(document.language).read(document, is_proofed, accepted)


class Proofreader:
    def __init__(self, language: Language) -> None:
        forms = Forms(language)
        self.spelling = SpellingCheck(language)
        self.rules = RuleCheck(language, forms)
        arrays = stored.load(language, "detector")
        self.detector = Detector(language, forms, Network.of(arrays)) if arrays else None

    def read(
        self, document: Document, is_proofed: Mask, accepted: Sequence[Iterable[str]]
    ) -> list[Mark]:
        context = Context(document)
        found = [*self.spelling.find(context, accepted), *self.rules.find(context)]
        if self.detector:
            is_marked = np.zeros(len(document), np.bool_)
            is_marked[[token for mark in found for token in mark.tokens]] = True
            found += self.detector.find(context, is_marked)
        # "skol matsalen" is one split compound, not a misspelling before a word.
        found.sort(key=lambda mark: mark.rule.kind != "split_compound")
        is_free, kept = bytearray(is_proofed), []
        for mark in found:
            first, stop = mark.tokens.start, mark.tokens.stop
            if all(is_free[first:stop]):
                is_free[first:stop] = bytes(stop - first)
                kept.append(mark)
        return sorted(kept, key=lambda mark: mark.tokens.start)


proofreader = cache(Proofreader)
