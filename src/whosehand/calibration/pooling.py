"""Joins each candidate's ratio against an outsider with how they stand among the candidates.

One figure orders the candidates, and their ratios rise with it, so the two never disagree. The
weights were fitted once, on trials with 2 to 30 candidates. A dispute and a class each have their
own, since in a class the outsider is no nearer in subject to one student than to the rest.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from whosehand.calibration.trials import TrialRecord
from whosehand.features.archives import pack, unpack
from whosehand.features.arrays import Flags, Floats

DISPUTE, CLASS = "dispute", "class"
FILES = {kind: files(__package__) / f"pooling-{kind}.npz" for kind in (DISPUTE, CLASS)}
_LENGTHS = 500, 3000  # words
A_CROWD = 5  # trials with fewer candidates say little of cases with more


class Standings(NamedTuple):
    """By candidate: the log10 ratio from the pair alone, and the score among the candidates.

    `slope` turns scores into log odds, and is None if no trials could tell. `comparable` marks the
    candidates whose texts are of the questioned text's genre. `words` are their usual number.
    """

    ratios: Floats
    scores: Floats
    slope: float | None
    separation: float
    comparable: Flags
    words: float

    def inputs(self) -> Floats:
        """Candidates by the terms of their log odds among each other.

        Each has a weight for short known texts and one for long, from which a ranking learns more.
        """
        tested, untested = (0, 1) if self.slope is None else (self.slope, 0)
        terms = np.column_stack([tested * self.scores, untested * self.scores, self.ratios])
        long = np.interp(np.log(self.words), np.log(_LENGTHS), (0, 1))
        return np.hstack([(1 - long) * terms, long * terms])

    def outsider_inputs(self, odds: Floats) -> Floats:
        """Candidates by the terms of their ratio against an outsider. Only two terms differ."""
        number, usual = self.comparable.sum(), self.ratios[self.comparable].mean()
        lead, one = odds - odds[self.comparable].mean(), np.ones(len(odds))
        common = usual, usual / number, 1, 1 / number, min(self.separation, 4)
        return np.column_stack([lead, lead / number, *(term * one for term in common)])


@dataclass(frozen=True)
class Pooling:
    """Weights for `Standings.inputs` and for `Standings.outsider_inputs`, in natural logs."""

    among: Floats
    against_outsider: Floats
    record: TrialRecord

    def __call__(self, standings: Standings) -> tuple[Floats, Floats]:
        """Each candidate's log odds among them all, and their log10 ratio against an outsider."""
        odds = standings.inputs() @ self.among
        if standings.comparable.sum() > 1:
            return odds, standings.outsider_inputs(odds) @ self.against_outsider / np.log(10)
        # Standing out from writers of other genres says nothing.
        return standings.ratios * np.log(10), standings.ratios

    def packed(self) -> bytes:
        weights = {"among": self.among, "against_outsider": self.against_outsider}
        return pack({**weights, **self.record.arrays()})

    @classmethod
    def unpacked(cls, content: bytes) -> Self:
        arrays = unpack(content)
        return cls(arrays["among"], arrays["against_outsider"], TrialRecord.from_arrays(arrays))


@cache
def shipped(kind: str = DISPUTE) -> Pooling:
    return Pooling.unpacked(FILES[kind].read_bytes())
