"""The inner loop of minmax: sums of minima between many texts and each impostor."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.threads import in_threads

_CACHED_VALUES = 300_000  # what one step works on, so that it stays in the processor's cache
_FEW_MASKS = 8


class Impostor(NamedTuple):
    """Its features' ascending columns and their values; `masks` is rounds by those features."""

    columns: Integers
    values: Floats
    masks: Flags


def summed_minima(vectors: Floats, texts: Integers, impostors: Sequence[Impostor]) -> Floats:
    """Each impostor's rounds, end to end, by `texts` (rows of `vectors`).

    Only an impostor's own features can give a minimum above 0, so only those are touched.
    """
    rounds = np.cumsum([len(each.masks) for each in impostors])
    minima = np.zeros((rounds[-1], len(texts)), np.float32)
    values = np.mean([len(each.columns) for each in impostors]) * len(texts)
    edges = np.linspace(0, vectors.shape[1], int(values // _CACHED_VALUES) + 2).astype(int)
    work = list(zip(impostors, np.split(minima, rounds[:-1]), strict=True))
    for start, stop in pairwise(edges.tolist()):
        tile = np.ascontiguousarray(vectors[texts, start:stop].T)
        in_threads(partial(_add_minima, tile, start), work)
    return minima


def _add_minima(tile: Floats, start: int, work: tuple[Impostor, Floats]) -> None:
    """`tile` is features, from column `start` on, by texts."""
    (columns, values, masks), sums = work
    own = slice(*columns.searchsorted((start, start + len(tile))))
    shared = tile.take(columns[own] - start, axis=0)
    np.minimum(shared, values[own, None], out=shared)
    weights = masks[:, own].astype(np.float32)
    # For a few masks, one at a time is faster: BLAS then skips its repacking.
    sums += (weights[:, None] @ shared)[:, 0] if len(masks) <= _FEW_MASKS else weights @ shared
