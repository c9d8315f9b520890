"""Trials that resemble a case, cut from the works of authors who are known."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from math import ceil, log2
from typing import NamedTuple

from whosehand.corpus.passages import Lengths, Oeuvre, Sample, Work
from whosehand.studies.cases.population import Author, words

FEWEST_AUTHORS = 6
LONGEST = Lengths(2048, 4096, 12)
SHORTEST = 16

_STEPS_TO_DOUBLE = 4
_SHORTEST_CUT = 100
_MOST_DRAWS = 10
_ALL_DRAWS = 144


class Draw(NamedTuple):
    """Passages by one author. The sets number the works that each side was cut from."""

    author: int
    questioned: str
    known: str
    questioned_works: tuple[int, ...]
    known_works: frozenset[int]


class Design(NamedTuple):
    """`alike` are the authors who give same-author trials."""

    lengths: Lengths
    draws: Sequence[Draw]
    alike: frozenset[int]
    across_works: bool


def rung(length: float) -> int:
    """The nearest of a ladder of lengths, so that a word more or less changes no trial."""
    return int(2 ** (round(log2(max(length, 1)) * _STEPS_TO_DOUBLE) / _STEPS_TO_DOUBLE))


def design(authors: Sequence[Author], wanted: Lengths) -> Design | None:
    """Trials as near to the wanted lengths as the authors' works allow, if they allow any."""
    several = [at for at, author in enumerate(authors) if len(author.works) > 1]
    across_works = len(several) >= FEWEST_AUTHORS
    alike = several if across_works else range(len(authors))
    works = [each.works if each.works[1:] else _halves(each.works[0]) for each in authors]
    if (lengths := _feasible([works[at] for at in alike], wanted)) is None:
        return None
    draws, first = [], 0
    for author, each in enumerate(works):
        numbers = {work: first + at for at, work in enumerate(each)}
        first += len(each)
        for sample in _samples(each, lengths, min(_MOST_DRAWS, _ALL_DRAWS // len(authors))):
            known = " ".join(passage.text for passage in sample.known)
            asked = tuple(numbers[work] for work in sample.questioned.works)
            held = frozenset(numbers[work] for passage in sample.known for work in passage.works)
            draws.append(Draw(author, sample.questioned.text, known, asked, held))
    return Design(lengths, list(dict.fromkeys(draws)), frozenset(alike), across_works)


def _samples(works: Sequence[Work], lengths: Lengths, most: int) -> list[Sample]:
    """Enough to use each word about twice."""
    number = min(ceil(2 * sum(map(words, works)) / (lengths.questioned + lengths.known)), most)
    drawn = (Oeuvre(works, lengths, seed).draw() for seed in range(number))
    return [sample for sample in drawn if sample]


def _feasible(oeuvres: Sequence[Sequence[Work]], wanted: Lengths) -> Lengths | None:
    """The longest trials, up to those wanted, that most of these authors can supply."""

    def shape(questioned: int, known: int) -> Lengths:
        return Lengths(questioned, known, ceil(wanted.known_texts * known / wanted.known))

    def too_long(lengths: Lengths) -> bool:
        able = sum(Oeuvre(works, lengths, 0).can_draw for works in oeuvres)
        return able < max(FEWEST_AUTHORS, 2 * len(oeuvres) / 3)

    if not too_long(wanted):
        return wanted
    found = []
    for questioned in _ladder(wanted.questioned):
        shapes = [shape(questioned, known) for known in _ladder(wanted.known)]
        found += shapes[: bisect_left(shapes, True, key=too_long)][-1:]
    return max(found, key=lambda lengths: lengths.questioned * lengths.known, default=None)


def _ladder(top: int) -> list[int]:
    rungs = (rung(top * 2 ** (-step / _STEPS_TO_DOUBLE)) for step in range(1, 32))
    return sorted({top, *(length for length in rungs if length >= _SHORTEST_CUT)})


def _halves(work: Work) -> list[Work]:
    middle = work.edges[words(work) // 2]
    return [replace(work, text=half) for half in (work.text[:middle], work.text[middle:])]
