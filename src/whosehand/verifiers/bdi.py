"""Bootstrap distance impostors: Nagy 2024. It keeps by how much each round was won or lost."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Scorer, Share, Size, Verifier
from whosehand.verifiers.gi import ties_broken
from whosehand.verifiers.kernels.resampling import ABSENT, Resampler, Similarities
from whosehand.verifiers.kernels.space import ScaledSpace, SpaceScorer


class BootstrapDistanceImpostors(Verifier, frozen=True):
    """How often the nearest known texts are nearer to the questioned one than any impostors."""

    name = "bdi"
    n: Order = 4
    size: Size = 10_000
    rounds: Rounds = 100
    impostors: Impostors = 30
    share: Share = 1 / 3
    ranks: Annotated[int, Meta(ge=1, le=100, description="Nearest texts of each side compared")] = 3

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        features = FeatureSet(WeightedCharacters(), self.n, self.n, folded=True)
        space = ScaledSpace.fit(features, self.size, pool, library)
        resampler = Resampler(space, self.rounds, self.impostors, self.share, seed)
        return _Scorer(space, resampler, self.ranks)

    def graded(self, scores: Scores) -> Scores:
        return ties_broken(scores, self.rounds)

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        """Each round's gap in minmax distance; above 0 it favours the known author."""
        return {"gaps": scores.details}


@dataclass
class _Scorer(SpaceScorer):
    resampler: Resampler
    ranks: int

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        gaps = np.vstack([self._gaps(batch, texts) for texts in self.resampler.compare(vectors)])
        return Scores((gaps > 0).mean(axis=0), gaps.T)

    def _gaps(self, batch: Batch, texts: Similarities) -> Floats:
        """Rounds by trials."""
        impostors = self._highest(texts.to_impostors(batch.questioned, texts.draw(batch.allowed)))
        known = self._highest(_known(texts, batch))
        # First is set against first, second against second, as far as both sides reach.
        gaps, weights = np.zeros((2, *known[0].shape))
        for rank, (own, other) in enumerate(zip(known, impostors, strict=False), 1):
            weight = (np.minimum(own, other) > ABSENT) / rank
            gaps += weight * (own - other)
            weights += weight
        return np.asarray(gaps / weights)

    def _highest(self, layers: Iterable[Floats]) -> list[Floats]:
        """Cell by cell the highest values of some layers, in falling order."""
        highest: list[Floats] = []
        for layer in layers:
            for rank, so_far in enumerate(highest):
                highest[rank], layer = np.maximum(so_far, layer), np.minimum(so_far, layer)
            highest = [*highest, layer][: self.ranks]
        return highest


def _known(texts: Similarities, batch: Batch) -> Iterator[Floats]:
    """Rounds by trials: the similarity to the first known text, then to the second, or ABSENT."""
    pairs = texts.between(batch.pair_questioned, batch.pair_known)
    for place in range(batch.known_counts.max()):
        similarities = pairs.take(batch.first_pairs + place, axis=1, mode="clip")
        yield np.where(place < batch.known_counts, similarities, ABSENT)
