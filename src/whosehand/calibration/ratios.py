"""From similarities to likelihood ratios that are shrunk, bounded and given an interval."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.features.arrays import Flags, Floats, Integers

INTERVAL = 0.9

_RESAMPLES = 200
_NEWTON_STEPS = 12
_DOUBT = 1  # log ratios shrink by authors / (authors + this)


class Trials(NamedTuple):
    """Comparisons whose answer is known. `authors` is trials by two: questioned, then known.

    `sources` numbers the work from which each questioned passage was cut.
    """

    scores: Floats
    authors: Integers
    sources: Integers

    @property
    def same(self) -> Flags:
        same: Flags = self.authors[:, 0] == self.authors[:, 1]
        return same

    def where(self, rows: Flags) -> "Trials":
        return Trials(self.scores[rows], self.authors[rows], self.sources[rows])

    @property
    def support(self) -> tuple[int, int]:
        """Trials that share texts are not independent, so count works and pairs of authors."""
        pairs = np.unique(self.authors[~self.same], axis=0)
        return len(np.unique(self.sources[self.same])), len(pairs)


@dataclass(frozen=True)
class Ratios:
    """A logistic calibration. `lines` is fits by (slope, intercept), in log10.

    The first fit is to the trials as they are, the others to resamples of their authors.
    """

    lines: Floats
    lowest: float
    highest: float

    @classmethod
    def fit(cls, trials: Trials, *, resamples: int = _RESAMPLES) -> Self:
        authors, places = np.unique(trials.authors, return_inverse=True)
        one, other = places.reshape(-1, 2).T
        # A Bayesian bootstrap, in which no resample lacks either kind of trial.
        draws = np.random.default_rng(0).exponential(size=(1 + resamples, len(authors)))
        draws[0] = 1
        weights = draws[:, one] * np.where(trials.same, 1, draws[:, other])
        # Authors count alike, however many trials each has.
        pair = one * len(authors) + other
        weights /= np.bincount(pair)[pair]
        works, pairs = trials.support
        lines = _logistic(trials.scores, trials.same, weights)
        lines *= len(authors) / (len(authors) + _DOUBT) / np.log(10)
        # No error in n independent trials shows only that errors are rarer than about one in n.
        return cls(lines, -float(np.log10(works + 1)), float(np.log10(pairs + 1)))

    def __call__(self, scores: Floats) -> Floats:
        """Log10 likelihood ratios."""
        return self._bounded(scores * self.lines[0, 0] + self.lines[0, 1])

    def interval(self, score: float) -> tuple[float, float]:
        fits = self._bounded(self.lines @ [score, 1])
        low, high = np.quantile(fits, [(1 - INTERVAL) / 2, (1 + INTERVAL) / 2])
        return float(min(low, fits[0])), float(max(high, fits[0]))

    def _bounded(self, ratios: Floats) -> Floats:
        return np.clip(ratios, self.lowest, self.highest)


def held_out(trials: Trials, folds: Integers) -> Floats:
    """Each trial's log10 ratio, from a calibration that met no author of its fold.

    It is NaN where the other authors leave too few trials to fit one.
    """
    ratios = np.full(len(folds), np.nan)
    for fold in np.unique(folds):
        inside = folds == fold
        met = np.isin(trials.authors, trials.authors[inside])
        others = trials.where(~(met[:, 0] | met[:, 1]))
        if min(others.support):
            ratios[inside] = Ratios.fit(others, resamples=0)(trials.scores[inside])
    return ratios


def _logistic(scores: Floats, same: Flags, weights: Floats) -> Floats:
    """One line for each row of `weights` (fits by trials), at even prior odds, never falling.

    Slightly soft targets keep the slope finite where the two kinds of trial do not overlap.
    """
    centre, spread = scores.mean(), scores.std() or 1.0
    design = np.column_stack([(scores - centre) / spread, np.ones(len(scores))])
    outer = (design[:, :, None] * design[:, None, :]).reshape(len(design), 4)
    totals = [weights[:, kind].sum(axis=1, keepdims=True) for kind in (same, ~same)]
    weights = weights / np.where(same, *totals)
    targets = np.where(same, 1 - 1 / (same.sum() + 2), 1 / ((~same).sum() + 2))
    lines = np.zeros((len(weights), 2))
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(lines @ design.T)
        gradient = (weights * (chances - targets)) @ design
        curvature = ((weights * chances * (1 - chances)) @ outer).reshape(-1, 2, 2)
        lines -= np.linalg.solve(curvature + 1e-4 * np.eye(2), gradient[:, :, None])[:, :, 0]
    lines[lines[:, 0] <= 0] = 0
    slopes = lines[:, 0] / spread
    return np.column_stack([slopes, lines[:, 1] - slopes * centre])
