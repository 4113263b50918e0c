"""How well two markers agree."""

from collections.abc import Iterable, Mapping

import numpy as np

from secondreader.audit.columns import Column, check_lengths, essay_ids
from secondreader.audit.comparison import compare
from secondreader.audit.findings import largest_disagreements
from secondreader.audit.message import Message
from secondreader.audit.result import TARGETS, Evaluation, by_groups, notes_on
from secondreader.audit.systems import Predictions
from secondreader.audit.verdict import judge
from secondreader.errors import UserError
from secondreader.scale import Scale, choose_scale
from secondreader.translation import _


def agree(
    first: Column,
    second: Column,
    *,
    scale: str | Scale | None = None,
    names: tuple[str, str] | None = None,
    ids: Iterable[object] | None = None,
    groups: Mapping[str, Column] | None = None,
) -> Evaluation:
    """Two markers' grades for the same essays."""
    labels, groups = essay_ids(ids, len(first)), groups or {}
    check_lengths(first, second, labels, *groups.values())
    scale = choose_scale(scale, first, second)
    a, b = scale.steps(first), scale.steps(second)
    if np.isnan(a + b).all():
        raise UserError(_("No essay has both grades."))
    human, other = (Message(TARGETS[key]) for key in ("first", "second"))
    if names:
        human, other = (Message("{name}", name=name) for name in names)
    pair = compare("markers", other, scale, a, b)
    groupings = by_groups(groups, scale, a, Predictions(b, b))
    counts = {"left out": len(a) - pair.n, "one grade": pair.measures.r.value is None}
    return Evaluation(
        scale,
        human,
        [pair],
        judge(pair, None, None, groupings),
        groupings,
        largest_disagreements(labels, None, scale, a, b),
        messages=notes_on(counts, pair),
    )
