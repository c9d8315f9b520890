"""Shares a limit evenly: whoever wants less leaves the rest to the others."""

from collections.abc import Iterable

import numpy as np

from whosehand.features.arrays import Integers


def even_share(sizes: Iterable[int], total: int) -> int:
    """The highest cap on each size that keeps their sum within `total`."""
    ordered = sorted(sizes)
    for at, size in enumerate(ordered):
        if size * (len(ordered) - at) > total:
            return total // (len(ordered) - at)
        total -= size
    return total + sum(ordered)


def dealt(wanted: Integers, total: int) -> Integers:
    """What each gets of `total`. What does not divide evenly goes to those who want most."""
    shares: Integers = np.minimum(wanted, even_share(wanted.tolist(), total))
    odd = min(total, wanted.sum()) - shares.sum()
    shares[np.argsort(wanted, kind="stable")[len(wanted) - odd :]] += 1
    return shares
