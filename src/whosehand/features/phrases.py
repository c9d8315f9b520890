"""Phrases: runs of so many words, whatever their case and punctuation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Integers, Keys
from whosehand.features.counts import extend, unigram_keys
from whosehand.features.spans import SpanHasher, Spans
from whosehand.features.streams import Stream, Symbols
from whosehand.features.tables import blocks
from whosehand.features.text import DIGIT, FIRST_KANA, LETTER, UNSPACED, Text


def words_of(text: Text) -> tuple[Spans, Integers]:
    """The tokens that are no marks, and how many quarters of a word each is.

    A Chinese or Japanese character counts as half a word, and a Thai one as a quarter.
    """
    tokens = text.tokens.where(text.has(LETTER | DIGIT).take(text.tokens.starts))
    quarters = np.full(len(tokens.starts), 4, np.int8)
    unspaced = np.flatnonzero(text.kinds.take(tokens.starts) & UNSPACED)
    quarters[unspaced] = np.where(text.codes.take(tokens.starts[unspaced]) >= FIRST_KANA, 2, 1)
    return tokens, quarters


class Phrases(Stream, frozen=True):
    """The phrase that starts at each word."""

    words: int

    def read(self, text: Text) -> Symbols:
        tokens, quarters = words_of(text)
        if quarters.min(initial=4) < 4:
            totals = quarters.cumsum()
            lasts = totals.searchsorted(totals - quarters + 4 * self.words)
            lasts = lasts[lasts < len(totals)]
        else:
            lasts = np.arange(self.words - 1, len(quarters))
        # Unless they are mixed, hashes of hashes agree for "ab c" and "ac b".
        mixed = extend(np.uint64(0), text.caseless(tokens))
        ids = SpanHasher(mixed ^ mixed >> np.uint64(32))(Spans(np.arange(len(lasts)), lasts + 1))
        return Symbols(ids, Spans(tokens.starts[: len(lasts)], tokens.ends.take(lasts)))


class PhraseTable(NamedTuple):
    """Every phrase of several texts, in order: its key, which text holds it, and where."""

    keys: Keys
    texts: Integers
    starts: Integers
    ends: Integers

    @classmethod
    def of(cls, texts: Sequence[str], phrases: Phrases) -> "PhraseTable":
        tables = (cls._of_block(texts, block, phrases) for block in blocks(texts))
        return cls(*map(np.concatenate, zip(*tables, strict=True)))

    @classmethod
    def _of_block(cls, texts: Sequence[str], block: range, phrases: Phrases) -> "PhraseTable":
        ids, (starts, ends), _ = phrases.read(Text("\n".join(texts[at] for at in block)))
        offsets = np.cumsum([0, *(len(texts[at]) + 1 for at in block)])
        owners = np.repeat(np.arange(len(block)), np.diff(starts.searchsorted(offsets)))
        own = offsets.take(owners)
        columns = owners + block.start, starts - own, ends - own
        table = cls(unigram_keys(ids), *(column.astype(np.int32) for column in columns))
        return table.where(ends < offsets.take(owners + 1))

    def where(self, keep: Flags | Integers) -> "PhraseTable":
        return PhraseTable(self.keys[keep], self.texts[keep], self.starts[keep], self.ends[keep])

    def stretches(self, gap: int = 0) -> dict[int, list[tuple[int, int]]]:
        """By text, the spans that the phrases cover. Gaps of up to `gap` characters are closed."""
        apart = np.ones(len(self.keys) + 1, bool)
        apart[1:-1] = (self.texts[1:] != self.texts[:-1]) | (self.starts[1:] > self.ends[:-1] + gap)
        columns = self.texts[apart[:-1]], self.starts[apart[:-1]], self.ends[apart[1:]]
        found: dict[int, list[tuple[int, int]]] = {}
        for text, start, stop in np.column_stack(columns).tolist():
            found.setdefault(text, []).append((start, stop))
        return found
