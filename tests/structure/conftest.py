from pathlib import Path

import pytest

from secondreader.language import load_language
from secondreader.language.paragraphs import paragraph_spans
from secondreader.structure import find_structure

ESSAYS = Path(__file__).parent.parent / "cases" / "essays"


class Essay:
    """An acceptance essay in pieces, to be put together in other ways."""

    def __init__(self, code):
        self.code = code
        text = (ESSAYS / f"{code}-utf8.txt").read_text(encoding="utf-8")
        paragraphs = [" ".join(text[start:end].split()) for start, end in paragraph_spans(text)]
        self.title, self.introduction, *self.body, self.conclusion, self.heading = paragraphs[:7]
        self.sources = paragraphs[7:]
        self.prose = [self.introduction, *self.body, self.conclusion]

    def structure(self, *paragraphs, corrections=None):
        return find_structure(load_language(self.code).parse("\n\n".join(paragraphs)), corrections)

    def roles(self, *paragraphs, corrections=None):
        """Their initials."""
        return "".join(r[0] for r in self.structure(*paragraphs, corrections=corrections).roles)

    def say(self, english, swedish):
        return english if self.code == "en" else swedish


@pytest.fixture(params=["en", "sv"])
def essay(request):
    return Essay(request.param)
