"""Counts every feature of some texts, in all views at once, and tells each feature's kind."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.counts import KEY_BITS, extend, run_starts
from whosehand.features.masks import topical
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Symbols
from whosehand.features.tables import Bundle
from whosehand.features.text import DIGIT, LETTER, UPPER, Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.progress import take_step
from whosehand.style.views import CHARACTERS, MASKED, PHRASES, PUNCTUATION, TYPED, feature_sets

# What an n-gram holds: a mark, a capital, a space, a word outside the kept ones, a space as its
# first or last symbol, and more than half as many symbols as the longest of its view.
MARK, CAPITAL, SPACE, UNCOMMON, OPENS, CLOSES, LONG = (1 << bit for bit in range(7))

# A feature is of the first kind of its view whose traits it has.
_TRAITS = {
    TYPED: (MARK | CAPITAL, MARK, CAPITAL, SPACE, 0),
    CHARACTERS: (MARK | CAPITAL, MARK, CAPITAL, OPENS, CLOSES, SPACE, 0),
    PHRASES: (LONG | MARK | UNCOMMON, LONG | MARK, LONG | UNCOMMON, LONG, MARK, UNCOMMON, 0),
    MASKED: (MARK | CAPITAL, MARK, CAPITAL, 0),
    PUNCTUATION: (MARK | LONG, MARK),
}
VIEWS = tuple(_TRAITS)
VIEW_OF_KIND, TRAITS_OF_KIND = np.array(
    [(view, traits) for view, own in enumerate(_TRAITS.values()) for traits in own]
).T
KINDS = len(VIEW_OF_KIND)
# Views by traits: the kind.
KIND_OF = np.array(
    [
        ((view == VIEW_OF_KIND) & (np.arange(2 * LONG)[:, None] & TRAITS_OF_KIND == TRAITS_OF_KIND))
        for view in range(len(VIEWS))
    ]
).argmax(axis=2)

# A key's low bits are 0, which keeps files small. While counting, they hold a text and a kind.
SPARE_BITS = np.uint64(21)
_KIND_BITS = np.uint64(5)
_DIGIT = re.compile(r"\d")


class FeatureTable(NamedTuple):
    """Some texts' counts: an entry in `columns`, `rows` and `counts` for each that is not 0.

    `keys` ascend, and `kinds` go with them. `lengths` has each text's tokens.
    """

    keys: Keys
    kinds: Integers
    columns: Integers
    rows: Integers
    counts: Floats
    lengths: Integers

    def totals(self) -> Floats:
        return np.asarray(np.bincount(self.columns, self.counts, len(self.keys)), float)

    def document_frequencies(self) -> Integers:
        return np.bincount(self.columns, minlength=len(self.keys))

    def where(self, features: Flags) -> "FeatureTable":
        kept, places = features.take(self.columns), (features.cumsum() - 1).astype(np.int32)
        entries = places.take(self.columns[kept]), self.rows[kept], self.counts[kept]
        return FeatureTable(self.keys[features], self.kinds[features], *entries, self.lengths)

    def merged(self, labels: Integers) -> "FeatureTable":
        """With one row for each label. `labels` has one for each text, ascending from 0."""
        rows = labels.astype(np.uint16).take(self.rows)
        starts = run_starts(self.columns.astype(np.uint64) << np.uint64(16) | rows)[:-1]
        entries = self.columns[starts], rows[starts], np.add.reduceat(self.counts, starts)
        lengths = np.bincount(labels, self.lengths).astype(int)
        return FeatureTable(self.keys, self.kinds, *entries, lengths)

    def dense(self, keys: Keys | None = None) -> Floats:
        """Texts by these features, in any order, or else by its own."""
        columns, width = self.columns, len(self.keys)
        if keys is not None:
            own, found = Vocabulary(self.keys).find(keys)
            places, width = np.full(width, len(keys)), len(keys)
            places[own[found]] = np.flatnonzero(found)
            columns = places.take(columns)
        matrix = np.zeros((len(self.lengths), width + 1), np.float32)
        matrix[self.rows, columns] = self.counts
        return matrix[:, :width]


class Columns:
    """Some features, in any order, by which many tables are to be laid out."""

    def __init__(self, keys: Keys) -> None:
        self.keys, self._order = keys, np.append(keys.argsort(), len(keys)).astype(np.int32)
        self._vocabulary = Vocabulary(keys[self._order[:-1]])

    def places(self, keys: Keys) -> Integers:
        """Each key's column, or the one after the last."""
        columns, found = self._vocabulary.find(keys)
        return self._order.take(np.where(found, columns, len(self.keys)))

    def dense(self, tables: Sequence[FeatureTable]) -> Floats:
        """All the tables' texts by these features."""
        edges = np.cumsum([0, *(len(table.lengths) for table in tables)])
        matrix = np.zeros((edges[-1], len(self.keys) + 1), np.float32)
        for first, table in zip(edges, tables, strict=False):
            cells = table.rows * np.intp(matrix.shape[1])  # one flat index is quicker than two
            cells += self.places(table.keys).take(table.columns)
            matrix[first:].ravel()[cells] = table.counts
        return matrix[:, :-1]


