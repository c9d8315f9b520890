"""The rounds of the impostor methods: drawn features, drawn impostors, minmax similarities.

Vectors are rounded to whole numbers small enough that every float32 sum is exact. So BLAS may
add in any order, and a similarity is the same in every batch, with any number of threads.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.threads import in_threads
from whosehand.verifiers.kernels.minima import NARROW, Impostor, summed_minima
from whosehand.verifiers.kernels.space import Row, Space

ABSENT = -1.0  # below every similarity

_EXACT = 2**24 * 0.98  # float32 holds whole numbers to 2**24; the rest is room for rounding up
_FEWEST_STEPS = 250  # in the median value: rounding then moves a similarity by about 0.0001
_VALUES_AT_ONCE = 2**22
# A block has at most so many rounds, rounds times features, and rounds times slots.
_BLOCK_ROUNDS, _BLOCK_FEATURES, _BLOCK_SLOTS = 100, 2**26, 2**13


class Block(NamedTuple):
    """Some rounds. Each shuffles the pool, and a *slot* is a place in that order."""

    features: Flags  # rounds by features: whether drawn
    order: Integers  # slots by rounds: pool texts


class Resampler:
    """Draws from the seed alone, shared by all trials, so that each text is compared once.

    Rounds are drawn a block at a time, so memory does not grow with their number.
    """

    def __init__(
        self, space: Space, rounds: int, impostors: int, share: float, seed: int, among: int = 0
    ) -> None:
        """`among` says how many impostors a trial is allowed, if that is far fewer than all."""
        self.rounds, self.impostors, self._seed = rounds, impostors, seed
        self.pool, self._width = list(space.pool.values()), space.width
        self._drawn = max(round(share * space.width), 1)
        self.scale, self.narrow = _scale(self.pool)
        slots = min(impostors * max(len(self.pool) // (among or len(self.pool)), 1), len(self.pool))
        self._step = min(_BLOCK_ROUNDS, _BLOCK_FEATURES // space.width, _BLOCK_SLOTS // slots) or 1

    def blocks(self) -> Iterator[Block]:
        random = np.random.default_rng(self._seed)
        for first in range(0, self.rounds, self._step):
            rounds = min(self._step, self.rounds - first)
            lots = random.random((rounds, self._width), np.float32)
            features = lots <= np.partition(lots, self._drawn - 1, axis=1)[:, [self._drawn - 1]]
            texts = np.tile(np.arange(len(self.pool)), (rounds, 1))
            yield Block(features, random.permuted(texts, axis=1).T)

    def compare(self, vectors: Floats) -> Iterator["Similarities"]:
        """Block by block. `vectors` is texts by features, and is overwritten."""
        whole = np.rint(np.multiply(vectors, self.scale, out=vectors), out=vectors)
        return (Similarities(self, block, whole) for block in self.blocks())

    def mean(self, vectors: Floats, measure: Callable[["Similarities"], Floats]) -> Floats:
        """The mean over rounds, which are the first axis of what `measure` gives."""
        # Round by round: NumPy's mean would add in an order that depends on the batch.
        total = sum(each for texts in self.compare(vectors) for each in measure(texts))
        return np.asarray(total / self.rounds)


class Similarities:
    """Some texts in one block of rounds. Methods name them by their rows."""

    def __init__(self, resampler: Resampler, block: Block, whole: Floats) -> None:
        self._resampler, self.block, self._whole = resampler, block, whole
        self._masks = block.features.astype(np.float32)
        self._sums = self._drawn_sums(len(whole), lambda part: whole[part])

    def draw(self, allowed: Flags) -> Flags:
        """From rows by pool texts to slots by rounds by rows: where a row meets an impostor.

        A row takes the first impostors in a round's order that it is allowed.
        """
        by_text = np.ascontiguousarray(allowed.T)
        wanted = np.minimum(allowed.sum(axis=1), self._resampler.impostors).astype(np.int16)
        missing = np.tile(wanted, (len(self._masks), 1))
        layers = []
        for impostors in self.block.order:
            layers.append(by_text[impostors] & (missing > 0))
            missing -= layers[-1]
            if not missing.any():
                break
        return np.stack(layers)

    def between(self, left: Integers, right: Integers) -> Floats:
        """Rounds by pairs: the similarity of each left text to its right one."""

        def minima(part: slice) -> Floats:
            shared = np.empty((len(left[part]), self._whole.shape[1]), np.float32)
            for row, one, other in zip(shared, left[part], right[part], strict=True):
                np.minimum(self._whole[one], self._whole[other], out=row)
            return shared

        totals = self._sums[:, left] + self._sums[:, right]
        return _minmax(self._drawn_sums(len(left), minima), totals)

    def to_impostors(self, texts: Integers, drawn: Flags) -> Iterator[Floats]:
        """Slot by slot, rounds by `texts`: the similarity to the impostor drawn, or ABSENT."""
        for similarities, met in zip(self._to_slots(texts, drawn), drawn, strict=True):
            yield np.where(met, similarities, ABSENT)

    def nearest_and_mean(self, texts: Integers, drawn: Flags) -> Floats:
        """Rounds by these two by `texts`: similarities to the impostors drawn for each."""
        nearest, total = np.zeros((2, *drawn.shape[1:]), np.float32)
        for similarities, met in zip(self._to_slots(texts, drawn), drawn, strict=True):
            similarities *= met
            np.maximum(nearest, similarities, out=nearest)
            total += similarities
        return np.stack([nearest, total / drawn[:, 0].sum(axis=0)], axis=1)

    def _to_slots(self, texts: Integers, drawn: Flags) -> Iterator[Floats]:
        """Slot by slot, rounds by `texts`. Only where `drawn` says does a value mean anything."""
        distinct, columns = np.unique(texts, return_inverse=True)
        needed = np.asarray(drawn.any(axis=2))
        slots, rounds = needed.nonzero()
        by_impostor = np.argsort(self.block.order[slots, rounds], kind="stable")
        slots, rounds = slots[by_impostor], rounds[by_impostor]
        met, firsts = np.unique(self.block.order[slots, rounds], return_index=True)
        pool = (self._resampler.pool[text] for text in met)
        impostors = list(map(self._impostor, pool, np.split(rounds, firsts[1:])))
        minima = summed_minima(self._whole, distinct, impostors, self._resampler.narrow)
        sums = self._sums.take(distinct, axis=1)
        own_sums = np.concatenate([each.sums for each in impostors])
        places = np.zeros(needed.shape, int)
        places[slots, rounds] = np.arange(len(slots))
        for rows in places:
            yield _minmax(minima[rows], sums + own_sums[rows, None]).take(columns, axis=1)

    def _impostor(self, text: Row, rounds: Integers) -> Impostor:
        drawn = self.block.features[rounds].take(text.columns, axis=1)
        return Impostor.of(text.columns, np.rint(text.values * self._resampler.scale), drawn)

    def _drawn_sums(self, number: int, rows: Callable[[slice], Floats]) -> Floats:
        """Rounds by `number` rows, which `rows` gives a slice at a time."""

        def summed(part: slice) -> Floats:
            whole = rows(part)
            sums: Floats = self._masks @ whole.T
            # A text unlike any in the pool can outgrow float32's whole numbers.
            if (outsize := np.flatnonzero(sums.max(axis=0) >= 2**24)).size:
                sums[:, outsize] = self._masks @ whole[outsize].T.astype(float)
            return sums

        step = min(max(_VALUES_AT_ONCE // self._whole.shape[1], 8), 96)
        return np.hstack(
            in_threads(summed, [slice(at, at + step) for at in range(0, number, step)])
        )


def _scale(pool: Sequence[Row]) -> tuple[np.float32, bool]:
    """What makes values whole numbers, and whether the pool's are then narrow, which is faster."""
    finest = _EXACT / (max(row.values.sum(dtype=float) for row in pool) or 1)
    sample = np.sort(np.concatenate([row.values[:: len(row.values) // 64 + 1] for row in pool]))
    narrow = min(NARROW / (max(row.values.max(initial=0) for row in pool) or 1), finest)
    if len(sample) and narrow * sample[len(sample) // 2] >= _FEWEST_STEPS:
        return np.float32(narrow), True
    return np.float32(finest), False


def _minmax(minima: Floats, totals: Floats) -> Floats:
    """sum(min) / sum(max), where sum(max) is the two texts' total less sum(min)."""
    totals -= minima
    np.divide(minima, np.maximum(totals, 1, out=totals), out=totals)
    return totals
