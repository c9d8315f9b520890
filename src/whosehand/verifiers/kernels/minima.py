"""The inner loop of minmax: sums of minima between many texts and each impostor.

Only an impostor's own features can give a minimum above 0, so only those are touched. Features
that are drawn in the same rounds are first added up in bundles, in 16 bits where they fit.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.threads import in_threads

_BUNDLE = 8
NARROW = 2**16 // _BUNDLE - 1  # the largest value of which a bundle fits in 16 bits
_STRIP = 32
_CACHED_BYTES = 2**20  # what one step works on, so that it stays in the processor's cache


class Impostor(NamedTuple):
    """`columns` and `values` are places in a bundle by bundles; `masks` is rounds by bundles."""

    columns: Integers
    values: Floats
    masks: Floats

    @classmethod
    def of(cls, columns: Integers, values: Floats, drawn: Flags) -> "Impostor":
        """From its features' columns and whole values. `drawn` is its rounds by those features."""
        # Each pattern of rounds wastes half a bundle, so with many rounds bundles do not pay.
        if 2 ** len(drawn) > min(2 * len(columns) // _BUNDLE, 2**15):
            return cls(columns[None], values[None], drawn.astype(np.float32))
        bits = 1 << np.arange(len(drawn), dtype=np.uint16)[:, None]
        patterns = (drawn * bits).sum(axis=0, dtype=np.uint16)
        sizes = np.bincount(patterns, minlength=1)
        order = patterns.argsort(kind="stable")[sizes[0] :]
        sizes[0] = 0  # drawn in none of the rounds
        bundles, padding = -(-sizes // _BUNDLE), -sizes % _BUNDLE
        places = np.arange(len(order)) + (padding.cumsum() - padding).repeat(sizes)

        def bundled(features: np.ndarray) -> np.ndarray:
            padded = np.zeros(bundles.sum() * _BUNDLE, features.dtype)
            padded[places] = features.take(order)
            return padded.reshape(-1, _BUNDLE).T.copy()

        masks = (np.arange(len(sizes)).repeat(bundles) & bits).astype(bool)
        return cls(bundled(columns), bundled(values), masks.astype(np.float32))

    @property
    def sums(self) -> Floats:
        """By round."""
        return np.asarray(self.masks @ self.values.sum(axis=0))


def summed_minima(
    vectors: Floats, texts: Integers, impostors: Sequence[Impostor], narrow: bool
) -> Floats:
    """Each impostor's rounds, end to end, by `texts` (rows of `vectors`).

    `narrow` promises that no impostor has a value above NARROW.
    """
    kind = np.dtype(np.uint16 if narrow else np.float32)
    rounds = np.cumsum([len(each.masks) for each in impostors])
    minima = np.empty((rounds[-1], len(texts)), np.float32)
    size = np.mean([each.columns.size for each in impostors]) * len(texts) * kind.itemsize
    tiles = min(size // _CACHED_BYTES, len(texts) // 64) + 1
    for part in np.array_split(np.arange(len(texts)), tiles):
        tile = np.empty((vectors.shape[1], len(part)), kind)
        in_threads(partial(_lay_out, tile, vectors, texts[part]), range(0, len(part), _STRIP))
        sums = np.split(minima[:, part[0] : part[-1] + 1], rounds[:-1])
        in_threads(partial(_fill, tile), list(zip(impostors, sums, strict=True)))
    return minima


def _lay_out(tile: np.ndarray, vectors: Floats, texts: Integers, first: int) -> None:
    """A strip at a time, which is faster than one transposition."""
    rows = vectors[texts[first : first + _STRIP]]
    if tile.dtype == np.uint16:
        np.minimum(rows, NARROW, out=rows)  # no minimum changes, since no impostor is above it
    tile[:, first : first + _STRIP] = rows.astype(tile.dtype, copy=False).T


def _fill(tile: np.ndarray, work: tuple[Impostor, Floats]) -> None:
    """`tile` is features by texts."""
    (columns, values, masks), sums = work
    shared = tile.take(columns, axis=0)
    np.minimum(shared, values.astype(tile.dtype)[..., None], out=shared)
    bundles = np.add.reduce(shared, dtype=tile.dtype) if len(shared) > 1 else shared[0]
    sums[:] = masks @ bundles.astype(np.float32, copy=False)
