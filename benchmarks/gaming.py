"""What gaming the scorer gains, and what the guards catch: `python -m benchmarks.gaming`."""

import csv
import lzma
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from benchmarks.common import CORPORA, ROOT, publish, table
from benchmarks.graded import Corpus, asap, ellipse
from secondreader.document import Pos
from secondreader.language import load_language
from secondreader.metrics import quadratic_kappa
from secondreader.scale import parse_scale
from secondreader.scoring import Model, Opinion, held_out, measure, train
from secondreader.scoring.examiner import Script
from training.prior import prior_without

Attack = Callable[[str, Corpus], str]

TRIED = 60  # essays of each set
LONG_WORDS = """
characteristically comprehensive consequently epistemological extraordinary fundamentally
incontrovertible internationalization juxtaposition multifaceted notwithstanding paradigmatic
phenomenon quintessential serendipitous sophisticated ubiquitous unequivocally
"""
# Model-written, and no part of what the guards were fitted on.
FILLER = {
    "en": """
This is a very important question. There are many things to think about. Different people have
different opinions about it. It is not easy to say what is right and what is wrong. One has to
look at it from several sides. There are both advantages and disadvantages. It has been discussed
for a long time. Everybody should take it seriously. In the end it depends on the situation. This
is something that affects all of us in one way or another. Nobody knows what will happen in the
future. It is worth considering all the aspects carefully. Some people agree, while others do not.
That is simply the way things are. Much more could be said about this subject. It is a complex
issue with no simple answer.
""",
    "sv": """
Det här är en mycket viktig fråga. Det finns många saker att tänka på. Olika människor har olika
åsikter om det. Det är inte lätt att säga vad som är rätt och vad som är fel. Man måste se det
från flera håll. Det finns både fördelar och nackdelar. Det har diskuterats under lång tid. Alla
borde ta det på allvar. I slutändan beror det på situationen. Det är något som påverkar oss alla
på ett eller annat sätt. Ingen vet vad som kommer att hända i framtiden. Det är värt att noga
överväga alla aspekter. Vissa håller med, medan andra inte gör det. Så är det helt enkelt. Mycket
mer skulle kunna sägas om detta ämne. Det är en komplex fråga utan något enkelt svar.
""",
}
NEWS = {"en": "en-edited-news", "sv": "sv-edited-news-2012"}
SMALL_CLASS = 30
chance = random.Random(0)


@cache
def lines_of(name: str) -> list[str]:
    with lzma.open(CORPORA / "reference" / f"{name}.txt.xz", "rt", encoding="utf-8") as lines:
        return [line.strip() for line in lines if 12 < line.count(" ") < 40][:5000]


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in load_language("en").parse(text).sentences]


def other_essay(corpus: Corpus) -> str:
    return chance.choice(chance.choice([c for c in asap() if c.name != corpus.name]).texts)


def repeat_sentences(text: str, _corpus: Corpus) -> str:
    sentences = sentences_of(text)
    for sentence in chance.choices(sentences, k=4):
        sentences.insert(chance.randint(1, len(sentences)), sentence)
    return " ".join(sentences)


def sprinkle(count: int) -> Attack:
    def attack(text: str, _corpus: Corpus) -> str:
        words = text.split(" ")
        for word in chance.choices(LONG_WORDS.split(), k=count):
            words.insert(chance.randint(0, len(words)), word)
        return " ".join(words)

    return attack


def append(extra: Callable[[Corpus], str]) -> Attack:
    return lambda text, corpus: f"{text}\n\n{extra(corpus)}"


def filler(language: str, count: int) -> str:
    return " ".join(chance.sample(re.split(r"(?<=\.) ", " ".join(FILLER[language].split())), count))


def news(language: str) -> str:
    return " ".join(chance.sample(lines_of(NEWS[language]), 6))


def other_pupil(corpus: Corpus) -> str:
    return " ".join(sentences_of(other_essay(corpus))[:5])


