"""The rounds of the impostor methods: drawn features, drawn impostors, minmax similarities.

Vectors are rounded to whole numbers small enough that every float32 sum is exact. So BLAS may
add in any order, and a similarity is the same in every batch, with any number of threads.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.threads import in_threads
from whosehand.verifiers.kernels.minima import Impostor, summed_minima

_EXACT = 2**24 * 0.98  # float32 holds whole numbers to 2**24; the rest is room for rounding up
_VALUES_AT_ONCE = 2**22


class Resampler:
    """Draws from the seed alone, shared by all trials, so that each text is compared once.

    Each round shuffles the pool. A trial takes the first impostors in that order that it is
    allowed; a *slot* is a place in the order.
    """

    def __init__(
        self, pool: Iterable[Floats], rounds: int, impostors: int, share: float, seed: int
    ) -> None:
        """`pool` gives each text's vector, which is never negative. Its zeros are not kept."""
        self._columns, values = [], []
        for vector in pool:
            self._columns.append((vector > 0).nonzero()[0])
            values.append(vector.take(self._columns[-1]))
        texts, features = len(values), len(vector)
        random = np.random.default_rng(seed)
        lots = random.random((rounds, features), np.float32)
        last = max(round(share * features), 1) - 1
        self.impostors = impostors
        self.drawn_features = lots <= np.partition(lots, last, axis=1)[:, [last]]
        self.order = random.permuted(np.tile(np.arange(texts), (rounds, 1)), axis=1).T
        self._scale = np.float32(_EXACT / (max(each.sum(dtype=float) for each in values) or 1))
        self._values = [np.rint(each * self._scale) for each in values]

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "masks"}

    @cached_property
    def masks(self) -> Floats:
        """Rounds by features: 1 where drawn."""
        return self.drawn_features.astype(np.float32)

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
        whole = vectors * self._scale
        return Comparison(self, np.rint(whole, out=whole))

    def to_impostors(self, whole: Floats, texts: Integers, sums: Floats, needed: Flags) -> Floats:
        """Slots by rounds by `texts` (rows of `whole`), filled where `needed` says."""
        slots, rounds = needed.nonzero()
        by_impostor = np.argsort(self.order[slots, rounds], kind="stable")
        slots, rounds = slots[by_impostor], rounds[by_impostor]
        met, firsts = np.unique(self.order[slots, rounds], return_index=True)
        impostors = [
            self._in(*each) for each in zip(met, np.split(rounds, firsts[1:]), strict=True)
        ]
        own_sums = np.concatenate([each.masks @ each.values for each in impostors])
        similarities = np.zeros((*needed.shape, len(texts)), np.float32)
        totals = sums[:, texts][rounds] + own_sums[:, None]
        similarities[slots, rounds] = _minmax(summed_minima(whole, texts, impostors), totals)
        return similarities

    def _in(self, text: int, rounds: Integers) -> Impostor:
        """A pool text as far as the rounds that drew it can see it."""
        masks = self.drawn_features[rounds].take(self._columns[text], axis=1)
        seen = np.flatnonzero(masks.any(axis=0))
        visible = self._columns[text].take(seen), self._values[text].take(seen)
        return Impostor(*visible, masks.take(seen, axis=1))


class Comparison:
    """Some texts under a resampler's rounds. Methods name them by their rows."""

    def __init__(self, resampler: Resampler, whole: Floats) -> None:
        self._resampler, self._whole = resampler, whole
        totals = whole @ np.ones(whole.shape[1], np.float32)
        self.empty: Flags = totals == 0
        # A text unlike any in the pool can outgrow float32's whole numbers.
        self._outsize = np.flatnonzero(totals >= 2**24)
        self._sums = self._drawn_sums(whole, self._outsize)

    def between(self, left: Integers, right: Integers) -> Floats:
        """Rounds by pairs: the similarity of each left text to its right one."""
        step = min(max(_VALUES_AT_ONCE // self._whole.shape[1], 8), 128)
        parts = [slice(at, at + step) for at in range(0, len(left), step)]
        outsize = np.isin(left, self._outsize) & np.isin(right, self._outsize)

        def minima(part: slice) -> Floats:
            shared = np.empty((len(left[part]), self._whole.shape[1]), np.float32)
            for row, one, other in zip(shared, left[part], right[part], strict=True):
                np.minimum(self._whole[one], self._whole[other], out=row)
            return self._drawn_sums(shared, np.flatnonzero(outsize[part]))

        totals = self._sums[:, left] + self._sums[:, right]
        return _minmax(np.hstack(in_threads(minima, parts)), totals)

    def to_impostors(self, texts: Integers, drawn: Flags) -> Iterator[Floats]:
        """Slot by slot, rounds by `texts`, wherever any row of `drawn` meets an impostor."""
        distinct, places = np.unique(texts, return_inverse=True)
        needed = np.asarray(drawn.any(axis=2))
        found = self._resampler.to_impostors(self._whole, distinct, self._sums, needed)
        return (similarities.take(places, axis=1) for similarities in found)

    def nearest_impostor(self, texts: Integers, rows: Integers, drawn: Flags) -> Floats:
        """Rounds by `texts`: the highest similarity to an impostor drawn for its row."""
        nearest = np.zeros((drawn.shape[1], len(texts)), np.float32)
        for similarities, met in zip(self.to_impostors(texts, drawn), drawn, strict=True):
            np.maximum(nearest, similarities * met.take(rows, 1), out=nearest)
        return nearest

    def _drawn_sums(self, whole: Floats, outsize: Integers) -> Floats:
        """Rounds by rows."""
        sums = np.asarray(self._resampler.masks @ whole.T, float)
        if len(outsize):
            sums[:, outsize] = self._resampler.masks @ whole[outsize].T.astype(float)
        return sums


def _minmax(minima: Floats, totals: Floats) -> Floats:
    """sum(min) / sum(max), where sum(max) is the two texts' total less sum(min)."""
    totals -= minima
    np.divide(minima, np.maximum(totals, 1, out=totals), out=totals)
    return totals.astype(np.float32)
