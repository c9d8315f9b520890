"""Streams: the ways of reading a text as a sequence of symbols."""

from collections.abc import Callable
from typing import ClassVar, Literal, NamedTuple

import msgspec
import numpy as np

from whosehand.features.arrays import Keys
from whosehand.features.counts import extend, unigram_keys
from whosehand.features.spans import SpanHasher, Spans, runs
from whosehand.features.tagging import Tagger
from whosehand.features.text import (
    DIGIT,
    FIRST_KANA,
    LETTER,
    PUNCTUATION,
    SPACE,
    UNSPACED,
    UPPER,
    Text,
)
from whosehand.features.vocabulary import Vocabulary


class Symbols(NamedTuple):
    """A stream's reading of one text: a number and a span for each symbol.

    `spell` writes out the symbol at an index, where it is not just the text of its span.
    """

    ids: Keys
    spans: Spans
    spell: Callable[[int], str] | None = None


class Stream(msgspec.Struct, frozen=True, tag=True):
    """A declaration: its class and fields are all that shapes its symbols."""

    separator: ClassVar[str] = " "
    # Whether texts that are joined by spaces give just the symbols that each gives alone.
    joinable: ClassVar[bool] = False

    def read(self, text: Text) -> Symbols:
        raise NotImplementedError


class Characters(Stream, frozen=True):
    only: Literal["all", "letters", "punctuation"] = "all"
    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        if self.only == "all":
            edges = np.arange(len(text.codes) + 1)
            return Symbols(text.codes.astype(np.uint64), Spans(edges[:-1], edges[1:]))
        places = np.flatnonzero(text.has(LETTER if self.only == "letters" else PUNCTUATION))
        return Symbols(text.codes.take(places).astype(np.uint64), Spans(places, places + 1))


class WeightedCharacters(Stream, frozen=True):
    """Characters, of which a Chinese or Japanese one comes three times.

    Else their 5- or 9-grams would be whole clauses, which no two texts share.
    """

    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        if text.codes.max(initial=0) < FIRST_KANA:
            return Characters().read(text)
        wide = text.has(UNSPACED) & (text.codes >= FIRST_KANA)
        places = np.repeat(np.arange(len(wide)), np.where(wide, 3, 1))
        return Symbols(text.codes.take(places).astype(np.uint64), Spans(places, places + 1))


class Words(Stream, frozen=True):
    """Runs of letters."""

    def read(self, text: Text) -> Symbols:
        return Symbols(text.cased(text.words), text.words)


class Affixes(Stream, frozen=True):
    """The first or last letters of each word that has so many."""

    side: Literal["prefix", "suffix"]
    letters: int

    def read(self, text: Text) -> Symbols:
        starts, ends = text.words.where(text.words.ends - text.words.starts >= self.letters)
        if self.side == "prefix":
            spans = Spans(starts, starts + self.letters)
        else:
            spans = Spans(ends - self.letters, ends)
        return Symbols(text.cased(spans), spans)


class SpacedTokens(Stream, frozen=True):
    """Runs of anything but white space."""

    def read(self, text: Text) -> Symbols:
        spans = runs(~text.has(SPACE))
        return Symbols(text.cased(spans), spans)


class Tokens(Stream, frozen=True):
    """Lower-cased words and numbers, and with `marks` the punctuation between them."""

    marks: bool = True
    joinable: ClassVar[bool] = True

    def read(self, text: Text) -> Symbols:
        spans, ids = text.tokens, text.token_ids
        if not self.marks:
            wordlike = text.has(LETTER | DIGIT).take(spans.starts)
            spans, ids = spans.where(wordlike), ids[wordlike]
        return Symbols(ids, spans, lambda index: cut(text, spans, index).lower())


class FunctionWords(Stream, frozen=True):
    """The listed words alone, lower-cased."""

    listed: Vocabulary

    def read(self, text: Text) -> Symbols:
        words = Tokens(marks=False).read(text)
        keep = self.listed.contains(unigram_keys(words.ids))
        spans = words.spans.where(keep)
        return Symbols(words.ids[keep], spans, lambda index: cut(text, spans, index).lower())


class Shapes(Stream, frozen=True):
    """Words and numbers with each character as its kind: School is Cccccc, x86 is cNN."""

    def read(self, text: Text) -> Symbols:
        spans = runs(text.has(LETTER | DIGIT))
        shapes = np.full(len(text.codes), ord("c"), np.uint8)
        shapes[text.has(UPPER)] = ord("C")
        shapes[text.has(DIGIT)] = ord("N")

        def spell(index: int) -> str:
            return shapes[spans.starts[index] : spans.ends[index]].tobytes().decode()

        return Symbols(SpanHasher(shapes)(spans), spans, spell)


class PartsOfSpeech(Stream, frozen=True):
    """Each token's tag, alone or joined to the token, as in saw-VBD."""

    tagger: Tagger
    with_words: bool = False

    def read(self, text: Text) -> Symbols:
        tags = text.tags[self.tagger]
        spans, ids = tags.spans, tags.numbers.astype(np.uint64)
        if not self.with_words:
            return Symbols(ids, spans, tags.tags.__getitem__)
        ids = extend(extend(np.uint64(0), ids), text.cased(spans))
        return Symbols(ids, spans, lambda index: f"{cut(text, spans, index)}-{tags.tags[index]}")


def cut(text: Text, spans: Spans, index: int) -> str:
    return text.string[spans.starts[index] : spans.ends[index]]
