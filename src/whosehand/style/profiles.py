"""Texts as rows of counts, in five views of style."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Integers
from whosehand.features.function_words import widespread_words
from whosehand.features.library import Library
from whosehand.features.masks import Masked, Respaced, Skeleton
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import KEPT_WORDS


class Outline(NamedTuple):
    """What a view counts, about how many features it keeps, how far it favours widespread ones,
    and its share of the say."""

    features: FeatureSet
    size: int
    favour: float
    share: float


def outlines(kept: Vocabulary) -> dict[str, Outline]:
    """The views by name, for texts that are folded already. Masking leaves the `kept` words."""
    return {
        "short runs of characters": Outline(FeatureSet(Respaced(), 1, 3), 10_000, 0.15, 0.36),
        "runs of four characters": Outline(FeatureSet(Respaced(), 4, 4), 15_000, 0.15, 0.24),
        "words": Outline(FeatureSet(Tokens()), 8_000, 0.25, 0.21),
        "phrases with topics masked": Outline(FeatureSet(Masked(kept), 1, 3), 5_000, 0.5, 0.16),
        "punctuation": Outline(FeatureSet(Skeleton(), 1, 4), 500, 0.5, 0.03),
    }


class Table(NamedTuple):
    """One view of some texts: `counts` is texts by features, `lengths` their symbols."""

    counts: Integers
    lengths: Integers

    def rows(self, rows: Integers) -> "Table":
        return Table(self.counts[rows], self.lengths[rows])


class Listing(NamedTuple):
    """A view's features. The vocabulary has every one that `fewest` pool texts hold.

    So whichever part of the pool applies that threshold gets just the features that it would
    have chosen alone, and the authors who were left out have no say.
    """

    outline: Outline
    vocabulary: Vocabulary
    fewest: int


class Profiles:
    """The features that a pool offers, and the pool's own counts of them."""

    def __init__(self, pool: Sequence[str], library: Library) -> None:
        declared = outlines(widespread_words(pool, library, KEPT_WORDS))
        library.prepare([outline.features for outline in declared.values()], pool)
        self.views = {name: _listing(each, pool, library) for name, each in declared.items()}
        self.pool = self.tables(pool, library)

    def tables(self, texts: Sequence[str], library: Library) -> list[Table]:
        """One for each view. The texts are passages, so their counts fit 16 bits."""
        library.prepare([view.outline.features for view in self.views.values()], texts)
        tables = []
        for outline, vocabulary, _ in self.views.values():
            counts = library.counts(outline.features, texts)
            matrix = vocabulary.matrix(counts, shares=False).astype(np.uint16)
            tables.append(Table(matrix, np.array([max(text.length, 1) for text in counts])))
        return tables


def _listing(outline: Outline, pool: Sequence[str], library: Library) -> Listing:
    held = [text.keys for text in library.counts(outline.features, pool)]
    keys, holders = np.unique(np.concatenate(held), return_counts=True)
    fewest = max(2, int(np.sort(holders)[-outline.size]) if len(keys) > outline.size else 0)
    return Listing(outline, Vocabulary(keys[holders >= fewest]), fewest)
