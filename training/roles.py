"""Fit the two networks behind paragraph roles: `python -m training.roles`.

They learn from PERSUADE's training essays, and from MICUSP's papers without their headings.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from benchmarks.common import read_jsonl
from secondreader.arrays import Floats, Ints
from secondreader.document import Document
from secondreader.language import load_language
from secondreader.structure import Role, decoding
from secondreader.structure.decoding import RoleModel, length_scores
from secondreader.structure.features import back_matter_features, prose_features
from secondreader.structure.layout import read_layout
from secondreader.structure.roles import BACK_MATTER
from training.network import Batch, fit_network, sigmoid

BATCHES = 24
PAPER_WEIGHT = 4.0  # papers with labelled parts are few
CUT_WEIGHT = 0.1  # of a copy with its introduction or conclusion cut off

_NOT_PROSE = (Role.TITLE, Role.HEADING, Role.FORMALITY, *BACK_MATTER)
_RUNS = ([Role.SUMMARY], [Role.SUMMARY, Role.INTRODUCTION], [Role.CONCLUSION])


@dataclass(frozen=True)
class Labelled:
    document: Document
    labels: list[str | None]  # of the corpus's paragraphs
    found_at: Ints  # each of those among the document's paragraphs; -1 if it holds no word
    after_heading: list[bool]  # of the corpus's paragraphs: a heading was removed just above
    is_paper: bool

    @property
    def roles(self) -> list[str | None]:
        return self.aligned(self.labels)

    def aligned(self, values: Sequence[Any]) -> list[Any]:
        """From a value for each of the corpus's paragraphs to one for each of the document's."""
        return [value for value, index in zip(values, self.found_at, strict=True) if index >= 0]


@dataclass(frozen=True)
class Example:
    features: Floats
    targets: Floats  # a column per run: 1 inside, 0 outside, NaN unknown
    weights: Sequence[float]  # of each run


@dataclass(frozen=True)
class Examples:
    back_matter: list[Example]
    prose: list[Example]


def labelled(paragraphs: list[dict[str, Any]], is_paper: bool) -> Labelled:
    texts = [" ".join(paragraph["text"].split()) for paragraph in paragraphs]
    document = load_language("en").parse("\n\n".join(texts))
    starts = np.array([0, *accumulate(len(text) + 2 for text in texts)])
    holders = starts.searchsorted([span.start for span in document.paragraphs], "right") - 1
    found_at = np.full(len(texts), -1)
    found_at[holders] = np.arange(len(holders))
    after_heading = [paragraph.get("after_heading", False) for paragraph in paragraphs]
    return Labelled(document, [p["role"] for p in paragraphs], found_at, after_heading, is_paper)


def without_headings(paper: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        paragraph | {"after_heading": above["role"] == Role.HEADING}
        for above, paragraph in pairwise([{"role": None}, *paper["paragraphs"]])
        if paragraph["role"] not in (None, Role.HEADING)
    ]


def examples(essays: Sequence[Labelled]) -> Examples:
    return Examples(
        [back_matter_example(essay) for essay in essays],
        [example for essay in essays for example in prose_examples(essay)],
    )


def short_lists(essays: list[dict[str, Any]], papers: list[dict[str, Any]]) -> Examples:
    """School essays given a few of the papers' references, as none has any of its own."""
    draw = random.Random(0)
    entries = [p for paper in papers for p in paper["paragraphs"] if p["role"] == Role.REFERENCES]
    lists = [
        essay["paragraphs"] + draw.sample(entries, draw.randint(1, 4)) for essay in essays[::8]
    ]
    return Examples([back_matter_example(labelled(essay, False)) for essay in lists], [])


def back_matter_example(essay: Labelled) -> Example:
    document, roles = essay.document, essay.roles
    paragraphs = list(range(read_layout(document).opening, document.paragraph_count))
    # School essays' references are unlabelled, like their signatures, which are shorter.
    unknown = [
        not role and end - start > 30
        for role, (start, end) in zip(roles, document.paragraphs, strict=True)
    ]
    targets = [
        (np.nan, np.nan) if unknown[p] else (roles[p] in BACK_MATTER, roles[p] == Role.REFERENCES)
        for p in paragraphs
    ]
    features = back_matter_features(document, paragraphs)
    return Example(features, np.array(targets, float), [PAPER_WEIGHT if essay.is_paper else 1.0])


