"""Streams that are blind to typesetting: the style of quotes and dashes, and spacing."""

import re
from functools import lru_cache
from typing import ClassVar

import numpy as np

from whosehand.features.streams import Stream, Symbols
from whosehand.features.text import SPACE, Spans, Text

_QUOTES = re.compile("""["'「」『』](?: ?["'「」『』])*""")
_DASHES = re.compile("[-–—―](?:(?<=[–—―])|[-–—―])[-–—―]*")


class Neutral(Stream, frozen=True):
    """Another stream, over a folded text with one mark for any quotes and one for any dash."""

    stream: Stream

    @property
    def separator(self) -> str:  # type: ignore[override]
        return self.stream.separator

    def read(self, text: Text) -> Symbols:
        return self.stream.read(_neutral(text))


class Respaced(Stream, frozen=True):
    """Characters, with exactly one space after each token, however the writer spaced them."""

    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        copies = (~text.has(SPACE)).astype(np.intp)
        copies[text.tokens.ends - 1] = 2
        places = np.repeat(np.arange(len(copies)), copies)
        codes = text.codes.take(places).astype(np.uint64)
        codes[1:][places[1:] == places[:-1]] = ord(" ")
        return Symbols(codes, Spans(places, places + 1), lambda index: chr(codes[index]))


@lru_cache(maxsize=1)  # the streams of one text are read one after another
def _neutral(text: Text) -> Text:
    """Spaces pad what is replaced, so that spans still point into the text that was given."""
    string = _QUOTES.sub(lambda run: "'".ljust(len(run[0])), text.string)
    return Text(_DASHES.sub(lambda run: "—".ljust(len(run[0])), string))
