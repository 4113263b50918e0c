"""Ridge regression with a penalty of 1, and its held-out predictions in closed form.

A column's scale is its prior: this is a Gaussian process with kernel XXᵀ and unit noise.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from secondreader.arrays import Floats, Ints

Rows = Callable[[Ints], NDArray[Any]]  # makes those rows of X, so that all need never be held

_CHUNK = 2000
_BALANCING_ROUNDS = 3
_HASTE = 1.5  # the plain updates creep
_PULL = 2


def fit_ridge(rows: Rows, targets: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """The weights, and each row's prediction by a fit without the rows of its group."""
    width = rows(np.arange(1)).shape[1]
    solve = _by_rows if len(targets) <= width else _by_columns
    weights, residuals = solve(rows, targets, groups)
    return weights, targets - residuals


def balance(parts: Sequence[NDArray[Any]], fixed: NDArray[Any], targets: Floats) -> Floats:
    """For each part of X, the factor on its prior variance that the targets speak for.

    These are MacKay's updates of the marginal likelihood, with a pull towards 1.
    """
    kernels = [part @ part.T for part in parts]
    factors = np.ones(len(parts))
    for _round in range(_BALANCING_ROUNDS):
        root = _inverse_root(sum(map(np.multiply, kernels, factors), fixed @ fixed.T))
        inverse = (root.T @ root).astype(np.float32)
        pulls = inverse @ targets.astype(np.float32)
        noise = max(pulls @ targets / len(targets), 1e-12)
        needed = factors * [pulls @ kernel @ pulls / noise for kernel in kernels]
        spent = factors * [np.vdot(inverse, kernel) for kernel in kernels]
        factors *= ((needed + _PULL / factors) / (spent + _PULL)) ** _HASTE
    return factors


def members(groups: Ints) -> list[Ints]:
    order = groups.argsort(kind="stable")
    return np.split(order, np.diff(groups[order]).nonzero()[0] + 1)


def _by_rows(rows: Rows, targets: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """With A = (XXᵀ + I)⁻¹, a group's held-out residuals are its block of A, inverted, times Ay."""
    design = rows(np.arange(len(targets)))
    root = _inverse_root(design @ design.T)
    pulls = root.T @ (root @ targets)
    residuals = pulls / np.einsum("ij,ij->j", root, root)
    for group in _shared(groups):
        residuals[group] = np.linalg.solve(root[:, group].T @ root[:, group], pulls[group])
    return (pulls.astype(design.dtype) @ design).astype(float), residuals


def _by_columns(rows: Rows, targets: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """The same in time and memory linear in the rows, by way of the hat matrix."""
    everyone = np.arange(len(targets))
    gram, moments = _sums(rows, everyone, targets)
    root = _inverse_root(gram.copy())
    weights = root.T @ (root @ moments)
    residuals = np.empty(len(targets))
    is_alone = np.ones(len(targets), np.bool_)
    for group in _shared(groups):
        is_alone[group] = False
        if len(group) > len(weights):
            own_gram, own_moments = _sums(rows, group, targets)
            others = _inverse_root(gram - own_gram)
            without = others.T @ (others @ (moments - own_moments))
            for chunk, design in _chunks(rows, group):
                residuals[chunk] = targets[chunk] - design @ without
        else:
            design = rows(group)
            whitened = design @ root.T
            unexplained = np.eye(len(group)) - whitened @ whitened.T
            residuals[group] = np.linalg.solve(unexplained, targets[group] - design @ weights)
    for chunk, design in _chunks(rows, everyone[is_alone]):
        whitened = design @ root.T.astype(design.dtype)
        leverage = np.einsum("ij,ij->i", whitened, whitened)
        residuals[chunk] = (targets[chunk] - design @ weights) / (1 - leverage)
    return weights, residuals


def _sums(rows: Rows, chosen: Ints, targets: Floats) -> tuple[Floats, Floats]:
    gram: Any = 0.0
    moments: Any = 0.0
    for chunk, design in _chunks(rows, chosen):
        gram += (design.T @ design).astype(float)
        moments += targets[chunk] @ design
    return gram, moments


def _chunks(rows: Rows, chosen: Ints) -> Iterator[tuple[Ints, NDArray[Any]]]:
    for start in range(0, len(chosen), _CHUNK):
        chunk = chosen[start : start + _CHUNK]
        yield chunk, rows(chunk)


def _shared(groups: Ints) -> list[Ints]:
    return [group for group in members(groups) if len(group) > 1]


def _inverse_root(gram: NDArray[Any]) -> Floats:
    """R such that RᵀR = (gram + I)⁻¹. May overwrite `gram`."""
    from scipy.linalg import cholesky, lapack

    gram = gram.astype(float, copy=False)
    gram[np.diag_indices(len(gram))] += 1
    root: Floats = lapack.dtrtri(cholesky(gram, lower=True, overwrite_a=True), lower=1)[0]
    return root