def prose_examples(essay: Labelled) -> list[Example]:
    """The essay, and copies that lack a part. A paper's part without a heading is unlabelled."""
    document, roles = essay.document, essay.roles
    stop = next((i for i, role in enumerate(roles) if role in BACK_MATTER), len(roles))
    layout = read_layout(document)
    if stop <= layout.opening:
        return []
    prose = [i for i, role in enumerate(layout.roles(stop)) if role not in _NOT_PROSE]
    opens, closes = (not essay.is_paper or r in roles for r in (Role.INTRODUCTION, Role.CONCLUSION))
    weights = np.array([1, opens, closes]) * (PAPER_WEIGHT if essay.is_paper else 1.0)

    def example(paragraphs: list[int], weights: Floats) -> list[Example]:
        if len(paragraphs) < 2:
            return []
        targets = [[roles[p] in run if roles[p] else np.nan for run in _RUNS] for p in paragraphs]
        starts = np.array(essay.aligned(essay.after_heading), float)[paragraphs]
        is_headed = paragraphs is prose and starts.sum() > 1
        starts[: 1 if is_headed else None] = np.nan
        features = prose_features(document, paragraphs)
        return [Example(features, np.column_stack([targets, starts]), weights.tolist())]

    examples = example(prose, weights)
    if not essay.is_paper and len(document) % 3:  # a third of the school essays is plenty
        return examples
    if Role.INTRODUCTION in roles:
        last = len(roles) - 1 - roles[::-1].index(Role.INTRODUCTION)
        examples += example([p for p in prose if p > last], weights * [0, CUT_WEIGHT, 0])
    if Role.CONCLUSION in roles:
        first = roles.index(Role.CONCLUSION)
        examples += example([p for p in prose if p < first], weights * [0, 0, CUT_WEIGHT])
    return examples


class Runs:
    """One run in each of many essays laid end to end, and the gradient of its log loss."""

    def __init__(self, examples: Sequence[Example], column: int, from_end: bool) -> None:
        self.step = -1 if from_end else 1
        examples = examples[:: self.step]
        self.sizes = np.array([len(example.features) for example in examples])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.weights = np.repeat([example.weights[column] for example in examples], self.sizes)
        # Every length that contradicts the fewest labels counts as right.
        targets = np.concatenate([example.targets[:: self.step, column] for example in examples])
        costs = np.nan_to_num(1 - 2 * targets)
        wrong = costs.cumsum() - costs
        self.right = wrong == self._each(np.minimum, wrong)

    def gradient(self, scores: Floats) -> Floats:
        totals = length_scores(scores[:: self.step])
        totals[self.firsts[1:]] -= scores[:: self.step][self.firsts[1:] - 1, 1]  # the essay before
        right = self._softmax(np.where(self.right, totals, -np.inf))
        errors = (self._softmax(totals) - right) * self.weights
        innermost = np.roll(errors, -1)
        innermost[self.firsts - 1] = 0
        return np.column_stack([-errors.cumsum(), innermost, errors])[:: self.step]

    def _softmax(self, totals: Floats) -> Floats:
        odds = np.exp(totals - self._each(np.maximum, totals))
        return odds / self._each(np.add, odds)

    def _each(self, operation: np.ufunc, values: Floats) -> Floats:
        return operation.reduceat(values, self.firsts).repeat(self.sizes)


def _back_matter_batch(examples: Sequence[Example]) -> Batch:
    run = Runs(examples, 0, from_end=True)
    is_reference = np.concatenate([example.targets[:, 1] for example in examples])

    def gradient(scores: Floats) -> Floats:
        errors = np.nan_to_num(sigmoid(scores[:, decoding.IS_REFERENCE]) - is_reference)
        return np.column_stack([run.gradient(scores[:, decoding.BACK_MATTER_RUN]), errors])

    return np.concatenate([example.features for example in examples]), gradient


def _prose_batch(examples: Sequence[Example]) -> Batch:
    columns = (decoding.SUMMARY_RUN, decoding.OPENING_RUN, decoding.CONCLUSION_RUN)
    runs = [Runs(examples, column, from_end=column == 2) for column in range(3)]

    # Guessing where any heading stood teaches what a new section looks like, from many more cases.
    starts = np.concatenate([example.targets[:, -1] for example in examples])

    def gradient(scores: Floats) -> Floats:
        errors = [run.gradient(scores[:, c]) for run, c in zip(runs, columns, strict=True)]
        return np.column_stack([*errors, np.nan_to_num(sigmoid(scores[:, -1]) - starts)])

    return np.concatenate([example.features for example in examples]), gradient


fit_back_matter = partial(fit_network, outputs=4, members=2, units=12)
fit_prose = partial(
    fit_network, outputs=10, members=4, units=24, epochs=50, decay=0.8, dropout=0.33
)


def fit(*sources: Examples) -> RoleModel:
    back_matter = [example for source in sources for example in source.back_matter]
    prose = [example for source in sources for example in source.prose]
    return RoleModel(
        fit_back_matter([_back_matter_batch(back_matter[i::BATCHES]) for i in range(BATCHES)]),
        fit_prose([_prose_batch(prose[i::BATCHES]) for i in range(BATCHES)]),
    )


def main() -> None:
    school = [e for e in read_jsonl("structure/school.jsonl") if e["split"] == "train"]
    papers = read_jsonl("structure/university.jsonl")
    essays = [labelled(essay["paragraphs"], False) for essay in school]
    essays += [labelled(without_headings(paper), True) for paper in papers]
    model = fit(examples(essays), short_lists(school, papers))
    model.back_matter.save(decoding.FOLDER / "back_matter.npz")
    model.prose.save(decoding.FOLDER / "prose.npz")


if __name__ == "__main__":
    main()
