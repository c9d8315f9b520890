"""From fusion's readings to its answer, by weights that are fitted or built in."""

import logging
from functools import cache
from importlib.resources import files
from typing import ClassVar, NamedTuple, Self

import msgspec
import numpy as np

from whosehand.calibration.logistic import fit_logistic, sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.features.arrays import Flags, Floats
from whosehand.style.views import FUSION_VIEWS

PARAMETERS = files(__package__) / "fusion.json"

# Fitted weights are drawn toward these, the same for every view: direct, neighbours, margin.
_EVEN_WEIGHTS = np.array([0.3, 0.9, 0.1])
_SHRINKAGE = 1.25
_NARROWEST_FITTED_BAND = 0.05

_KINSHIP = 0.4, 1.3  # that of texts with no kin in the pool, and with plenty
_USUAL_NOVELTY, _NOVELTY_FADING = 0.5, 0.5  # this much more, and "same" keeps about a third
_KIND_FADING = 0.1  # at this gap, "different" keeps about a third
_FEW_IMPOSTORS = 8  # with so many, the log odds are halved


class Evidence(NamedTuple):
    """Trials by views by readings, and for each trial the signs of how far to trust them."""

    readings: Floats
    confidence: Floats
    impostors: Floats
    kinship: Floats
    novelty: Floats
    kind_gap: Floats

    @classmethod
    def of(cls, scores: Scores) -> Self:
        flat, signs = np.hsplit(scores.details, [len(FUSION_VIEWS) * len(_EVEN_WEIGHTS)])
        return cls(flat.reshape(len(flat), len(FUSION_VIEWS), len(_EVEN_WEIGHTS)), *signs.T)

    def scores(self) -> Scores:
        details = np.column_stack([self.readings.reshape(len(self.readings), -1), *self[1:]])
        return Scores((self.readings * _EVEN_WEIGHTS).sum(axis=2).sum(axis=1), details)

    @property
    def kin(self) -> Floats:
        """From 0 to 1: how surely the pool holds more texts by a trial's authors."""
        return np.asarray(np.interp(self.kinship, _KINSHIP, (0, 1)))


class Combination(Calibration, frozen=True):
    """Log odds are the sum of the views' shares. Within `band` of 0.5 there is no answer."""

    band: float

    def contributions(self, evidence: Evidence) -> Floats:
        """Trials by views."""
        raise NotImplementedError

    def answer(self, evidence: Evidence) -> Floats:
        chances = sigmoid(self.contributions(evidence).sum(axis=1))
        return np.where(np.abs(chances - 0.5) < self.band, 0.5, chances)

    def map(self, scores: Scores) -> Floats:
        return self.answer(Evidence.of(scores))


class Weights(Combination, frozen=True):
    """Log odds = confidence * (weighted readings + intercept). `weights` is views by readings."""

    label: ClassVar[str] = "fitted weights"
    weights: tuple[tuple[float, ...], ...]
    intercept: float

    @classmethod
    def fit(cls, evidence: Evidence, truth: Flags, shrinkage: float = _SHRINKAGE) -> Self:
        """Logistic regression with no weight below 0."""
        prior = np.broadcast_to(_EVEN_WEIGHTS, evidence.readings.shape[1:])
        inputs = evidence.readings.reshape(len(truth), -1)
        weights, intercept = fit_logistic(
            inputs, truth, prior=prior.ravel(), shrinkage=shrinkage, least=0.01
        )
        band = best_band(sigmoid((inputs * weights).sum(axis=1) + intercept))
        usual = float(evidence.confidence.mean()) or 1.0
        by_view = (weights / usual).reshape(prior.shape).tolist()
        return cls(band, tuple(map(tuple, by_view)), intercept / usual)

    def contributions(self, evidence: Evidence) -> Floats:
        """Each view bears its share of the intercept."""
        weights = np.array(self.weights)
        shares = weights.sum(axis=1) / weights.sum()
        by_view: Floats = (evidence.readings * weights).sum(axis=2) + self.intercept * shares
        return by_view * evidence.confidence[:, None]


