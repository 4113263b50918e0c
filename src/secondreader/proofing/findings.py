"""What proofing reports."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

KINDS = ("spelling", "split_compound", "grammar", "punctuation")
MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class Rule:
    """One kind of mistake, explained in the language that it is made in."""

    id: str
    kind: str
    title: str
    message: str

    @classmethod
    def of(cls, name: str, table: Mapping[str, Any]) -> "Rule":
        message = " ".join(table["message"].split())
        return cls(name, table.get("kind", "grammar"), table["title"], message)


@dataclass(frozen=True)
class Finding:
    """A likely mistake in `text[start:end]`."""

    start: int
    end: int
    broken: Rule
    mend: Callable[[], Iterable[str]] = field(default=tuple, repr=False, compare=False)

    @property
    def kind(self) -> str:
        return self.broken.kind

    @property
    def rule(self) -> str:
        return self.broken.id

    @property
    def title(self) -> str:
        return self.broken.title

    @property
    def message(self) -> str:
        return self.broken.message

    @cached_property
    def suggestions(self) -> tuple[str, ...]:
        """Replacements for the marked text, best first."""
        return tuple(dict.fromkeys(self.mend()))[:MOST_SUGGESTIONS]


class Mark(NamedTuple):
    """A finding, while it is still placed by tokens."""

    tokens: range
    rule: Rule
    mend: Callable[[], Iterable[str]]


def cased_like(written: str, word: str) -> str:
    """The word with the capitals of what it replaces."""
    if written.isupper() and len(written) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if written[:1].isupper() else word
