"""Weights for ranking corrections: a conditional logit over the slips that each would imply."""

from collections.abc import Iterable

import numpy as np
from scipy import optimize, sparse

from secondreader.arrays import intern
from secondreader.language.storage import pack_words
from secondreader.proofing.stored import Arrays
from secondreader.proofing.suggestions import PLAIN_WEIGHTS, Suggester, slips

PENALTY = 1.0  # on the squared distance from the plain weights
SMALLEST_WEIGHT = 0.03


def fit_slips(suggester: Suggester, pairs: Iterable[tuple[str, str]]) -> dict[str, float]:
    """From misspellings and their corrections. A pair counts once, however often it was typed."""
    rows, starts, right = [], [], []
    for typed, meant in sorted({(typed.lower(), meant.lower()) for typed, meant in pairs}):
        candidates = suggester.candidates(typed)
        words = [candidate.word.lower() for candidate in candidates]
        if meant in words:
            starts.append(len(rows))
            right.append(len(rows) + words.index(meant))
            rows += [slips(typed, candidate) for candidate in candidates]
    names, columns = intern(name for row in rows for name, _amount in row)
    amounts = [float(amount) for row in rows for _name, amount in row]
    features = sparse.csr_array((amounts, columns, np.cumsum([0, *map(len, rows)])))
    sizes = np.diff([*starts, len(rows)])
    plain = np.array([PLAIN_WEIGHTS.get(name, 0.0) for name in names])

    def loss(weights):
        odds = np.exp(features @ weights)
        shares = odds / np.add.reduceat(odds, starts).repeat(sizes)
        value = PENALTY * ((weights - plain) ** 2).sum() - np.log(shares[right]).sum()
        shares[right] -= 1
        return value, features.T @ shares + 2 * PENALTY * (weights - plain)

    fitted = optimize.minimize(loss, plain, jac=True, method="L-BFGS-B").x.round(2).tolist()
    return {n: w for n, w in zip(names, fitted, strict=True) if abs(w) >= SMALLEST_WEIGHT}


def as_arrays(weights: dict[str, float]) -> Arrays:
    return {"slips": pack_words(weights), "weights": np.array(list(weights.values()), np.float32)}
