"""How often each feature occurs in some kinds of writing, for each token."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.archives import Arrays
from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.counts import run_starts
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import KINDS, SPARE_BITS, FeatureTable
from whosehand.style.views import expected_root

# Rates are rounded to levels, of which the first stands for a feature that was never met.
LEVELS, _LEVELS_TO_DOUBLE, _LOWEST_POWER = 160, 8, -18.5
LEVEL_RATES = np.exp2(np.arange(LEVELS, dtype=np.float32) / _LEVELS_TO_DOUBLE + _LOWEST_POWER)
LEVEL_RATES[0] = 0


def levels_of(rates: Floats) -> Integers:
    powers = np.log2(np.maximum(rates, 2.0**_LOWEST_POWER, dtype=np.float32)) - _LOWEST_POWER
    return np.asarray(np.rint(_LEVELS_TO_DOUBLE * powers).clip(0, LEVELS - 1), np.uint8)


def expected_roots(lengths: Integers) -> Floats:
    """Texts by levels: a feature's usual root count, over the root of the text's length."""
    tokens = lengths.astype(np.float32)[:, None]
    return np.asarray(expected_root(LEVEL_RATES * tokens) / np.sqrt(tokens))


class Rates(NamedTuple):
    """`keys` ascend. `values` is genres by features, with 0 where a genre does not list one."""

    keys: Keys
    kinds: Integers
    values: Floats

    @classmethod
    def of(cls, table: FeatureTable) -> Self:
        values = (table.totals() / table.lengths.sum()).astype(np.float32)
        return cls(table.keys, table.kinds, values[None])

    @classmethod
    def stacked(cls, several: Sequence["Rates"]) -> Self:
        """All their genres over all their features.

        A feature's kind comes from the first to list it.
        """
        keys = np.concatenate([each.keys for each in several])
        order = keys.argsort(kind="stable")
        starts = run_starts(keys.take(order))
        columns = np.empty(len(keys), np.intp)
        columns[order] = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        values = np.zeros((sum(len(each.values) for each in several), len(starts) - 1), np.float32)
        rows = iter(values)
        edges = np.cumsum([len(each.keys) for each in several[:-1]], dtype=int)
        for each, own in zip(several, np.split(columns, edges), strict=True):
            for genre in each.values:
                next(rows)[own] = genre
        firsts = order.take(starts[:-1])
        kinds = np.concatenate([each.kinds for each in several]).take(firsts)
        return cls(keys.take(firsts), kinds, values)

    def where(self, features: Flags) -> "Rates":
        return Rates(self.keys[features], self.kinds[features], self.values[:, features])

    def arrays(self) -> Arrays:
        """The steps between the keys are stored byte by byte, which compresses well."""
        steps = np.diff(self.keys >> SPARE_BITS, prepend=np.uint64(0)).astype("<u4")
        return {
            "steps": steps.view(np.uint8).reshape(-1, 4).T.copy(),
            "kinds": self.kinds.astype(np.uint8),
            "levels": levels_of(self.values),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Raises ValueError, TypeError or IndexError if they are damaged."""
        steps = np.stack(list(arrays["steps"]), axis=1).view("<u4").squeeze(axis=1)
        keys = steps.cumsum(dtype=np.uint64) << SPARE_BITS
        kinds, values = np.arange(KINDS).take(arrays["kinds"]), LEVEL_RATES.take(arrays["levels"])
        if not keys.shape == kinds.shape == values.shape[1:]:
            raise ValueError("the rates do not fit their keys")
        return cls(Vocabulary.checked(keys).keys, kinds, values)
