"""Rebuild the shipped packs with `secondreader language build`.

Needs the corpora, `pip install wordfreq`, and Debian's hunspell-sv, hunspell-en-gb and
hunspell-en-us. Whatever is fitted on a pack's tags must be refitted afterwards.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import wordfreq
from hunspell import Hunspell

from benchmarks.common import CORPORA
from secondreader import packs
from secondreader.cli import main
from secondreader.language.build.treebank import read_treebank
from secondreader.language.detection import COMMON_WORDS, NAMES, OTHER_LANGUAGES
from training.talbanken import as_conllu

HUNSPELL = Path("/usr/share/hunspell")
DICTIONARIES = {"sv": ["sv_SE"], "en": ["en_GB", "en_US"]}


def build(code: str, scratch: Path) -> None:
    frequencies = scratch / f"{code}.txt"
    shares = wordfreq.get_frequency_dict(code)
    lines = (f"{word} {round(share * 1e10)}\n" for word, share in shares.items() if " " not in word)
    frequencies.write_text("".join(lines), encoding="utf-8")
    treebanks = [CORPORA / f"treebanks/{code}-{part}.conllu.xz" for part in ("train", "dev")]
    if code == "sv":
        updated = scratch / "sv-train.conllu"
        updated.write_text(as_conllu(*map(read_treebank, treebanks)), encoding="utf-8")
        treebanks[0] = updated
    options = {
        "--treebank": treebanks,
        "--dictionary": [HUNSPELL / f"{name}.dic" for name in DICTIONARIES[code]],
        "--frequencies": [frequencies],
        "--out": [packs.SHIPPED / code],
    }
    for register in ("edited", "informal", "mixed"):
        options[f"--{register}"] = sorted(CORPORA.glob(f"reference/{code}-{register}-*"))
    arguments = [str(a) for option, paths in options.items() if paths for a in (option, *paths)]
    if main(["language", "build", code, *arguments]):
        sys.exit(1)
    if code == "en":
        list_ordinals(packs.SHIPPED / code / "dictionaries", DICTIONARIES[code])


def list_ordinals(folder: Path, names: list[str]) -> None:
    """In place of the rules that build them, which triple the time to refuse any other word."""
    checker = Hunspell(names[0], hunspell_data_dir=str(folder))
    words = (f"{n}{ending}" for n in range(10, 1001) for ending in ("st", "nd", "rd", "th"))
    lines = [
        f"{word}\t{checker.analyze(word)[0].strip()}\n" for word in words if checker.spell(word)
    ]
    with (folder / f"{names[0]}.dic").open("a", encoding="utf-8") as dictionary:
        dictionary.writelines(lines)
    for path in folder.glob("*.aff"):
        rules = re.sub(r"(?m)^COMPOUNDRULE .*\n", "", path.read_text(encoding="utf-8"))
        path.write_text(rules, encoding="utf-8")


def list_other_languages() -> None:
    common = {
        code: {w: wordfreq.zipf_frequency(w, code) for w in wordfreq.top_n_list(code, COMMON_WORDS)}
        for code in NAMES
        if code not in DICTIONARIES
    }
    OTHER_LANGUAGES.write_text(json.dumps(common, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    list_other_languages()
    with tempfile.TemporaryDirectory() as folder:
        for language in sys.argv[1:] or DICTIONARIES:
            build(language, Path(folder))
