"""The rounds of the impostor methods: drawn features, drawn impostors, minmax similarities.

Vectors are rounded to whole numbers small enough that every float32 sum is exact. So BLAS may
add in any order, and a similarity is the same in every batch, with any number of threads.
"""

from functools import cached_property

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.methods.threads import in_threads

_EXACT = 2**24 * 0.98  # float32 holds whole numbers to 2**24; the rest is room for rounding up
_TEXTS_AT_ONCE = 112  # keeps the kernel's working block in the processor's cache
_PAIRS_AT_ONCE = 64
_FEW_MASKS = 6


class Resampler:
    """Draws from the seed alone, shared by all trials, so that each text is compared once.

    Each round shuffles the pool. A trial takes the first impostors in that order that it is
    allowed; a *slot* is a place in the order.
    """

    def __init__(self, pool: Floats, rounds: int, impostors: int, share: float, seed: int) -> None:
        """`pool` is texts by features, and never negative."""
        texts, features = pool.shape
        random = np.random.default_rng(seed)
        lots = random.random((rounds, features), np.float32)
        last = max(round(share * features), 1) - 1
        self.impostors = impostors
        self.drawn_features = lots <= np.partition(lots, last, axis=1)[:, [last]]
        self.order = random.permuted(np.tile(np.arange(texts), (rounds, 1)), axis=1).T
        self._scale = np.float32(_EXACT / (pool.sum(axis=1, dtype=float).max() or 1))
        whole = self.whole(pool)
        self._columns = [row.astype(bool).nonzero()[0].astype(np.int32) for row in whole]
        self._values = [row.take(at) for row, at in zip(whole, self._columns, strict=True)]
        self._pool_sums = self.drawn_features.astype(np.float32) @ whole.T

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "masks"}

    @cached_property
    def masks(self) -> Floats:
        """Rounds by features: 1 where drawn."""
        return self.drawn_features.astype(np.float32)

    def whole(self, vectors: Floats) -> Floats:
        """Vectors on the pool's scale of whole numbers."""
        scaled: Floats = vectors * self._scale
        np.rint(scaled, out=scaled)
        return scaled

    def draw(self, allowed: Flags) -> Flags:
        """From rows by pool texts to slots by rounds by rows: where a row meets an impostor."""
        by_text = np.ascontiguousarray(allowed.T)
        wanted = np.minimum(allowed.sum(axis=1), self.impostors).astype(np.int16)
        missing = np.tile(wanted, (len(self.drawn_features), 1))
        layers = []
        for impostors in self.order:
            layers.append(by_text[impostors] & (missing > 0))
            missing -= layers[-1]
            if not missing.any():
                break
        return np.stack(layers)

    def compare(self, vectors: Floats) -> "Comparison":
        """`vectors` is texts by features, on the scale that the pool was given in."""
        return Comparison(self, self.whole(vectors))

    def to_impostors(self, whole: Floats, sums: Floats, needed: Flags) -> Floats:
        """Slots by rounds by texts, filled where `needed` (slots by rounds) says."""
        order = self.order[: len(needed)]
        slots, rounds = needed.nonzero()
        by_impostor = np.argsort(order[slots, rounds], kind="stable")
        slots, rounds = slots[by_impostor], rounds[by_impostor]
        impostors, firsts = np.unique(order[slots, rounds], return_index=True)
        meetings = zip(impostors, firsts, [*firsts[1:], len(slots)], strict=True)
        parts = np.array_split(whole, -(-len(whole) // _TEXTS_AT_ONCE))
        blocks = in_threads(lambda part: np.ascontiguousarray(part.T), parts)
        edges = np.cumsum([0, *map(len, parts)])
        minima = np.empty((len(slots), len(whole)), np.float32)

        def meet(meeting: tuple[int, int, int]) -> None:
            # An impostor meets texts only in its own features and in the rounds that drew it.
            impostor, first, last = meeting
            columns, values = self._columns[impostor], self._values[impostor][:, None]
            masks = self.drawn_features[rounds[first:last]].take(columns, axis=1).astype(np.float32)
            for block, start, stop in zip(blocks, edges, edges[1:], strict=False):
                shared = block.take(columns, axis=0)
                np.minimum(shared, values, out=shared)
                minima[first:last, start:stop] = _masked_sums(masks, shared)

        in_threads(meet, list(meetings))
        totals = sums[rounds] + self._pool_sums[rounds, order[slots, rounds]][:, None]
        similarities = np.zeros((*needed.shape, len(whole)), np.float32)
        similarities[slots, rounds] = _minmax(minima, totals)
        return similarities


class Comparison:
    """Some texts under a resampler's rounds. Methods name them by their rows."""

    def __init__(self, resampler: Resampler, whole: Floats) -> None:
        self._resampler, self._whole = resampler, whole
        totals = whole.sum(axis=1, dtype=float)
        self.empty: Flags = totals == 0
        # A text unlike any in the pool can outgrow float32's whole numbers.
        self._exact = np.float32 if totals.max() < 2**24 else np.float64
        self._sums = self._drawn_sums(whole)

    def between(self, left: Integers, right: Integers) -> Floats:
        """Rounds by pairs: the similarity of each left text to its right one."""
        parts = [slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(left), _PAIRS_AT_ONCE)]

        def minima(part: slice) -> Floats:
            shared = self._whole[left[part]]
            return self._drawn_sums(np.minimum(shared, self._whole[right[part]], out=shared))

        totals = self._sums[:, left] + self._sums[:, right]
        return _minmax(np.hstack(in_threads(minima, parts)), totals)

    def to_impostors(self, texts: Integers, drawn: Flags) -> Floats:
        """Slots by rounds by `texts`, wherever any row of `drawn` meets an impostor."""
        distinct, places = np.unique(texts, return_inverse=True)
        whole, sums = self._whole[distinct], self._sums[:, distinct]
        needed = np.asarray(drawn.any(axis=2))
        return self._resampler.to_impostors(whole, sums, needed).take(places, axis=2)

    def nearest_impostor(self, texts: Integers, rows: Integers, drawn: Flags) -> Floats:
        """Rounds by `texts`: the highest similarity to an impostor drawn for its row."""
        distinct, places = np.unique(texts, return_inverse=True)
        nearest = np.zeros((drawn.shape[1], len(texts)), np.float32)
        for similarities, met in zip(self.to_impostors(distinct, drawn), drawn, strict=True):
            np.maximum(nearest, similarities.take(places, 1) * met.take(rows, 1), out=nearest)
        return nearest

    def _drawn_sums(self, whole: Floats) -> Floats:
        masks = self._resampler.masks.astype(self._exact, copy=False)
        return np.asarray(masks @ whole.T.astype(self._exact, copy=False), float)


def _masked_sums(masks: Floats, values: Floats) -> Floats:
    """masks @ values. For a few masks, one at a time is faster: BLAS then skips its repacking."""
    return (masks[:, None] @ values)[:, 0] if len(masks) <= _FEW_MASKS else masks @ values


def _minmax(minima: Floats, totals: Floats) -> Floats:
    """sum(min) / sum(max), where sum(max) is the two texts' total less sum(min)."""
    similarities: Floats = minima / np.maximum(totals - minima, 1)
    return similarities.astype(np.float32)
