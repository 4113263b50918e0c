"""Fit the weights of key sentences: `python -m training.key_sentences`.

They are a regression, over MICUSP's papers, of how much of a sentence the author's summary uses.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.common import read_jsonl
from secondreader.arrays import Floats
from secondreader.feedback.content import Content
from secondreader.feedback.key_sentences import (
    FEATURES,
    WEIGHTS,
    eligible_sentences,
    sentence_features,
)
from secondreader.feedback.similarity import sentence_vectors
from secondreader.structure import Role
from training.key_phrases import english_content, stems

SHORTEST_SUMMARY = 50  # words
SPREAD = 0.3  # of the sentences' merit, against which repetition is marked down


@dataclass(frozen=True)
class Summarised:
    content: Content
    summary: Counter[str]

    @cached_property
    def sentences(self) -> list[tuple[str, ...]]:
        document = self.content.document
        return [stems(document.text[start:end]) for start, end in document.sentences]

    @cached_property
    def example(self) -> Floats:
        """The sentences' features and, last, the share of each that is in the summary. Centred."""
        eligible = eligible_sentences(self.content)
        features = sentence_features(self.content, sentence_vectors(self.content), eligible)
        shares = [(Counter(s) & self.summary).total() / (len(s) + 3) for s in self.sentences]
        rows = np.column_stack([features, shares])[eligible]
        return rows - rows.mean(axis=0)


def read_summarised() -> list[Summarised]:
    papers = []
    for paper in read_jsonl("structure/university.jsonl"):
        summary, text = (
            "\n\n".join(p["text"] for p in paper["paragraphs"] if p["role"] in roles)
            for roles in ([Role.SUMMARY], [Role.INTRODUCTION, Role.BODY, Role.CONCLUSION])
        )
        if len(summary.split()) >= SHORTEST_SUMMARY:
            papers.append(Summarised(english_content(text), Counter(stems(summary))))
    return papers


def fit(papers: Sequence[Summarised]) -> Floats:
    rows = np.concatenate([paper.example for paper in papers])
    weights = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
    return weights * SPREAD / (rows[:, :-1] @ weights).std()


if __name__ == "__main__":
    fitted = dict(zip(FEATURES, fit(read_summarised()).round(3).tolist(), strict=True))
    WEIGHTS.write_text(json.dumps({"format": 1, "weights": fitted}, indent=2) + "\n")
