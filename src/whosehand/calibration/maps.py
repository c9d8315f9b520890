"""From a method's raw scores to scores at which 0.5 divides "same" from "different"."""

from typing import ClassVar, NamedTuple, Self

import msgspec
import numpy as np

from whosehand.calibration.logistic import fit_logistic, sigmoid
from whosehand.features.arrays import Flags, Floats


class Scores(NamedTuple):
    """A raw score for each trial, NaN where there is none, and what the method keeps beside it.

    `details` is trials by anything: each view's score, say, or each round's.
    """

    raw: Floats
    details: Floats

    @classmethod
    def plain(cls, raw: Floats) -> "Scores":
        return cls(raw, np.empty((len(raw), 0)))

    def where(self, rows: Flags) -> "Scores":
        return Scores(self.raw[rows], self.details[rows])


class Calibration(msgspec.Struct, frozen=True, tag=True):
    """A map from raw scores to [0, 1], held as plain data. This one changes nothing."""

    label: ClassVar[str] = "the method's own threshold; uncalibrated"

    def __call__(self, scores: Scores) -> Floats:
        return np.nan_to_num(self.map(scores), nan=0.5)

    def map(self, scores: Scores) -> Floats:
        return scores.raw


class Offset(Calibration, frozen=True):
    label: ClassVar[str] = "shifted by an offset; uncalibrated"
    offset: float

    @classmethod
    def fit(cls, raw: Floats, truth: Flags) -> Self:
        """Put 0.5 where false acceptances and false rejections are equally common."""
        values = np.unique(raw)
        cuts = (values[1:] + values[:-1]) / 2 if len(values) > 1 else values
        rejected = np.sort(raw[truth]).searchsorted(cuts) / truth.sum()
        accepted = 1 - np.sort(raw[~truth]).searchsorted(cuts) / (~truth).sum()
        return cls(0.5 - float(cuts[np.abs(rejected - accepted).argmin()]))

    def map(self, scores: Scores) -> Floats:
        return (scores.raw + self.offset).clip(0, 1)


class Logistic(Calibration, frozen=True):
    """The chance of "same" at even prior odds: score / (1 - score) is a likelihood ratio."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, raw: Floats, truth: Flags) -> Self:
        centre, spread = raw.mean(), raw.std() if np.ptp(raw) else 1.0
        # The least slope keeps the order of scores even when the training data deny it.
        weights, intercept = fit_logistic(((raw - centre) / spread)[:, None], truth, least=0.01)
        slope = float(weights[0] / spread)
        return cls(slope, intercept - slope * float(centre))

    def map(self, scores: Scores) -> Floats:
        return sigmoid(self.slope * scores.raw + self.intercept)
