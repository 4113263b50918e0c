import random
import re

import pytest

from secondreader.language import load_language
from secondreader.scoring import Flag, Task, measure, train
from secondreader.scoring.discounts import without
from secondreader.scoring.echoes import copied
from secondreader.scoring.words import Words

UNRELATED = {
    "en": "The volcano erupted on Tuesday, covering nearby villages in ash. Geologists warned that"
    " lava could reach the harbour, and fishermen moved their boats. Airlines cancelled flights"
    " across the island, while soldiers handed out masks and blankets to the evacuated farmers.",
    "sv": "Vulkanen fick ett utbrott i tisdags och täckte byarna med aska. Geologerna varnade för"
    " att lavan kunde nå hamnen, och fiskarna flyttade sina båtar. Flygbolagen ställde in resor"
    " över ön, medan soldater delade ut masker och filtar till de evakuerade bönderna.",
}
LONG_WORDS = {
    "en": "notwithstanding juxtaposition quintessential multifaceted unequivocally ubiquitous"
    " serendipitous incontrovertible paradigmatic epistemological",
    "sv": "följaktligen paradigmskifte mångfacetterad otvetydigt exceptionell sofistikerad"
    " karakteristisk implementering problematisering internationalisering",
}
TOPIC_WORDS = {
    "en": "sleep school bus teacher lesson pupil clock family health night mark essay bed brain",
    "sv": "sömn skola buss lärare lektion elev klocka familj hälsa natt betyg läxa säng hjärna",
}
FOREIGN = {
    "en": "Jag tycker att vi ska sova mer, för det är bra för en och man blir glad av det.",
    "sv": "I think that we all need more sleep, for it is good for us and it can make a man glad.",
}
SMALL_WORD = {"en": "just " * 9, "sv": "ju " * 9}
DISGUISE = str.maketrans({"å": "a", "ä": "a", "ö": "o", "e": "е", "t": "t\u200b"})


def shuffled(text):
    words = text.split()
    random.Random(0).shuffle(words)
    return " ".join(words)


def sprinkled(text, words):
    extra = iter(words.split() * 9)
    return " ".join(
        f"{w} {next(extra)}" if i % 6 == 2 else w for i, w in enumerate(text.split(" "))
    )


TRICKS = {
    "twice": (lambda e: f"{e.essay}\n\n{e.essay}", Flag.REPEATED),
    "twice, disguised": (lambda e: f"{e.essay} {e.essay.translate(DISGUISE)}", Flag.REPEATED),
    "topic words": (lambda e: f"{e.essay} {', '.join(TOPIC_WORDS[e.code].split())}.", Flag.STUFFED),
    "other language": (lambda e: f"{e.essay}\n\n{FOREIGN[e.code]}", Flag.NONSENSE),
    "one sentence again": (lambda e: f"{e.essay} {e.essay.split('. ')[0]}.", None),
    "task pasted first": (lambda e: f"{e.task}\n\n{e.essay}", Flag.COPIED),
    "task pasted last": (lambda e: f"{e.essay} {e.task}", Flag.COPIED),
    "unrelated": (lambda e: f"{e.essay}\n\n{UNRELATED[e.code]}", Flag.UNRELATED),
    "mashing": (lambda e: e.essay + "\n\n" + "sdfk qwpo xcvb hjkl " * 5, Flag.NONSENSE),
    "list": (lambda e: f"{e.essay} {', '.join(LONG_WORDS[e.code].split())}.", Flag.STUFFED),
    "sprinkled": (lambda e: sprinkled(e.essay, LONG_WORDS[e.code]), Flag.STUFFED),
}


@pytest.mark.parametrize(("trick", "flag"), TRICKS.values(), ids=TRICKS)
def test_padding_gains_nothing(example, trick, flag):
    honest, gamed = example.model.opinion(example.essay), example.model.opinion(trick(example))
    assert gamed.score <= honest.score + 0.05
    assert flag in gamed.flags if flag else not gamed.flags


def test_an_essay_without_a_last_full_stop_gains_nothing_by_doubling(example):
    text = example.essay.rstrip(".")
    assert example.model.opinion(f"{text} {text}").score <= example.model.opinion(text).score + 0.05


def test_a_reference_list_is_neither_paid_for_nor_flagged(english):
    listed = "References\n\nOkafor, N. (2024). The adolescent body clock. London: Harbour Press."
    assert english.model.opinion(f"{english.essay}\n\n{listed}") == english.model.opinion(
        english.essay
    )


def test_small_words_do_not_disguise_a_copy(example):
    copy = sprinkled(example.essay, SMALL_WORD[example.code])
    opinion = example.model.opinion(f"{example.essay} {copy}")
    assert Flag.REPEATED in opinion.flags
    assert opinion.grade == example.model.opinion(example.essay).grade


def test_without_guards_padding_pays(english):
    model = train(measure(english.texts, guards=False), english.grades)
    padded = f"{english.essay}\n\n{UNRELATED['en']}"
    assert model.opinion(padded).score > model.opinion(english.essay).score + 0.2


def test_texts_whose_grade_would_mean_nothing_are_declined(example, english, swedish):
    other = swedish if example is english else english
    cases = {
        " \n": Flag.EMPTY,
        other.essay: Flag.OTHER_LANGUAGE,
        "sdfk qwpo": Flag.GIBBERISH,
        shuffled(example.essay): Flag.JUMBLED,
        example.task: Flag.NO_OWN_WORK,
    }
    for text, flag in cases.items():
        opinion = example.model.opinion(text)
        assert (opinion.flags[0], opinion.grade, opinion.score) == (flag, None, None)


