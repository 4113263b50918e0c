"""Every feature on small and large input, in both languages: ten times the input, how much time?"""

import lzma
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import secondreader
from benchmarks.common import CACHE, CORPORA, ROOT, publish, read_jsonl, table
from benchmarks.national import HEADINGS, recombined
from benchmarks.timing import SECONDREADER, run, write_csv

WORK = CACHE / "sizes"
WORDS = (100, 5_000, 20_000, 200_000)
ESSAYS = (30, 1_000, 10_000)


def paragraphs(code: str) -> list[str]:
    if code == "en":
        papers = read_jsonl("structure/university.jsonl")
        return [p["text"] for paper in papers for p in paper["paragraphs"] if p["role"] == "body"]
    with lzma.open(CORPORA / "reference/sv-edited-parliament.txt.xz", "rt") as lines:
        return [line.strip() for line in islice(lines, 20_000)]


def text_of(length: int, source: list[str]) -> list[str]:
    text = []
    for words in map(str.split, source):
        if length > 0:
            text.append(" ".join(words[:length]))
            length -= len(words)
    return text


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def one_text(code: str, model: Path) -> list[list[object]]:
    source, seconds = paragraphs(code), {}
    secondreader.analyse("\n\n".join(source[-20:]))  # loads the pack
    for length in WORDS:
        text = text_of(length, source)
        essay, earlier = WORK / "essay.txt", WORK / "earlier.txt"
        essay.write_text("\n\n".join(text), encoding="utf-8")
        cut = random.Random(0)
        earlier.write_text("\n\n".join(p[: -cut.randint(1, 40)] for p in text), encoding="utf-8")
        report = ["feedback", essay, "--out", WORK / "report.html"]
        commands = {
            "`feedback --json`": ["feedback", essay, "--json"],
            "`feedback --out`": report,
            "`feedback --out --previous`": [*report, "--previous", earlier],
            "`feedback --method betweenness`": ["feedback", essay, "--method", "betweenness"],
            "`features`": ["features", essay],
            "`score`": ["score", essay, "--model", model],
        }
        for name, command in commands.items():
            seconds.setdefault(name, []).append(run(SECONDREADER, *command).seconds)
        analysing = partial(secondreader.analyse, "\n\n".join(text))
        seconds.setdefault("`analyse()`, pack loaded", []).append(timed(analysing))
    return [[name, code, *(f"{s:.2f}" for s in row)] for name, row in seconds.items()]


def many_essays(model: Path) -> list[list[object]]:
    seconds = {}
    for count in ESSAYS:
        essays = write_csv(WORK / "essays.csv", HEADINGS, recombined(count))
        commands = {
            "train": ["--out", model],
            "score": ["--model", model],
            "features": [],
            "feedback": ["--json"],
            "evaluate": ["--json"],
            "moderate": [],
        }
        for name, options in commands.items():
            cost = run(SECONDREADER, name, essays, *options, one_core=False)
            seconds.setdefault(name, []).append(cost.seconds)
    return [[f"`{name}`", *(f"{s:.1f}" for s in row)] for name, row in seconds.items()]


def main() -> None:
    model = WORK / "model"
    classes = many_essays(model)
    swedish_model = WORK / "swedish-model"
    run(SECONDREADER, "train", ROOT / "examples/sv/class.csv", "--out", swedish_model)
    publish(
        "Small and large input",
        "`python -m benchmarks.sizes`. Seconds for the whole command, on one core, for one text"
        " joined from university papers (English) or parliamentary prose (Swedish):",
        table(
            ["Job", "Language", *(f"{n:,} words" for n in WORDS)],
            [*one_text("en", model), *one_text("sv", swedish_model)],
        ),
        "And on all cores, for a table of recombined ELLIPSE essays:",
        table(["Job", *(f"{n:,} essays" for n in ESSAYS)], classes),
    )


if __name__ == "__main__":
    main()
