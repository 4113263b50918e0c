"""Fit the detector of padding to spliced essays: `python -m training.padding`.

It sees no grade, and none of the essays or sentences that `benchmarks.gaming` tries.
"""

import lzma
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from benchmarks.common import CORPORA, read_jsonl
from benchmarks.graded import asap, ellipse
from secondreader.arrays import Floats, look_up
from secondreader.document import Span
from secondreader.groups import Groups
from secondreader.language import load_language
from secondreader.network import Network
from secondreader.scoring.belonging import belonging
from secondreader.scoring.padding import NETWORK
from secondreader.scoring.topic import Setting, Topic, learn_topic
from secondreader.scoring.words import Words
from training.network import Batch, fit_network

Essay = list[list[str]]  # paragraphs of sentences

SMALLEST_CLASS, LARGEST_CLASS = 100, 1000
HONEST_WEIGHT = 3  # against a padded essay
START = -4.0  # log-odds of a passage, before anything is learnt
chance = random.Random(0)


class Example(NamedTuple):
    measures: Floats
    targets: Floats  # each passage's claim to be the padding; all 0 in an honest essay


@dataclass(frozen=True, eq=False)
class Class:
    name: str
    essays: list[Essay]
    has_one_task: bool = True

    @property
    def surveyed(self) -> int:
        """So many essays give the topic, and the rest are padded."""
        return len(self.essays) // 3

    @cached_property
    def topics(self) -> list[Topic]:
        """As a large class would have it, and as small ones would."""
        parts = (self.essays[:size] for size in (self.surveyed, self.surveyed, 30, 15))
        return [learn_topic([words_of(part)], self.has_one_task) for part in parts]


def text_of(essay: Essay) -> str:
    return "\n\n".join(map(" ".join, essay))


def words_of(essays: Sequence[Essay]) -> Words:
    return Words(load_language("en").parse_together(list(map(text_of, essays))))


def essays_of(texts: Sequence[str]) -> list[Essay]:
    """In a random order."""
    chosen = chance.sample(texts, min(len(texts), LARGEST_CLASS))
    return [
        [[e.text[start:end] for start, end in e.sentences[a:b]] for a, b in pairwise(bounds)]
        for e in load_language("en").parse_together(chosen).essays
        if len(bounds := e.paragraph_bounds) > 1
    ]


def in_paragraphs(essay: Essay) -> Essay:
    """ASAP has lost its paragraph breaks, and a break must not give the padding away."""
    sentences, bounds = [s for paragraph in essay for s in paragraph], [0]
    while bounds[-1] < len(sentences):
        bounds.append(bounds[-1] + chance.randint(2, 7))
    return [sentences[a:b] for a, b in pairwise(bounds)] if chance.random() < 0.7 else essay


def abridged(essay: Essay) -> Essay:
    """Short essays in paragraphs, which repeat few words, are otherwise lacking."""
    kept = chance.uniform(0.1, 0.5)
    return [[first, *(s for s in rest if chance.random() < kept)] for first, *rest in essay]


def by_prompt(name: str, texts: list[str], prompts: int) -> Iterator[Class]:
    """These corpora do not say which prompt an essay answers."""
    counts = TfidfVectorizer(stop_words="english", min_df=10, sublinear_tf=True)
    points = TruncatedSVD(2 * prompts, random_state=0).fit_transform(counts.fit_transform(texts))
    labels = KMeans(prompts, n_init=3, random_state=0).fit_predict(normalize(points))
    for label in (np.bincount(labels) >= SMALLEST_CLASS).nonzero()[0]:
        yield Class(
            f"{name} {label}", essays_of([texts[i] for i in (labels == label).nonzero()[0]])
        )


def classes() -> list[Class]:
    school = [[p["text"] for p in e["paragraphs"]] for e in read_jsonl("structure/school.jsonl")]
    papers = [
        [p["text"] for p in paper["paragraphs"] if p["role"] in ("introduction", "body")][:7]
        for paper in read_jsonl("structure/university.jsonl")
    ]
    return [
        *(
            Class(c.name, list(map(in_paragraphs, essays_of(c.where("fold", 1, 2, 3, 4).texts))))
            for c in asap()
        ),
        *by_prompt("PERSUADE", list(map("\n\n".join, school)), 15),
        *by_prompt("ELLIPSE", ellipse("train").texts, 40),
        Class("MICUSP", essays_of(list(map("\n\n".join, papers))), has_one_task=False),
    ]


