"""Feature sets: a stream and its n-gram orders. One routine counts them all."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from whosehand.features.arrays import Flags, Integers, Keys
from whosehand.features.counts import KEY_BITS, Counts, extend, ngram_keys, orders_of
from whosehand.features.spans import Spans
from whosehand.features.streams import Stream, Symbols, cut
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

_SMALL_SYMBOLS = 1 << 14  # holds the alphabets, and their punctuation


class FeatureSet(msgspec.Struct, frozen=True, cache_hash=True):
    """N-grams of a stream, from order `shortest` to `longest`.

    `folded` reads the text without its layout. `at_least` keeps only the n-grams that occur
    so often in the text, and `within` only those of a vocabulary that also holds each of their
    prefixes. `one_in` keeps a sample, the same in every text.
    """

    stream: Stream
    shortest: int = 1
    longest: int = 1
    folded: bool = False
    at_least: int = 1
    within: Vocabulary | None = None
    one_in: int = 1
    # Raise this when any stream's reading, or the keys, change: it retires the stored counts.
    version: int = 3

    @property
    def description(self) -> str:
        return f"{type(self.stream).__name__} {self.shortest}-{self.longest}"

    @property
    def storable(self) -> bool:
        """A plug-in's own stream may change with no new version, so its counts are never stored."""
        return type(self.stream).__module__.startswith("whosehand.")

    @property
    def joinable(self) -> bool:
        """Whether a bundle gives each text's own counts. A plug-in's stream may read otherwise."""
        return self.stream.joinable and self.storable and self.folded and self._is_whole

    @property
    def _is_whole(self) -> bool:
        return self.at_least == self.one_in == 1 and self.within is None

    def read(self, text: Text) -> Symbols:
        return self.stream.read(text.folded if self.folded else text)

    def count(self, text: Text) -> Counts:
        ids = self.read(text).ids
        if self.longest == 1 and self._is_whole and ids.max(initial=0) < _SMALL_SYMBOLS:
            return Counts.of_small_symbols(ids)
        if self.at_least > 1 or self.within is not None:
            by_order = list(self._pruned_keys(ids))
        else:
            by_order = list(self.keys(ids))
        keys = by_order[0] if len(by_order) == 1 else np.concatenate(by_order)
        if self.one_in > 1:
            keys = keys[keys < (1 << KEY_BITS) // self.one_in]
        counts = Counts.tally(keys, len(ids))
        if self.at_least == 1:
            return counts
        often = counts.values >= self.at_least
        return Counts(counts.keys[often], counts.values[often], counts.length)

    def occurrences(self, text: Text) -> "Occurrences":
        """Every n-gram with its place: the way back from keys to what people can read."""
        symbols = self.read(text)
        by_order = list(self.keys(symbols.ids))
        firsts = np.concatenate([np.arange(len(keys)) for keys in by_order])
        shown = text.folded if self.folded else text
        return Occurrences(np.concatenate(by_order), firsts, shown, symbols, self.stream.separator)

    def keys(self, ids: Keys) -> Iterator[Keys]:
        """For each order, the key of the n-gram that starts at each symbol."""
        hashes = extend(np.uint64(0), ids)
        for order in range(1, self.longest + 1):
            if order > 1:
                hashes = extend(hashes[:-1], ids[order - 1 :])
            if order >= self.shortest:
                yield ngram_keys(hashes, order)

    def _pruned_keys(self, ids: Keys) -> Iterator[Keys]:
        """An n-gram can only qualify if its prefix does, so the others are never formed."""
        lasts: Integers = np.arange(len(ids))
        hashes = np.zeros(len(ids), np.uint64)
        for order in range(1, self.longest + 1):
            hashes = extend(hashes, ids.take(lasts))
            keys = ngram_keys(hashes, order)
            alive = self._may_qualify(keys).nonzero()[0]
            yield keys.take(alive) if order >= self.shortest else keys[:0]
            if len(alive) and lasts[alive[-1]] == len(ids) - 1:
                alive = alive[:-1]
            if not len(alive):
                return
            lasts, hashes = lasts.take(alive) + 1, hashes.take(alive)

    def _may_qualify(self, keys: Keys) -> Flags:
        if self.within is not None:
            return self.within.contains(keys)
        # Keys that share a bucket only ever count too high, and the tally is exact.
        buckets = (keys >> np.uint64(KEY_BITS - len(keys).bit_length())).view(np.int64)
        return np.bincount(buckets).take(buckets) >= self.at_least


class Occurrences(NamedTuple):
    """The n-grams of one text: each one's key and first symbol. Spans refer to `text`."""

    keys: Keys
    firsts: Integers
    text: Text
    symbols: Symbols
    separator: str

    def spans(self, key: int) -> Spans:
        """Where in the text the feature occurs."""
        wanted = np.array([key], np.uint64)
        firsts, (starts, ends) = self.firsts[self.keys == wanted], self.symbols.spans
        return Spans(starts[firsts], ends[firsts + orders_of(wanted) - 1])

    def spell_all(self, keys: Keys) -> list[str]:
        """Each feature in readable form; empty where the text does not have it."""
        spell = self.symbols.spell or (lambda index: cut(self.text, self.symbols.spans, index))
        present = np.flatnonzero(np.isin(self.keys, keys))[::-1]
        first = dict(zip(self.keys[present].tolist(), self.firsts[present].tolist(), strict=True))
        return [
            self.separator.join(map(spell, range(first[key], first[key] + order)))
            if key in first
            else ""
            for key, order in zip(keys.tolist(), orders_of(keys).tolist(), strict=True)
        ]
