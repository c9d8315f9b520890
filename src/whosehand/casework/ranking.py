"""Orders the candidates by kernel ridge regression, and tests that on their own works."""

from collections.abc import Sequence
from math import ceil, log10
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from whosehand.calibration.network import tamed
from whosehand.casework.findings import RankValidation
from whosehand.features.arrays import Floats, Integers
from whosehand.style.counting import count
from whosehand.style.model import mixed
from whosehand.style.own_trials import step
from whosehand.style.sides import Pieces, Side
from whosehand.style.weighing import Comparison, Counted

# To be named, the first candidate needs this log10 ratio over all the others together.
NAMING = 1.0
USUAL_RISE = 0.4  # of a true author's score, in a window of a few hundred words

_PASSAGE_WORDS = 2000
_FULL_TRIAL_WORDS = 200  # a work is worth a trial for each so many words, up to five
_MOST_TRIALS_A_WORK = 5
_LEAST_NOISE, _LEAST_SEPARATION = 0.01, 0.1


class HeldOut(NamedTuple):
    """Passages of the writers' own works, each scored as if its work had never been seen.

    `scores` and the writers' `shares` of the pieces are passages by writers.
    """

    scores: Floats
    shares: Floats
    writers: Integers

    @property
    def rise(self) -> float:
        """How far a true writer's score rises, as a share of what a perfect regression gives."""
        wanted = np.eye(self.scores.shape[1])[self.writers] - self.shares
        weighted = wanted / np.bincount(self.writers)[self.writers, None]
        rise = np.vdot(weighted, self.scores - self.shares) / np.vdot(weighted, wanted)
        return max(float(rise), 0.0)

    def evened(self, scores: Floats, shares: Floats) -> Floats:
        """The scores without the advantage of having more text. Each row has a mean of 0."""
        evened = scores - (1 - self.rise) * shares
        return np.asarray(evened - evened.mean(axis=-1, keepdims=True))


class Ranking(NamedTuple):
    """By candidate, the log10 `odds` among them."""

    odds: Floats
    validation: RankValidation | None


class Terms(NamedTuple):
    """By writer, their score in units of the trials' noise, and their standing in a crowd.

    The `conditions` set what a lead in score is worth.
    """

    scores: Floats
    standings: Floats
    conditions: Floats

    def odds(self, scale: Floats) -> Floats:
        """Log10 odds, on the fitted scale."""
        slope = np.exp(self.conditions @ scale[1:])
        return np.asarray((slope * self.scores + scale[0] * self.standings) / np.log(10))


