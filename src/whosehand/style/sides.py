"""A case's texts as passages no longer than trials can be, whose readings are then averaged."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from whosehand.corpus.cuts import cut
from whosehand.features.arrays import Floats, Integers
from whosehand.features.words import count_words
from whosehand.style.background import LONGEST_KNOWN, LONGEST_QUESTIONED
from whosehand.style.likeness import KNOWN_PARTS, QUESTIONED_PARTS, Profiles, Space

_MOST_PASSAGES = 12
_SLACK = 1.25


class Side(NamedTuple):
    """Some texts, each as one or more passages. `sizes` has each text's number of them."""

    passages: list[str]
    sizes: Integers
    parts: int

    @classmethod
    def questioned(cls, texts: Sequence[str]) -> Self:
        return cls._of([_passages(text, LONGEST_QUESTIONED, 1) for text in texts], QUESTIONED_PARTS)

    @classmethod
    def known(cls, texts: Sequence[str]) -> Self:
        """Each passage has parts from all over its text, which show how the hand varies."""
        return cls._of([_passages(text, LONGEST_KNOWN, KNOWN_PARTS) for text in texts], KNOWN_PARTS)

    @classmethod
    def _of(cls, cuts: Sequence[Sequence[str]], parts: int) -> Self:
        sizes = np.array([len(own) for own in cuts])
        return cls([passage for own in cuts for passage in own], sizes, parts)

    def profiles(self, space: Space) -> Profiles:
        return space.profiles(self.passages, self.parts)

    def means(self, values: Floats) -> Floats:
        """From passages to texts, along the first axis."""
        sums = np.add.reduceat(values, self.sizes.cumsum() - self.sizes)
        return np.asarray((sums.T / self.sizes).T)


def _passages(text: str, size: int, parts: int) -> list[str]:
    if (words := count_words(text)) <= _SLACK * size:
        return [text]
    number, part = min(ceil(words / size), _MOST_PASSAGES), size // parts
    starts = np.linspace(0, words - part, number * parts).astype(int).tolist()
    pieces = cut(text, [(start, start + part) for start in starts])
    return [" ".join(pieces[first::number]) for first in range(number)]
