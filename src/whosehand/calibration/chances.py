"""Which of many pairs to believe: from their ratios to the chance that each is one hand."""

import numpy as np

from whosehand.features.arrays import Flags, Floats

FALSE_LINKS = 0.1  # the share of links that may be expected to be false

_MANY_PAIRS = 1000  # with this many pairs, each that seems true adds half a pair to the prior
_STEPS = 100


def chances(log10_ratios: Floats, pairs: int) -> Floats:
    """Each of these pairs' probability of being one hand, among so many `pairs` in all.

    Before the evidence, the odds of any one pair are 1 to `pairs`: about one hidden pair in the
    group. In a large group, the pairs that seem true raise that prior (Efron's two-groups model).
    A small group cannot, because among writers of one school every pair would seem true.
    """
    ratios, found = 10.0**log10_ratios, np.zeros(len(log10_ratios))
    for _ in range(_STEPS):
        others = (found.sum() - found) * pairs / (pairs + _MANY_PAIRS)
        odds = ratios * (1 + others) / pairs
        found = odds / (1 + odds)
    return found


def believed(probabilities: Floats) -> Flags:
    """Which pairs to believe, given their probabilities from the highest down.

    Each must be likelier true than false. Pairs are taken for as long as the expected share of
    false ones stays within `FALSE_LINKS`.
    """
    false = np.cumsum(1 - probabilities) / np.arange(1, len(probabilities) + 1)
    return np.asarray((probabilities > 0.5) & (false <= FALSE_LINKS))
