"""Fits a network, mixtures and all, by Adam on the log loss."""

from dataclasses import replace

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.network import (
    COMPARISONS,
    FURTHEST,
    SLOPE_SCALE,
    TERMS,
    Network,
    PairScores,
    terms,
)
from whosehand.features.arrays import Flags, Floats, Integers

_MEMBERS, _MIXTURES, _HIDDEN = 8, 4, 24
_BATCH = 256
_RATES, _DECAYS = (0.1, 0.02, 0.02), (0.003, 0.15, 0.15)  # of mixtures, inner, outer
# Noise on the inputs, in standard deviations, keeps a member from learning each corpus by heart.
_NOISE = 0.2


def fit(
    scores: PairScores, truth: Flags, weights: Floats, authors: Integers, steps: int
) -> Network:
    """Each member has its own resample of the authors, so that they differ as data do.

    The two classes' `weights` set the odds at which it is fitted, and are no part of its answer.
    """
    random, groups = np.random.default_rng(0), scores.products.shape[2]
    draws = random.choice(len(truth), (steps, _BATCH), p=weights / weights.sum())
    sample = PairScores._make(each[draws[:30].ravel()] for each in scores)
    scale = (np.abs(sample.products[:, 2]).mean(axis=0)[:, None] + 1e-3) ** -0.5
    width, resampled = COMPARISONS * _MIXTURES + sample.facts.shape[1], authors.max() + 1
    resamples = random.exponential(size=(_MEMBERS, resampled, 1)).astype(np.float32) / _BATCH
    fitted = [
        0.5 * random.standard_normal((_MEMBERS, groups, _MIXTURES), np.float32),
        random.standard_normal((_MEMBERS, width + 1, 2 + _HIDDEN), np.float32) / (3 * width) ** 0.5,
        np.zeros((_MEMBERS, _HIDDEN, 1), np.float32),
    ]
    fitted[1][..., :2] = 0
    noise = _NOISE * random.standard_normal((_MEMBERS, 16 * _BATCH, width), np.float32)
    noise[..., COMPARISONS * _MIXTURES :][..., :2] /= 5  # the lengths are no trait of a corpus
    of_facts, prior = _moments(sample.facts), np.log(weights[truth].sum() / weights[~truth].sum())

    def network() -> Network:
        return Network(np.exp(fitted[0]) * scale, *of_facts, *fitted[1:])

    means, squares = ([np.zeros_like(each) for each in fitted] for _ in range(2))
    for step, rows in enumerate(draws, 1):
        batch, start = PairScores._make(each[rows] for each in scores), random.integers(15 * _BATCH)
        seen = noise[:, start : start + _BATCH]
        found = gradients(
            network(), batch, truth[rows], resamples[:, authors[rows]], seen, float(prior)
        )
        pace = min(step / 50, 1) * (1 - step / steps)
        for array, gradient, mean, square, rate, decay in zip(
            fitted, found, means, squares, _RATES, _DECAYS, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            adam = (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8)
            array -= pace * rate * (adam + decay * array)
    last = network()
    centre, spread = _moments(last.inputs(last.mixed(sample.products), sample.facts))
    return replace(last, centre=centre, spread=spread)


def gradients(
    network: Network, batch: PairScores, truth: Flags, weights: Floats, noise: Floats, prior: float
) -> list[Floats]:
    """Of the weighted log loss: for the log of the mixtures, the inner and the outer weights.

    The network's `centre` and `spread` are the facts'. Other inputs are standardised by batch.
    """
    mixed, first = network.mixed(batch.products), COMPARISONS * network.mixtures.shape[2]
    inputs = network.inputs(mixed, np.nan_to_num((batch.facts - network.centre) / network.spread))
    centred = inputs[..., :first] - inputs[..., :first].mean(axis=1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-6)
    standard = inputs[..., :first] = centred / spread
    inputs = inputs.clip(-FURTHEST, FURTHEST) + noise
    hidden, evidence, slope, odds = network.layers(inputs)

    errors = (sigmoid(odds + prior) - truth[:, None]) * weights
    to_slope = evidence * slope * (2 - slope) * (SLOPE_SCALE / 2)
    to_hidden = network.outer.swapaxes(1, 2) * (1 - hidden**2)
    of_sums = errors * np.concatenate([slope, to_slope, to_hidden], axis=2)
    of_inner = np.hstack([inputs.swapaxes(1, 2) @ of_sums, of_sums.sum(axis=1, keepdims=True)])
    of_inputs = of_sums @ network.inner[:, :first].swapaxes(1, 2) * (abs(standard) < FURTHEST)
    shift, stretch = (
        each.mean(axis=1, keepdims=True) for each in (of_inputs, of_inputs * standard)
    )
    of_inputs = (of_inputs - shift - standard * stretch) / spread

    of_comparisons = np.array(np.split(of_inputs, COMPARISONS, axis=2))
    sums, one, other = terms(mixed)
    of_sum = of_comparisons[:-2] / np.sqrt(one * other)
    of_terms = np.array([of_sum, -of_sum * sums / (2 * one), -of_sum * sums / (2 * other)])
    of_terms[1:, 1] += of_comparisons[-2:] / [one[1], other[1]]
    of_mixed = np.tensordot(TERMS, of_terms, ((0, 1), (0, 1)))
    of_mixtures = np.tensordot(batch.products, of_mixed, ((0, 1), (2, 0))).swapaxes(0, 1)
    return [of_mixtures * network.mixtures, of_inner, hidden.swapaxes(1, 2) @ errors]


def _moments(values: Floats) -> tuple[Floats, Floats]:
    """The mean and the standard deviation over the comparisons, of those that are known."""
    known = np.isfinite(values)
    number = known.sum(axis=-2, keepdims=True, dtype=np.float32).clip(min=1)
    mean = np.where(known, values, 0).sum(axis=-2, keepdims=True) / number
    squares = np.square(np.where(known, values - mean, 0)).sum(axis=-2, keepdims=True)
    return mean, np.sqrt(squares / number + 1e-6)
