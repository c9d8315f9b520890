"""From fusion's scores to its answer, by weights that are fitted or built in."""

import logging
from functools import cache
from importlib.resources import files
from typing import ClassVar, NamedTuple, Self

import msgspec
import numpy as np

from whosehand.calibration.logistic import fit_logistic, sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.errors import Advice
from whosehand.features.arrays import Flags, Floats
from whosehand.style.views import FUSION_VIEWS

PARAMETERS = files(__package__) / "fusion.json"

# Fitted weights are drawn toward these, the same for every view: direct, neighbours, margin.
_EVEN_WEIGHTS = np.array([0.3, 0.9, 0.1])
_SHRINKAGE = 1.25
_NARROWEST_FITTED_BAND = 0.05

# The views' agreement on neighbours: where the pool has none by the same author, and many.
_AGREEMENT = 0.4, 1.3
# The usual novelty, and the excess over it at which log odds for "same" keep about a third.
_USUAL_NOVELTY, _NOVELTY_FADING = 0.5, 0.5
_KIND_FADING = 0.1  # at this gap, log odds for "different" keep about a third
_FEW_IMPOSTORS = 8  # with so many, the log odds are halved


class ViewScores(NamedTuple):
    """Trials by views by scores, and for each trial the signs of how far to trust them."""

    values: Floats
    confidence: Floats
    impostors: Floats
    agreement: Floats
    novelty: Floats
    kind_gap: Floats

    @classmethod
    def of(cls, scores: Scores) -> Self:
        flat, signs = np.hsplit(scores.details, [len(FUSION_VIEWS) * len(_EVEN_WEIGHTS)])
        return cls(flat.reshape(len(flat), len(FUSION_VIEWS), len(_EVEN_WEIGHTS)), *signs.T)

    def scores(self) -> Scores:
        details = np.column_stack([self.values.reshape(len(self.values), -1), *self[1:]])
        return Scores((self.values * _EVEN_WEIGHTS).sum(axis=2).sum(axis=1), details)

    @property
    def same_author_neighbours(self) -> Floats:
        """From 0 to 1: how surely the pool holds more texts by a trial's authors."""
        return np.asarray(np.interp(self.agreement, _AGREEMENT, (0, 1)))


class Combination(Calibration, frozen=True):
    """Log odds are the sum of the views' shares. Within `band` of 0.5 there is no answer."""

    band: float

    def contributions(self, views: ViewScores) -> Floats:
        """Trials by views."""
        raise NotImplementedError

    def answer(self, views: ViewScores) -> Floats:
        chances = sigmoid(self.contributions(views).sum(axis=1))
        return np.where(np.abs(chances - 0.5) < self.band, 0.5, chances)

    def map(self, scores: Scores) -> Floats:
        return self.answer(ViewScores.of(scores))


class Weights(Combination, frozen=True):
    """Log odds = confidence * (weighted scores + intercept). `weights` is views by scores."""

    label: ClassVar[str] = "fitted weights"
    weights: tuple[tuple[float, ...], ...]
    intercept: float

    @classmethod
    def fit(cls, views: ViewScores, truth: Flags, shrinkage: float = _SHRINKAGE) -> Self:
        """Logistic regression with no weight below 0."""
        prior = np.broadcast_to(_EVEN_WEIGHTS, views.values.shape[1:])
        inputs = views.values.reshape(len(truth), -1)
        weights, intercept = fit_logistic(
            inputs, truth, prior=prior.ravel(), shrinkage=shrinkage, least=0.01
        )
        band = best_band(sigmoid((inputs * weights).sum(axis=1) + intercept))
        usual = float(views.confidence.mean()) or 1.0
        by_view = (weights / usual).reshape(prior.shape).tolist()
        return cls(band, tuple(map(tuple, by_view)), intercept / usual)

    def contributions(self, views: ViewScores) -> Floats:
        """Each view bears its share of the intercept."""
        weights = np.array(self.weights)
        shares = weights.sum(axis=1) / weights.sum()
        by_view: Floats = (views.values * weights).sum(axis=2) + self.intercept * shares
        return by_view * views.confidence[:, None]


