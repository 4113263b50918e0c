"""Whole commands against the peers' scripts, one after the other, on one core and the same essays.

The peers get an environment of their own. spaCy's English model comes from conda-forge, by way of
micromamba, unless SPACY_MODEL names its folder.
"""

import compileall
import csv
import os
import statistics
import subprocess
import venv
from collections import defaultdict
from pathlib import Path

from benchmarks.common import CACHE, CORPORA, ROOT, publish, read_jsonl, table
from benchmarks.timing import SECONDREADER, run, write_csv

PEERS = {"summa": "1.2.0", "yake": "0.7.3", "pytextrank": "3.3.0", "textdescriptives": "2.8.4"}
WORK = CACHE / "speed"
PAPERS = 60
OWN_RUNS = 2
COLD_STARTS = 9


def peer_command(peer: str, essays: Path) -> list[object]:
    python, models = CACHE / "peers/bin/python", CACHE / "spacy-model"
    if not python.exists():
        venv.create(python.parents[1], with_pip=True)
        pinned = [f"{name}=={version}" for name, version in PEERS.items()]
        subprocess.run([python, "-m", "pip", "install", "-q", "spacy==3.8.*", *pinned], check=True)
    model = os.environ.get("SPACY_MODEL")
    if not model and not models.exists():
        package = ["-c", "conda-forge", "--no-deps", "spacy-model-en_core_web_sm=3.8.0"]
        subprocess.run(["micromamba", "create", "-qy", "-p", models, *package], check=True)
    model = model or next(models.rglob("config.cfg")).parent
    return [python, "-I", Path(__file__).with_name("peers.py"), peer, essays, model]


def race(job: str, ours: list[object], peers: list[str], essays: Path, count: int) -> list[list]:
    """A shared machine's pace drifts, so each run of a peer is set against ours on either side."""

    def own_speeds() -> list[float]:
        return [count / run(SECONDREADER, *ours).seconds for _ in range(OWN_RUNS)]

    rounds, before = defaultdict(list), own_speeds()
    for peer in peers:
        theirs, after = count / run(*peer_command(peer, essays)).seconds, own_speeds()
        rounds[peer].append((statistics.median(before + after), theirs))
        before = after
    rows = []
    for peer, pairs in rounds.items():
        ratios = sorted(own / theirs for own, theirs in pairs)
        own, theirs = map(statistics.median, zip(*pairs, strict=True))
        spread = f" ({ratios[0]:.1f}-{ratios[-1]:.1f})" if len(ratios) > 1 else ""
        ratio = f"{statistics.median(ratios):.1f}{spread}"
        rows.append([job, f"{own:.0f}", f"{peer} {PEERS[peer]}", f"{theirs:.1f}", ratio])
    return rows


def main() -> None:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as pip does for an installed package
    with (CORPORA / "graded/ellipse.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    parts = {
        part: [(row["id"], row["text"], row["grade"]) for row in rows if row["split"] == part]
        for part in ("train", "test")
    }
    train, test = (write_csv(WORK / f"{p}.csv", ["id", "text", "grade"], parts[p]) for p in parts)
    one = write_csv(WORK / "one.csv", ["id", "text", "grade"], parts["test"][:1])
    long_texts = [
        (paper["id"], "\n\n".join(paragraph["text"] for paragraph in paper["paragraphs"]))
        for paper in read_jsonl("structure/university.jsonl")[:PAPERS]
    ]
    papers = write_csv(WORK / "papers.csv", ["id", "text"], long_texts)
    model, count = WORK / "model", len(parts["test"])
    run(SECONDREADER, "train", train, "--out", model, one_core=False)

    summarisers = ["summa", "yake", "pytextrank"]
    scoring = ["score", test, "--model", model]
    results = [
        *race("Feedback, ELLIPSE", ["feedback", test, "--json"], summarisers, test, count),
        *race("Feedback, papers", ["feedback", papers, "--json"], summarisers, papers, PAPERS),
        *race("Scoring, ELLIPSE", scoring, ["textdescriptives"] * 3, test, count),
    ]
    commands = [SECONDREADER, "feedback", one], peer_command("pytextrank", one)
    starts = [[run(*command).seconds for command in commands] for _ in range(COLD_STARTS)]
    own, peer = map(statistics.median, zip(*starts, strict=True))
    mean_length = statistics.mean(len(text.split()) for _id, text in long_texts)
    publish(
        "Speed against peers",
        "`python -m benchmarks.speed`. Each is a whole process on one core, from start to exit."
        " Our figure is the median of runs just before and after the peer's. The machine's pace"
        " drifts by half, so scoring has three such rounds, whose ratios' range is shown."
        f" The essays are ELLIPSE's {count:,} test essays, and {PAPERS} university papers of"
        f" {mean_length:,.0f} words on average. Feedback is all of it, with proofing, suggestions"
        " and advice, where the peers give key words and at most a summary. Scoring has its guards"
        " on, where TextDescriptives gives only features (descriptive statistics, readability,"
        " dependency distance and parts of speech).",
        table(["Job", "Our essays a second", "Peer", "Its essays a second", "Ratio"], results),
        f"Feedback on one essay from a cold start takes {own:.2f} s, and loading spaCy and running"
        f" pytextrank {peer:.2f} s: a ratio of {peer / own:.1f} (medians of {COLD_STARTS} each).",
    )


if __name__ == "__main__":
    main()
