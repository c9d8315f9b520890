"""From a trial's readings to its log ratio, by a committee of small neural networks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.features.arrays import Flags, Floats, Integers

_HIDDEN = 24
_STEPS = 1500
_BATCH = 256
_RATE = 0.01
# Noise on the readings, in standard deviations, keeps a member from learning each genre by heart.
_NOISE = 0.2


def length_terms(lengths: Integers) -> Floats:
    """From trials by (questioned, known) words to a quadratic in their logarithms."""
    one, other = np.log(lengths / [250, 750]).T
    return np.column_stack([np.ones(len(one)), one, other, one**2, other**2, one * other])


@dataclass(frozen=True)
class Network:
    """Each reading is first set against what is `usual` for the lengths, in units of `spread`.

    The other arrays have the members as their first axis. `inner` leads from the inputs and a
    constant to the hidden units, and `outer` from all of those to the natural log ratio.
    """

    usual: Floats
    spread: Floats
    inner: Floats
    outer: Floats

    @classmethod
    def fit(
        cls,
        readings: Floats,
        lengths: Integers,
        truth: Flags,
        weights: Floats,
        authors: Integers,
        members: int,
    ) -> Self:
        """By Adam. Each member sees its own resample of the authors, so they differ as data do."""
        random, terms = np.random.default_rng(0), length_terms(lengths)
        usual = np.linalg.lstsq(terms, readings)[0]
        width = readings.shape[1] + 3
        network = cls(
            usual,
            (readings - terms @ usual).std(axis=0) + 1e-6,
            random.standard_normal((members, width, _HIDDEN), np.float32) / (4 * width) ** 0.5,
            np.zeros((members, _HIDDEN + width, 1), np.float32),
        )
        inputs = network.inputs(readings, lengths).astype(np.float32)
        resampled = weights * random.exponential(size=(members, authors.max() + 1))[:, authors]
        rows = [random.choice(len(p), (_STEPS, _BATCH), p=p / p.sum()) for p in resampled]
        noise = np.append(np.full(readings.shape[1], _NOISE), [0, 0, 0]).astype(np.float32)
        decay = 1e-3 + 0.5 / len(np.unique(authors))
        fitted = [network.inner.copy(), network.outer.copy()]
        means, squares = ([np.zeros_like(each) for each in fitted] for _ in range(2))
        for step, batch in enumerate(np.swapaxes(rows, 0, 1), 1):
            seen = inputs[batch] + noise * random.standard_normal((_BATCH, width), np.float32)
            gradients = _gradients(seen, truth[batch], *fitted)
            rate = _RATE * (1 - step / _STEPS) * min(step / 50, 1) * (1 - 0.99**step) ** 0.5
            for array, gradient, mean, square in zip(
                fitted, gradients, means, squares, strict=True
            ):
                gradient += decay * array
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                array -= rate * mean / (np.sqrt(square) + 1e-8)
        return replace(network, inner=fitted[0], outer=fitted[1])

    def __call__(self, readings: Floats, lengths: Integers) -> Floats:
        """Trials by members: log10 ratios."""
        inputs = self.inputs(readings, lengths)
        hidden = np.tanh(inputs @ self.inner)
        ratios = hidden @ self.outer[:, :_HIDDEN] + inputs @ self.outer[:, _HIDDEN:]
        return np.asarray(ratios[:, :, 0].T / np.log(10))

    def inputs(self, readings: Floats, lengths: Integers) -> Floats:
        terms = length_terms(lengths)
        return np.column_stack([(readings - terms @ self.usual) / self.spread, terms[:, :3]])


def _gradients(inputs: Floats, truth: Flags, inner: Floats, outer: Floats) -> list[Floats]:
    """Of the mean log loss. `inputs` is members by trials by inputs."""
    hidden = np.tanh(inputs @ inner)
    both = np.concatenate([hidden, inputs], axis=2)
    errors = (sigmoid(both @ outer) - truth[:, :, None]) / _BATCH
    backward = errors * outer[:, :_HIDDEN].swapaxes(1, 2) * (1 - hidden**2)
    return [inputs.swapaxes(1, 2) @ backward, both.swapaxes(1, 2) @ errors]
