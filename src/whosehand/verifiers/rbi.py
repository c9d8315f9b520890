"""Ranking-based impostors: Potha and Stamatatos 2017. Only the nearest impostors compete."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Scorer, Share, Size, Verifier
from whosehand.verifiers.gi import answered
from whosehand.verifiers.kernels.resampling import Comparison, Resampler
from whosehand.verifiers.kernels.space import Space, SpaceScorer

ABSENT = -1.0  # below every similarity


class RankingImpostors(Verifier, frozen=True):
    """How high a known text ranks, seen from the questioned one, among the impostors like it."""

    name = "rbi"
    n: Order = 5
    size: Size = 1500
    nearest: Annotated[int, Meta(ge=1, description="Impostors kept for each known text")] = 300
    rounds: Rounds = 60
    impostors: Impostors = 30
    share: Share = 0.5

    def fit(self, pool: Pool, library: Library, seed: int) -> Scorer:
        features = FeatureSet(WeightedCharacters(), self.n, self.n, folded=True)
        space, vectors = Space.fit(features, self.size, pool, library)
        resampler = Resampler(vectors, self.rounds, self.impostors, self.share, seed)
        return _Scorer(space, resampler, Resampler(vectors, 1, len(pool), 1, seed), self.nearest)


@dataclass
class _Scorer(SpaceScorer):
    resampler: Resampler
    survey: Resampler  # one round, with every feature and every impostor
    nearest: int

    def score(self, batch: Batch) -> Scores:
        vectors = self.space.vectors(batch)
        drawn = self.resampler.draw(self._shortlists(batch, vectors))
        texts = self.resampler.compare(vectors)
        known = texts.between(batch.pair_questioned, batch.pair_known)
        ranks = np.ones(known.shape)
        for impostor in rivals(texts, batch.pair_questioned, drawn):
            ranks += impostor >= known
        # Summed round by round: a mean along another axis would add in another order.
        raw = batch.mean_over_known(np.asarray(sum(1 / ranks)) / len(ranks))
        return answered(batch, texts, raw)

    def _shortlists(self, batch: Batch, vectors: Floats) -> Flags:
        """Pairs by pool texts: of the allowed impostors, those nearest to the known text."""
        allowed = batch.allowed[batch.pair_trial]
        if allowed.shape[1] <= self.nearest:
            return allowed
        everyone = np.ones((allowed.shape[1], 1, 1), bool)
        by_slot = np.vstack(
            [*self.survey.compare(vectors).to_impostors(batch.pair_known, everyone)]
        )
        similarities = np.where(allowed, by_slot[self.survey.order[:, 0].argsort()].T, ABSENT)
        farther = np.argsort(-similarities, axis=1, kind="stable")[:, self.nearest :]
        np.put_along_axis(allowed, farther, False, axis=1)
        return allowed


def rivals(texts: Comparison, questioned: Integers, drawn: Flags) -> Iterator[Floats]:
    """Slot by slot, rounds by rows: each row's text beside the impostor drawn for it, or ABSENT."""
    for similarities, met in zip(texts.to_impostors(questioned, drawn), drawn, strict=True):
        yield np.where(met, similarities, ABSENT)
