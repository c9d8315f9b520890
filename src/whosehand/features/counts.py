"""N-gram keys, a text's counts of them, and the bytes in which counts are stored."""

import struct
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.blobs import seal, unseal

KEY_BITS = 48
LONGEST_NGRAM = 15

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ORDER_BITS = np.uint64(LONGEST_NGRAM)
_HEADER = struct.Struct("<II")
_OVERFLOW = 255


def extend(hashes: Keys | np.uint64, symbols: Keys) -> Keys:
    """The hashes of n-grams that have grown by one symbol."""
    extended: Keys = hashes + symbols
    extended *= _MULTIPLIER
    return extended


def ngram_keys(hashes: Keys, order: int) -> Keys:
    """A key is 44 bits of an n-gram's hash, then its order in four."""
    keys = hashes >> np.uint64(64 - KEY_BITS)
    keys |= _ORDER_BITS
    keys -= np.uint64(LONGEST_NGRAM - order)
    return keys


def unigram_keys(symbols: Keys) -> Keys:
    return ngram_keys(extend(np.uint64(0), symbols), 1)


def orders_of(keys: Keys) -> Integers:
    return (keys & _ORDER_BITS).view(np.int64)


def run_starts(ordered: Keys) -> Integers:
    """Where each run of equal values starts, and lastly where the array ends."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


class Counts(NamedTuple):
    """How often each n-gram occurs in a text of `length` symbols. Keys ascend."""

    keys: Keys
    values: Integers
    length: int

    @classmethod
    def tally(cls, keys: Keys, length: int) -> "Counts":
        """Count keys, which are sorted in place."""
        keys.sort()
        starts = run_starts(keys)
        return cls(keys.take(starts[:-1]), (starts[1:] - starts[:-1]).astype(np.uint32), length)

    @classmethod
    def of_small_symbols(cls, symbols: Keys) -> "Counts":
        """Count single symbols in a table, which needs no sort of the text."""
        table = np.bincount(symbols.view(np.int64))
        present = table.astype(bool).nonzero()[0]
        keys = unigram_keys(present.astype(np.uint64))
        order = keys.argsort()
        return cls(keys[order], table[present[order]].astype(np.uint32), len(symbols))

    def shares(self) -> Floats:
        """Each count over the text's number of n-grams of that order."""
        return self.values / (self.length + 1 - orders_of(self.keys))

    def pack(self) -> bytes:
        """About six bytes a count: the key's low half, the step in its high part, the count."""
        steps = (self.keys >> np.uint64(32)).astype(np.uint32)
        steps[1:] -= steps[:-1].copy()
        numbers = np.concatenate([steps, self.values], dtype="<u4", casting="unsafe")
        large = numbers >= _OVERFLOW
        small = numbers.astype(np.uint8)
        small[large] = _OVERFLOW
        header = _HEADER.pack(self.length, len(self.keys))
        parts = self.keys.astype("<u4"), numbers[large], small
        return seal(b"".join([header, *(part.tobytes() for part in parts)]))

    @classmethod
    def unpack(cls, blob: bytes) -> "Counts":
        content = unseal(blob)
        length, size = _HEADER.unpack_from(content)
        split = len(content) - 2 * size
        words = np.frombuffer(content[_HEADER.size : split], "<u4")
        small = np.frombuffer(content[split:], np.uint8)
        numbers = small.astype(np.uint32)
        numbers[small == _OVERFLOW] = words[size:]
        keys = numbers[:size].astype(np.uint64).cumsum()
        keys <<= np.uint64(32)
        keys |= words[:size]
        return cls(keys, numbers[size:].copy(), length)
