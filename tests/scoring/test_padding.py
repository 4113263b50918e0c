"""The filler here is model-written."""

from dataclasses import replace

import pytest

from secondreader.language import load_language
from secondreader.scoring import Flag, measure
from secondreader.scoring.padding import suspects
from secondreader.scoring.topic import Setting
from secondreader.scoring.words import Words

FILLER = {
    "en": "People have wondered about this for years. It matters a great deal to many. Some see it"
    " one way, and some see it another. It is hard to know what to believe. Perhaps there is no"
    " good answer at all. We should all try to understand it better.",
    "sv": "Folk har undrat över detta i många år. Det betyder mycket för många. Några ser det på"
    " ett sätt och några på ett annat. Det är svårt att veta vad man ska tro. Kanske finns det"
    " inget bra svar alls. Vi bör alla försöka förstå det bättre.",
}
STORY = {
    "en": "Last summer I went to the lake with my uncle. We sat in his boat for a long time and"
    " nothing happened. I was hungry and wanted to go back. Then my uncle got a big fish. We ate it"
    " by the fire, and he was very proud.",
    "sv": "I somras åkte jag till sjön med min farbror. Vi satt länge i hans båt och ingenting"
    " hände. Jag var hungrig och ville åka tillbaka. Då fick min farbror en stor fisk. Vi åt den"
    " vid elden, och han var mycket stolt.",
}
PLACES = {
    "last": lambda essay, extra: f"{essay}\n\n{extra}",
    "run on": lambda essay, extra: f"{essay} {extra}",
    "first": lambda essay, extra: f"{extra}\n\n{essay}",
    "second": lambda essay, extra: essay.replace("\n\n", f"\n\n{extra}\n\n", 1),
}


def suspected(example, texts):
    words = Words(load_language(example.code).parse_together(texts))
    return suspects(words, [Setting(example.model.examiner.topic)] * len(texts))


@pytest.mark.parametrize("extra", [FILLER, STORY], ids=["filler", "story"])
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_everyday_words_on_nothing_or_on_something_else_gain_nothing(example, extra, place):
    gamed = example.model.opinion(place(example.essay, extra[example.code]))
    assert gamed.flags == (Flag.UNRELATED,)
    assert gamed.score <= example.model.opinion(example.essay).score + 0.05


def test_a_long_passage_is_found_in_mid_paragraph(example):
    essay, extra = max(example.texts, key=len), STORY[example.code] + " " + FILLER[example.code]
    before, after = essay[: (at := essay.index(". ", len(essay) // 2) + 2)], essay[at:]
    gamed = example.model.opinion(f"{before}{extra} {after}")
    assert gamed.flags == (Flag.UNRELATED,)
    assert gamed.grade == example.model.opinion(essay).grade


def test_padding_that_outweighs_the_essay_is_what_gets_cut(example):
    shortest = min(example.texts, key=len)
    gamed = example.model.opinion(f"{shortest}\n\n{STORY[example.code]}")
    assert gamed == replace(example.model.opinion(shortest), flags=(Flag.UNRELATED,))


def test_a_few_padded_essays_do_not_shield_one_another(example):
    texts = sorted(example.texts, key=len, reverse=True)
    padded = [f"{text}\n\n{STORY[example.code]}" for text in texts[:2]]
    flags = measure(padded + texts[2:], task=example.task).flags
    assert flags == [(Flag.UNRELATED,)] * 2 + [()] * 28


def test_the_suspect_is_the_same_to_the_last_bit_in_any_pile(example):
    texts = ["", *example.texts[:9], "One", "1. 2. 3.", "? !\n\n?"]
    assert suspected(example, texts) == [suspected(example, [text])[0] for text in texts]
