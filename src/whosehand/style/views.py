"""Views of style: texts as directions, so that a product of two is their cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import Counts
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


@dataclass(frozen=True)
class View:
    """How far a text's counts stray from what the fitted texts' rates predict at its length.

    Each array has a value for every feature. `holders` is how many fitted texts have it.
    """

    features: FeatureSet
    vocabulary: Vocabulary
    holders: Integers
    rates: Floats
    mean: Floats
    weights: Floats

    @classmethod
    def fit(cls, outline: Outline, texts: Sequence[Counts]) -> tuple[Self, Floats]:
        """The view, and the texts' own directions in it."""
        vocabulary = Vocabulary.most_widespread(texts, outline.size)
        matrix = vocabulary.matrix(texts, shares=False)
        rates = matrix.sum(axis=0) / max(sum(text.length for text in texts), 1)
        holders = np.count_nonzero(matrix, axis=0)
        _to_excess(matrix, texts, rates)
        mean = matrix.mean(axis=0)
        matrix -= mean
        spread = np.sqrt(np.einsum("tf,tf->f", matrix, matrix) / len(matrix))
        # A feature of one text alone says nothing about any two.
        favour = (holders - 1).astype(np.float32) ** outline.favour
        weights = np.divide(favour, spread, np.zeros_like(spread), where=spread > _NOISE)
        view = cls(outline.features, vocabulary, holders, rates, mean, weights)
        return view, _to_directions(matrix, weights)

    def place(self, texts: Sequence[Counts]) -> Floats:
        """Texts by features."""
        matrix = self.vocabulary.matrix(texts, shares=False)
        _to_excess(matrix, texts, self.rates)
        matrix -= self.mean
        return _to_directions(matrix, self.weights)


def _to_excess(matrix: Floats, texts: Sequence[Counts], rates: Floats) -> None:
    """Plain root frequencies would make all short texts alike: they lack the same features."""
    distinct, rate_of = np.unique(rates, return_inverse=True)
    for row, text in zip(matrix, texts, strict=True):
        np.sqrt(row, out=row)
        row -= expected_root(distinct * text.length).take(rate_of)
        row /= max(text.length, 1) ** 0.5


def _to_directions(matrix: Floats, weights: Floats) -> Floats:
    for row in matrix:
        row *= weights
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
