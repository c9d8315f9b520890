"""Texts for trials of set lengths, drawn from the works of authors who are known."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil, log2
from typing import NamedTuple

from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Lengths, Oeuvre, Work

_STEPS_TO_DOUBLE = 3
_SHORTEST_CUT = 50


class Draw(NamedTuple):
    """A questioned and a known text by one author, from different works."""

    questioned: str
    known: str
    questioned_works: frozenset[Work]
    known_works: frozenset[Work]


def draw(works: Sequence[Work], lengths: Lengths, seed: int) -> Draw | None:
    if (sample := Oeuvre(works, lengths, seed).draw()) is None:
        return None
    known = " ".join(passage.text for passage in sample.known)
    return Draw(
        sample.questioned.text.replace("\n\n", " "),
        known.replace("\n\n", " "),
        frozenset(sample.questioned.works),
        frozenset(work for passage in sample.known for work in passage.works),
    )


def two_or_more(works: Sequence[Work]) -> Sequence[Work]:
    """The works; or of an only one, its halves."""
    if len(works) > 1:
        return works
    (only,) = works
    return [
        Work(only.author, only.name, half) for half in passages(only.text, only.words // 2 or 1)
    ]


def rounded_length(words: float) -> int:
    """The nearest of a series of lengths, so that a word more or less changes no trial."""
    return int(2 ** (round(log2(max(words, 1)) * _STEPS_TO_DOUBLE) / _STEPS_TO_DOUBLE))


def feasible(authors: Sequence[Sequence[Work]], wanted: Lengths, fewest: int) -> Lengths | None:
    """The longest trials, up to those wanted, that `fewest` of the authors can supply."""

    def shape(questioned: int, known: int) -> Lengths:
        return Lengths(questioned, known, ceil(wanted.known_texts * known / wanted.known))

    def too_long(lengths: Lengths) -> bool:
        return sum(Oeuvre(works, lengths, 0).can_draw for works in authors) < fewest

    if not too_long(wanted):
        return wanted
    found = []
    for questioned in _shorter(wanted.questioned):
        shapes = [shape(questioned, known) for known in _shorter(wanted.known)]
        found += shapes[: bisect_left(shapes, True, key=too_long)][-1:]
    return max(found, key=lambda lengths: lengths.questioned * lengths.known, default=None)


def _shorter(top: int) -> list[int]:
    lengths = (rounded_length(top * 2 ** (-step / _STEPS_TO_DOUBLE)) for step in range(1, 32))
    return sorted({top, *(length for length in lengths if length >= _SHORTEST_CUT)})
