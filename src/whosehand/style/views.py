"""Views of style: texts as directions, so that a product of two is their cosine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import Counts
from whosehand.features.masks import Masked, Respaced, Skeleton
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters, Tokens
from whosehand.features.tables import CountTable
from whosehand.features.vocabulary import Vocabulary

PHRASES = "words and pairs"
VIEW_NAMES = "character 4-grams", PHRASES, "common words", "masked phrases", "punctuation"
KEPT_WORDS = 100
WORDS = FeatureSet(Tokens(), folded=True)

# Vectors are whole multiples of STEP and shorter than 1. Every sum in a product of two then
# fits a float32 exactly, so a cosine does not depend on how BLAS divides the work.
STEP = 2.0**-12
_STEPS_LONG = 4000
_ROUNDER = np.float32(1.5 * 2**23 * STEP)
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


def case_outlines(kept: Vocabulary) -> dict[str, Outline]:
    """The views of a case. They also see how a writer spaces punctuation, which corpora that
    were prepared for a competition do not keep."""
    return {
        "characters as typed": Outline(FeatureSet(Characters(), 1, 3, folded=True), 12_000, 0.3),
        "character 4-grams": Outline(FeatureSet(Respaced(), 4, 4, folded=True), 20_000, 0.3),
        PHRASES: Outline(FeatureSet(Tokens(), 1, 2, folded=True), 20_000, 0.4),
        "masked phrases": Outline(FeatureSet(Masked(kept), 1, 3, folded=True), 10_000, 0.4),
        "punctuation": Outline(FeatureSet(Skeleton(), 1, 5, folded=True), 1_500, 0.4),
    }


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
    def fit(
        cls, outline: Outline, vocabulary: Vocabulary, table: CountTable
    ) -> tuple[Self, Floats]:
        """The view, and the texts' own directions in it, which take the place of their counts."""
        rates = table.counts.sum(axis=0) / max(int(table.lengths.sum()), 1)
        holders, nothing = np.count_nonzero(table.counts, axis=0), np.zeros_like(rates)
        view = cls(outline.features, vocabulary, holders, rates, nothing, nothing)
        excess = view.excess(table)
        mean = excess.mean(axis=0)
        excess -= mean
        spread = np.sqrt(np.einsum("tf,tf->f", excess, excess) / len(excess))
        # A feature of one text alone says nothing about any two.
        favour = (holders - 1).clip(min=0).astype(np.float32) ** outline.favour
        weights = np.divide(favour, spread, np.zeros_like(spread), where=spread > _NOISE)
        to_directions(excess, weights)
        return replace(view, mean=mean, weights=weights), excess

    def place(self, texts: Sequence[Counts]) -> Floats:
        """Texts by features."""
        return self.directions(CountTable.of(self.vocabulary, texts))[0]

    def directions(self, table: CountTable) -> tuple[Floats, Floats]:
        """In the place of the counts; and how far out each text lay."""
        excess = self.excess(table)
        return excess, to_directions(excess, self.weights)

    def excess(self, table: CountTable) -> Floats:
        """In the place of the counts. Plain root frequencies would make all short texts alike."""
        rates, rate_of = self._distinct_rates
        expected = expected_root(np.outer(table.lengths, rates).astype(np.float32))
        for row, usual, length in zip(table.counts, expected, table.lengths, strict=True):
            np.sqrt(row, out=row)
            row -= usual.take(rate_of, mode="wrap")
            row *= np.float32(max(length, 1) ** -0.5)
            row -= self.mean
        return table.counts

    @cached_property
    def _distinct_rates(self) -> tuple[Floats, Integers]:
        return np.unique(self.rates, return_inverse=True)


def to_directions(matrix: Floats, weights: Floats | float = 1.0) -> Floats:
    """Weigh each row and scale it, in place, to a length of about 1. Gives the lengths it had."""
    sizes = np.empty(len(matrix))
    for at, row in enumerate(matrix):
        row *= weights
        sizes[at] = size = np.sqrt(np.einsum("f,f", row, row))
        row *= np.float32(_STEPS_LONG * STEP / (size or 1))
        # Adding this rounds a float32 to a whole number of steps.
        row += _ROUNDER
        row -= _ROUNDER
    return sizes


def cosines(some: Floats, others: Floats) -> Floats:
    """From two arrays of texts by features to texts by texts."""
    return (some @ others.T).astype(float)


def expected_root(mean: Floats) -> Floats:
    """The mean square root of a Poisson count, to within half a percent."""
    root: Floats = mean / np.sqrt(mean + 0.25 + 0.75 * np.exp(-0.58 * mean))
    return root
