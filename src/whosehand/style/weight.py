"""What the weighing of one questioned text against one candidate gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from whosehand.calibration.trials import Trials
from whosehand.corpus.passages import Lengths
from whosehand.features.arrays import Floats

DOUBTFUL = 0.5  # with a reason for doubt, a log10 ratio is held to this, which is weak
_UNLEARNT = 2.0  # and to this in a genre that the background did not learn


class Tested(NamedTuple):
    """Trials like a case, with their final ratios.

    `genre` names the background's; it is empty for one that was not learnt, and None for a
    reference's trials.
    """

    trials: Trials
    lengths: Lengths
    genre: str | None
    across_works: bool = True


@dataclass(frozen=True)
class Weight:
    """How one questioned text bears on one candidate. Ratios are log10, and not yet bounded.

    `others` are the ratios from resampled authors. `inputs` are those of the reference's formula.
    """

    likeness: float
    ratio: float | None = None
    others: Floats = field(default_factory=lambda: np.zeros(1))
    bounds: tuple[float, float] = (0, 0)
    tested: Tested | None = None
    inputs: Floats | None = None
    novel: bool = False
    """The texts are unlike all that the ratio was calibrated on."""
    far: bool = False
    """They are of no genre that the background learnt, nor near one."""
    unlike_reference: bool = False
    other_register: bool = False

    @property
    def supported(self) -> tuple[float, float]:
        """The bounds of the trials, which count for less in a genre that was not learnt."""
        limit = _UNLEARNT if self.tested and self.tested.genre == "" else np.inf
        return max(self.bounds[0], -limit), min(self.bounds[1], limit)

    @property
    def limits(self) -> tuple[float, float]:
        """How far the ratio may go: not far, if the texts are unlike those of the trials."""
        limit = DOUBTFUL if self.novel or self.far else np.inf
        return max(self.supported[0], -limit), min(self.supported[1], limit)
