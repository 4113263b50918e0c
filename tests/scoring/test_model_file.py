import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from secondreader.errors import UserError
from secondreader.language import load_language
from secondreader.scoring import Flag, Model, measure, train
from secondreader.scoring.ngrams import buckets
from secondreader.scoring.words import Words


def altered(model, change):
    arrays = dict(np.load(io.BytesIO(model.to_bytes())))
    contents = json.loads(arrays["contents"].tobytes())
    change(contents, arrays)
    arrays["contents"] = np.frombuffer(json.dumps(contents).encode(), np.uint8)
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_saved_model_gives_the_same_opinions(swedish, method, tmp_path):
    model = train(swedish.measured, swedish.grades, method=method, traits={"array": swedish.blind})
    model.save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model")
    assert loaded.opinion(swedish.essay) == model.opinion(swedish.essay)
    assert (loaded.figures, loaded.essays, loaded.warnings) == (model.figures, 30, [])


def test_the_file_holds_no_trace_of_what_only_one_pupil_wrote(english):
    secret = "Zorbulon Quixtrap"
    copies = [f"{english.essay} I met {secret}."] * 6  # handed in again and again
    data = train(measure(english.texts + copies), english.grades + ["C"] * 6).to_bytes()
    examiner = Model.from_bytes(data).examiner
    words = Words(load_language("en").parse(secret))
    found = np.concatenate([found for _essays, found in buckets(words)])
    own = found[found >> 20 == 0]
    assert not np.isin(own, examiner.vocabulary.buckets).any()
    assert examiner.vocabulary.users.min() >= 5 and examiner.topic.users.min() >= 3
    arrays = np.load(io.BytesIO(data))
    assert b"teenagers" not in arrays["contents"].tobytes()
    assert not any(36 in arrays[name].shape for name in arrays.files)  # nothing has a row per essay


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: b"",
        lambda model: pickle.dumps({"format": 1}),
        lambda model: model.to_bytes()[:-200],
        lambda model: (data := model.to_bytes())[:9000] + bytes(50) + data[9050:],
        lambda model: altered(model, lambda contents, _: contents.pop("model")),
        lambda model: altered(model, lambda _, arrays: arrays.update({"0": np.array([np.nan])})),
        lambda model: altered(model, lambda _, arrays: arrays.update({"7": arrays["7"][1:]})),
        lambda model: altered(model, lambda _, arrays: arrays.update({"0": np.array([{}])})),
    ],
    ids=["empty", "pickle", "cut", "overwritten", "no model", "nan", "wrong shape", "object"],
)
def test_a_damaged_file_is_refused(english, damage):
    with pytest.raises(UserError, match="not a Second Reader model, or it is damaged"):
        Model.from_bytes(damage(english.model))


def test_a_file_of_format_1_keeps_its_scores_and_is_guarded_against_filler(swedish):
    model = Model.load(Path(__file__).with_name("format-1.model"))
    scores = [model.opinion(text).score for text in swedish.texts[:3]]
    assert scores == pytest.approx([2.921, 0.037, 4.951], abs=0.002)
    filler = (
        "Folk har undrat över detta länge. Det betyder mycket för många. Det är svårt att veta vad"
        " man ska tro. Kanske finns det inget bra svar. Vi bör alla försöka förstå det bättre."
    )
    padded = model.opinion(f"{swedish.essay}\n\n{filler}")
    assert (padded.score, padded.flags) == (scores[0], (Flag.UNRELATED,))


def test_a_newer_file_asks_for_an_upgrade(english):
    with pytest.raises(UserError, match="newer Second Reader"):
        Model.from_bytes(altered(english.model, lambda contents, _: contents.update(format=99)))


def test_another_version_of_the_pack_is_pointed_out(english):
    data = altered(english.model, lambda c, _: c["model"]["Model"].update(pack_version="0"))
    assert "another version" in Model.from_bytes(data).warnings[0]


def test_a_model_is_refused_for_another_language(english):
    with pytest.raises(UserError, match="“en”"):
        Model.from_bytes(english.model.to_bytes(), language="sv")
