"""Where the hand changes along a text, judged from all its windows together.

Each stretch is by one hand. Its windows scatter around a level of its own, which in turn lies
near that hand's usual level, because a whole work can sit high or low. The likeliest division is
found by dynamic programming, with a price on every change point (Jackson et al. 2005).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers

# Neighbouring windows share a scene or a subject, so a stretch wanders by more than the steps
# between them suggest: in novels, by about twice the variance.
_WANDER = 2.0
_PRICE = 1.5
_COVERAGE = 0.95
_PRIOR_WINDOWS = 4


class Hands(NamedTuple):
    """What each hand's windows score. `levels` is hands by scores.

    `noise` is the usual standard deviation of a window within a work, `drift` that of a work.
    """

    levels: Floats
    noise: float
    drift: float


class Stretch(NamedTuple):
    """Windows `start` up to `stop`. `begins` has its earliest and latest possible start."""

    start: int
    stop: int
    hand: int
    begins: tuple[int, int]


def find_stretches(scores: Floats, hands: Hands) -> list[Stretch]:
    """`scores` is windows by scores, for windows that follow each other without overlap."""
    fit = _Fit(scores, hands)
    path = _likeliest(fit, len(scores), _PRICE + np.log(len(scores) * (len(hands.levels) - 1)))
    stretches = [Stretch(*path[0], (0, 0))]
    for (first, _, before), (start, stop, hand) in pairwise(path):
        edges = np.arange(first + 1, stop)
        logs = fit(first, edges)[:, before] + fit(edges, stop)[:, hand]
        chances = np.exp(logs - logs.max()).cumsum()
        tails = np.array([1 - _COVERAGE, 1 + _COVERAGE]) / 2
        low, high = edges[chances.searchsorted(tails * chances[-1])].tolist()
        stretches.append(Stretch(start, stop, hand, (min(low, start), max(high, start))))
    return stretches


class _Fit:
    """The log likelihood that a stretch is by each hand, up to what no division changes."""

    def __init__(self, scores: Floats, hands: Hands) -> None:
        self.hands = hands
        self._sums = np.vstack([np.zeros(scores.shape[1]), scores.cumsum(axis=0)])
        # Steps between neighbours show the noise, and a change of hand adds only one step.
        steps = np.square(np.diff(scores, axis=0)).mean(axis=1).sum() / 2
        prior = _PRIOR_WINDOWS * hands.noise**2
        self._variance = _WANDER * (steps + prior) / (len(scores) - 1 + _PRIOR_WINDOWS)

    def __call__(self, start: Integers | int, stop: Integers | int) -> Floats:
        """Stretches by hands."""
        sizes, sums = np.subtract(stop, start)[:, None], self._sums[stop] - self._sums[start]
        levels, drift = self.hands.levels, self.hands.drift**2
        squares = np.square(sums).sum(axis=1, keepdims=True) / sizes
        misses = squares / sizes - 2 * sums @ levels.T / sizes + np.square(levels).sum(axis=1)
        widening = 1 + sizes * drift / self._variance
        logs = (squares - sizes * misses / widening) / self._variance
        return np.asarray((logs - levels.shape[1] * np.log(widening)) / 2)


def _likeliest(fit: _Fit, windows: int, price: float) -> list[tuple[int, int, int]]:
    """Each stretch's start, stop and hand. Neighbours differ in hand."""
    hands = len(fit.hands.levels)
    same = np.where(np.eye(hands), -np.inf, -price)
    ready = np.zeros((windows + 1, hands))  # the best that can come before a stretch by each hand
    starts, before = np.zeros((2, windows + 1, hands), int)
    for stop in range(1, windows + 1):
        logs = ready[:stop] + fit(np.arange(stop), stop)
        starts[stop], best = logs.argmax(axis=0), logs.max(axis=0)
        before[stop], ready[stop] = (best + same).argmax(axis=1), (best + same).max(axis=1)
    path, stop, hand = [], windows, int(best.argmax())
    while stop:
        start = int(starts[stop, hand])
        path.append((start, stop, hand))
        stop, hand = start, int(before[start, hand])
    return path[::-1]
