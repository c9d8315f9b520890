"""Streams that hide topic words and keep the grammar around them."""

from typing import ClassVar

import numpy as np

from whosehand.features.arrays import Flags
from whosehand.features.counts import extend, unigram_keys
from whosehand.features.streams import Stream, Symbols, cut
from whosehand.features.text import DIGIT, LETTER, UPPER, Spans, Text
from whosehand.features.vocabulary import Vocabulary

# Control codes stand for the marks, so that no real token shares their numbers.
_MARKS = {1: "‹word›", 2: "‹Word›", 3: "‹number›"}


def topical(text: Text, kept: Vocabulary) -> Flags:
    """For each token, whether it is a word or number outside the kept ones."""
    wordlike = text.has(LETTER | DIGIT).take(text.tokens.starts)
    return wordlike & ~kept.contains(unigram_keys(text.caseless(text.tokens)))


class Masked(Stream, frozen=True):
    """Kept words and punctuation; any other word is a mark and its last `ending` letters."""

    kept: Vocabulary
    ending: int = 0

    def read(self, text: Text) -> Symbols:
        spans, hidden = text.tokens, topical(text, self.kept)
        kinds = text.kinds.take(spans.starts)
        marks = np.where(kinds & DIGIT, 3, np.where(kinds & UPPER, 2, 1)).astype(np.uint64)
        endings = Spans(np.maximum(spans.starts, spans.ends - self.ending), spans.ends)
        masked = extend(marks, np.uint64(4) * text.caseless(endings))

        def spell(index: int) -> str:
            if hidden[index]:
                return _MARKS[int(marks[index])] + cut(text, endings, index).lower()
            return cut(text, spans, index).lower()

        return Symbols(np.where(hidden, masked, text.caseless(spans)), spans, spell)


class Starred(Stream, frozen=True):
    """Characters, with a star for each one of a word outside the kept ones."""

    kept: Vocabulary
    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        starts, ends = text.tokens.where(topical(text, self.kept))
        depth = np.zeros(len(text.codes) + 1, np.int8)
        depth[starts] = 1
        depth[ends] -= 1
        codes = np.where(depth.cumsum()[:-1], ord("*"), text.codes).astype(np.uint64)
        edges = np.arange(len(codes) + 1)
        return Symbols(codes, Spans(edges[:-1], edges[1:]), lambda index: chr(codes[index]))


class Skeleton(Stream, frozen=True):
    """Punctuation, with one mark for every word."""

    def read(self, text: Text) -> Symbols:
        spans = text.tokens
        wordlike = text.has(LETTER | DIGIT).take(spans.starts)
        ids = np.where(wordlike, 1, text.codes.take(spans.starts)).astype(np.uint64)
        return Symbols(ids, spans, lambda at: _MARKS[1] if wordlike[at] else cut(text, spans, at))
