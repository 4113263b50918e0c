"""Fit a `Network` by gradient descent, whatever its loss."""

from collections.abc import Callable, Sequence

import numpy as np

from secondreader.arrays import Floats
from secondreader.network import Network

# Some rows of features, and the gradient of the loss as a function of their scores.
Batch = tuple[Floats, Callable[[Floats], Floats]]


def fit_network(
    batches: Sequence[Batch],
    outputs: int,
    *,
    members: int = 3,
    units: int = 16,
    epochs: int = 20,
    decay: float = 0.1,
    dropout: float = 0.1,
) -> Network:
    """The mean of several small networks, which is one wider network. Seeded."""
    everything = np.concatenate([features for features, _gradient in batches])
    mean, spread = everything.mean(axis=0), np.maximum(everything.std(axis=0), 0.15)
    scaled = [(((x - mean) / spread).astype(np.float32), gradient) for x, gradient in batches]
    hidden, hidden_bias, output, output_bias = zip(
        *(_descend(scaled, outputs, units, epochs, decay, dropout, s) for s in range(members)),
        strict=True,
    )
    weights = np.hstack(hidden) / spread[:, None]
    return Network(
        weights,
        np.hstack(hidden_bias) - mean @ weights,
        np.vstack(output).astype(np.float64) / members,
        np.mean(output_bias, axis=0, dtype=np.float64),
    )


def sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def _descend(
    batches: Sequence[Batch],
    outputs: int,
    units: int,
    epochs: int,
    decay: float,
    dropout: float,
    seed: int,
) -> list[Floats]:
    """Adam with weight decay, a falling step, and features dropped at random."""
    random = np.random.default_rng(seed)
    inputs = batches[0][0].shape[1]
    shapes = [(inputs, units), (units,), (units, outputs), (outputs,)]
    weights = [(random.normal(size=s) * 0.3 / np.sqrt(s[0])).astype(np.float32) for s in shapes]
    momenta, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])
    for step, index in enumerate(order, 1):
        features, gradient = batches[index]
        kept = random.integers(256, size=features.shape, dtype=np.uint8) >= 256 * dropout
        features = features * kept / np.float32(1 - dropout)
        activity = np.maximum(features @ weights[0] + weights[1], 0)
        at_output = gradient((activity @ weights[2] + weights[3]).astype(np.float64))
        at_output = at_output.astype(np.float32)
        at_hidden = at_output @ weights[2].T * (activity > 0)
        slopes = [
            features.T @ at_hidden,
            at_hidden.sum(0),
            activity.T @ at_output,
            at_output.sum(0),
        ]
        rate = 0.01 * min(step / 20, 1 - step / len(order))
        for weight, momentum, square, slope in zip(weights, momenta, squares, slopes, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += max(0.01, 1 / step) * (slope**2 - square)
            weight -= rate * (
                momentum / np.sqrt(square + 1e-8) + decay * weight * (weight.ndim > 1)
            )
    return weights
