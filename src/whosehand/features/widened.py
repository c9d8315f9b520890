"""Characters, such that an n-gram spans about as much language in Chinese as in English."""

from typing import ClassVar

import numpy as np

from whosehand.features.streams import Characters, Stream, Symbols
from whosehand.features.text import UNSPACED, Spans, Text

_FIRST_KANA = 0x3040  # the unspaced scripts below it, such as Thai, are alphabets
_WIDTH = 3


class Widened(Stream, frozen=True):
    """Characters, of which a Chinese or Japanese one comes three times.

    Else their 5- or 9-grams would be whole clauses, which no two texts share.
    """

    separator: ClassVar[str] = ""

    def read(self, text: Text) -> Symbols:
        if text.codes.max(initial=0) < _FIRST_KANA:
            return Characters().read(text)
        wide = text.has(UNSPACED) & (text.codes >= _FIRST_KANA)
        places = np.repeat(np.arange(len(wide)), np.where(wide, _WIDTH, 1))
        return Symbols(text.codes.take(places).astype(np.uint64), Spans(places, places + 1))
