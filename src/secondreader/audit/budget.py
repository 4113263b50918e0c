"""Which essays a budget buys."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from secondreader.audit.columns import Codes, Mask
from secondreader.errors import UserError
from secondreader.scale import Floats, to_number
from secondreader.translation import _

RANDOM_SHARE = 0.1


@dataclass(frozen=True)
class Selection:
    how: NDArray[np.str_]  # "risk", "random" or ""
    probabilities: Floats  # of being chosen, in this round or an earlier one


def budget_size(budget: int | str, essays: int) -> int:
    """The number of essays in a budget such as 40 or "5%"."""
    typed = str(budget).strip()
    try:
        amount = to_number(typed.removesuffix("%"))
    except UserError:
        amount = math.nan
    if typed.endswith("%") and 0 < amount <= 100:
        return max(1, math.floor(amount * essays / 100 + 0.5))
    if not typed.endswith("%") and amount >= 1 and amount.is_integer():
        return int(amount)
    raise UserError(_("A budget is a whole number of essays, or a share such as 5%."))


def select(
    order: Codes, remarked: Mask, earlier: Floats, size: int, random_share: float, seed: int
) -> Selection:
    """Spend the budget on the essays that come first in the order, and on a random sample.

    `earlier` is each essay's chance of having been chosen in earlier rounds, or NaN. If every
    essay is re-marked already, this is a rehearsal and leaves those chances as they are.
    """
    if not 0 <= random_share <= 1:
        raise UserError(_("The random share must lie between 0 and 1."))
    candidates = np.flatnonzero(~remarked[order] | remarked.all())  # as places in the order
    size = min(size, len(candidates))
    drawn = math.ceil(round(size * random_share, 6)) if 1 < size < len(candidates) else 0
    top, rest = np.split(candidates, [size - drawn])
    how = np.full(len(order), "", dtype="U6")
    how[order[top]] = "risk"
    how[order[np.random.default_rng(abs(seed)).choice(rest, drawn, replace=False)]] = "random"

    # An essay that is already re-marked gets the chance that it would have had in this round.
    now = np.full(len(order), drawn / max(len(rest), 1))
    now[order[: rest[0] if len(rest) else None]] = 1.0
    before = np.where(np.isnan(earlier), remarked, earlier)
    return Selection(how, earlier if remarked.all() else 1 - (1 - before) * (1 - now))
