"""Views of style: texts as directions, so that a product of two is their cosine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import LONGEST_NGRAM, Counts
from whosehand.features.masks import Masked, Respaced, Skeleton
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Characters, Tokens
from whosehand.features.tables import CountTable
from whosehand.features.vocabulary import Vocabulary

TYPED = "characters as typed"
CHARACTERS = "character 4-grams"
PHRASES = "words and pairs"
MASKED = "masked phrases"
PUNCTUATION = "punctuation"

KEPT_WORDS = 100
WORDS = FeatureSet(Tokens(), folded=True)

# Vectors are whole multiples of STEP and shorter than 1. Every sum in a product of two then
# fits a float32 exactly, so a cosine does not depend on how BLAS divides the work.
STEP = 2.0**-12
_STEPS_LONG = 4000
_ROWS_AT_ONCE = 32  # their expected counts stay in the processor's cache
_ROUNDER = np.float32(1.5 * 2**23 * STEP)
_NOISE = 1e-6  # a spread this small is the rounding of a feature that never varies


def feature_sets(kept: Vocabulary) -> dict[str, FeatureSet]:
    """What every view counts. `kept` are the words that masking leaves.

    Background files hold these sets' keys, so a change here makes those files unusable.
    """
    return {
        TYPED: FeatureSet(Characters(), 1, 3, folded=True),
        CHARACTERS: FeatureSet(Respaced(), 4, 4, folded=True),
        PHRASES: FeatureSet(Tokens(), 1, 2, folded=True),
        MASKED: FeatureSet(Masked(kept), 1, 3, folded=True),
        PUNCTUATION: FeatureSet(Skeleton(), 1, 5, folded=True),
    }


class ViewSpec(NamedTuple):
    """A view keeps the `size` most widespread n-grams of a set, up to the `longest` order.

    A feature weighs by its document frequency to the power of `exponent`.
    """

    features: FeatureSet
    size: int
    exponent: float
    longest: int = LONGEST_NGRAM


# Each view's weight where one cosine stands for all.
SHARES = {CHARACTERS: 0.35, PHRASES: 0.38, MASKED: 0.22, PUNCTUATION: 0.05}


def collection_views(kept: Vocabulary) -> dict[str, ViewSpec]:
    """The views of `SHARES`. None of them sees how a text spaces its punctuation."""
    sets = feature_sets(kept)
    sizes = {CHARACTERS: 15_000, PHRASES: 20_000, MASKED: 10_000, PUNCTUATION: 1_500}
    return {name: ViewSpec(sets[name], sizes[name], 0.25) for name in SHARES}


FUSION_VIEWS = CHARACTERS, PHRASES, "common words", MASKED, PUNCTUATION


def fusion_views(kept: Vocabulary) -> dict[str, ViewSpec]:
    """Fusion's views, of the same counts. It reads each alone, so grammar gets a narrower view."""
    characters, phrases, masked, punctuation = collection_views(kept).values()
    narrower = (
        ViewSpec(phrases.features, 300, 0.5, longest=1),
        ViewSpec(masked.features, 5_000, 0.5),
        ViewSpec(punctuation.features, 500, 0.5, longest=4),
    )
    return dict(zip(FUSION_VIEWS, (characters, phrases, *narrower), strict=True))


@dataclass(frozen=True)
class View:
    """How far a text's counts stray from what the fitted texts' rates predict at its length.

    Each array has a value for every feature.
    """

    features: FeatureSet
    vocabulary: Vocabulary
    document_frequencies: Integers
    rates: Floats
    mean: Floats
    weights: Floats

    @classmethod
    def fit(cls, spec: ViewSpec, vocabulary: Vocabulary, table: CountTable) -> tuple[Self, Floats]:
        """The view, and the texts' own directions in it, which take the place of their counts."""
        rates = table.counts.sum(axis=0) / max(int(table.lengths.sum()), 1)
        document_frequencies, nothing = np.count_nonzero(table.counts, axis=0), np.zeros_like(rates)
        view = cls(spec.features, vocabulary, document_frequencies, rates, nothing, nothing)
        excess = view.excess(table)
        mean = excess.mean(axis=0)
        excess -= mean
        spread = np.sqrt(np.einsum("tf,tf->f", excess, excess) / len(excess))
        # A feature of one text alone says nothing about any two.
        emphasis = (document_frequencies - 1).clip(min=0).astype(np.float32) ** spec.exponent
        weights = np.divide(emphasis, spread, np.zeros_like(spread), where=spread > _NOISE)
        to_directions(excess, weights)
        return replace(view, mean=mean, weights=weights), excess

    def place(self, texts: Sequence[Counts]) -> Floats:
        """Texts by features."""
        return self.directions(CountTable.of(self.vocabulary, texts))[0]

    def directions(self, table: CountTable) -> tuple[Floats, Floats]:
        """The texts' directions, which overwrite the counts; and their lengths before scaling."""
        excess = self.excess(table)
        return excess, to_directions(excess, self.weights)

    def excess(self, table: CountTable) -> Floats:
        """Overwrites the counts. Plain root frequencies would make all short texts alike."""
        rates, rate_of = self._distinct_rates
        parts = np.split(table.lengths, range(_ROWS_AT_ONCE, len(table.lengths), _ROWS_AT_ONCE))
        means = (np.outer(lengths, rates).astype(np.float32) for lengths in parts)
        expected = chain.from_iterable(map(expected_root, means))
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


def label_means(labels: Integers, dtype: type = float) -> Floats:
    """Labels by rows: multiplying by it averages each label's rows."""
    members = labels == np.arange(labels.max() + 1)[:, None]
    return np.asarray(members / members.sum(axis=1, keepdims=True), dtype)


def expected_root(mean: Floats) -> Floats:
    """The mean square root of a Poisson count, to within half a percent."""
    root: Floats = mean / np.sqrt(mean + 0.25 + 0.75 * np.exp(-0.58 * mean))
    return root
