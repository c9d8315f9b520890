"""Fusion, the default: five views of style, each read in two ways against the pool, combined."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Annotated, ClassVar, Self

import msgspec
import numpy as np

from whosehand.calibration.logistic import fit_logistic, sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.copies import SHINGLES
from whosehand.corpus.trials import Batch, Pool
from whosehand.errors import UsageError
from whosehand.features.arrays import Flags, Floats
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.library import Library
from whosehand.features.tables import CountTable
from whosehand.style.cohort import LARGEST_POOL, Cohort
from whosehand.style.model import Placed, StyleModel, compare
from whosehand.style.novelty import Novelty
from whosehand.style.views import VIEW_NAMES, WORDS, cosines
from whosehand.verifiers.base import Scorer, Verifier

PARAMETERS = files(__package__) / "fusion.json"

# Fitted weights are drawn toward these: the same for every view, by reading.
_EVEN_WEIGHTS = np.array([0.3, 0.9])
_SHRINKAGE = 1.25
# Past these, a reading counts less and less: a shared quotation should not settle a case.
_KNEES = np.array([3.0, 0.5])
_HALF_TRUSTED_TOKENS = 100
_FADING = 0.5  # this far past a novelty of 1, likeness keeps about a third of its weight
NARROW_BAND = 0.05
_PHRASES = "words and pairs"

Band = Annotated[float, msgspec.Meta(ge=0, lt=0.5)]


class Weights(Calibration, frozen=True):
    """Log odds = confidence * (weighted readings + intercept). `weights` is views by readings."""

    label: ClassVar[str] = "fitted weights"
    weights: tuple[tuple[float, ...], ...]
    intercept: float
    band: float

    @classmethod
    def fit(
        cls, readings: Floats, confidence: Floats, truth: Flags, shrinkage: float = _SHRINKAGE
    ) -> Self:
        """Logistic regression with no weight below 0. `readings` is trials by views by readings."""
        prior = np.broadcast_to(_EVEN_WEIGHTS, readings.shape[1:])
        inputs = readings.reshape(len(readings), -1)
        weights, intercept = fit_logistic(
            inputs, truth, prior=prior.ravel(), shrinkage=shrinkage, least=0.01
        )
        band = best_band(sigmoid((inputs * weights).sum(axis=1) + intercept))
        usual = float(confidence.mean()) or 1.0
        by_view = (weights / usual).reshape(prior.shape).tolist()
        return cls(tuple(map(tuple, by_view)), intercept / usual, band)

    def contributions(self, readings: Floats, confidence: Floats) -> Floats:
        """Trials by views: log odds, which add up. Each view bears its share of the intercept."""
        weights = np.array(self.weights)
        shares = weights.sum(axis=1) / weights.sum()
        by_view: Floats = (readings * weights).sum(axis=2) + self.intercept * shares
        return by_view * confidence[:, None]

    def answer(self, readings: Floats, confidence: Floats) -> Floats:
        chances = sigmoid(self.contributions(readings, confidence).sum(axis=1))
        return np.where(np.abs(chances - 0.5) < self.band, 0.5, chances)

    def map(self, scores: Scores) -> Floats:
        return self.answer(*self.inputs(scores))

    def inputs(self, scores: Scores) -> tuple[Floats, Floats]:
        return unpack(scores)


class BuiltIn(Weights, frozen=True):
    """Training learns how the pool suits the problems. These weights have to allow for it."""

    label: ClassVar[str] = "built-in parameters"
    fitted_on: tuple[str, ...]

    def map(self, scores: Scores) -> Floats:
        if 2 * (unsuited := (_suitability(scores) < 1).sum()) > len(scores.raw):
            logging.getLogger(__name__).warning(
                f"The pool is unlike the texts of {unsuited:,} of {len(scores.raw):,} problems, so "
                "likeness counts for less there. Use impostors of the same genre, or `train`."
            )
        return super().map(scores)

    def inputs(self, scores: Scores) -> tuple[Floats, Floats]:
        """An unsuitable pool fakes likeness, not difference, so only "same" is doubted."""
        readings, confidence = unpack(scores)
        same = self.contributions(readings, confidence).sum(axis=1) > 0
        return readings, np.where(same, confidence * _suitability(scores), confidence)


class Fusion(Verifier, frozen=True):
    """Five views of style, each weighed against the pool, in one calibrated score."""

    name = "fusion"
    version = 6
    uses_seed = False
    calibration_settings = ("band",)
    band: Annotated[
        Band | None,
        msgspec.Meta(description="Unanswered this near to 0.5; else fitted, or 0.05 untrained"),
    ] = None

    def fit(self, pool: Pool, library: Library, seed: int) -> "FusionScorer":
        if len(pool) > LARGEST_POOL:
            raise UsageError(f"fusion takes up to {LARGEST_POOL:,} pool texts. Lower `pool_size`.")
        # The bar on copies needs the shingles next, and so shares this reading of the pool.
        library.prepare([LOWER_CASE_WORDS, SHINGLES], pool.texts)
        model, placed = StyleModel.fit(pool.texts, library)
        novelty = Novelty.fit(model.views[_PHRASES], _phrases(model, pool.texts, library))
        return FusionScorer(model, pool, placed, novelty)

    def untrained(self) -> Weights:
        return self._banded(built_in())

    def train(self, scores: Scores, truth: Flags) -> Weights:
        return self._banded(Weights.fit(*unpack(scores), truth))

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        assert isinstance(calibration, Weights)
        by_view = calibration.contributions(*calibration.inputs(scores)).T
        return dict(zip(VIEW_NAMES, by_view, strict=True))

    def _banded(self, weights: Weights) -> Weights:
        return weights if self.band is None else msgspec.structs.replace(weights, band=self.band)


class FusionScorer(Scorer):
    def __init__(self, model: StyleModel, pool: Pool, placed: Placed, novelty: Novelty) -> None:
        self.model, self._novelty, self.feature_sets = model, novelty, model.feature_sets
        self._pool, self._row_of = placed, {text: row for row, text in enumerate(pool.texts)}
        self._among_pool = compare(placed, placed)
        self._cohort = Cohort(self._among_pool)

    def score(self, batch: Batch) -> Scores:
        readings = _KNEES * np.arcsinh(self._read(batch) / _KNEES)
        flat = readings.reshape(len(readings), -1)
        details = np.column_stack([flat, _confidence(batch), self._most_novel(batch)])
        return Scores((readings * _EVEN_WEIGHTS).sum(axis=2).sum(axis=1), details)

    def _most_novel(self, batch: Batch) -> Floats:
        """With the milder side, a text would lose by growing more like a strange partner."""
        by_text = self._novelty(_phrases(self.model, batch.texts, batch.library))
        known = batch.mean_over_known(by_text[batch.pair_known])
        return np.asarray(np.maximum(by_text[batch.questioned], known))

    def _read(self, batch: Batch) -> Floats:
        """Trials by views by readings."""
        placed, to_pool = self._place(batch)
        weights = self._cohort.regress(to_pool)
        known = batch.known_by_trial()
        readings = []
        for questioned, others, allowed in zip(batch.questioned, known, batch.allowed, strict=True):
            own = [questioned, *others]
            vectors = (np.array([view[text] for text in own]) for view in placed)
            among = np.array([cosines(each, each) for each in vectors])
            near = to_pool.take(own, axis=1)
            direct = self._cohort.direct(among, near, weights.take(own, axis=1), allowed)
            readings.append(np.column_stack([direct, self._cohort.neighbours(near, allowed)]))
        return np.array(readings)

    def _place(self, batch: Batch) -> tuple[list[list[Floats]], Floats]:
        """By view, each text's vector and its cosines to the pool, whose own are not made again."""
        outside = [text for text in batch.texts if text not in self._row_of]
        placed = self.model.place(outside, batch.library)
        row_of = self._row_of | {text: len(self._row_of) + at for at, text in enumerate(outside)}
        rows = [row_of[text] for text in batch.texts]
        to_pool = np.hstack([self._among_pool, compare(placed, self._pool)])
        vectors = [[*old, *new] for old, new in zip(self._pool, placed, strict=True)]
        return [[view[row] for row in rows] for view in vectors], to_pool[:, rows]


