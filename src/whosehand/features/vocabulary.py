"""A fixed set of features, and texts as vectors over it."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import Self

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.counts import KEY_BITS, LONGEST_NGRAM, Counts, orders_of, run_starts

_SPARE_BITS = np.uint64(64 - KEY_BITS)
_SPARE = np.uint64((1 << (64 - KEY_BITS)) - 1)


class Vocabulary:
    """Ascending, distinct keys; a feature's column is its place among them."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys

    @classmethod
    def checked(cls, keys: Keys) -> Self:
        """Of keys from a file. Raises ValueError unless they are keys, and ascend."""
        if keys.dtype != np.uint64 or keys.ndim != 1 or (keys >> np.uint64(KEY_BITS)).any():
            raise ValueError("these are no keys")
        if (keys[1:] <= keys[:-1]).any():
            raise ValueError("the keys do not ascend")
        return cls(keys)

    @classmethod
    def union(cls, texts: Sequence[Counts]) -> Self:
        return cls(_spread(texts).keys)

    @classmethod
    def heaviest(cls, keys: Keys, weights: Integers, size: int) -> Self:
        """Of ascending keys, those with the most weight. Ties go to the smaller key."""
        if len(keys) <= size:
            return cls(keys)
        lightest = np.partition(weights, -size)[-size]
        chosen = weights > lightest
        chosen[np.flatnonzero(weights == lightest)[: size - chosen.sum()]] = True
        return cls(keys.compress(chosen))

    @classmethod
    def most_widespread(
        cls, texts: Sequence[Counts], size: int, longest: int = LONGEST_NGRAM
    ) -> Self:
        """The features, up to an order, that occur in the most texts."""
        keys, spread, _ = _spread(texts)
        short = orders_of(keys) <= longest
        return cls.heaviest(keys[short], spread[short], size)

    @classmethod
    def most_frequent(cls, texts: Sequence[Counts], size: int) -> Self:
        """The features with the most occurrences, of which one text gives at most 65,535."""
        # With the count in a key's spare bits, one plain sort groups both.
        packed = np.empty(sum(len(text.keys) for text in texts), np.uint64)
        ends = np.cumsum([len(text.keys) for text in texts])
        for part, text in zip(np.split(packed, ends[:-1]), texts, strict=True):
            np.left_shift(text.keys, _SPARE_BITS, out=part)
            part |= np.minimum(text.values, int(_SPARE)).astype(np.uint64)
        packed.sort()
        values = packed.astype(np.uint16)
        packed >>= _SPARE_BITS
        starts = run_starts(packed)[:-1]
        return cls.heaviest(packed[starts], np.add.reduceat(values, starts, dtype=np.int64), size)

    def __len__(self) -> int:
        return len(self.keys)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.fingerprint == other.fingerprint

    def __reduce__(self) -> tuple[type[Self], tuple[Keys]]:
        return type(self), (self.keys,)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.keys.astype("<u8").tobytes()).hexdigest()[:32]

    def find(self, keys: Keys) -> tuple[Integers, Flags]:
        """For each key, a column and whether the key is really there."""
        shift, first_of_bucket, padded = self._index
        columns = first_of_bucket.take((keys >> shift).view(np.int64))
        met = padded.take(columns)
        further = (met < keys).nonzero()[0]
        columns[further] = moved = padded.searchsorted(keys.take(further))
        met[further] = padded.take(moved)
        return columns, met == keys

    def contains(self, keys: Keys) -> Flags:
        return self.find(keys)[1]

    def matrix(
        self, texts: Sequence[Counts], *, shares: bool = True, zeros: Floats | None = None
    ) -> Floats:
        """Texts by features: relative frequencies, or else plain counts. It can fill `zeros`."""
        matrix = np.zeros((len(texts), len(self)), np.float32) if zeros is None else zeros
        for row, text in zip(matrix, texts, strict=True):
            columns, found = self.find(text.keys)
            kept = found.nonzero()[0]
            row[columns.take(kept)] = (text.shares() if shares else text.values).take(kept)
        return matrix

    @cached_property
    def _index(self) -> tuple[np.uint64, Integers, Keys]:
        # Keys are uniform, so their top bits nearly always lead straight to the column.
        bits = min(len(self).bit_length() + 3, 22)
        shift = np.uint64(KEY_BITS - bits)
        padded = np.append(self.keys, np.uint64(1 << KEY_BITS))
        # A key comes first for every bucket since that of the key before it.
        buckets: Integers = np.append(-1, (padded >> shift).view(np.int64))
        columns = np.arange(len(padded), dtype=np.int32)
        return shift, columns.repeat(buckets[1:] - buckets[:-1]), padded


def _spread(texts: Sequence[Counts]) -> Counts:
    return Counts.tally(np.concatenate([text.keys for text in texts]), len(texts))
