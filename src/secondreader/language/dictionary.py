"""A pack's Hunspell dictionaries, asked as one."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from hunspell import Hunspell

from secondreader.language.tokens import WORD_CACHE

_ENTRY = re.compile(r"([^/\s]*)/?(\S*)")
_FIELD = re.compile(r"(pa|st|fl):(\S+)")
_LONGEST_WORD = 64  # Hunspell's search for compound parts grows fast with length


class Analysis(NamedTuple):
    stems: list[str]
    affixes: list[str]  # the flags of the rules that make the word from them
    parts: list[str]


class Dictionary:
    def __init__(self, folder: Path) -> None:
        self._paths = sorted(folder.glob("*.dic"))
        self.knows = lru_cache(WORD_CACHE)(self._knows)
        self.analysis = lru_cache(WORD_CACHE)(self._analyse)
        self._flags_of = lru_cache(WORD_CACHE)(self._look_up_flags)

    def stems(self, word: str) -> list[str]:
        """The entries that the word, or a compound's last part, may be a form of."""
        return self.analysis(word).stems

    def flags(self, word: str) -> list[str]:
        """The flags of each of the word's stems, which say how it inflects."""
        return list(map(self._flags_of, self.stems(word)))

    def parts(self, word: str) -> list[str]:
        """A compound's parts; empty for a word with an entry of its own, and an unknown one."""
        return self.analysis(word).parts

    @cached_property
    def _entries(self) -> tuple[list[str], list[int]]:
        """The lines in alphabetical order, and where each stood. Few are ever looked at."""
        files = (path.read_text(encoding="utf-8").split("\n")[1:] for path in self._paths)
        lines = [line for file in files for line in file]
        places = sorted(range(len(lines)), key=lines.__getitem__)
        return list(map(lines.__getitem__, places)), places

    @cached_property
    def _checkers(self) -> list[Hunspell]:
        return [Hunspell(path.stem, hunspell_data_dir=str(path.parent)) for path in self._paths]

    def _knows(self, word: str) -> bool:
        if len(word) > _LONGEST_WORD or not word.isprintable():
            return False
        return any(checker.spell(word) for checker in self._checkers)

    def _analyse(self, word: str) -> Analysis:
        found = Analysis([], [], [])
        for checker in self._checkers if self.knows(word) else ():
            analyses = checker.analyze(word)
            for fields in map(_FIELD.findall, analyses):
                _add_analysis(found, word, fields)
            if analyses:
                break
        return found

    def _look_up_flags(self, stem: str) -> str:
        """Those of homonyms are parted by spaces."""
        lines, places = self._entries
        first = bisect_left(lines, stem)
        rows = range(first, bisect_left(lines, stem + "0", first))  # "0" follows the "/"
        entries = (_ENTRY.match(lines[row]) for row in sorted(rows, key=places.__getitem__))
        return " ".join([entry[2] for entry in entries if entry and entry[1] == stem])


def _add_analysis(found: Analysis, word: str, fields: list[tuple[str, str]]) -> None:
    parts, stems, affixes = [], list[str](), list[str]()
    for name, value in fields:
        if name == "pa":
            parts.append(value)
            stems, affixes = [], []
        else:
            (stems if name == "st" else affixes).append(value)
    found.stems.extend(stems)
    found.affixes.extend(affixes)
    if parts and not found.parts and word.lower().endswith(joined := "".join(parts).lower()):
        # Hunspell reports only the end of a compound of three parts or more.
        found.parts.extend(filter(None, (word[: -len(joined)], *parts)))
