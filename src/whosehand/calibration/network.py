"""From a comparison's scores to log odds, by a committee of small fitted networks.

1. Each member sums the groups' products in a few weighted mixtures.
2. Each mixture gives cosines and distances, between the two texts and within each.
3. A weighted sum of those and of the facts is the evidence. Its slope and its intercept are fitted
   too, as functions of the same inputs: so a short text, say, gets a weaker ratio.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats

# The eight products: of the two wholes, and of a part of each; then for the questioned text and for
# the known one, of the whole with itself, of two of its parts, and of a part with itself.
WHOLES, PARTS, Q_WHOLE, Q_TWO, Q_ONE, K_WHOLE, K_TWO, K_ONE = np.eye(8, dtype=np.float32)
_Q_NOISE, _K_NOISE = Q_ONE - Q_TWO, K_ONE - K_TWO
# Each comparison is a sum of products, over the geometric mean of two sizes.
_COMPARISONS = (
    (WHOLES, Q_WHOLE, K_WHOLE),
    (Q_TWO + K_TWO - 2 * PARTS, _Q_NOISE, _K_NOISE),
    (K_TWO - PARTS, _Q_NOISE, _K_NOISE),
    (Q_TWO - PARTS, _Q_NOISE, _K_NOISE),
    (Q_TWO, Q_ONE, Q_ONE),
    (K_TWO, K_ONE, K_ONE),
)
TERMS = np.array(_COMPARISONS).swapaxes(0, 1)  # three by comparisons by products
COMPARISONS = len(_COMPARISONS) + 2  # with the log of each text's noise
OF_ONE_TEXT = 4  # the last comparisons are each of one text alone
SMALLEST = 1e-7
FURTHEST = 4  # standard deviations; an input is never taken to lie further out
SLOPE_SCALE = 0.3


class PairScores(NamedTuple):
    """`products` is eight by groups. A fact may be NaN. A first axis may list comparisons."""

    products: Floats
    facts: Floats


def terms(products: Floats) -> Floats:
    """From eight products by anything to each comparison's sum and its two sizes."""
    found = np.tensordot(TERMS, products, 1)
    np.maximum(found[1:], SMALLEST, out=found[1:])
    return found


def comparisons(products: Floats) -> Floats:
    """From eight products by anything to comparisons by the same."""
    sums, one, other = terms(products)
    return np.concatenate([sums / np.sqrt(one * other), np.log([one[1], other[1]])])


class Layers(NamedTuple):
    """Members by comparisons by units."""

    hidden: Floats
    evidence: Floats
    slope: Floats
    odds: Floats


@dataclass(frozen=True)
class Network:
    """Each array's first axis is members. Inputs are standardised by `centre` and `spread`.

    `inner` leads from the inputs and a constant to the evidence, its slope and the hidden units,
    and `outer` from those units to the intercept.
    """

    mixtures: Floats
    centre: Floats
    spread: Floats
    inner: Floats
    outer: Floats

    def __call__(self, scores: PairScores) -> Floats:
        """Members by comparisons: log10 odds."""
        inputs = self.standardised(scores).clip(-FURTHEST, FURTHEST)
        return np.asarray(self.layers(inputs).odds[..., 0] / np.log(10))

    def strangeness(self, scores: PairScores) -> Floats:
        """By comparison: the mean square of the inputs that describe either text alone."""
        last = COMPARISONS * self.mixtures.shape[2]
        own = self.standardised(scores)[..., last - last * OF_ONE_TEXT // COMPARISONS : last]
        return np.asarray(np.square(own).mean(axis=(0, 2)))

    def mixed(self, products: Floats) -> Floats:
        """Eight by members by comparisons by mixtures."""
        members, groups, _ = self.mixtures.shape
        mixed = products.reshape(-1, groups) @ self.mixtures.swapaxes(0, 1).reshape(groups, -1)
        return mixed.reshape(len(products), 8, members, -1).transpose(1, 2, 0, 3)

    def inputs(self, mixed: Floats, facts: Floats) -> Floats:
        """Members by comparisons by inputs."""
        tiled = np.broadcast_to(facts, (len(self.mixtures), *facts.shape))
        return np.concatenate([*comparisons(mixed), tiled], axis=2)

    def standardised(self, scores: PairScores) -> Floats:
        inputs = self.inputs(self.mixed(scores.products), scores.facts)
        return np.nan_to_num((inputs - self.centre) / self.spread)

    def layers(self, inputs: Floats) -> Layers:
        sums = inputs @ self.inner[:, :-1] + self.inner[:, -1:]
        evidence, hidden = sums[..., :1], np.tanh(sums[..., 2:])
        slope = 1 + np.tanh(SLOPE_SCALE / 2 * sums[..., 1:2])
        return Layers(hidden, evidence, slope, slope * evidence + hidden @ self.outer)
