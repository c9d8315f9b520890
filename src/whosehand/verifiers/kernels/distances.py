"""Distances from Cha's survey (2007), between many pairs of vectors that lie end to end."""

from typing import Literal

import numpy as np

from whosehand.features.arrays import Floats, Integers

Distance = Literal[
    "minkowski", "chebyshev", "canberra", "sorensen", "soergel", "cosine", "jensen-shannon"
]


def distances(name: Distance, x: Floats, y: Floats, starts: Integers, power: float) -> Floats:
    """One distance for each pair; its entries, all positive, begin at `starts` in `x` and `y`."""

    def total(values: Floats) -> Floats:
        return np.add.reduceat(values, starts)

    def unit(values: Floats) -> Floats:
        return values / np.repeat(total(values), np.diff(starts, append=len(values)))

    gaps = np.abs(x - y)
    match name:
        case "minkowski":
            # In units of the widest gap, so that no power overflows or vanishes.
            widest = np.maximum.reduceat(gaps, starts)
            gaps /= np.repeat(np.where(widest > 0, widest, 1), np.diff(starts, append=len(x)))
            return np.asarray(widest * total(gaps**power) ** (1 / power))
        case "chebyshev":
            return np.maximum.reduceat(gaps, starts)
        case "canberra":
            return total(gaps / (x + y))
        case "sorensen":
            return total(gaps) / total(x + y)
        case "soergel":
            return total(gaps) / total(np.maximum(x, y))
        case "cosine":
            return np.maximum(1 - total(x * y) / np.sqrt(total(x * x) * total(y * y)), 0)
        case "jensen-shannon":
            p, q = unit(x), unit(y)
            terms = p * np.log(2 * p / (p + q)) + q * np.log(2 * q / (p + q))
            return np.maximum(total(terms) / 2, 0)
