"""The one word count: what white space parts, and an estimate where a script has no spaces."""

import re

import numpy as np

from whosehand.features.arrays import Flags, Integers
from whosehand.features.spans import runs
from whosehand.features.text import CodePointTable

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
# Thai, Lao, Burmese and Khmer, and those of their signs that sit on a letter.
_ABUGIDAS = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
_SIGNS = (
    "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u17b4-\u17d3"
)
_UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _ABUGIDAS

_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# With no dictionary, a word is a piece of about the length that the script's words have.
_PIECE = (
    f"[{_HAN}]{{1,2}}|[{_HIRAGANA}]{{1,2}}|[{_KATAKANA}]{{1,8}}|(?:[{_ABUGIDAS}][{_SIGNS}]*){{1,3}}"
)
_PUNCTUATION = rf"[^\w\s{_UNSPACED}]*+"
_WORD = re.compile(rf"{_PUNCTUATION}(?:{_PIECE}){_PUNCTUATION}|[^\s{_UNSPACED}]+")

_SPACE, _OF_UNSPACED, _OTHER = 1, 2, 3
_LONG = 3000  # characters, from which arrays are quicker than strings


def _class_of(sign: str) -> int:
    return _SPACE if sign.isspace() else _OF_UNSPACED if _HAS_UNSPACED.match(sign) else _OTHER


_classes = CodePointTable(_class_of, np.uint8)


def count_words(text: str) -> int:
    if len(text) > _LONG and (inside := _inside_words(text)) is not None:
        return int(inside[0] + np.count_nonzero(inside[1:] > inside[:-1]))
    return len(split_words(text))


def split_words(text: str) -> list[str]:
    """The words, each with its punctuation."""
    return text.split() if _is_spaced(text) else _WORD.findall(text)


def word_edges(text: str) -> Integers:
    """Where each word starts, and lastly where the text ends."""
    if (inside := _inside_words(text)) is not None:
        return np.append(runs(inside).starts, len(text))
    return np.array([*(word.start() for word in _WORD.finditer(text)), len(text)])


def _inside_words(text: str) -> Flags | None:
    """For each character, unless the text has a script without spaces."""
    classes = _classes(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32))
    return None if (classes == _OF_UNSPACED).any() else classes != _SPACE


def _is_spaced(text: str) -> bool:
    return text.isascii() or not _HAS_UNSPACED.search(text)
