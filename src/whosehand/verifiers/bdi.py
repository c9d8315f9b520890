"""Bootstrap distance impostors: Nagy 2024. It keeps by how much each round was won or lost."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Scorer, Share, Size, Verifier
from whosehand.verifiers.gi import answered
from whosehand.verifiers.kernels.resampling import Comparison, Resampler
from whosehand.verifiers.kernels.space import Space, SpaceScorer
from whosehand.verifiers.rbi import ABSENT, rivals


class BootstrapDistanceImpostors(Verifier, frozen=True):
    """How often the nearest known texts are nearer to the questioned one than any impostors."""

    name = "bdi"
    n: Order = 4
    size: Size = 10_000
    rounds: Rounds = 100
    impostors: Impostors = 30
    share: Share = 1 / 3
    ranks: Annotated[int, Meta(ge=1, le=100, description="Nearest texts of each side compared")] = 3

    def fit(self, pool: Pool, library: Library, seed: int) -> Scorer:
        features = FeatureSet(WeightedCharacters(), self.n, self.n, folded=True)
        space, vectors = Space.fit(features, self.size, pool, library)
        resampler = Resampler(vectors, self.rounds, self.impostors, self.share, seed)
        return _Scorer(space, resampler, self.ranks)

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        """Each round's gap in minmax distance; above 0 it favours the known author."""
        return {"gaps": scores.details}


@dataclass
class _Scorer(SpaceScorer):
    resampler: Resampler
    ranks: int

    def score(self, batch: Batch) -> Scores:
        texts = self.resampler.compare(self.space.vectors(batch))
        drawn = self.resampler.draw(batch.allowed)
        impostors = self._highest(rivals(texts, batch.questioned, drawn))
        known = self._highest(_known(texts, batch))
        # First is set against first, second against second, as far as both sides reach.
        gaps, weights = np.zeros((2, *known[0].shape))
        for rank, (own, other) in enumerate(zip(known, impostors, strict=False), 1):
            weight = (np.minimum(own, other) > ABSENT) / rank
            gaps += weight * (own - other)
            weights += weight
        gaps /= weights
        return Scores(answered(batch, texts, (gaps > 0).mean(axis=0)).raw, gaps.T)

    def _highest(self, layers: Iterable[Floats]) -> list[Floats]:
        """Cell by cell the highest values of some layers, in falling order."""
        highest: list[Floats] = []
        for layer in layers:
            for rank, held in enumerate(highest):
                highest[rank], layer = np.maximum(held, layer), np.minimum(held, layer)
            highest = [*highest, layer][: self.ranks]
        return highest


def _known(texts: Comparison, batch: Batch) -> Iterator[Floats]:
    """Rounds by trials: the similarity to the first known text, then to the second, or ABSENT."""
    pairs = texts.between(batch.pair_questioned, batch.pair_known)
    for place in range(batch.known_counts.max()):
        similarities = pairs.take(batch.first_pairs + place, axis=1, mode="clip")
        yield np.where(place < batch.known_counts, similarities, ABSENT)