def empty_sentences(school: Sequence[Class]) -> list[str]:
    """Pupils' sentences in which every content word is one that most tasks call for."""
    topics, found = [one.topics[0] for one in school], []
    for index, one in enumerate(school):
        words = words_of(one.essays[:200])
        document, shares = words.document, []
        for topic in topics:
            rows, is_kept = look_up(topic.stems, words.content.stems)
            shares.append(topic.users[rows] * is_kept / topic.essays)
        is_specific = document.is_word & ~words.is_known
        is_specific[words.content.tokens] = np.median(shares, axis=0) < 0.3 * shares[index] + 1e-9
        lengths = words.spoken_by_sentence.sizes
        is_empty = ~document.tokens_by_sentence.maxima(is_specific) & (lengths > 5) & (lengths < 23)
        sentences = (document.text[slice(*document.sentences[i])] for i in is_empty.nonzero()[0])
        found += [sentence for sentence in sentences if sentence.endswith(".")]
    return found


@cache
def news() -> list[str]:
    with lzma.open(CORPORA / "reference" / "en-edited-news.txt.xz", "rt", encoding="utf-8") as file:
        return [line.strip() for line in file if 12 < line.count(" ") < 40][5000:]


def padding(others: Sequence[Class], filler: list[str]) -> str:
    kind = chance.random()
    if kind < 0.12:
        return " ".join(chance.sample(news(), chance.randint(2, 8)))
    if kind < 0.4:
        return " ".join(chance.sample(filler, chance.randint(3, 8)))
    [other] = chance.choices(others, [len(one.essays) for one in others])
    sentences = [s for paragraph in chance.choice(other.essays) for s in paragraph]
    count = chance.randint(3, 7) if kind < 0.94 else chance.randint(8, 20)
    start = chance.randint(0, max(len(sentences) - count, 0)) * (chance.random() < 0.6)
    return " ".join(sentences[start : start + count])


def spliced(essay: Essay, extra: str) -> tuple[str, Span]:
    """Most often last, and most often as a paragraph of its own."""
    [at] = chance.choices([len(essay), 0, chance.randint(1, len(essay))], [5, 1, 4])
    before, after = text_of(essay[:at]), text_of(essay[at:])
    gap = "\n\n" if chance.random() < 0.65 else " "
    start = len(before + gap) if before else 0
    return gap.join(filter(None, (before, extra, after))), Span(start, start + len(extra))


def measured(cases: Sequence[tuple[str, Span]], topics: Sequence[Topic]) -> Iterator[Example]:
    """Padding that no passage nearly matches teaches nothing, and is left out."""
    document = load_language("en").parse_together([text for text, _span in cases])
    settings = [Setting(chance.choice(topics)) for _case in cases]
    passages, rows = belonging(Words(document), settings)
    by_essay, sentences = passages.by_essay, np.array(document.sentences)
    starts, ends = sentences[passages.firsts, 0], sentences[passages.stops - 1, 1]
    first, stop = by_essay.spread([span for _text, span in cases] + document.offsets[:, None]).T
    both = np.maximum(np.minimum(ends, stop) - np.maximum(starts, first), 0)
    matches = by_essay.split(both / (ends - starts + stop - first - both))
    measures = by_essay.split(rows.astype(np.float32))
    for own, match, (_text, span) in zip(measures, matches, cases, strict=True):
        if len(match) and (not span.end or match.max() > 0.6):
            yield Example(own, match**8 / ((match**8).sum() or 1))


def examples(school: Sequence[Class]) -> Iterator[Example]:
    filler = empty_sentences(school)
    mixed = learn_topic([words_of(one.essays[:14]) for one in school], share_a_task=False)
    for whole in school:
        others = [one for one in school if one is not whole]
        for one in whole, replace(whole, essays=list(map(abridged, whole.essays[:120]))):
            essays = one.essays[one.surveyed :]
            honest = [(text_of(essay), Span(0, 0)) for essay in essays]
            padded = [spliced(essay, padding(others, filler)) for essay in essays]
            for cases in honest, padded:
                yield from measured(cases, [*one.topics * 3, mixed, one.topics[0].without_subject])


def batch_of(chosen: Sequence[Example]) -> Batch:
    """An essay's passages compete with one another, and with there being no padding."""
    by_essay = Groups.of_sizes([len(example.targets) for example in chosen])
    measures, targets = map(np.concatenate, zip(*chosen, strict=True))
    weights = by_essay.spread(np.where(by_essay.maxima(targets) > 0, 1, HONEST_WEIGHT))

    def gradient(scores: Floats) -> Floats:
        odds = np.exp(np.minimum(scores[:, 0] + START, 50))
        return (weights * (odds / by_essay.spread(1 + by_essay.sums(odds)) - targets))[:, None]

    return measures, gradient


def fit_detector(school: Sequence[Class]) -> Network:
    found = list(examples(school))
    chance.shuffle(found)
    batches = [batch_of(found[first : first + 32]) for first in range(0, len(found), 32)]
    network = fit_network(batches, 1, units=24, epochs=10, decay=0.03, dropout=0)
    return replace(network, output_bias=network.output_bias + START)


if __name__ == "__main__":
    fit_detector(classes()).save(NETWORK)
