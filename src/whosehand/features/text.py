"""A text as arrays of code points, with the spans of its words and tokens."""

import sys
import unicodedata
from collections.abc import Callable
from functools import cached_property

import numpy as np

from whosehand.features.arrays import Flags, Integers, Keys
from whosehand.features.folding import fold
from whosehand.features.spans import SpanHasher, Spans, runs
from whosehand.features.tagging import Tagger, Tags

LETTER, DIGIT, SPACE, PUNCTUATION, UPPER, UNSPACED, _ANY = (1 << bit for bit in range(7))
FIRST_KANA = 0x3040  # the unspaced scripts below it, such as Thai, are alphabets

_KIND_OF_CATEGORY = {"L": LETTER, "M": LETTER, "N": DIGIT, "P": PUNCTUATION}
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_NON_JOINER = "\u200c"  # stands inside Persian words


class CodePointTable:
    """A never-zero function of a character, tabulated as characters are met."""

    def __init__(self, function: Callable[[str], int], dtype: type[np.unsignedinteger]) -> None:
        self._function = function
        self._table = np.zeros(sys.maxunicode + 1, dtype)

    def __call__(self, codes: Integers) -> Integers:
        values = self._table.take(codes)
        if values.all():
            return values
        for code in np.unique(codes[values == 0]).tolist():
            self._table[code] = self._function(chr(code))
        return self._table.take(codes)


def _kind(character: str) -> int:
    return (
        _ANY
        | _KIND_OF_CATEGORY.get(unicodedata.category(character)[0], 0)
        | LETTER * (character == _NON_JOINER)
        | SPACE * character.isspace()
        | UPPER * character.isupper()
        | UNSPACED * unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
    )


def _lower(character: str) -> int:
    # Greek has two small sigmas for one capital.
    return ord(character.lower()[0].replace("ς", "σ"))


_kinds = CodePointTable(_kind, np.uint8)
_lowered = CodePointTable(_lower, np.uint32)


class Text:
    """One text. What several feature sets need of it is worked out once."""

    def __init__(self, string: str) -> None:
        self.string = string
        self.codes = np.frombuffer(string.encode("utf-32-le"), np.uint32)
        self.tags: dict[Tagger, Tags] = {}

    @cached_property
    def folded(self) -> "Text":
        return Text(fold(self.string))

    @cached_property
    def kinds(self) -> Integers:
        return _kinds(self.codes)

    def has(self, kinds: int) -> Flags:
        """For each character, whether it is of any of these kinds."""
        return (self.kinds & kinds).astype(bool)

    @cached_property
    def lower_codes(self) -> Integers:
        return _lowered(self.codes)

    @cached_property
    def words(self) -> Spans:
        """Runs of letters."""
        return runs(self.has(LETTER))

    @cached_property
    def tokens(self) -> Spans:
        """Runs of letters and digits, and each other mark. Unspaced scripts go by character."""
        visible = ~self.has(SPACE)
        joins = self.has(LETTER | DIGIT) & ~self.has(UNSPACED)
        inside = joins[1:] & joins[:-1]
        first, last = visible.copy(), visible
        first[1:] &= ~inside
        last[:-1] &= ~inside
        return Spans(np.flatnonzero(first), np.flatnonzero(last) + 1)

    @cached_property
    def cased(self) -> SpanHasher:
        return SpanHasher(self.codes)

    @cached_property
    def caseless(self) -> SpanHasher:
        return SpanHasher(self.lower_codes)

    @cached_property
    def token_ids(self) -> Keys:
        """Each token's hash, whatever its case."""
        return self.caseless(self.tokens)
