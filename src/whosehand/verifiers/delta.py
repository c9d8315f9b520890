"""Delta: Burrows 2002, and its cosine form, Smith and Aldridge 2011."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.verifiers.base import Scorer, Size, Verifier
from whosehand.verifiers.kernels.space import ScaledSpace, SpaceScorer

_PAIRS_AT_ONCE = 256


class Delta(Verifier, frozen=True):
    """How alike the texts are in using the commonest tokens more, or less, than the pool does."""

    name = "delta"
    uses_seed = False
    size: Size = 500
    distance: Annotated[
        Literal["cosine", "manhattan"], Meta(description="Between z-scores; Burrows used manhattan")
    ] = "cosine"
    punctuation: Annotated[bool, Meta(description="Count punctuation marks as tokens")] = True

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        features = FeatureSet(Tokens(marks=self.punctuation), folded=True)
        space = ScaledSpace.fit(features, self.size, pool, library)
        return _Scorer(space, space.mean, self.distance == "cosine")


@dataclass
class _Scorer(SpaceScorer):
    mean: Floats
    by_cosine: bool

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        """The cosine, or the Manhattan distance negated, averaged over the known texts."""
        z_scores = vectors - self.mean
        likeness = _cosine if self.by_cosine else _negative_manhattan
        pairs = np.column_stack([batch.pair_questioned, batch.pair_known])
        parts = np.array_split(pairs, -(-len(pairs) // _PAIRS_AT_ONCE))
        raw = batch.mean_over_known(np.concatenate([likeness(*z_scores[each.T]) for each in parts]))
        return Scores.plain(raw)


def _cosine(left: Floats, right: Floats) -> Floats:
    """Both are pairs by features."""
    norms = np.sqrt(np.square(left).sum(axis=1) * np.square(right).sum(axis=1))
    cosines: Floats = (left * right).sum(axis=1) / np.where(norms > 0, norms, 1)
    return cosines


def _negative_manhattan(left: Floats, right: Floats) -> Floats:
    distances: Floats = np.abs(left - right).mean(axis=1)
    return -distances
