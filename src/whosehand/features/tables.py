"""Texts as rows of counts, and a way to count many short texts in one pass."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.counts import KEY_BITS, Counts
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Symbols
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

_SPARE_BITS = np.uint64(64 - KEY_BITS)
_BLOCK = 60_000  # characters of short texts that are read at once
_NO_KEY = 0  # a real key ends in its order


class CountTable(NamedTuple):
    """`counts` is texts by features. `lengths` has each text's number of symbols."""

    counts: Floats
    lengths: Integers

    @classmethod
    def of(cls, vocabulary: Vocabulary, texts: Sequence[Counts]) -> Self:
        lengths = np.array([text.length for text in texts], int)
        return cls(vocabulary.matrix(texts, shares=False), lengths)


class Ngrams(NamedTuple):
    """Every n-gram of some texts: its key, and the number of the text that it is in."""

    keys: Keys
    texts: Integers
    lengths: Integers

    def counts(self) -> list[Counts]:
        """Each text's own, for up to 65,536 texts."""
        packed = self.texts.astype(np.uint64) << np.uint64(KEY_BITS) | self.keys
        packed, values, _ = Counts.tally(packed[self.keys != _NO_KEY], 0)
        texts = np.arange(len(self.lengths), dtype=np.uint64)
        edges = pairwise([*packed.searchsorted(texts << np.uint64(KEY_BITS)), len(packed)])
        keys = packed << _SPARE_BITS >> _SPARE_BITS
        spans = zip(edges, self.lengths.tolist(), strict=True)
        return [Counts(keys[start:stop], values[start:stop], size) for (start, stop), size in spans]

    def document_frequencies(self) -> Counts:
        """For each key, how many texts (of up to 65,536) have it."""
        packed = np.unique(self.keys << _SPARE_BITS | self.texts.astype(np.uint64)) >> _SPARE_BITS
        return Counts.tally(packed[packed != _NO_KEY], len(self.lengths))

    def table(self, vocabulary: Vocabulary) -> CountTable:
        columns, found = vocabulary.find(self.keys)
        counts = np.zeros(len(self.lengths) * len(vocabulary) + 1, np.float32)
        # What is not in the vocabulary adds nothing, wherever it falls.
        np.add.at(counts, self.texts * len(vocabulary) + columns, found.astype(np.float32))
        return CountTable(counts[:-1].reshape(len(self.lengths), len(vocabulary)), self.lengths)


class Bundle:
    """Texts that are folded already, read as one: far quicker than each by itself."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def ngrams(self, features: FeatureSet, symbols: Symbols | None = None) -> Ngrams:
        """No n-gram runs from one text into the next. Give the `symbols` if they are read."""
        symbols = symbols or features.stream.read(self.text)
        edges = symbols.spans.starts.searchsorted(self._edges)
        texts = np.repeat(np.arange(len(self._texts)), np.diff(edges))
        keys = list(features.keys(symbols.ids))
        for order, found in enumerate(keys, features.shortest):
            crossing = (edges[1:, None] - np.arange(1, order)).ravel()
            found[crossing[(crossing >= 0) & (crossing < len(found))]] = _NO_KEY
        owners = np.concatenate([texts[: len(found)] for found in keys])
        return Ngrams(np.concatenate(keys), owners, np.diff(edges))

    @cached_property
    def text(self) -> Text:
        return Text("".join(f"{text} " for text in self._texts))

    @cached_property
    def _edges(self) -> Integers:
        return np.cumsum([0, *(len(text) + 1 for text in self._texts)])


def blocks(texts: Sequence[str]) -> Iterator[range]:
    """Runs of texts that are small enough to stay in the processor's cache."""
    first = size = 0
    for at, text in enumerate(texts):
        if size and size + len(text) > _BLOCK:
            yield range(first, at)
            first, size = at, 0
        size += len(text) + 1
    yield range(first, len(texts))
