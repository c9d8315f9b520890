"""From a pair's scores to log odds, by a committee of small fitted networks.

1. Each member sums the groups' products in a few weighted mixtures.
2. Each mixture gives cosines and distances, between the two texts and within each.
3. The evidence is a weighted sum of those and of further facts, such as the lengths. Its slope and
   its intercept depend on the same inputs, so that a short text, say, gets a weaker ratio.
4. Some strangers write so like the author that only a reference could tell them apart. The network
   estimates their share too. If it is one in ten, as in formal writing, the ratio cannot pass ten.

The arrays may be NumPy's or JAX's, so that the same code is differentiated when it is fitted.
"""

from typing import Any, NamedTuple

import numpy as np

from whosehand.features.arrays import Floats

# Each text is split into two halves, and a pair of texts gives eight dot products.
# Two are between the texts: whole with whole, and half with half.
# Three are within the questioned text (Q): the whole with itself, one half with the other, and a
# half with itself. The last three are the same for the known text (K).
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
_TERMS = np.array(_COMPARISONS).swapaxes(0, 1)  # three by comparisons by products
COMPARISONS = len(_COMPARISONS) + 2  # the last two are the logs of each text's noise
FURTHEST = 4  # standard deviations; an input is never taken to lie further out

_OF_ONE_TEXT = 4  # this many of the last comparisons describe one text alone
_SMALLEST = 1e-7


class PairScores(NamedTuple):
    """`products` is pairs by the eight products by groups. `facts` is pairs by facts."""

    products: Floats
    facts: Floats


def tamed(values: Floats) -> Floats:
    """Unchanged near 0, but growing only as a logarithm far out, where trials are few."""
    return np.asarray(3 * np.arcsinh(values / 3))


def comparisons(products: Floats) -> Floats:
    """Turns the eight products on the first axis into comparisons. Other axes are kept."""
    xp: Any = products.__array_namespace__()
    sums, one, other = xp.tensordot(_TERMS, products, 1)
    one, other = one.clip(min=_SMALLEST), other.clip(min=_SMALLEST)
    shares = sums / xp.sqrt(one * other)
    # Distances in units of noise grow without limit as texts get longer, so asinh damps them.
    noises = xp.log(xp.stack([one[1], other[1]]))
    found: Floats = xp.concat([shares[:1], xp.asinh(2 * shares[1:4]), shares[4:], noises])
    return found


class Network(NamedTuple):
    """Each array's first axis is members. Inputs are standardised by `centre` and `spread`.

    `inner` holds the weights from the inputs and a constant to the evidence, its slope and the
    hidden units. `outer` holds those from the hidden units and a constant to two outputs: the
    intercept, and the log odds that a stranger would pass for the author (step 4).
    """

    mixtures: Floats
    centre: Floats
    spread: Floats
    inner: Floats
    outer: Floats

    @property
    def facts(self) -> int:
        """How many of a pair's facts the network reads, counting from the first."""
        return int(self.inner.shape[1] - 1 - COMPARISONS * self.mixtures.shape[2])

    def inputs(self, scores: PairScores) -> Floats:
        """Members by pairs by inputs, not yet standardised."""
        xp: Any = self.mixtures.__array_namespace__()
        mixed = xp.tensordot(scores.products, self.mixtures, (2, 1)).transpose(1, 2, 0, 3)
        facts = scores.facts[:, : self.facts]
        facts = xp.broadcast_to(facts, (len(self.mixtures), *facts.shape))
        found: Floats = xp.concat([*comparisons(mixed), facts], axis=2)
        return found

    def standardised(self, scores: PairScores) -> Floats:
        return (self.inputs(scores) - self.centre) / self.spread

    def odds(self, inputs: Floats) -> Floats:
        """Members by pairs: log10 odds, from the standardised inputs."""
        xp: Any = inputs.__array_namespace__()
        sums = inputs.clip(-FURTHEST, FURTHEST) @ self.inner[:, :-1] + self.inner[:, -1:]
        slope, hidden = 1 + xp.tanh(0.15 * sums[..., 1]), xp.tanh(sums[..., 2:])
        outputs = hidden @ self.outer[:, :-1] + self.outer[:, -1:]
        evidence, alike = slope * sums[..., 0] + outputs[..., 0], outputs[..., 1]
        # A stranger is unlike the author, or else is one of the share who would pass for them.
        found: Floats = (xp.logaddexp(0, alike) - xp.logaddexp(-evidence, alike)) / np.log(10)
        return found

    def strangeness(self, inputs: Floats) -> Floats:
        """By pair: the mean square of the standardised inputs that describe either text alone."""
        last = COMPARISONS * self.mixtures.shape[2]
        own = inputs[..., last - last * _OF_ONE_TEXT // COMPARISONS : last]
        return np.asarray(np.square(own).mean(axis=(0, 2)))
