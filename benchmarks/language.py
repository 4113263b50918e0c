"""Tagging and lemma accuracy on the treebanks' test parts, and language detection on essays."""

import csv
import time

import numpy as np

from benchmarks.common import CORPORA, publish, read_jsonl, table
from secondreader.document import Pos
from secondreader.errors import LanguageError
from secondreader.groups import Groups
from secondreader.language import detect_language, load_language
from secondreader.language.build.treebank import read_treebank


def accuracy(code: str) -> list[object]:
    language = load_language(code)
    sentences = read_treebank(CORPORA / f"treebanks/{code}-test.conllu.xz")
    words = [word for sentence in sentences for word in sentence.words]
    bounds = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    rows = language.word_rows([word.form for word in words])
    tags = language.tagger.tag(rows, bounds, Groups(bounds)).tolist()
    right = [
        (
            language.tag_pos[tag] == Pos[word.pos],
            language.tags[tag] == word.tag,
            language.lemma(word.form.lower(), tag) == word.lemma,
        )
        for word, tag in zip(words, tags, strict=True)
    ]
    return [f"{code}-test", len(words), *(f"{share:.2%}" for share in np.mean(right, axis=0))]


def essays(name: str) -> list[str]:
    with (CORPORA / "graded" / name).open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def detection(name: str, code: str, texts: list[str]) -> list[object]:
    right = 0
    started = time.process_time()
    for text in texts:
        try:
            document = detect_language(text).parse(text)
        except LanguageError:
            continue
        right += document.language.code == code
    speed = len(texts) / (time.process_time() - started)
    return [name, len(texts), f"{right / len(texts):.2%}", round(speed)]


def main() -> None:
    sentences = [row["text"] for row in read_jsonl("errors/sv-learner.jsonl")]
    asap = [text for number in range(1, 9) for text in essays(f"asap-{number}.csv")]
    publish(
        "Language",
        "`python -m benchmarks.language`. Accuracy on the treebanks' own tokens. Fine tags are"
        " SUC in Swedish and Penn in English. Lemmas come from the predicted tags and are compared"
        " in lower case.",
        table(
            ["Treebank", "Tokens", "Part of speech", "Fine tag", "Lemma"],
            map(accuracy, ("sv", "en")),
        ),
        "Detecting the language, then splitting and tagging, on one core:",
        table(
            ["Texts", "Number", "Right language", "Texts a second"],
            [
                detection("ELLIPSE essays", "en", essays("ellipse.csv")),
                detection("ASAP essays", "en", asap),
                detection("Single sentences by learners of Swedish", "sv", sentences),
            ],
        ),
    )


if __name__ == "__main__":
    main()
