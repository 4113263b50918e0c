"""Key phrases against authors' and indexers' keys, and key sentences against summaries."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

import numpy as np

from benchmarks.common import publish, table
from secondreader.feedback.candidates import noun_phrases
from secondreader.feedback.key_sentences import rank_sentences
from secondreader.feedback.key_terms import find_key_terms
from secondreader.network import Network
from training import key_phrases, key_sentences
from training.key_phrases import Keyed, read_keyed, stems
from training.key_sentences import Summarised, read_summarised

FOLDS = 5


def f1_at_ten(phrases: Iterable[str], text: Keyed) -> float:
    best = list(dict.fromkeys(map(stems, phrases)))[:10]
    return 2 * len(text.keys.intersection(best)) / (len(best) + len(text.keys))


def commonest_phrases(text: Keyed) -> float:
    phrases, words = noun_phrases(text.content), text.content.document.words
    starts, lengths = phrases.earliest, phrases.lengths
    order = np.lexsort((starts, -phrases.uses.sizes * lengths))[:30]
    return f1_at_ten((" ".join(words[starts[i] : starts[i] + lengths[i]]) for i in order), text)


def found_phrases(text: Keyed, method: str = "default", ranking: Network | None = None) -> float:
    return f1_at_ten((p.text for p in find_key_terms(text.content, method, ranking).phrases), text)


def rouge(order: Iterable[int], paper: Summarised) -> float:
    words = [word for sentence in order for word in paper.sentences[sentence]]
    return (Counter(words[: paper.summary.total()]) & paper.summary).total() / paper.summary.total()


def publish_key_phrases() -> None:
    train, *tests = map(read_keyed, ("inspec-train", "inspec-validation", "semeval-2010"))
    abstracts, papers = tests
    held_out = []
    for fold in range(FOLDS):
        ranking = key_phrases.fit(train + [p for i, p in enumerate(papers) if i % FOLDS != fold])
        held_out += [found_phrases(paper, ranking=ranking) for paper in papers[fold::FOLDS]]
    publish(
        "Key phrases",
        "`python -m benchmarks.key_terms`. F1 of the ten best phrases against the keys, by "
        f"Porter-stemmed exact match, in English. Inspec is its {len(abstracts)} validation "
        f"abstracts, with the shipped ranking. SemEval-2010 is {len(papers)} full papers, each "
        f"with a ranking fitted without it ({FOLDS} folds). Settings were chosen by "
        "cross-validation on Inspec's training abstracts and on these papers.",
        table(
            ["Method", "Inspec", "SemEval-2010"],
            [
                [
                    "Noun phrases by uses × length",
                    *(fmean(map(commonest_phrases, t)) for t in tests),
                ],
                *(
                    [
                        f"OpenEssayist, {name}",
                        *(fmean(found_phrases(k, method) for k in t) for t in tests),
                    ]
                    for method, name in [("betweenness", "betweenness"), ("pagerank", "PageRank")]
                ),
                ["Second Reader", fmean(map(found_phrases, abstracts)), fmean(held_out)],
            ],
        ),
    )


def publish_key_sentences() -> None:
    papers = read_summarised()
    held_out = []
    for fold in range(FOLDS):
        weights = key_sentences.fit([p for i, p in enumerate(papers) if i % FOLDS != fold])
        for paper in papers[fold::FOLDS]:
            held_out.append(rouge(rank_sentences(paper.content, weights=weights).order, paper))
    text_rank = [rouge(rank_sentences(p.content, "pagerank").order, p) for p in papers]
    publish(
        "Key sentences",
        f"`python -m benchmarks.key_terms`. The {len(papers)} MICUSP papers with a summary of 50 "
        "words or more, in English. Sentences are taken by rank and cut at the summary's length; "
        "the figure is their stemmed unigram recall of the summary. Each paper is ranked with "
        f"weights fitted without it ({FOLDS} folds); the features were chosen on these papers.",
        table(
            ["Method", "ROUGE-1"],
            [
                ["First sentences", fmean(rouge(range(len(p.sentences)), p) for p in papers)],
                ["OpenEssayist, TextRank", fmean(text_rank)],
                ["Second Reader", fmean(held_out)],
            ],
        ),
    )


if __name__ == "__main__":
    publish_key_phrases()
    publish_key_sentences()
