"""Cue phrases such as "in conclusion", counted by class in each paragraph."""

from functools import cache

import numpy as np

from secondreader.arrays import Ints
from secondreader.document import Document, per_document
from secondreader.language import Language
from secondreader.structure.conventions import phrases

# The lists under [cues] in a pack's structure.toml.
CLASSES = (
    *("concluding", "looking_back", "these_reasons", "consequence"),
    *("first_point", "next_point", "last_point", "example", "evidence"),
    *("contrast", "cause", "condition", "opinion", "roadmap", "this_text", "findings"),
    *("outlook", "appeal", "hook", "obligation", "possibility", "future", "past", "perfect"),
    *("verdict", "sweeping", "writer", "we", "reader", "pointing"),
)

_ROOT = 1


class Phrasebook:
    """A pack's cue phrases as a tree of words, in a table that NumPy can walk for all tokens."""

    def __init__(self, language: Language) -> None:
        listed = language.table("structure").get("cues", {})
        self._words: dict[str, int] = {}
        branches: dict[tuple[int, int], int] = {}  # node and word, to node; 0 is a dead end
        classes = {}
        for index, name in enumerate(CLASSES):
            for phrase in phrases(listed.get(name, "")):
                node = _ROOT
                for word in phrase.split():
                    step = node, self._words.setdefault(word, len(self._words) + 1)
                    node = branches.setdefault(step, len(branches) + _ROOT + 1)
                classes[node] = index
        self.branches = np.zeros((len(branches) + _ROOT + 1, len(self._words) + 1), np.int16)
        for step, node in branches.items():
            self.branches[step] = node
        self.classes = np.array([classes.get(node, -1) for node in range(len(self.branches))])

    def word_id(self, word: str) -> int:
        return self._words.get(word.lower(), 0)


_phrasebook = cache(Phrasebook)


@per_document  # the roles and the key sentences both ask
def find_cues(document: Document) -> tuple[Ints, Ints]:
    """Each cue's first token, and its index in `CLASSES`."""
    book = _phrasebook(document.language)
    words = document.per_type(book.word_id, np.intp)
    following = document.tokens_by_essay.after(words)
    firsts = book.branches[_ROOT][words].nonzero()[0]
    nodes = book.branches[_ROOT][words[firsts]]
    found = [(firsts, nodes)]
    while len(firsts):
        nodes = book.branches[nodes, following[firsts + len(found) - 1]]
        alive = nodes.nonzero()[0]
        firsts, nodes = firsts[alive], nodes[alive]
        found.append((firsts, nodes))
    tokens, nodes = map(np.concatenate, zip(*found, strict=True))
    classes = book.classes[nodes]
    return tokens[classes >= 0], classes[classes >= 0]


def cue_counts(document: Document) -> Ints:
    """Each paragraph's classes: anywhere, in its first words, in its first and last sentence."""
    tokens, classes = find_cues(document)
    paragraphs, sentences = document.paragraph_of[tokens], document.sentence_of[tokens]
    first, stop = document.paragraph_bounds[paragraphs], document.paragraph_bounds[paragraphs + 1]
    places = [
        tokens - document.sentence_bounds[first] < 3,
        sentences == first,
        sentences + 1 == stop,
    ]
    width = (1 + len(places)) * len(CLASSES)
    cells = paragraphs * width + classes
    cells = np.concatenate(
        [cells, *[cells[at] + i * len(CLASSES) for i, at in enumerate(places, 1)]]
    )
    return np.bincount(cells, minlength=document.paragraph_count * width).reshape(-1, width)
