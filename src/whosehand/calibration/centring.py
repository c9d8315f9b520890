"""A threshold without truth, from how alike the pool's texts are by chance."""

from typing import ClassVar, Self

import numpy as np

from whosehand.calibration.maps import Calibration, Scores
from whosehand.features.arrays import Floats

_CHANCE_PERCENTILE = 80
_MARGIN = 0.05  # keeps an answer visibly apart from 0.5, which means "unanswered"


class Centred(Calibration, frozen=True):
    """Above 0.5 when more alike than four in five random pairs of pool texts. Needs no truth."""

    label: ClassVar[str] = "centred on the pool; uncalibrated"
    threshold: float
    spread: float

    @classmethod
    def fit(cls, chance: Floats) -> Self:
        spread = float(chance.std()) if np.ptp(chance) else 1.0
        return cls(float(np.percentile(chance, _CHANCE_PERCENTILE)), spread)

    def map(self, scores: Scores) -> Floats:
        excess = (scores.raw - self.threshold) / self.spread
        reach = _MARGIN + (0.5 - _MARGIN) * np.abs(excess) / (1 + np.abs(excess))
        return np.asarray(0.5 + np.where(excess > 0, reach, -reach))