class BuiltIn(Combination, frozen=True):
    """Weights for an untrained run, which judge for each trial how well the pool suits it.

    A set of weights is one for each score and an intercept, and serves every view. A trial
    gets a blend of the sets for a pool `without_neighbours` by its authors, and `with_neighbours`.
    """

    label: ClassVar[str] = "built-in parameters"
    without_neighbours: tuple[float, ...] = msgspec.field(name="without_kin")
    with_neighbours: tuple[float, ...] = msgspec.field(name="with_kin")
    fitted_on: tuple[str, ...]

    @staticmethod
    def inputs(views: ViewScores) -> Floats:
        """Trials by views by the weights of both sets."""
        plain = np.dstack([views.values, np.ones(views.values.shape[:2])])
        plain *= views.confidence[:, None, None]
        sure = views.same_author_neighbours[:, None, None]
        return np.dstack([plain * (1 - sure), plain * sure])

    def contributions(self, views: ViewScores) -> Floats:
        """Doubts shrink the log odds, but never change their sign."""
        weights = *self.without_neighbours, *self.with_neighbours
        by_view = (self.inputs(views) * weights).sum(axis=2)
        total = by_view.sum(axis=1)
        trust = np.where(total > 0, _pool_is_suitable(views), _kinds_are_alike(views))
        trusted = total * trust * _pool_is_large(views)
        # The rule of three: if none of n impostors is this alike, 3 in n other writers may be.
        bound = np.log(np.maximum(views.impostors / 3, 1 + 1e-9))
        scale = bound * np.tanh(trusted / bound) / np.where(total == 0, 1, total)
        return np.asarray(by_view * scale[:, None])

    def map(self, scores: Scores) -> Floats:
        views = ViewScores.of(scores)
        for trust, (cause, *advice) in _WARNINGS.items():
            if 2 * (doubted := (trust(views) < 0.5).sum()) > len(scores.raw):
                problems = f"{doubted:,} of {len(scores.raw):,} problems"
                logging.getLogger(__name__).warning(Advice(cause.format(problems), *advice))
        return self.answer(views)


def _pool_is_large(views: ViewScores) -> Floats:
    """A few impostors may all be by one hand, which says little about any two other texts."""
    return np.asarray(views.impostors**2 / (views.impostors**2 + _FEW_IMPOSTORS**2))


def _pool_is_suitable(views: ViewScores) -> Floats:
    """How far to trust "same": a pool of another kind makes any two texts seem alike."""
    beyond = (views.novelty - _USUAL_NOVELTY).clip(min=0)
    return np.asarray(np.exp(-((beyond / _NOVELTY_FADING) ** 2)))


def _kinds_are_alike(views: ViewScores) -> Floats:
    """How far to trust "different": a change of genre makes one author's texts seem unlike.

    If the pool has more texts by the same authors, the gap is taken to be between authors instead.
    """
    gap = views.kind_gap * (1 - views.same_author_neighbours)
    return np.asarray(np.exp(-((gap / _KIND_FADING) ** 2)))


# Each cause, then its advice to a program and on a page.
_WARNINGS = {
    _pool_is_large: (
        f"There are fewer than {_FEW_IMPOSTORS} impostors for {{}}, so the answers there are weak.",
        "Give a larger pool with `impostors`.",
        "Choose a larger pool under “Impostors”.",
    ),
    _pool_is_suitable: (
        "The pool is unlike the texts of {}, so likeness counts for less there.",
        "Use impostors of the same genre, or `train`.",
        "Use impostors of the same genre, or “Calibrate on”.",
    ),
    _kinds_are_alike: (
        "The questioned and known texts of {} seem to be of different kinds, so differences count "
        "for less there.",
        "Use known texts of the same genre, or `train`.",
        "Use known texts of the same genre, or “Calibrate on”.",
    ),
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
