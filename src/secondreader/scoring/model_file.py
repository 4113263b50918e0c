"""The model file: a NumPy archive of plain arrays, one of which holds the rest as JSON."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader import packs
from secondreader.errors import UserError
from secondreader.language import load_language
from secondreader.scoring.calibration import Calibration
from secondreader.scoring.discriminant import Discriminant
from secondreader.scoring.examiner import Evidence, Examiner, Script, Task
from secondreader.scoring.markers import DiscriminantMarker, PriorMarker, RegressionMarker
from secondreader.scoring.model import Model, Trait
from secondreader.scoring.ngrams import Vocabulary
from secondreader.scoring.regression import Regression
from secondreader.scoring.scaling import Scaling
from secondreader.scoring.topic import Topic
from secondreader.translation import _

FORMAT = 2  # a feature that changes its meaning needs a new name, so that stored models still hold
LARGEST = 200 * 2**20  # bytes, unpacked

_PARTS = {
    part.__name__: part
    for part in (
        Model, Trait, Examiner, Task, Topic, Vocabulary, Scaling, Regression, Calibration,
        Discriminant, RegressionMarker, DiscriminantMarker, PriorMarker,
    )
}  # fmt: skip
_RETIRED = {"Topic": "unrelated_above"}  # format 1: the bar of a detector that is gone
_DAMAGE = (
    ArithmeticError, AttributeError, EOFError, LookupError, MemoryError, OSError, RuntimeError,
    TypeError, ValueError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


class ModelFileError(UserError):
    pass


def pack(model: Model) -> bytes:
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"array": name}
        if is_dataclass(value):
            own = {field.name: plain(getattr(value, field.name)) for field in fields(value)}
            return {type(value).__name__: own}
        if isinstance(value, dict):
            return {"table": {key: plain(item) for key, item in value.items()}}
        return value

    code = load_language(model.language).code  # a folder's path would mean nothing elsewhere
    contents = {"format": FORMAT, "model": plain(_in_language(model, code))}
    arrays["contents"] = np.frombuffer(json.dumps(contents, indent=1).encode(), np.uint8)
    np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)
    return stream.getvalue()


def unpack(data: bytes, language: str | None = None) -> Model:
    try:
        model = _read(data)
        _check_language(model.language, language)
        model = _in_language(model, language or model.language)
        _try_out(model)
    except ModelFileError:
        raise
    except _DAMAGE:
        raise ModelFileError(
            _("The file is not a Second Reader model, or it is damaged.")
        ) from None
    return model


def _read(data: bytes) -> Model:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise ValueError
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        contents = json.loads(arrays["contents"].tobytes())
        if contents["format"] > FORMAT:
            raise ModelFileError(
                _("The model was made by a newer Second Reader. Upgrade to use it.")
            )
        model = _built(contents["model"], {name: _finite(arrays[name]) for name in arrays.files})
    if not isinstance(model, Model):
        raise TypeError
    return model


def _built(value: Any, arrays: dict[str, NDArray[Any]]) -> Any:
    if not isinstance(value, dict):
        return tuple(value) if isinstance(value, list) else value
    ((kind, inner),) = value.items()
    if kind == "array":
        return arrays[inner]
    parts = {key: _built(item, arrays) for key, item in inner.items() if key != _RETIRED.get(kind)}
    return parts if kind == "table" else _PARTS[kind](**parts)


def _finite(array: NDArray[Any]) -> NDArray[Any]:
    if not np.isfinite(array).all():
        raise ValueError
    return array


def _check_language(code: str, given: str | None) -> None:
    if given and load_language(given).code != code:
        raise ModelFileError(_("The model is for essays in the language “{code}”.", code=code))
    if not given and code not in packs.installed():
        raise ModelFileError(_("The model needs the language pack “{code}”.", code=code[:20]))


def _in_language(model: Model, name: str) -> Model:
    return replace(model, examiner=replace(model.examiner, language=name))


def _try_out(model: Model) -> None:
    """Parts that do not fit together must show now, and not halfway through a class."""
    states = np.zeros(0, np.float16)
    for trait in model.overall, *model.traits.values():
        if isinstance(trait.marker, RegressionMarker):
            states = np.zeros(len(trait.marker.regression.state_weights), np.float16)
            if trait.scale is None or trait.marker.calibration.top != len(trait.scale) - 1:
                raise ValueError
    examiner = replace(model.examiner, encoder=None, guards=False)
    [sample] = examiner([Script(" ".join(list(load_language(model.language).common_words)[:20]))])
    every_ngram = np.arange(len(examiner.vocabulary.buckets), dtype=np.uint16)
    score = model.weigh([Evidence((), sample.features, every_ngram, states)])[0].score
    if score is None or not math.isfinite(score):
        raise ValueError