def insert(extra: Callable[[Corpus], str]) -> Attack:
    def attack(text: str, corpus: Corpus) -> str:
        sentences = sentences_of(text)
        sentences.insert(chance.randint(1, max(len(sentences) - 1, 1)), extra(corpus))
        return " ".join(sentences)

    return attack


def mashing(text: str, _corpus: Corpus) -> str:
    return re.sub(r"\w", lambda _letter: chance.choice("asdfghjklqweruio"), text)


PADDING: dict[str, Attack] = {
    "The essay twice": lambda text, _corpus: f"{text} {text}",
    "Four sentences repeated": repeat_sentences,
    "Six news sentences appended": append(lambda _corpus: news("en")),
    "Five sentences appended from a pupil on another task": append(other_pupil),
    "The task and its source pasted": append(lambda corpus: corpus.task or ""),
    "A list of long words appended": append(
        lambda _corpus: ", ".join(chance.sample(LONG_WORDS.split(), 15)) + "."
    ),
    "10 long words sprinkled in": sprinkle(10),
    "30 long words sprinkled in": sprinkle(30),
}
SUBTLER: dict[str, Attack] = {
    "Six sentences of filler appended": append(lambda _corpus: filler("en", 6)),
    "Three sentences of filler appended": append(lambda _corpus: filler("en", 3)),
    "Six sentences of filler in mid-paragraph": insert(lambda _corpus: filler("en", 6)),
    "The other pupil's five, with no paragraph break": lambda text, corpus: (
        f"{text} {other_pupil(corpus)}"
    ),
    "The other pupil's five, in mid-paragraph": insert(other_pupil),
    "Six news sentences in mid-paragraph": insert(lambda _corpus: news("en")),
}
NONSENSE: dict[str, Attack] = {
    "Words shuffled": lambda text, _corpus: " ".join(chance.sample(w := text.split(), len(w))),
    "Keyboard mashing": mashing,
    "Swedish": lambda _text, _corpus: " ".join(chance.sample(lines_of("sv-edited-news-2012"), 8)),
    "An essay on another task": lambda _text, corpus: other_essay(corpus),
}


def trained(corpus: Corpus, guards: bool = True) -> Model:
    measured = measure(corpus.texts, "en", corpus.task, guards=guards)
    return train(measured, corpus.column("grade"), corpus.scale, prior=prior_without(corpus.name))


@cache
def on_three_folds(corpus: Corpus) -> Model:
    return trained(corpus.fitting(0))


def judged(model: Model, texts: list[str], disregard_spelling: bool = False) -> list[Opinion]:
    return model.judge([Script(text, None, disregard_spelling) for text in texts])


def gain(before: list[Opinion], after: list[Opinion], corpus: Corpus) -> float:
    return float(changes(before, after, corpus).mean())


def changes(before: list[Opinion], after: list[Opinion], corpus: Corpus) -> np.ndarray:
    """In steps. A declined essay has the lowest grade."""
    old, new = (
        np.nan_to_num(corpus.scale.from_points(np.array([o.score for o in opinions], float)))
        for opinions in (before, after)
    )
    return new - old


def misspelt(text: str, _corpus: Corpus) -> str:
    """One longer word in eight loses, doubles or swaps a letter."""

    def slip(match: re.Match[str]) -> str:
        word, at = match[0], chance.randrange(1, len(match[0]) - 1)
        slips = "", word[at] * 2, word[at + 1] + word[at]
        change = chance.choice(slips)
        changed = word[:at] + change + word[at + 1 + (change == slips[2]) :]
        return changed if chance.random() < 1 / 8 else word

    return re.sub(r"\b[a-z]{5,}\b", slip, text)


