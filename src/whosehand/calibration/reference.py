"""From a reference's readings, and a background's ratio if there is one, to a log ratio.

1. A formula that was fitted once, on many references in several languages, gives a first ratio.
2. The reference's own trials then adjust it. They can only weaken a ratio that rests on a
   background, which has far more authors behind it.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np

from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.trials import Trials
from whosehand.features.arrays import Floats

PARAMETERS = files(__package__) / "reference.json"

_RESAMPLES = 60
# In the first ratio's slope and intercept, as against one author's trials.
_TRUST, _TRUST_ALONE = np.diag([10.0, 8]), np.diag([3.0, 2.5])
_MOST_GAP, _MOST_WITHIN = 0.15, 0.25  # about the largest that the formula was fitted on
_LEAST_WITHIN = 0.05


class Formula(NamedTuple):
    """Weights for `ReferenceCalibration.inputs`, in natural logs."""

    alone: list[float]
    with_background: list[float]


@cache
def formula() -> Formula:
    return Formula(**msgspec.json.decode(PARAMETERS.read_bytes()))


class ReferenceCalibration:
    """Readings have the cosine of the two texts, those within each, and how unlike they are."""

    def __init__(
        self,
        trials: Trials,
        readings: Floats,
        words: tuple[int, int],
        weights: list[float] | None,
        across_works: bool,
    ) -> None:
        """The trials' ratios are the background's. With no `weights`, those are only checked."""
        self._weights, same, say = weights, trials.same, trials.weights()
        self._alone = weights == formula().alone
        self._free = self._alone and across_works
        authors = len(np.unique(trials.known_authors))
        self._usual = float(say[~same] @ readings[~same, 0])
        # Halves of one work are more alike than two works, so they say nothing of the gap.
        gap = across_works * (say[same] @ readings[same, 0] - self._usual)
        self._gap = min(float(gap * authors / (authors + 4)), _MOST_GAP)
        self._registers = float(np.quantile(readings[:, 3], 0.98))
        first = self._first(readings, trials.ratios, words)

        def lines(say: Floats) -> Floats:
            inputs = np.log(10) * np.column_stack([first, np.ones(len(first))])
            trust = _TRUST_ALONE if self._free else _TRUST
            return fit_weighted(inputs, same, say * authors, np.array([1.0, 0]), trust)

        known, asked = trials.known_authors, trials.questioned_authors
        draws = np.random.default_rng(0).exponential(
            size=(1 + _RESAMPLES, max(known.max(), asked.max()) + 1)
        )
        draws[0] = 1
        self._lines = lines(say * draws[:, known] * np.where(same, 1, draws[:, asked]))
        pairs, pair_of = np.unique(np.sort([known, asked], axis=0), axis=1, return_inverse=True)
        others = ((pairs.T[..., None] != known) & (pairs.T[..., None] != asked)).all(axis=1)
        ratios = self._adjusted(first, lines(say * others)[pair_of.ravel()])
        self.trials = trials._replace(ratios=ratios)

    def inputs(self, readings: Floats, ratios: Floats, words: tuple[int, int]) -> Floats:
        """Comparisons by inputs. `ratios` are the background's."""
        within = readings[:, 1:3].clip(min=0) + _LEAST_WITHIN
        excess = (readings[:, 0] - self._usual) / np.sqrt(within.prod(axis=1))
        length, one = np.log(words[0] * words[1] / sum(words) / 200), np.ones(len(excess))
        terms = (
            ratios * np.log(10),
            excess,
            10 * np.minimum(readings[:, 2], _MOST_WITHIN),
            10 * self._gap * one,
        )
        return np.column_stack([*terms, one, excess * length, one * length])

    def __call__(
        self, readings: Floats, ratios: Floats, words: tuple[int, int]
    ) -> tuple[float, Floats]:
        """A comparison's log10 ratio, and others that resampled authors would give.

        `ratios` has one for each member of the background's network.
        """
        firsts = self._first(np.tile(readings, (len(ratios), 1)), ratios, words)
        ratio = float(self._adjusted(firsts.mean(keepdims=True), self._lines[:1])[0])
        slopes, intercepts = self._lines[1:].T
        others = np.resize(firsts, _RESAMPLES) * slopes + intercepts
        return ratio, others - others.mean() + ratio

    def kept(self, readings: Floats) -> Floats:
        """The share of the evidence against that is left where the two texts are further apart in
        register than even strangers in the reference are. A background has seen to that already.
        """
        if not self._alone:
            return np.ones(len(readings))
        return np.asarray((self._registers / readings[:, 3].clip(min=1e-9)).clip(max=1) ** 4)

    def _first(self, readings: Floats, ratios: Floats, words: tuple[int, int]) -> Floats:
        if self._weights is None:
            return ratios
        first = self.inputs(readings, ratios, words) @ self._weights / np.log(10)
        return np.asarray(np.where(first < 0, first * self.kept(readings), first))

    def _adjusted(self, ratios: Floats, lines: Floats) -> Floats:
        adjusted = ratios * lines[:, 0] + lines[:, 1]
        return np.asarray(adjusted if self._free else np.median([ratios, adjusted, 0 * ratios], 0))
