"""Ranking-based impostors: Potha and Stamatatos 2017. Only the nearest impostors compete."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Scorer, Share, Size, Verifier
from whosehand.verifiers.kernels.resampling import ABSENT, Resampler, Similarities
from whosehand.verifiers.kernels.space import ScaledSpace, SpaceScorer


class RankingImpostors(Verifier, frozen=True):
    """How high a known text ranks, seen from the questioned one, among the impostors like it."""

    name = "rbi"
    n: Order = 5
    size: Size = 1500
    nearest: Annotated[int, Meta(ge=1, description="Impostors kept for each known text")] = 300
    rounds: Rounds = 60
    impostors: Impostors = 30
    share: Share = 0.5

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        features = FeatureSet(WeightedCharacters(), self.n, self.n, folded=True)
        space = ScaledSpace.fit(features, self.size, pool, library)
        resampler = Resampler(space, self.rounds, self.impostors, self.share, seed, self.nearest)
        return _Scorer(space, resampler, Resampler(space, 1, len(pool), 1, seed), self.nearest)


@dataclass
class _Scorer(SpaceScorer):
    resampler: Resampler
    survey: Resampler  # one round, with every feature and every impostor
    nearest: int

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        shortlists = self._shortlists(batch, vectors)

        def reciprocal_ranks(texts: Similarities) -> Floats:
            known = texts.between(batch.pair_questioned, batch.pair_known)
            ranks = np.ones(known.shape)
            for impostor in texts.to_impostors(batch.pair_questioned, texts.draw(shortlists)):
                ranks += impostor >= known
            return 1 / ranks

        return Scores.plain(batch.mean_over_known(self.resampler.mean(vectors, reciprocal_ranks)))

    def _shortlists(self, batch: Batch, vectors: Floats) -> Flags:
        """Pairs by pool texts: of the allowed impostors, those nearest to the known text."""
        allowed = batch.allowed[batch.pair_trial]
        if allowed.shape[1] <= self.nearest:
            return allowed
        (texts,) = self.survey.compare(vectors.copy())
        everyone = np.ones((allowed.shape[1], 1, 1), bool)
        by_slot = np.vstack([*texts.to_impostors(batch.pair_known, everyone)])
        similarities = np.where(allowed, by_slot[texts.block.order[:, 0].argsort()].T, ABSENT)
        farther = np.argsort(-similarities, axis=1, kind="stable")[:, self.nearest :]
        np.put_along_axis(allowed, farther, False, axis=1)
        return allowed