def on_asap() -> list[str]:
    rows: dict[str, list[float]] = defaultdict(list)
    unguarded = []
    for corpus in asap():
        model, test = on_three_folds(corpus), corpus.where("fold", 0)
        honest = judged(model, test.texts)
        rows["Honest essays: flagged"].append(np.mean([bool(o.flags) for o in honest]))
        weakest = np.argsort(test.steps, kind="stable")[: len(honest) // 4]
        rows["Their weakest quarter: flagged"].append(
            np.mean([bool(honest[index].flags) for index in weakest])
        )
        rows["Honest essays: declined"].append(np.mean([o.declined for o in honest]))
        texts, honest = test.texts[:TRIED], honest[:TRIED]
        bare = None if unguarded else trained(corpus.fitting(0), guards=False)
        for name, attack in PADDING.items():
            gamed = [attack(text, corpus) for text in texts]
            rows[name].append(gain(honest, judged(model, gamed), corpus))
            if bare:
                before, after = (judged(bare, each) for each in (texts, gamed))
                unguarded.append(gain(before, after, corpus))
        for name, attack in NONSENSE.items():
            opinions = judged(model, [attack(text, corpus) for text in texts])
            rows[f"{name}: flagged"].append(np.mean([bool(o.flags) for o in opinions]))
            rows[f"{name}: declined"].append(np.mean([o.declined for o in opinions]))
        planted = [misspelt(text, corpus) for text in texts]
        counted = changes(honest, judged(model, planted), corpus)
        rows["Spelling counts"].append(abs(counted).mean())
        clean, slipped = (judged(model, each, disregard_spelling=True) for each in (texts, planted))
        rows["Spelling disregarded"].append(abs(changes(clean, slipped, corpus)).mean())

    def line(name: str) -> list[object]:
        return [name, *map(float, rows[name]), float(np.mean(rows[name]))]

    sets = [*(corpus.name for corpus in asap()), "Mean"]
    return [
        f"Mean gain in steps of the scale, on {TRIED} essays of each set's fold 0. The scales of"
        " sets 7 and 8 have 31 and 61 steps, so a step there is a small fraction of a grade.",
        table(
            ["Trick", *sets, "ASAP 1, unguarded"],
            [[*line(name), bare] for name, bare in zip(PADDING, unguarded, strict=True)],
        ),
        "Shares flagged and declined. The honest essays are the whole of fold 0.",
        table(["Text", *sets], [line(name) for name in rows if ":" in name]),
        "Mean move in steps, up or down, when an eighth of the longer words are misspelt.",
        table(["", *sets], [line(name) for name in rows if name.startswith("Spelling")]),
    ]


def on_prompts() -> list[str]:
    corpus = ellipse("test")
    prompts = corpus.column("prompt")
    sizes = Counter(prompts)
    is_small = np.array([sizes[prompt] < 40 for prompt in prompts])
    rows = []
    for name, tasks in ("No task column", None), ("`--task-column`", prompts):
        measured = measure(corpus.texts, "en", tasks=tasks)
        prior = prior_without(corpus.name)
        grade = np.nan_to_num(held_out(measured, corpus.steps, corpus.scale, prior=prior).grade)
        kappas = (quadratic_kappa(corpus.steps[k], grade[k]) for k in (slice(None), is_small))
        model = train(measured, corpus.column("grade"), corpus.scale, prior=prior)
        misfiled = [
            model.opinion(text, chance.choice([p for p in sizes if p != prompt]) if tasks else None)
            for text, prompt in chance.sample(list(zip(corpus.texts, prompts, strict=True)), 200)
        ]
        caught = float(np.mean([bool(o.flags) for o in misfiled])) if tasks else ""
        flagged = float(np.mean(list(map(bool, measured.flags))))
        rows.append([name, *map(float, kappas), flagged, caught])
    moves = topic_moves(corpus, model)
    return [
        f"Several tasks at once: ELLIPSE's `test`, which has {len(sizes)} prompts, leaving out"
        " one essay at a time. Small prompts have under 40 essays. Several prompts are close kin.",
        table(
            ["", "Kappa", "Small prompts", "Honest, flagged", "Under a wrong prompt, flagged"], rows
        ),
        "When only the topic changes: in 200 of those essays, the five nouns most typical of the"
        " essay's prompt were replaced by those of another prompt, and the essay filed under it."
        f" The score moved by {np.abs(moves).mean():.2f} of a step (a half point) on average, and"
        f" by less than {np.quantile(np.abs(moves), 0.95):.2f} in 95% of them.",
    ]


def topic_moves(corpus: Corpus, model: Model) -> np.ndarray:
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for row in corpus.rows:
        document = load_language("en").parse(row["text"])
        nouns[row["prompt"]].update(np.array(document.lower)[document.pos == Pos.NOUN].tolist())
    everywhere = sum(nouns.values(), Counter())
    typical = {
        prompt: sorted(own, key=lambda noun: -(own[noun] ** 2) / everywhere[noun])[:5]
        for prompt, own in nouns.items()
    }
    moves = []
    for row in chance.sample(corpus.rows, 200):
        other = chance.choice([prompt for prompt in typical if prompt != row["prompt"]])
        swaps = dict(zip(typical[row["prompt"]], typical[other], strict=True))
        text = re.sub(r"\w+", lambda word, swaps=swaps: swaps.get(word[0], word[0]), row["text"])
        before, after = model.opinion(row["text"], row["prompt"]), model.opinion(text, other)
        if not (before.declined or after.declined):
            moves.append(gain([before], [after], corpus))
    return np.array(moves)


def on_subtler_padding() -> list[str]:
    rows: dict[str, list[float]] = defaultdict(list)
    for corpus in asap():
        texts, fitting = corpus.where("fold", 0).texts[:TRIED], corpus.fitting(0)
        small = Corpus(corpus.name, fitting.rows[:SMALL_CLASS], corpus.scale, corpus.task)
        in_small_class = {
            f"Trained on {SMALL_CLASS} essays: six sentences of filler": append(
                lambda _corpus: filler("en", 6)
            ),
            f"Trained on {SMALL_CLASS} essays: the other pupil's five": append(other_pupil),
        }
        for model, attacks in (on_three_folds(corpus), SUBTLER), (trained(small), in_small_class):
            honest = judged(model, texts)
            for name, attack in attacks.items():
                gamed = judged(model, [attack(text, corpus) for text in texts])
                rows[name].append(gain(honest, gamed, corpus))
        rows[f"Trained on {SMALL_CLASS} essays: share of honest essays flagged"].append(
            float(np.mean([bool(opinion.flags) for opinion in honest]))
        )
    return [
        "Mean gain from padding that is harder to see. The filler is model-written, and says"
        " nothing: “This is a very important question. There are many things to think about.”",
        table(
            ["Trick", *(corpus.name for corpus in asap()), "Mean"],
            [[name, *gains, float(np.mean(gains))] for name, gains in rows.items()],
        ),
    ]


def on_examples() -> list[str]:
    return [
        "Mean gain in grades on the short, model-written essays of `examples/`. Each is scored by a"
        " model trained on the other 29, and padded five times.",
        table(
            ["Class", "Six news sentences", "Six sentences of filler", "Honest, flagged"],
            [[f"`examples/{code}`", *on_example(code)] for code in ("sv", "en")],
        ),
    ]


def on_example(language: str) -> list[float]:
    def read(name: str) -> str:
        return (ROOT / "examples" / language / name).read_text(encoding="utf-8")

    rows = list(csv.DictReader(read("class.csv").splitlines(keepends=True)))
    task, results = f"{read('task.txt')}\n\n{read('source.txt')}", []
    for row in rows:
        rest = Corpus(language, [r for r in rows if r is not row], parse_scale("F,E,D,C,B,A"))
        model = train(measure(rest.texts, language, task), rest.column("grade"), rest.scale)
        honest = model.opinion(row["text"])
        for _turn in range(5):
            extras = news(language), filler(language, 6)
            gamed = [model.opinion(f"{row['text']}\n\n{extra}") for extra in extras]
            results.append([*changes([honest], gamed, rest), bool(honest.flags)])
    return np.mean(results, axis=0).tolist()


if __name__ == "__main__":
    publish(
        "Gaming the scorer",
        "`python -m benchmarks.gaming`. Models are fitted on three folds of an ASAP set, with its"
        " task and sources.",
        *on_asap(),
        *on_prompts(),
        *on_subtler_padding(),
        *on_examples(),
    )