def count(texts: Sequence[str], kept: Vocabulary) -> FeatureTable:
    """Of up to 65,536 folded texts. `kept` are the words that stay unmasked."""
    take_step()
    bundle, found = Bundle([_DIGIT.sub("0", text) for text in texts]), []
    for view, (name, features) in enumerate(feature_sets(kept).items()):
        symbols = features.stream.read(bundle.text)
        keys, rows, symbol_counts = bundle.ngrams(features, symbols)
        kinds = KIND_OF[view].take(
            _traits(features, _symbol_traits(name, bundle.text, symbols, kept))
        )
        packed = view_keys(view, keys) | (rows << int(_KIND_BITS) | kinds).view(np.uint64)
        found.append(packed[keys != 0])
        if name == PHRASES:
            lengths = symbol_counts.clip(min=1)
    packed = np.sort(np.concatenate(found))
    entries = run_starts(packed >> _KIND_BITS)
    packed = packed.take(entries[:-1])
    starts = run_starts(packed >> SPARE_BITS)
    firsts = packed.take(starts[:-1])
    return FeatureTable(
        firsts >> SPARE_BITS << SPARE_BITS,
        (firsts & np.uint64(31)).view(np.int64),
        np.repeat(np.arange(len(firsts), dtype=np.int32), np.diff(starts)),
        (packed >> _KIND_BITS).astype(np.uint16),
        np.diff(entries).astype(np.float32),
        lengths,
    )


def view_keys(view: int, keys: Keys) -> Keys:
    """From the keys of one view's feature set to keys that tell the views apart."""
    return extend(np.uint64(view + 1), keys) >> np.uint64(64 - KEY_BITS) >> SPARE_BITS << SPARE_BITS


def shown_without(aside: Aspect) -> Flags:
    """The kinds that a text still shows once these aspects are set aside."""
    lost = CAPITAL * (Aspect.CAPITALS in aside) | MARK * (Aspect.PUNCTUATION in aside)
    return np.asarray(TRAITS_OF_KIND & lost == 0)


def _symbol_traits(view: str, text: Text, symbols: Symbols, kept: Vocabulary) -> Integers:
    if view == PUNCTUATION:
        return np.full(len(symbols.ids), MARK, np.uint8)
    kinds = text.kinds.take(symbols.spans.starts)
    capital = (kinds & UPPER > 0) * np.uint8(CAPITAL)
    if view in (TYPED, CHARACTERS):
        traits = (kinds & LETTER == 0) * np.uint8(MARK) | capital
        return np.where(symbols.ids == ord(" "), np.uint8(SPACE), traits)
    uncommon = topical(text, kept) * (capital | np.uint8(UNCOMMON))
    return np.asarray((kinds & (LETTER | DIGIT) == 0) * np.uint8(MARK) | uncommon)


def _traits(features: FeatureSet, of_symbols: Integers) -> Integers:
    """Those of each n-gram, in the order of its keys."""
    by_order, traits, spaces = [], of_symbols, of_symbols == SPACE
    for order in range(1, features.longest + 1):
        if order > 1:
            traits = traits[:-1] | of_symbols[order - 1 :]
        if order >= features.shortest:
            ends = spaces[: len(traits)] * np.uint8(OPENS) | spaces[order - 1 :] * np.uint8(CLOSES)
            by_order.append(traits | ends | np.uint8(LONG * (2 * order > features.longest)))
    return np.concatenate(by_order)
