"""What the candidates' own works, left out in turn, say that a score is worth."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whosehand.casework.classifier import HeldOut
from whosehand.features.arrays import Floats

# How far a true author's score rises in most corpora, for where no trial can tell.
USUAL_RISE = 0.4

# Normal scores would give log odds of lead * separation. Questioned texts differ from known ones
# more than those do from each other, so the root of the separation and a fading tail fit better.
_SHARPNESS = 1.25
_FADING = 5.0
_WORKS_FOR_BIAS = 20  # with so many works a candidate, half of each one's bias is believed
_LEAST_NOISE = 0.1


@dataclass(frozen=True)
class Scale:
    """A true author's score rises by `separation` standard deviations, which make its `rise`.

    `offsets` even out the candidates' amounts of text. `slope` turns a lead into log odds.
    """

    rise: float
    separation: float
    offsets: Floats
    slope: float

    @classmethod
    def fit(cls, trials: HeldOut, shares: Floats) -> Self:
        candidates, works = len(shares), len(np.unique(trials.works))
        own = np.eye(candidates)[trials.authors]
        # Candidates count alike, however many trials each has.
        weights = 1 / np.bincount(trials.authors)[trials.authors]
        weights /= weights.sum()
        rise = rise_of(trials)
        errors = trials.scores - rise * (own - trials.shares)
        variance = weights @ np.square(errors).sum(axis=1) / (candidates - 1)
        noise = max(float(np.sqrt(variance)), _LEAST_NOISE)
        bias = (_means(errors, own.T * weights) + _means(errors, (1 - own.T) * weights)) / 2
        bias *= works / (works + _WORKS_FOR_BIAS * candidates)
        # A separation counts only as far as it passes its own standard error.
        separation = max(rise / noise - (works * (1 - 1 / candidates)) ** -0.5, 0)
        slope = _SHARPNESS * separation**0.5 / noise * works / (works + 1)
        return cls(rise, separation, rise * shares - bias, slope)

    def evened(self, scores: Floats) -> Floats:
        """Texts by candidates, each row around 0."""
        evened = scores + self.offsets
        return np.asarray(evened - evened.mean(axis=-1, keepdims=True))


def leads(log_odds: Floats) -> Floats:
    """The log10 ratio of each text's first candidate to every candidate."""
    behind = log_odds.max(axis=-1, keepdims=True) - log_odds
    return np.asarray(_FADING * np.arcsinh(behind / _FADING) / np.log(10))


def rise_of(trials: HeldOut) -> float:
    """The least-squares factor between the scores and what a faultless regression would give."""
    wanted = np.eye(trials.scores.shape[1])[trials.authors] - trials.shares
    weighted = wanted / np.bincount(trials.authors)[trials.authors, None]
    return max(float(np.vdot(weighted, trials.scores) / np.vdot(weighted, wanted)), 0.0)


def _means(errors: Floats, weights: Floats) -> Floats:
    """Each candidate's mean error. `weights` is candidates by passages."""
    return np.asarray((weights * errors.T).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-12))
