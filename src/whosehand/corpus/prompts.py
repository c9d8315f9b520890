"""A questionnaire's prompts: shared runs that stand as sentences, in one order on both sides."""

from typing import NamedTuple, Self

import numpy as np

from whosehand.corpus.runs import STOP, Runs, Wording, ranges, traced
from whosehand.features.arrays import Flags, Floats
from whosehand.features.spans import Spans

# A run has a point for each word, two if it opens a sentence, and up to three if it closes one.
_OPENING = 2
_CHANCE, _USUAL = 4, 1000  # the points that runs have by chance, in texts of up to so many words
_MOST_POINTS = 6  # beyond chance, so that one quotation makes no questionnaire
_SURE = 2  # points beyond chance; a run with fewer is a prompt only among others
_FEWEST_PROMPTS, _LEAST_POINTS = 3, 12
_IN_ORDER, _APART = 0.75, 0.85  # of the points
_LONGEST_TAIL = 3  # words with which two answers may begin alike
_MOST_RUNS = 400


class Sentences(NamedTuple):
    """Runs, each up to its sentence's end, with their points beyond chance.

    Those that `are_apart` open or close a sentence on both sides.
    """

    runs: Runs
    points: Floats
    are_apart: Flags

    @classmethod
    def of(cls, one: Wording, other: Wording, runs: Runs) -> Self:
        here, there, size = runs
        owners, symbols = ranges(here, here + size)
        closes = np.minimum(one.closes[symbols], other.closes[symbols + (there - here)[owners]])
        tails = one.places((here + size)[owners]) - one.places(symbols + 1)
        ends, lasts = np.flatnonzero((closes >= STOP) & (tails <= _LONGEST_TAIL)), size.cumsum() - 1
        np.maximum.at(latest := np.full(len(size), -1), owners[ends], ends)
        lasts = np.where(latest < 0, lasts, latest)
        runs = Runs(here, there, symbols[lasts] + 1 - here)
        opens = one.opens[here] & other.opens[there]
        points = one.words(runs) + _OPENING * opens + closes[lasts]
        meetings = one.sizes[one.texts[here]] * other.sizes[other.texts[there]]
        points -= _CHANCE + np.log10(meetings / _USUAL**2).clip(min=0)
        return cls(runs, points.clip(0, _MOST_POINTS), opens | (closes[lasts] >= STOP))

    @property
    def sure(self) -> Floats:
        """The points of those that may be prompts by themselves."""
        return self.points * (self.points >= _SURE)

    @property
    def stand_apart(self) -> bool:
        """Whether the runs mostly open or close sentences, as prompts do and translations don't."""
        return bool(self.points[self.are_apart].sum() > _APART * self.points.sum())

    def prompts(self, one: Wording) -> "Sentences":
        """The best chain of runs that come in the same order in both texts.

        It is empty if that chain is weak, or if many other runs are out of order.
        """
        found = self._first_of_each(one)
        (here, there, size), sure = found.runs, found.sure
        if not are_enough(np.sign(sure).sum(), sure.sum()):
            return found._where([])
        ends = (here + size)[:, None]
        follows = (ends <= here) & ((there + size)[:, None] <= there)
        scores, before = found.points.copy(), [-1] * len(size)
        for at in np.flatnonzero(follows.any(axis=0)).tolist():
            before[at] = int((scores * follows[:, at]).argmax())
            scores[at] += scores[before[at]]
        chain = traced(before, int(scores.argmax()))
        # Words that several prompts have, as "What do you think of", are not out of order.
        is_astray = ~((here[:, None] < (here + size)[chain]) & (ends > here[chain])).any(axis=1)
        points, astray = sure[chain].sum(), sure[is_astray].sum()
        is_ordered = points >= _IN_ORDER * (points + astray)
        is_enough = are_enough(np.sign(sure[chain]).sum(), points)
        return found._where(chain if is_ordered and is_enough else [])

    def _first_of_each(self, one: Wording) -> "Sentences":
        """In the first text's order. A wording counts only where it first comes on both sides."""
        here, there, size = self.runs
        best = np.argsort(-self.points, kind="stable")[:_MOST_RUNS]
        best = best[self.points[best] > 0]
        best = best[np.lexsort((there[best], here[best]))]
        wordings = one.hashes(Spans(here[best], (here + size)[best]))
        return self._where(best[np.sort(np.unique(wordings, return_index=True)[1])].tolist())

    def _where(self, places: list[int]) -> "Sentences":
        kept = np.array(places, int)
        return Sentences(self.runs.where(kept), self.points[kept], self.are_apart[kept])


def are_enough(prompts: Floats, points: Floats) -> Flags:
    return (points >= _LEAST_POINTS) & (prompts >= _FEWEST_PROMPTS)


def covered(text: Wording, one: Wording, prompts: Runs) -> Flags:
    """The symbols of a text that are in these prompts of `one`, however often they come."""
    flags = np.zeros(len(text.keys), bool)
    wordings = one.hashes(Spans(prompts.here, prompts.here + prompts.size))
    for here, size, wording in zip(prompts.here, prompts.size, wordings, strict=True):
        starts = np.flatnonzero(text.keys[:-size] == one.keys[here])
        starts = starts[text.hashes(Spans(starts, starts + size)) == wording]
        flags[starts[:, None] + np.arange(size)] = True
    return flags
