"""Multiplies one text's features with those of many, through an inverted index if that pays."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.counts import KEY_BITS, run_starts
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import SPARE_BITS

_LIFT = np.uint64(64 - KEY_BITS)
_PLACE_BITS = _LIFT + SPARE_BITS
_WORTH_INDEXING = 4  # making the index takes about as long as this many plain searches
_COMMON = 0.25  # of the texts: a feature that so many have is quicker to read from a full table


class _Index(NamedTuple):
    """`edges` part the entries of the distinct `keys`. An entry has a text, and its values.

    The `common` features are in a `table` too, which is features by rows by texts.
    """

    keys: Keys
    edges: Integers
    texts: Integers
    values: Floats
    common: Vocabulary
    table: Floats


class Postings:
    """For each text, its `keys` as a FeatureTable has them, and `values`, rows by features."""

    def __init__(self, keys: Sequence[Keys], values: Sequence[Floats]) -> None:
        self._keys, self._values, self._searches = keys, values, 0

    def products(self, keys: Keys, values: Floats, groups: Integers, width: int) -> Floats:
        """Texts by rows by `width` groups: the products with another text, summed in each group.

        Either way the products are exact and are added as doubles, so the sums agree as singles.
        """
        self._searches += 1
        way = self._by_index if self._searches > _WORTH_INDEXING else self._text_by_text
        return way(keys, values.astype(float), groups.astype(np.intp), width)

    def _text_by_text(self, keys: Keys, values: Floats, groups: Integers, width: int) -> Floats:
        sums = np.empty((len(self._keys), len(values), width))
        for own, own_keys, own_values in zip(sums, self._keys, self._values, strict=True):
            shared, places = _matches(keys, own_keys)
            both = values.take(shared, axis=1) * own_values.take(places, axis=1)
            own[:] = [np.bincount(groups.take(shared), row, width) for row in both]
        return sums

    def _by_index(self, keys: Keys, values: Floats, groups: Integers, width: int) -> Floats:
        columns, is_common = self._index.common.find(keys)
        common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common)
        sums = self._by_entries(keys.take(rare), values.take(rare, axis=1), groups[rare], width)
        common = common.take(groups.take(common).astype(np.uint16).argsort(kind="stable"))
        both = self._index.table.take(columns.take(common), axis=0) * values.T[common, :, None]
        present, starts = np.unique(groups.take(common), return_index=True)
        sums[..., present] += np.add.reduceat(both, starts).T
        return sums

    def _by_entries(self, keys: Keys, values: Floats, groups: Integers, width: int) -> Floats:
        index, number = self._index, len(self._keys)
        shared, columns = _matches(keys, index.keys)
        stops = index.edges.take(columns + 1)
        sizes = stops - index.edges.take(columns)
        places = np.repeat(stops - sizes.cumsum(), sizes)
        places += np.arange(len(places))
        cells = np.repeat(groups.take(shared), sizes)
        cells += index.texts.take(places) * width
        sums = np.empty((number, len(values), width))
        for row, (own, indexed) in enumerate(zip(values, index.values, strict=True)):
            both = np.repeat(own.take(shared), sizes)
            both *= indexed.take(places)
            sums[:, row] = np.bincount(cells, both, number * width).reshape(number, width)
        return sums

    @cached_property
    def _index(self) -> _Index:
        # With its place in a key's spare bits, a plain sort does the work of a far slower argsort.
        packed = np.concatenate(self._keys) << _LIFT
        packed |= np.arange(len(packed), dtype=np.uint64)
        packed.sort()
        order = (packed & ((np.uint64(1) << _PLACE_BITS) - np.uint64(1))).view(np.int64)
        packed >>= _PLACE_BITS
        edges = run_starts(packed)
        texts = np.repeat(np.arange(len(self._keys), dtype=np.int32), [*map(len, self._keys)])
        texts, values = texts.take(order), np.hstack(self._values).take(order, axis=1)
        keys, sizes = packed.take(edges[:-1]) << SPARE_BITS, np.diff(edges)
        common = sizes >= _COMMON * len(self._keys)
        table = np.zeros((common.sum(), len(values), len(self._keys)), values.dtype)
        entries = np.flatnonzero(common.repeat(sizes))
        cells = np.arange(0, table.size, len(values) * len(self._keys)).repeat(sizes[common])
        cells += texts.take(entries)
        for row, own in enumerate(values):
            table.ravel()[row * len(self._keys) :][cells] = own.take(entries)
        return _Index(keys, edges, texts, values, Vocabulary(keys[common]), table)


def _matches(keys: Keys, others: Keys) -> tuple[Integers, Integers]:
    """The places in each of the keys that both have. The `others` ascend."""
    places = others.searchsorted(keys).clip(max=len(others) - 1)
    shared = np.flatnonzero(others.take(places) == keys)
    return shared, places.take(shared)
