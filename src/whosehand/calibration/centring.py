"""A threshold without truth, from how alike texts are by chance."""

from typing import ClassVar, Self

import numpy as np

from whosehand.calibration.maps import Calibration, Scores
from whosehand.features.arrays import Floats

_CHANCE_PERCENTILE = 80
_FEWEST = 20  # problems; a percentile of fewer would mean nothing
_MARGIN = 0.05  # keeps an answer visibly apart from 0.5, which means "unanswered"


class Centred(Calibration, frozen=True):
    """Above 0.5 when more alike than four in five chance trials. Needs no truth."""

    label: ClassVar[str] = "centred on the pool; uncalibrated"
    threshold: float
    spread: float

    @classmethod
    def fit(cls, chance: Floats, problems: Floats | None = None) -> Self:
        """`problems` are the raw scores of the group that makes up the pool, if one does.

        Chance trials can be more alike than any real problem, as when they share a work and the
        problems never do. But a fifth of the problems would pass a true threshold even if every
        one had two authors, so it cannot lie above their own 80th percentile.
        """
        samples = [chance] if problems is None or len(problems) < _FEWEST else [chance, problems]
        threshold = min(float(np.percentile(each, _CHANCE_PERCENTILE)) for each in samples)
        return cls(threshold, float(chance.std()) if np.ptp(chance) else 1.0)

    def map(self, scores: Scores) -> Floats:
        excess = (scores.raw - self.threshold) / self.spread
        reach = _MARGIN + (0.5 - _MARGIN) * np.abs(excess) / (1 + np.abs(excess))
        return np.asarray(0.5 + np.where(excess > 0, reach, -reach))


class AtZero(Centred, frozen=True):
    """For a log-likelihood ratio, whose sign is already an answer."""

    label: ClassVar[str] = Calibration.label
    threshold: float = 0.0
    spread: float = 1.0
