"""The traits of a token that a pattern can ask for."""

import re
from functools import lru_cache

from secondreader.document import Kind, Pos
from secondreader.language import Language
from secondreader.language.tokens import WORD_CACHE, kind_of
from secondreader.proofing.context import CONTEXTS
from secondreader.proofing.forms import Forms

WELL_KNOWN = 30  # uses in the reference text, after which a word has shown all it can be
_KINDS = [f"@{kind.name.lower()}" for kind in Kind]


class Traits:
    def __init__(self, language: Language, forms: Forms) -> None:
        table = language.table("proofing")
        self._language = language
        self._forms = forms
        self._shapes = {f"@{name}": re.compile(s) for name, s in table.get("shapes", {}).items()}
        labels = [
            f"{Pos(p).name} {t}" for p, t in zip(language.tag_pos, language.tags, strict=True)
        ]
        self.forms_of_tag: list[list[str]] = [[] for _label in labels]
        for name, expression in table.get("forms", {}).items():
            for tag, found in enumerate(map(re.compile(expression).search, labels)):
                self.forms_of_tag[tag] += [name] * bool(found)
        self.names = {*self._shapes, *_KINDS, "@unknown", "@well_known", "@edge", *CONTEXTS}
        self.names |= {sign + name for sign in ":~+" for name in table.get("forms", {})}
        self._of_tag = [tuple(f":{name}" for name in names) for names in self.forms_of_tag]
        self._of_tags = lru_cache(WORD_CACHE)(self._readings)
        self._of_word = lru_cache(WORD_CACHE)(self._word_traits)

    def of(self, word: str, tag: int) -> tuple[str, ...]:
        return self._of_word(word) + self._of_tag[tag]

    def _word_traits(self, word: str) -> tuple[str, ...]:
        reference = self._language.reference
        traits = [word.lower(), _KINDS[kind_of(word)]]
        traits += [name for name, shape in self._shapes.items() if shape.match(word)]
        if (row := reference.id(word)) and reference.counts[row] >= WELL_KNOWN:
            traits.append("@well_known")
        if not self._language.dictionary.knows(word):
            traits.append("@unknown")
        return (*traits, *self._of_tags(self._forms.tags(word)))

    def _readings(self, tags: tuple[int, ...]) -> list[str]:
        possible = {f"~{name}" for tag in tags for name in self.forms_of_tag[tag]}
        return [*possible, *(f"+{name}" for tag in tags[:1] for name in self.forms_of_tag[tag])]