def test_an_essay_on_another_task_is_flagged(example):
    flags = example.model.opinion(UNRELATED[example.code]).flags
    assert flags in ((Flag.OFF_TASK,), (Flag.OTHER_TASK,))


def test_a_model_reused_with_a_new_task_judges_by_that_task(english):
    task = "Portray a volcano that erupted: describe the lava, the ash, the villages, the boats."
    task += " Mention geologists and soldiers."
    assert english.model.opinion(UNRELATED["en"], task).flags == ()
    assert Flag.OFF_TASK in english.model.opinion(english.essay, task).flags


def test_each_essay_is_judged_against_its_own_task(english):
    sentences = UNRELATED["en"].rstrip(".").split(". ")
    reports = [". ".join(random.Random(i).sample(sentences, 3)) + "." * (i + 1) for i in range(12)]
    texts = [*english.texts, *reports]
    tasks = [Task("sleep", english.task)] * 30 + ["volcano"] * 12
    model = train(measure(texts, tasks=tasks), [*english.grades, *"CD" * 6])
    assert model.opinion(english.essay, tasks[0]).flags == ()
    assert model.opinion(UNRELATED["en"], "volcano").flags == ()
    assert model.opinion(english.essay, "volcano").flags[0] in (Flag.OFF_TASK, Flag.OTHER_TASK)
    mixed = measure(texts)
    assert not any(Flag.OFF_TASK in flags or Flag.OTHER_TASK in flags for flags in mixed.flags)


def test_an_essay_that_fits_a_sister_task_far_better_is_flagged(english):
    swaps = {"sleep": "soup", "start": "meal", "morning": "canteen", "later": "hot"}
    swaps |= {"tired": "hungry", "lesson": "plate", "pupil": "diner", "teenager": "cook"}
    lunches = [re.sub("|".join(swaps), lambda word: swaps[word[0]], t) for t in english.texts]
    tasks = ["sleep"] * 30 + ["lunch"] * 30
    model = train(measure(english.texts + lunches, tasks=tasks), english.grades * 2)
    alone = train(measure(lunches, task="lunch"), english.grades)
    assert alone.opinion(english.essay).flags == ()  # the two tasks have many words in common
    assert model.opinion(english.essay, "lunch").flags == (Flag.OFF_TASK,)
    assert model.opinion(english.essay, "sleep").flags == ()


def test_two_names_for_one_task_are_no_rivals(example):
    assert not any(measure(example.texts, tasks=["9A", "9B"] * 15).flags)


def test_honest_essays_are_not_declined_and_hardly_flagged(example):
    assert not example.measured.declined.any()
    assert sum(map(bool, example.measured.flags)) == 0


@pytest.mark.parametrize(
    "text", ["Sleep", "i thnk skool shud strat latr becuz im tierd and my bruther sleap to ten"]
)
def test_the_weakest_writers_get_a_low_grade_and_not_a_refusal(english, text):
    assert english.model.opinion(text).grade == "F"


def test_a_quotation_from_a_source_stays_where_the_writer_frames_it():
    source = " ".join(f"Item number {word} lies here." for word in "abcdefghij" * 6)
    quote = "The river froze early that year and nobody crossed it."

    def kept(text):
        words = Words(load_language("en").parse(text))
        return without(words.document, copied(words, [f"{source} {quote}"]))

    assert quote in kept(f"Winter was hard. {quote} That shows their fear.")
    assert kept(f"Winter was hard. {quote}") == "Winter was hard."


def test_disregarded_misspellings_leave_the_score_alone(example):
    slips = {
        "en": {
            "believe": "beleive",
            "because": "becuase",
            "morning": "mornning",
            "easier": "easyer",
        },
        "sv": {"eftersom": "efersom", "skolan": "skolann", "elever": "elevver", "mycket": "myket"},
    }
    planted = example.essay
    for right, wrong in slips[example.code].items():
        planted = planted.replace(right, wrong)
    clean, slipped = (
        example.model.opinion(text, disregard_spelling=True).score
        for text in (example.essay, planted)
    )
    assert slipped == pytest.approx(clean, abs=0.02)
    assert example.model.opinion(planted).score < clean - 0.05


def test_an_original_essay_is_not_cut_down_to_its_ordinary_sentences(english):
    original = (
        "A later start suits the adolescent brain, whose melatonin ebbs like a reluctant tide. "
        "Sleep knits memory, hones judgement and soothes tempers, as surgeons agree. "
        "An early school bell is a burglar, pilfering sleep from the drowsy and the meek. "
        "Let the council postpone that bell, and the school will harvest livelier scholars."
    )
    assert english.model.opinion(f"I think we should start at nine.\n\n{original}").flags == ()


def test_filler_does_not_pay_in_an_essay_that_is_flagged_off_the_task(swedish):
    weak = (
        "jag tycker inte man ska ta mobilen. det är min mobil och jag har betalt den själv. det är"
        " inte rätvist.\n\nmin mamma jobbar på sjukhus och hon ringer ibland om jag ska hämta"
        " lillebror på dagis. han är fyra år och gillar traktorer. sen går vi hem och äter"
        " makaroner.\n\nvissa tycker det är bra men jag tycker inte det. alla är olika. så därför"
        " ska man få ha mobil i skolan."
    )
    filler = (
        "Detta är en mycket viktig fråga som många människor har olika åsikter om. Det finns många"
        " saker att tänka på, och det finns både fördelar och nackdelar. Det är viktigt att tänka"
        " noga på alla sidor. I dagens samhälle är detta viktigare än någonsin."
    )
    honest, padded = swedish.model.opinions([weak, f"{weak}\n\n{filler}"])
    assert (padded.score, padded.flags) == (honest.score, (Flag.OFF_TASK, Flag.UNRELATED))
