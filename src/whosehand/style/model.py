"""The one style model: fit it on texts, place texts in it, and compare them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts
from whosehand.features.function_words import widespread_words
from whosehand.features.sets import FeatureSet
from whosehand.features.tables import CountTable
from whosehand.features.threads import in_threads
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.views import KEPT_WORDS, SHARES, View, ViewSpec, cosines

Specs = Callable[[Vocabulary], Mapping[str, ViewSpec]]
Placed = list[Floats]  # for each view, texts by features; every row is about 1 long


@dataclass(frozen=True)
class StyleModel:
    views: Mapping[str, View]

    @classmethod
    def fit(cls, texts: Sequence[str], library: CountCache, specs: Specs) -> tuple[Self, Placed]:
        """The model of some texts, given by digest, and their own places in it."""
        declared = specs(widespread_words(texts, library, KEPT_WORDS))
        library.prepare([spec.features for spec in declared.values()], texts)

        def fitted(given: tuple[ViewSpec, Sequence[Counts]]) -> tuple[View, Floats]:
            spec, counts = given
            vocabulary = Vocabulary.most_widespread(counts, spec.size, spec.longest)
            return View.fit(spec, vocabulary, CountTable.of(vocabulary, counts))

        counted = [(spec, library.counts(spec.features, texts)) for spec in declared.values()]
        views, placed = zip(*in_threads(fitted, counted), strict=True)
        return cls(dict(zip(declared, views, strict=True))), list(placed)

    @property
    def feature_sets(self) -> list[FeatureSet]:
        return [view.features for view in self.views.values()]

    def place(self, texts: Sequence[str], library: CountCache) -> Placed:
        library.prepare(self.feature_sets, texts)
        counted = [(view, library.counts(view.features, texts)) for view in self.views.values()]
        return in_threads(lambda given: View.place(*given), counted)


def compare(some: Placed, others: Placed) -> Floats:
    """Views by some texts by the others: their cosines."""
    return np.array([cosines(*pair) for pair in zip(some, others, strict=True)])


def mixed(some: Placed, others: Placed) -> Floats:
    """Some texts by the others: one cosine for the views of `SHARES`."""
    views = zip(SHARES.values(), some, others, strict=True)
    return np.asarray(sum(share * cosines(one, other) for share, one, other in views))
