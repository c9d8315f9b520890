"""N-gram tracing: Grieve et al. 2019, with the phi coefficient of Nini 2023."""

from dataclasses import dataclass
from math import nan, sqrt
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Keys
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens, WeightedCharacters
from whosehand.features.vocabulary import Vocabulary
from whosehand.verifiers.base import Order, Scorer, Verifier


class Tracing(Verifier, frozen=True):
    """How many of the questioned text's long n-grams turn up in the known texts at all."""

    name = "tracing"
    uses_seed = False
    n: Order = 9
    unit: Annotated[
        Literal["characters", "tokens"], Meta(description="What the n-grams are made of")
    ] = "characters"
    coefficient: Annotated[
        Literal["share", "phi"], Meta(description="The share found, or phi over the pool's n-grams")
    ] = "share"
    # Joined texts hold more n-grams, so that their number would pass for likeness when centring.
    known: Annotated[
        Literal["each", "joined"],
        Meta(description="Average over the known texts, or search them as one; then train it"),
    ] = "each"

    @property
    def uses_pool(self) -> bool:  # type: ignore[override]
        return self.coefficient == "phi"

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        stream = WeightedCharacters() if self.unit == "characters" else Tokens()
        features = FeatureSet(stream, self.n, self.n, folded=True)
        in_pool = Vocabulary.union(library.counts(features, pool.texts)) if self.uses_pool else None
        return _Scorer(features, in_pool, self.known == "joined")


@dataclass
class _Scorer(Scorer):
    features: FeatureSet
    in_pool: Vocabulary | None
    joined: bool

    def __post_init__(self) -> None:
        self.feature_sets = [self.features]

    def score(self, batch: Batch) -> Scores:
        sets = [counts.keys for counts in batch.library.counts(self.features, batch.texts)]
        if self.joined:
            sides = zip(batch.questioned, batch.known_by_trial(), strict=True)
            raw = np.array(
                [self._trace(sets[q], _union(*(sets[k] for k in ks))) for q, ks in sides]
            )
        else:
            pairs = zip(batch.pair_questioned, batch.pair_known, strict=True)
            raw = batch.mean_over_known(np.array([self._trace(sets[q], sets[k]) for q, k in pairs]))
        return Scores.plain(raw)

    def _trace(self, questioned: Keys, known: Keys) -> float:
        if not len(questioned):
            return nan
        either = _union(questioned, known)
        both = len(questioned) + len(known) - len(either)
        if self.in_pool is None:
            return both / len(questioned)
        universe = len(self.in_pool) + int(np.count_nonzero(~self.in_pool.contains(either)))
        return _phi(both, len(questioned), len(known), universe)


def _union(*sets: Keys) -> Keys:
    return Counts.tally(np.concatenate(sets), 0).keys


def _phi(both: int, left: int, right: int, universe: int) -> float:
    """The correlation between being in one set and being in the other, from their sizes."""
    spread = sqrt(left * right * (universe - left) * (universe - right))
    return (both * universe - left * right) / spread if spread else 0.0
