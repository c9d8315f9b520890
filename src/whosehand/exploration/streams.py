"""Words and letters as R's stylo reads them: in lower case, without digits or punctuation.

They fold a text themselves, and only if that can change a word. So their spans are those of the
text as given only where it was folded already.
"""

import re
from typing import ClassVar

import numpy as np

from whosehand.features.arrays import Integers, Keys
from whosehand.features.spans import Spans
from whosehand.features.streams import Stream, Symbols
from whosehand.features.text import LETTER, UNSPACED, Text

_BLOCK = 100_000  # characters: a novel is read four times as fast in blocks that stay in cache
_SPACE = re.compile(r"\s")


class PlainWords(Stream, frozen=True):
    """Runs of letters. With `compounds`, an apostrophe or hyphen inside a word does not end it."""

    compounds: bool = False

    def read(self, text: Text) -> Symbols:
        text = self.folded(text)
        string, start = text.string, 0
        blocks: list[tuple[Keys, Integers, Integers]] = []
        while start < len(string) or not blocks:
            space = _SPACE.search(string, start + _BLOCK)
            stop = space.end() if space else len(string)
            block = text if stop - start == len(string) else Text(string[start:stop])
            spans = self.spans(block)
            blocks.append((block.caseless(spans), spans.starts + start, spans.ends + start))
            start = stop
        ids, starts, ends = map(np.concatenate, zip(*blocks, strict=True))
        return Symbols(ids, Spans(starts, ends), lambda at: string[starts[at] : ends[at]].lower())

    def folded(self, text: Text) -> Text:
        return text if text.string.isascii() and not self.compounds else text.folded

    def spans(self, text: Text) -> Spans:
        """A script without spaces goes by character."""
        letters = text.has(LETTER)
        joins = letters & ~text.has(UNSPACED)
        if self.compounds:
            marks = (text.codes[1:-1] == ord("'")) | (text.codes[1:-1] == ord("-"))
            joins[1:-1] |= marks & joins[:-2] & joins[2:]
        first = letters | joins
        last, inside = first.copy(), joins[1:] & joins[:-1]
        first[1:] &= ~inside
        last[:-1] &= ~inside
        return Spans(np.flatnonzero(first), np.flatnonzero(last) + 1)


class PlainLetters(Stream, frozen=True):
    """The characters of those words, with one space between two words."""

    compounds: bool = False
    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        words = PlainWords(self.compounds)
        text = words.folded(text)
        starts, ends = words.spans(text)
        steps = np.zeros(len(text.codes) + 1, np.int8)
        steps[starts] = 1
        steps[ends] -= 1
        in_word = steps.cumsum(dtype=np.int8)[:-1].astype(bool)
        kept = in_word.copy()
        kept[ends[:-1]] = True
        places = np.flatnonzero(kept)
        codes = np.where(in_word, text.lower_codes, ord(" ")).take(places).astype(np.uint64)
        return Symbols(codes, Spans(places, places + 1), lambda at: chr(codes[at]))
