"""From places in a cleaned and folded text back to words of the text as it was handed in."""

from collections.abc import Sequence

import numpy as np

from whosehand.features.arrays import Integers
from whosehand.features.text import DIGIT, LETTER, Text
from whosehand.features.words import word_edges

_OPENING = 30  # letters
_SLACK = 0.05  # folding spells ligatures out, so a passage may have had fewer letters


def starting_words(passages: Sequence[str], original: str) -> list[int]:
    """The word of the original at which each passage starts, and lastly the number of words.

    The passages follow each other, though the original may have more between them.
    """
    letters, places = _letters(original)
    found, expected, slack = [], 0, 0
    for passage in passages:
        own = _letters(passage)[0]
        earliest = max(expected - slack, 0)
        if not letters.startswith(opening := own[:_OPENING], expected):
            expected = at if (at := letters.find(opening, earliest)) >= 0 else expected
        found.append(min(expected, len(places)))
        expected, slack = expected + len(own), int(len(own) * _SLACK)
    edges = word_edges(original)
    words = edges.searchsorted(np.append(places, len(original))[found], "right") - 1
    return [*words.clip(min=0).tolist(), len(edges) - 1]


def _letters(string: str) -> tuple[str, Integers]:
    """Its letters and digits, and where each one is."""
    places = np.flatnonzero((text := Text(string)).has(LETTER | DIGIT))
    return text.codes[places].tobytes().decode("utf-32-le"), places
