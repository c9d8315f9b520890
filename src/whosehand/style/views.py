"""Views of style: texts as directions, so that a product of two is their cosine."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whosehand.corpus.trials import Pool
from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts
from whosehand.features.library import Library
from whosehand.features.masks import Masked, Respaced, Skeleton
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.vocabulary import Vocabulary

VIEW_NAMES = "character 4-grams", "words and pairs", "common words", "masked phrases", "punctuation"
KEPT_WORDS = 100
WORDS = FeatureSet(Tokens(), folded=True)

# Vectors are whole multiples of _STEP and shorter than 1. Every sum in a product of two then
# fits a float32 exactly, so a cosine does not depend on how BLAS divides the work.
_STEP = 2.0**-12
_STEPS_LONG = 4000
_NOISE = 1e-6  # a spread this small is the rounding of a feature that never varies


class Outline(NamedTuple):
    """What a view counts, how many features it keeps, and how far it favours widespread ones."""

    features: FeatureSet
    size: int
    favour: float


class Place(NamedTuple):
    """A text's direction in a view, and its cosine to each pool text."""

    vector: Floats
    to_pool: Floats


def outlines(kept: Vocabulary) -> dict[str, Outline]:
    """The views by name. `kept` are the words that masking leaves."""
    in_order = [
        Outline(FeatureSet(Respaced(), 4, 4, folded=True), 15_000, 0.25),
        Outline(FeatureSet(Tokens(), 1, 2, folded=True), 20_000, 0.25),
        Outline(WORDS, 300, 0.5),
        Outline(FeatureSet(Masked(kept), 1, 3, folded=True), 5_000, 0.5),
        Outline(FeatureSet(Skeleton(), 1, 4, folded=True), 500, 0.5),
    ]
    return dict(zip(VIEW_NAMES, in_order, strict=True))


class View:
    """How far a text's counts stray from what the pool's rates predict at its length."""

    def __init__(self, outline: Outline, pool: Pool, library: Library) -> None:
        self.features = outline.features
        counts = library.counts(self.features, pool.texts)
        self.vocabulary = Vocabulary.most_widespread(counts, outline.size)
        matrix = self.vocabulary.matrix(counts, shares=False)
        symbols = max(sum(text.length for text in counts), 1)
        self._rates, self._rate_of = np.unique(matrix.sum(axis=0) / symbols, return_inverse=True)
        self.holders = np.count_nonzero(matrix, axis=0)
        # A feature of one text alone says nothing about any two.
        weights = (self.holders - 1).astype(np.float32) ** outline.favour
        self._to_excess(matrix, counts)
        self._mean = matrix.mean(axis=0)
        matrix -= self._mean
        spread = np.sqrt(np.einsum("tf,tf->f", matrix, matrix) / len(matrix))
        self._weights = np.divide(weights, spread, np.zeros_like(spread), where=spread > _NOISE)
        self.pool = self._to_directions(matrix)
        self._row_of = {digest: row for row, digest in enumerate(pool.texts)}

    @cached_property
    def pool_cosines(self) -> Floats:
        """Pool texts by pool texts."""
        return cosines(self.pool, self.pool)

    def place(self, texts: Sequence[str], library: Library) -> list[Place]:
        """Where each text lies. The pool's own texts are not worked out again."""
        outside = [digest for digest in texts if digest not in self._row_of]
        vectors = self.vectors(outside, library)
        new = map(Place, vectors, cosines(vectors, self.pool))
        rows = map(self._row_of.get, texts)
        return [next(new) if r is None else Place(self.pool[r], self.pool_cosines[r]) for r in rows]

    def vectors(self, texts: Sequence[str], library: Library) -> Floats:
        """Texts by features."""
        counts = library.counts(self.features, texts)
        matrix = self.vocabulary.matrix(counts, shares=False)
        self._to_excess(matrix, counts)
        matrix -= self._mean
        return self._to_directions(matrix)

    def _to_excess(self, matrix: Floats, counts: Sequence[Counts]) -> None:
        """Plain root frequencies would make all short texts alike: they lack the same features."""
        for row, text in zip(matrix, counts, strict=True):
            np.sqrt(row, out=row)
            row -= expected_root(self._rates * text.length).take(self._rate_of)
            row /= max(text.length, 1) ** 0.5

    def _to_directions(self, matrix: Floats) -> Floats:
        for row in matrix:
            row *= self._weights
            row *= _STEPS_LONG / (np.sqrt(np.square(row).sum()) or 1)
            np.rint(row, out=row)
            row *= _STEP
        return matrix


def cosines(some: Floats, others: Floats) -> Floats:
    """From two arrays of texts by features to texts by texts."""
    return (some @ others.T).astype(float)


def expected_root(mean: Floats) -> Floats:
    """The mean square root of a Poisson count, to within half a percent."""
    root: Floats = mean / np.sqrt(mean + 0.25 + 0.75 * np.exp(-0.58 * mean))
    return root
