"""Texts as vectors. Those of the pool are worked out once, and kept without their zeros."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts, orders_of
from whosehand.features.sets import FeatureSet
from whosehand.features.threads import in_threads
from whosehand.features.vocabulary import Vocabulary
from whosehand.verifiers.base import Scorer

_BATCH_VALUES = 2**27  # texts times features
_TEXTS_IN_A_RUN = 16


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


class _Run(NamedTuple):
    """Some texts' relative frequencies end to end, and the edges between the texts."""

    features: Row
    edges: list[int]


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
        runs = _runs(counts, self.vocabulary)
        means, deviations = _moments([run.features for run in runs], len(counts), self.width)
        # A feature that never varies tells no two texts apart.
        self._weights = np.zeros(self.width, np.float32)
        np.divide(1, deviations, self._weights, where=deviations > 1e-6 * means)
        self.mean: Floats = means * self._weights
        self.pool = dict(zip(pool.texts, self._scaled(runs), strict=True))

    @classmethod
    def fit(cls, features: FeatureSet, size: int, pool: Pool, library: CountCache) -> "ScaledSpace":
        """The cells of a sweep share it."""
        return library.memo((cls, features, size, pool), lambda: cls(features, size, pool, library))

    def rows(self, texts: Sequence[str], library: CountCache) -> Iterator[Row]:
        return self._scaled(_runs(library.counts(self.feature_sets[0], texts), self.vocabulary))

    def _scaled(self, runs: Sequence[_Run]) -> Iterator[Row]:
        for (columns, values), edges in runs:
            values *= self._weights.take(columns)
            yield from (Row(columns[a:b], values[a:b]) for a, b in pairwise(edges))


def _runs(texts: Sequence[Counts], vocabulary: Vocabulary) -> list[_Run]:
    """A few texts at a time make steps that are long enough to share among threads."""

    def run(first: int) -> _Run:
        some = texts[first : first + _TEXTS_IN_A_RUN]
        keys, values, lengths = zip(*some, strict=True)
        every = Counts(np.concatenate(keys), np.concatenate(values), 0)
        columns, found = vocabulary.find(every.keys)
        kept = found.nonzero()[0]
        edges = kept.searchsorted(np.cumsum([0, *map(len, keys)]))
        ngrams = np.repeat(lengths, np.diff(edges)) + 1 - orders_of(every.keys.take(kept))
        shares = (every.values.take(kept) / ngrams).astype(np.float32)
        return _Run(Row(columns.take(kept), shares), edges.tolist())

    return in_threads(run, range(0, len(texts), _TEXTS_IN_A_RUN))


def _moments(rows: Sequence[Row], texts: int, width: int) -> tuple[Floats, Floats]:
    """Each column's mean and population standard deviation over so many texts."""
    sums, squares = np.zeros((2, width))
    for row in rows:
        columns, values = row.columns.astype(np.intp), row.values.astype(float)
        np.add.at(sums, columns, values)
        np.add.at(squares, columns, values * values)
    means = sums / texts
    return means, np.sqrt(np.maximum(squares / texts - means**2, 0))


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
