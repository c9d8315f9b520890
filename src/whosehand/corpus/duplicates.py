"""Finds the near copies within a collection, without comparing every text with every other."""

from collections.abc import Sequence

import numpy as np

from whosehand.corpus.copies import COPY_OVERLAP
from whosehand.features.counts import Counts

# Of the texts that hold a shingle, each is paired with only this many of the next.
NEIGHBOURS = 8
# Fewer shared shingles than this may be one set phrase, however short the text.
FEWEST_SHARED = 3


def near_copies(shingles: Sequence[Counts]) -> list[tuple[int, int]]:
    """Pairs of texts (i < j) of which the shorter lies largely in the longer.

    The work grows with the number of shingles. In a family of more than NEIGHBOURS + 1 copies
    not every pair is listed, only those that lie near each other in the given order.
    """
    sizes = np.array([len(text.keys) for text in shingles], np.int64)
    keys = np.concatenate([np.empty(0, np.uint64), *(text.keys for text in shingles)])
    order = np.argsort(keys, kind="stable")
    keys, holders = keys[order], np.repeat(np.arange(len(sizes)), sizes)[order]
    meetings = []
    for step in range(1, NEIGHBOURS + 1):
        alike = np.flatnonzero(keys[step:] == keys[:-step])
        meetings.append(holders[alike] * len(sizes) + holders[alike + step])
    pairs, shared = np.unique(np.concatenate(meetings), return_counts=True)
    first, second = np.divmod(pairs, len(sizes))
    needed = np.maximum(COPY_OVERLAP * np.minimum(sizes[first], sizes[second]), FEWEST_SHARED)
    return list(
        zip(first[shared >= needed].tolist(), second[shared >= needed].tolist(), strict=True)
    )