class Ranker:
    """Some of a panel's writers are the candidates. A text's ranking depends on no other text."""

    def __init__(self, counted: Counted, candidates: Sequence[Side]) -> None:
        assert counted.panel
        self._counted, self._panel = counted, counted.panel
        self._places = np.array([*map(counted.sides.index, candidates)])
        self._names = np.eye(len(counted.sides))[self._panel.writers]
        self._trials: dict[int, tuple[HeldOut, float]] = {}
        self._validations: dict[int, RankValidation | None] = {}

    def rank(self, comparison: Comparison) -> Ranking:
        scale, words = comparison.calibration.scale, step(comparison.questioned.words)
        if words not in self._validations:
            self._validations[words] = self._validation(words, scale)
        return Ranking(self.terms(comparison).odds(scale)[self._places], self._validations[words])

    def terms(self, comparison: Comparison) -> Terms:
        scores = self._scores(self._counted.pieces(comparison.questioned))
        terms = self._terms(scores, self._names.mean(axis=0), comparison.questioned.words)
        if not comparison.standing:
            return terms
        standings = [comparison.standing.of_writers.get(side, 0) for side in self._counted.sides]
        return terms._replace(standings=tamed(np.array(standings)))

    def follow(self, windows: Sequence[str]) -> Floats:
        """Windows by candidates, each row around 0."""
        model = self._panel.model
        cosines = mixed(model.place(count(windows, self._panel.kept)), model.placed)
        scores = model.kernel.weights(cosines) @ self._names
        scores = (scores - (1 - USUAL_RISE) * self._names.mean(axis=0))[:, self._places]
        return np.asarray(scores - scores.mean(axis=1, keepdims=True))

    def _scores(self, pieces: Pieces) -> Floats:
        """By writer. The text is counted in long passages, which show its style better than pieces.

        The trials are made of pieces, so in each view it gets the length of its own pieces' mean.
        """
        model, number = self._panel.model, len(pieces.words)
        passages = min(ceil(pieces.words.sum() / _PASSAGE_WORDS), number)
        merged = pieces.table.merged(np.arange(number) * passages // number)
        placed = []
        for long, short in zip(model.place(merged), model.place(pieces.table), strict=True):
            mean = long.mean(axis=0, keepdims=True)
            placed.append(mean * (norm(short.mean(axis=0)) / (norm(mean) or 1)))
        return np.asarray(model.kernel.weights(mixed(placed, model.placed))[0] @ self._names)

    def _terms(self, scores: Floats, shares: Floats, words: int) -> Terms:
        (trials, noise), sides = self._held_out(words), self._counted.sides
        longer = words / self._counted.questioned(words).words.mean()
        logs = np.log(
            [words / 1000, longer, len(sides), max(trials.rise / noise, _LEAST_SEPARATION)]
        )
        conditions = np.array([1, *logs, np.mean([side.across_works for side in sides])])
        return Terms(tamed(trials.evened(scores, shares) / noise), np.zeros(1), conditions)

    def _held_out(self, words: int) -> tuple[HeldOut, float]:
        """The trials at this length, and the standard deviation of their errors."""
        if (length := step(words)) not in self._trials:
            texts, writers, _, barred = self._counted.questioned(length)
            kernel, pieces = self._panel.model.kernel, self._names.sum(axis=0)
            weights = zip(texts.weights.mean(axis=1), barred, strict=True)
            scores = np.array([own - own[out] @ kernel.downdate(out) for own, out in weights])
            left = np.array([pieces - self._names[out].sum(axis=0) for out in barred])
            trials = HeldOut(scores @ self._names, left / left.sum(axis=1, keepdims=True), writers)
            wanted = np.eye(len(pieces))[writers] - 1 / len(pieces)
            errors = trials.evened(trials.scores, trials.shares) - trials.rise * wanted
            variance = np.square(errors).sum(axis=1).mean() / (len(pieces) - 1)
            self._trials[length] = trials, max(float(np.sqrt(variance)), _LEAST_NOISE)
        return self._trials[length]

    def _validation(self, words: int, scale: Floats) -> RankValidation | None:
        """Parts of one work are far more alike than two works, so they make no trial."""
        sides, trials = self._counted.sides, self._held_out(words)[0]
        tested = [at for at in self._places.tolist() if sides[at].across_works]
        if len(tested) < 2:
            return None
        # No error in n independent comparisons shows only that errors are rarer than one in n.
        sizes = np.concatenate([sides[at].sizes for at in tested])
        support = np.clip(sizes // _FULL_TRIAL_WORDS, 1, _MOST_TRIALS_A_WORK).sum()
        bound = log10(support * (len(self._places) - 1) + 1)

        rows = np.isin(trials.writers, tested)
        odds = self._terms(trials.scores[rows], trials.shares[rows], words).odds(scale)
        odds, writers = odds[:, self._places], trials.writers[rows]
        right = self._places[odds.argmax(axis=1)] == writers
        named = np.minimum(over_rest(odds.max(axis=1, keepdims=True) - odds), bound) >= NAMING
        weights = 1 / np.bincount(writers)[writers] / len(tested)
        shares = [round(float(weights @ flags), 4) for flags in (right, named, named & ~right)]
        length = int(np.median(self._counted.questioned(words).words[rows]))
        counts = len(tested), len(sizes), len(right), length
        return RankValidation(*counts, shares[0], shares[1], shares[2], round(bound, 4))


def over_rest(behind: Floats) -> Floats:
    """From the first candidate's log10 ratio to each, that to all the others together."""
    rivals = np.sort(behind, axis=-1)[..., 1:]
    return np.asarray(-np.log10(np.sum(10.0**-rivals, axis=-1)))
