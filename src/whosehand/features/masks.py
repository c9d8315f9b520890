"""Streams that hide what is no evidence of style: topic words, or the spacing of punctuation."""

from typing import ClassVar

import numpy as np

from whosehand.features.arrays import Flags
from whosehand.features.counts import unigram_keys
from whosehand.features.spans import Spans
from whosehand.features.streams import Stream, Symbols, cut
from whosehand.features.text import DIGIT, LETTER, SPACE, UPPER, Text
from whosehand.features.vocabulary import Vocabulary

# Control codes stand for the marks, so that no real token shares their numbers.
_MARKS = {1: "‹word›", 2: "‹Word›", 3: "‹number›"}


def topical(text: Text, kept: Vocabulary) -> Flags:
    """For each token, whether it is a word or number outside the kept ones."""
    wordlike = text.has(LETTER | DIGIT).take(text.tokens.starts)
    return wordlike & ~kept.contains(unigram_keys(text.token_ids))


class Masked(Stream, frozen=True):
    """Kept words and punctuation; any other word is a mark for its kind."""

    kept: Vocabulary
    joinable: ClassVar[bool] = True

    def read(self, text: Text) -> Symbols:
        spans, hidden = text.tokens, topical(text, self.kept)
        kinds = text.kinds.take(spans.starts)
        marks = np.where(kinds & DIGIT, 3, np.where(kinds & UPPER, 2, 1)).astype(np.uint64)

        def spell(index: int) -> str:
            return _MARKS[int(marks[index])] if hidden[index] else cut(text, spans, index).lower()

        return Symbols(np.where(hidden, marks, text.token_ids), spans, spell)


class Skeleton(Stream, frozen=True):
    """Punctuation, with one mark for every word."""

    joinable: ClassVar[bool] = True

    def read(self, text: Text) -> Symbols:
        spans = text.tokens
        wordlike = text.has(LETTER | DIGIT).take(spans.starts)
        ids = np.where(wordlike, 1, text.codes.take(spans.starts)).astype(np.uint64)
        return Symbols(ids, spans, lambda at: _MARKS[1] if wordlike[at] else cut(text, spans, at))


class Respaced(Stream, frozen=True):
    """Characters, with exactly one space after each token, however the writer spaced them."""

    separator: ClassVar[str] = ""
    joinable: ClassVar[bool] = True

    def read(self, text: Text) -> Symbols:
        copies = (~text.has(SPACE)).astype(np.intp)
        copies[text.tokens.ends - 1] = 2
        places = np.repeat(np.arange(len(copies)), copies)
        codes = text.codes.take(places).astype(np.uint64)
        codes[1:][places[1:] == places[:-1]] = ord(" ")
        return Symbols(codes, Spans(places, places + 1), lambda index: chr(codes[index]))
