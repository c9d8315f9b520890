"""The common vector space: a pool's most frequent features, scaled by their spread in it."""

from dataclasses import dataclass

import numpy as np

from whosehand.corpus.trials import Batch, Pool
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.vocabulary import Vocabulary
from whosehand.verifiers.base import Scorer


class Space:
    """Texts by features: relative frequencies over their standard deviations in the pool."""

    def __init__(self, features: FeatureSet, vocabulary: Vocabulary, deviations: Floats) -> None:
        self.features, self.vocabulary = features, vocabulary
        # A feature that never varies tells no two texts apart.
        self._weights = np.divide(1, deviations, np.zeros_like(deviations), where=deviations > 0)

    @classmethod
    def fit(
        cls, features: FeatureSet, size: int, pool: Pool, library: Library
    ) -> tuple["Space", Floats]:
        """The space, and the pool's texts in it."""

        def compute() -> tuple[Space, Floats]:
            counts = library.counts(features, pool.texts)
            vocabulary = require_features(Vocabulary.most_frequent(counts, size))
            shares = vocabulary.matrix(counts)
            space = cls(features, vocabulary, deviations(shares))
            shares *= space._weights
            return space, shares

        return library.memo((cls, features, size, pool), compute)

    def vectors(self, batch: Batch) -> Floats:
        vectors = self.vocabulary.matrix(batch.library.counts(self.features, batch.texts))
        vectors *= self._weights
        return vectors


@dataclass
class SpaceScorer(Scorer):
    """A scorer that reads no counts but those of its space."""

    space: Space

    def __post_init__(self) -> None:
        self.feature_sets = [self.space.features]


def deviations(matrix: Floats) -> Floats:
    """Each column's population standard deviation, and exactly 0 where it never varies."""
    centred = matrix - matrix[0]
    centred -= centred.mean(axis=0)
    spread: Floats = np.sqrt(np.einsum("tf,tf->f", centred, centred) / len(matrix))
    return spread


def require_features(vocabulary: Vocabulary) -> Vocabulary:
    if not len(vocabulary):
        raise WhosehandError("The pool's texts are too short to have features. Use longer ones.")
    return vocabulary