class BuiltIn(Combination, frozen=True):
    """Training learns how the pool suits the problems. These weights judge it for each trial.

    A set of weights is one for each reading and an intercept, and serves every view. A trial
    gets a blend of the sets for texts `without_kin` and `with_kin` in the pool.
    """

    label: ClassVar[str] = "built-in parameters"
    without_kin: tuple[float, ...]
    with_kin: tuple[float, ...]
    fitted_on: tuple[str, ...]

    @staticmethod
    def inputs(evidence: Evidence) -> Floats:
        """Trials by views by the weights of both sets."""
        plain = np.dstack([evidence.readings, np.ones(evidence.readings.shape[:2])])
        plain *= evidence.confidence[:, None, None]
        kin = evidence.kin[:, None, None]
        return np.dstack([plain * (1 - kin), plain * kin])

    def contributions(self, evidence: Evidence) -> Floats:
        """Doubts scale the log odds and never turn them."""
        by_view = (self.inputs(evidence) * (*self.without_kin, *self.with_kin)).sum(axis=2)
        total = by_view.sum(axis=1)
        trust = np.where(total > 0, _pool_is_suitable(evidence), _kinds_are_alike(evidence))
        trusted = total * trust * _pool_is_large(evidence)
        # The rule of three: what no impostor does, 3 in so many other writers may still do.
        bound = np.log(np.maximum(evidence.impostors / 3, 1 + 1e-9))
        scale = bound * np.tanh(trusted / bound) / np.where(total == 0, 1, total)
        return np.asarray(by_view * scale[:, None])

    def map(self, scores: Scores) -> Floats:
        evidence = Evidence.of(scores)
        for trust, warning in _WARNINGS.items():
            if 2 * (doubted := (trust(evidence) < 0.5).sum()) > len(scores.raw):
                problems = f"{doubted:,} of {len(scores.raw):,} problems"
                logging.getLogger(__name__).warning(warning.format(problems))
        return self.answer(evidence)


def _pool_is_large(evidence: Evidence) -> Floats:
    """A few impostors may all be by one hand, which says little about any two other texts."""
    return np.asarray(evidence.impostors**2 / (evidence.impostors**2 + _FEW_IMPOSTORS**2))


def _pool_is_suitable(evidence: Evidence) -> Floats:
    """An unsuitable pool fakes likeness, not difference."""
    beyond = (evidence.novelty - _USUAL_NOVELTY).clip(min=0)
    return np.asarray(np.exp(-((beyond / _NOVELTY_FADING) ** 2)))


def _kinds_are_alike(evidence: Evidence) -> Floats:
    """A change of genre fakes difference, not likeness. Among kin, the gap is between authors."""
    return np.asarray(np.exp(-((evidence.kind_gap * (1 - evidence.kin) / _KIND_FADING) ** 2)))


_WARNINGS = {
    _pool_is_large: f"There are fewer than {_FEW_IMPOSTORS} impostors for {{}}, so the answers "
    "there are weak. Give a larger pool with `impostors`.",
    _pool_is_suitable: "The pool is unlike the texts of {}, so likeness counts for less there. "
    "Use impostors of the same genre, or `train`.",
    _kinds_are_alike: "The questioned and known texts of {} seem to be of different kinds, so "
    "differences count for less there. Use known texts of the same genre, or `train`.",
}


def best_band(chances: Floats) -> float:
    """How near to 0.5 to leave unanswered, if these chances are true and typical."""
    right = np.sort(np.maximum(chances, 1 - chances))
    expected_c_at_1 = right[::-1].cumsum()[::-1] * (len(right) + np.arange(len(right)))
    # Narrower than is best for c@1 alone, because ties at 0.5 cost AUC.
    return max(0.7 * float(right[expected_c_at_1.argmax()] - 0.5), _NARROWEST_FITTED_BAND)


@cache
def built_in() -> BuiltIn:
    return msgspec.json.decode(PARAMETERS.read_bytes(), type=BuiltIn)
