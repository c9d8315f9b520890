"""Texts as vectors. Those of the pool are worked out once, and kept without their zeros."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet
from whosehand.features.vocabulary import Vocabulary
from whosehand.verifiers.base import Scorer

_BATCH_VALUES = 2**27  # texts times features


class Row(NamedTuple):
    """A text's features: their ascending columns, and their values."""

    columns: Integers
    values: Floats

    @classmethod
    def of(cls, counts: Counts, vocabulary: Vocabulary) -> "Row":
        """Relative frequencies."""
        columns, found = vocabulary.find(counts.keys)
        kept = found.nonzero()[0]
        known = Counts(counts.keys.take(kept), counts.values.take(kept), counts.length)
        return cls(columns.take(kept), known.shares().astype(np.float32))


class Space:
    """`width` features, drawn from `feature_sets`. `pool` has the pool's rows, by digest."""

    feature_sets: Sequence[FeatureSet]
    width: int
    pool: dict[str, Row]

    def rows(self, texts: Sequence[str], library: CountCache) -> Iterator[Row]:
        raise NotImplementedError

    def vectors(self, texts: Sequence[str], library: CountCache) -> Floats:
        """Texts by features."""
        new = self.rows([text for text in texts if text not in self.pool], library)
        vectors = np.zeros((len(texts), self.width), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector.put(*self.pool.get(text) or next(new))
        return vectors


class ScaledSpace(Space):
    """A pool's most frequent features: relative frequencies over their deviations in the pool."""

    def __init__(self, features: FeatureSet, size: int, pool: Pool, library: CountCache) -> None:
        counts = library.counts(features, pool.texts)
        self.vocabulary = Vocabulary.most_frequent(counts, size)
        self.feature_sets, self.width = [features], len(self.vocabulary)
        if not self.width:
            raise WhosehandError(
                "The pool's texts are too short to have features. Use longer ones."
            )
        shares = [Row.of(text, self.vocabulary) for text in counts]
        means, deviations = _moments(shares, self.width)
        # A feature that never varies tells no two texts apart.
        self._weights = np.zeros(self.width, np.float32)
        np.divide(1, deviations, self._weights, where=deviations > 1e-6 * means)
        self.mean: Floats = means * self._weights
        self.pool = dict(zip(pool.texts, map(self._scaled, shares), strict=True))

    @classmethod
    def fit(cls, features: FeatureSet, size: int, pool: Pool, library: CountCache) -> "ScaledSpace":
        """The cells of a sweep share it."""
        return library.memo((cls, features, size, pool), lambda: cls(features, size, pool, library))

    def rows(self, texts: Sequence[str], library: CountCache) -> Iterator[Row]:
        for counts in library.counts(self.feature_sets[0], texts):
            yield self._scaled(Row.of(counts, self.vocabulary))

    def _scaled(self, shares: Row) -> Row:
        return Row(shares.columns, shares.values * self._weights.take(shares.columns))


def _moments(rows: Sequence[Row], width: int) -> tuple[Floats, Floats]:
    """Each column's mean and population standard deviation."""
    sums, squares = np.zeros((2, width))
    for row in rows:
        columns, values = row.columns.astype(np.intp), row.values.astype(float)
        np.add.at(sums, columns, values)
        np.add.at(squares, columns, values * values)
    means = sums / len(rows)
    return means, np.sqrt(np.maximum(squares / len(rows) - means**2, 0))


@dataclass
class SpaceScorer(Scorer):
    """A scorer that reads nothing of the texts but their vectors."""

    space: Space

    def __post_init__(self) -> None:
        self.feature_sets = self.space.feature_sets
        self.most_texts = _BATCH_VALUES // self.space.width  # a pool of novels gives millions
        self.first_batch = sys.maxsize  # a text is worked on once, however many trials have it

    def score(self, batch: Batch) -> Scores:
        """No score where the questioned text has none of the features."""
        vectors = self.space.vectors(batch.texts, batch.library)
        able = np.asarray(vectors.max(axis=1) > 0)[batch.questioned]
        raw, details = self.score_vectors(batch, vectors)
        return Scores(np.where(able, raw, np.nan), details)

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        """`vectors` is the batch's texts by features, and may be overwritten."""
        raise NotImplementedError