def _phrases(model: StyleModel, texts: Sequence[str], library: Library) -> CountTable:
    view = model.views[_PHRASES]
    return CountTable.of(view.vocabulary, library.counts(view.features, texts))


def unpack(scores: Scores) -> tuple[Floats, Floats]:
    """The readings, as trials by views by readings, and each trial's confidence."""
    shape = len(scores.raw), len(VIEW_NAMES), len(_EVEN_WEIGHTS)
    return scores.details[:, :-2].reshape(shape), scores.details[:, -2]


def best_band(chances: Floats) -> float:
    """How near to 0.5 to leave unanswered, if these chances are true and typical."""
    right = np.sort(np.maximum(chances, 1 - chances))
    expected_c_at_1 = right[::-1].cumsum()[::-1] * (len(right) + np.arange(len(right)))
    # Narrower than is best for c@1 alone, because ties at 0.5 cost AUC.
    return max(0.7 * float(right[expected_c_at_1.argmax()] - 0.5), NARROW_BAND)


@cache
def built_in() -> BuiltIn:
    return msgspec.json.decode(PARAMETERS.read_bytes(), type=BuiltIn)


def _suitability(scores: Scores) -> Floats:
    """From 0 to 1, and low where a trial's texts are unlike the pool."""
    beyond = (scores.details[:, -1] - 1).clip(min=0)
    return np.asarray(np.exp(-((beyond / _FADING) ** 2)))


def _confidence(batch: Batch) -> Floats:
    """From 0 to 1, and low with little text on either side or with few impostors."""
    tokens = np.array([text.length for text in batch.library.counts(WORDS, batch.texts)], float)
    questioned = tokens[batch.questioned]
    known = np.add.reduceat(tokens[batch.pair_known], batch.first_pairs)
    length = questioned * known / np.maximum(questioned + known, 1)
    impostors = batch.allowed.sum(axis=1)
    enough = np.maximum(impostors - 2, 0) / (impostors + 2)
    confidence: Floats = enough * length / (length + _HALF_TRUSTED_TOKENS)
    return confidence
