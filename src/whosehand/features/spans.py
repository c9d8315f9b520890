"""Spans of a sequence, and their hashes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Integers, Keys

_BASE = 0xD6E8FEB86659FD93


class Spans(NamedTuple):
    starts: Integers
    ends: Integers

    def where(self, keep: Flags) -> "Spans":
        return Spans(self.starts[keep], self.ends[keep])


def runs(flags: Flags) -> Spans:
    """The maximal runs of true values."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return Spans(edges[::2], edges[1::2])


class SpanHasher:
    """Hashes any spans of a sequence in constant time each: equal content, equal hash."""

    def __init__(self, codes: Integers) -> None:
        powers, self._inverse_powers = _powers(max(len(codes).bit_length(), 16))
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes.astype(np.uint64) * powers[: len(codes)], out=self._sums[1:])

    def __call__(self, spans: Spans) -> Keys:
        shifted = self._sums.take(spans.ends) - self._sums.take(spans.starts)
        return shifted * self._inverse_powers.take(spans.starts)


@lru_cache(maxsize=6)
def _powers(bits: int) -> tuple[Keys, Keys]:
    def of(base: int) -> Keys:
        powers = np.full(1 << bits, base, np.uint64)
        powers[0] = 1
        return np.cumprod(powers)

    return of(_BASE), of(pow(_BASE, -1, 1 << 64))
