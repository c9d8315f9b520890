"""Fusion, the default: several views of style, each normalised against the pool, combined."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from whosehand.features.arrays import Flags, Floats
from whosehand.features.library import Library
from whosehand.features.masks import Masked, Skeleton, Starred
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters, Tokens
from whosehand.features.vocabulary import Vocabulary
from whosehand.methods.calibration import Calibration, Scores, fit_logistic, sigmoid
from whosehand.methods.function_words import widespread_words
from whosehand.methods.space import deviations
from whosehand.methods.trials import Batch, Pool
from whosehand.methods.verifier import Scorer, Verifier

_NORM = 4000  # its square is below 2**24, so float32 products of whole numbers are exact


def views(kept: Vocabulary) -> dict[str, tuple[FeatureSet, int]]:
    """Each view's features, and how many of them it keeps."""
    return {
        "character 4-grams": (FeatureSet(Characters(), 4, 4, folded=True), 10_000),
        "short character n-grams": (FeatureSet(Characters(), 1, 3, folded=True), 5_000),
        "common tokens": (FeatureSet(Tokens(), folded=True), 300),
        "tokens": (FeatureSet(Tokens(), folded=True), 3_000),
        "masked phrases": (FeatureSet(Masked(kept), 1, 3, folded=True), 5_000),
        "masked endings": (FeatureSet(Masked(kept, 2), 1, 2, folded=True), 5_000),
        "starred characters": (FeatureSet(Starred(kept), 2, 4, folded=True), 5_000),
        "punctuation": (FeatureSet(Skeleton(), 1, 4, folded=True), 500),
    }


class Weights(Calibration, frozen=True):
    label: ClassVar[str] = "fitted weights"
    weights: tuple[float, ...]
    intercept: float
    band: float

    def map(self, scores: Scores) -> Floats:
        chances = sigmoid((scores.details * self.weights).sum(axis=1) + self.intercept)
        return np.where(np.abs(chances - 0.5) < self.band, 0.5, chances)


class Fusion(Verifier, frozen=True):
    """Several views of style, each weighed against the pool, in one calibrated score."""

    name = "fusion"
    uses_seed = False
    calibration_settings = ("band",)
    band: Annotated[float, Meta(ge=0, lt=0.5, description="Unanswered this near to 0.5")] = 0.05

    def fit(self, pool: Pool, library: Library, seed: int) -> "FusionScorer":
        declared = views(widespread_words(pool, library, 200))
        library.prepare([features for features, _ in declared.values()], pool.texts)
        return FusionScorer({name: View(*view, pool, library) for name, view in declared.items()})

    def train(self, scores: Scores, truth: Flags) -> Calibration:
        prior = 2 / scores.details.shape[1]
        weights, intercept = fit_logistic(scores.details, truth, prior=prior, shrinkage=5)
        return Weights(tuple(weights.tolist()), intercept, self.band)


class View:
    """Z-scores of root frequencies, over the pool's most widespread features."""

    def __init__(self, features: FeatureSet, size: int, pool: Pool, library: Library) -> None:
        counts = library.counts(features, pool.texts)
        self.features, self.vocabulary = features, Vocabulary.most_widespread(counts, size)
        roots = np.sqrt(self.vocabulary.matrix(counts))
        self.mean, self.spread = roots.mean(axis=0), deviations(roots)
        self.spread[self.spread == 0] = np.inf
        self.pool = self._directions(roots)

    def vectors(self, texts: Sequence[str], library: Library) -> Floats:
        """Texts by features, all of one length."""
        counts = library.counts(self.features, texts)
        return self._directions(np.sqrt(self.vocabulary.matrix(counts)))

    def score(self, batch: Batch) -> Floats:
        """For each trial, its cosines in standard deviations above those to the pool."""
        vectors = self.vectors(batch.texts, batch.library)
        to_pool, allowed = (vectors @ self.pool.T).astype(float), batch.allowed[batch.pair_trial]
        sides = batch.pair_questioned, batch.pair_known
        together = np.array([vectors[one] @ vectors[k] for one, k in zip(*sides, strict=True)])
        standard = np.zeros(len(together))
        for side in sides:
            mean = to_pool[side].mean(axis=1, where=allowed)
            spread = to_pool[side].std(axis=1, where=allowed)
            standard += (together - mean) / np.where(spread > 0, spread, np.inf) / 2
        return batch.mean_over_known(standard)

    def _directions(self, roots: Floats) -> Floats:
        z = (roots - self.mean) / self.spread
        lengths = np.sqrt((z * z).sum(axis=1, keepdims=True))
        return np.rint(z * (_NORM / np.where(lengths > 0, lengths, 1)))


class FusionScorer(Scorer):
    def __init__(self, views: dict[str, View]) -> None:
        self.views = views
        self.feature_sets = [view.features for view in views.values()]

    def score(self, batch: Batch) -> Scores:
        batch.library.prepare(self.feature_sets, batch.texts)
        by_view = np.column_stack([view.score(batch) for view in self.views.values()])
        return Scores(by_view.mean(axis=1), by_view)
