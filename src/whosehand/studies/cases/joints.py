"""Where the evidence along a text changes sides."""

import numpy as np

from whosehand.features.arrays import Floats

# The summed log10 ratio by which a stretch must differ from its neighbour to count.
_SWITCH = 0.8


def joints(ratios: Floats) -> list[int]:
    """The windows at which a new stretch begins, given each window's log10 ratio.

    It is the likeliest path through "the candidate" and "someone else" when every switch
    has a price (Viterbi's algorithm).
    """
    best, switched = np.zeros(2), []
    for ratio in ratios:
        crossing = best[::-1] - _SWITCH
        switched.append(crossing > best)
        best = np.maximum(best, crossing) + np.array([0, ratio])
    state, found = int(best.argmax()), []
    for window in reversed(range(len(ratios))):
        if switched[window][state]:
            found.append(window)
            state = 1 - state
    return found[::-1]
