"""Draws passages of set lengths from works, and pairs them into balanced problems.

Every draw comes from the seed and the works' wordings, never from names or order.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

from whosehand.corpus.copies import SHINGLES, are_copies
from whosehand.features.arrays import Integers
from whosehand.features.counts import Counts
from whosehand.features.digests import fingerprint
from whosehand.features.folding import wording_digest
from whosehand.features.text import Text
from whosehand.features.words import count_words, word_edges


@dataclass(frozen=True, eq=False)
class Work:
    author: str
    name: str
    text: str

    @cached_property
    def wording(self) -> str:
        return wording_digest(self.text)

    @cached_property
    def edges(self) -> Integers:
        return word_edges(self.text)

    @cached_property
    def words(self) -> int:
        return count_words(self.text)


def joined(works: Sequence[Work]) -> str:
    return " ".join(work.text for work in works)


class Lengths(NamedTuple):
    """In words. The known words are shared evenly among the known texts."""

    questioned: int
    known: int
    known_texts: int

    @property
    def of_known_texts(self) -> list[int]:
        return [(self.known + text) // self.known_texts for text in range(self.known_texts)]


@dataclass(frozen=True)
class Passage:
    """Part of one work, or parts of several, joined."""

    text: str
    works: tuple[Work, ...]

    @cached_property
    def shingles(self) -> Counts:
        return SHINGLES.count(Text(self.text))

    def is_near_copy(self, other: "Passage") -> bool:
        return are_copies(self.shingles, other.shingles)


class Pairing(NamedTuple):
    """A questioned passage and known ones, from different works."""

    questioned: Passage
    known: tuple[Passage, ...]

    @property
    def same_author(self) -> bool:
        return self.questioned.works[0].author == self.known[0].works[0].author


class _Supply:
    """The unused stretches of one work, as ranges of words, in a random order."""

    def __init__(self, work: Work, longest: int, random: Random) -> None:
        self.work, self.words = work, len(work.edges) - 1
        starts = range(0, self.words, longest)
        stretches = [range(start, min(start + longest, self.words)) for start in starts]
        # The short stretch at the end goes last, so that a passage is seldom in two pieces.
        self._stretches = [*stretches[-1:], *random.sample(stretches[:-1], len(stretches[:-1]))]

    def take(self, most: int) -> tuple[str, int]:
        """A piece of the work, and its number of words."""
        stretch = self._stretches.pop()
        taken, left = stretch[:most], stretch[most:]
        if left:
            self._stretches.insert(0, left)
        self.words -= len(taken)
        start, stop = self.work.edges[[taken.start, taken.stop]]
        return self.work.text[start:stop].rstrip(), len(taken)


class Oeuvre:
    """One author's works, of which no word is drawn twice."""

    def __init__(self, works: Sequence[Work], lengths: Lengths, seed: int) -> None:
        works = sorted(works, key=lambda work: work.wording)
        self.author, self._lengths = works[0].author, lengths
        self.lot = fingerprint(seed, [work.wording for work in works])
        self._random = Random(self.lot)
        longest = max(lengths.questioned, *lengths.of_known_texts)
        self._supplies = [_Supply(work, longest, self._random) for work in works]

    @property
    def can_draw(self) -> bool:
        return _sides(self._supplies, self._lengths) is not None

    def draw(self) -> Pairing | None:
        """A same-author sample, while the works last."""
        self._supplies = [supply for supply in self._supplies if supply.words]
        self._random.shuffle(self._supplies)
        if (sides := _sides(self._supplies, self._lengths)) is None:
            return None
        questioned, known = map(deque, sides)
        return Pairing(
            _passage(questioned, self._lengths.questioned),
            tuple(_passage(known, words) for words in self._lengths.of_known_texts),
        )


def balanced(oeuvres: Sequence[Oeuvre], seed: int) -> Iterator[Pairing]:
    """Problems in fours: two authors' samples, as they are and with their questioned texts swapped.

    So each text serves once under each truth, and nothing about one side alone predicts it.
    Authors take turns. Any even number of problems from the start is balanced.
    """
    random, active = Random(seed), sorted(oeuvres, key=lambda oeuvre: oeuvre.lot)
    waiting: tuple[Oeuvre, Pairing] | None = None
    while any(not waiting or oeuvre is not waiting[0] for oeuvre in active):
        for oeuvre in random.sample(active, len(active)):
            if waiting and oeuvre is waiting[0]:
                continue
            if (sample := oeuvre.draw()) is None:
                active.remove(oeuvre)
            elif waiting is None:
                waiting = oeuvre, sample
            else:
                yield from _crossed(waiting[1], sample)
                waiting = None


def _crossed(one: Pairing, other: Pairing) -> list[Pairing]:
    four = [one, Pairing(other.questioned, one.known), other, Pairing(one.questioned, other.known)]
    # Works that differ on the whole can still share a preface or a quotation.
    copied = any(each.questioned.is_near_copy(known) for each in four for known in each.known)
    return [] if copied else four


def _sides(
    supplies: Sequence[_Supply], lengths: Lengths
) -> tuple[Sequence[_Supply], Sequence[_Supply]] | None:
    """Splits the works between the two sides: in their order if that fits, else by size."""
    by_size = sorted(supplies, key=lambda supply: supply.words)
    total = sum(supply.words for supply in supplies)
    for order, questioned_first in product((supplies, by_size), (True, False)):
        first, rest = lengths[:2] if questioned_first else lengths[1::-1]
        for cut, words in enumerate(accumulate(supply.words for supply in order), 1):
            if first <= words <= total - rest:
                return (
                    (order[:cut], order[cut:]) if questioned_first else (order[cut:], order[:cut])
                )
    return None


def _passage(supplies: deque[_Supply], words: int) -> Passage:
    """Works take turns, so that the known texts come from as many as there are."""
    pieces, works = [], []
    while words:
        if (supply := supplies.popleft()).words:
            piece, taken = supply.take(words)
            words -= taken
            pieces.append(piece)
            works.append(supply.work)
            supplies.append(supply)
    return Passage("\n\n".join(pieces), tuple(dict.fromkeys(works)))
