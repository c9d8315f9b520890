"""Cuts a text into passages or windows. Sizes and spans are in words, counted from 0."""

from collections.abc import Iterable
from itertools import pairwise

from whosehand.features.arrays import Integers
from whosehand.features.words import word_edges

Span = tuple[int, int]

_PASSAGE = 2000


def passage_spans(words: int, size: float, most: int | None = None) -> list[Span]:
    """Equal parts that cover a text, each as near to `size` as can be. A short text is one part.

    Where that makes more than `most`, so many are taken at even distances.
    """
    number = max(round(words / size), 1)
    spans = list(pairwise(part * words // number for part in range(number + 1)))
    if most is None or number <= most:
        return spans
    return [spans[(2 * part + 1) * number // (2 * most)] for part in range(most)]


def passages(text: str, size: float, most: int | None = None) -> list[str]:
    """The text of each of `passage_spans`."""
    edges = word_edges(text)
    return _cut(text, edges, passage_spans(len(edges) - 1, size, most))


def spread_over(text: str, words: int) -> str:
    """About so many of its words, in passages from all over it."""
    number = max(words // _PASSAGE, 1)
    return " ".join(passages(text, max(words, 1) / number, number))


def cut(text: str, spans: Iterable[Span]) -> list[str]:
    """The text of each span."""
    return _cut(text, word_edges(text), spans)


def _cut(text: str, edges: Integers, spans: Iterable[Span]) -> list[str]:
    return [text[edges[start] : edges[stop]].rstrip() for start, stop in spans]
