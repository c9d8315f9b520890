"""General Impostors: Koppel and Winter 2014, in the two-sided form of Seidman 2013."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Scorer, Share, Size, Verifier
from whosehand.verifiers.kernels.resampling import Comparison, Resampler
from whosehand.verifiers.kernels.space import Space, SpaceScorer


class GeneralImpostors(Verifier, frozen=True):
    """How often the two texts are nearer to each other than to random impostors."""

    name = "gi"
    n: Order = 4
    size: Size = 10_000
    rounds: Rounds = 100
    impostors: Impostors = 30
    share: Share = 0.5
    sides: Annotated[
        Literal["two", "one"], Meta(description="Compare from both texts, or the questioned alone")
    ] = "two"

    def fit(self, pool: Pool, library: Library, seed: int) -> Scorer:
        features = FeatureSet(WeightedCharacters(), self.n, self.n)
        space, vectors = Space.fit(features, self.size, pool, library)
        resampler = Resampler(vectors, self.rounds, self.impostors, self.share, seed)
        return ImpostorScorer(space, resampler, self.sides == "two")


@dataclass
class ImpostorScorer(SpaceScorer):
    resampler: Resampler
    two_sided: bool

    def score(self, batch: Batch) -> Scores:
        return self.score_vectors(batch, self.space.vectors(batch))

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        """`vectors` is the batch's texts by features."""
        texts = self.resampler.compare(vectors)
        if self.two_sided:
            wins = batch.mean_over_known((ratios(batch, texts, self.resampler) > 1).mean(axis=0))
        else:
            drawn = self.resampler.draw(batch.allowed)
            known = batch.best_over_known(texts.between(batch.pair_questioned, batch.pair_known).T)
            rivals = texts.nearest_impostor(batch.questioned, np.arange(len(batch.trials)), drawn)
            wins = (rivals < known.T).mean(axis=0)
        return answered(batch, texts, wins)


def answered(batch: Batch, texts: Comparison, raw: Floats) -> Scores:
    """No score where the questioned text has none of the features."""
    featureless = texts.empty[batch.questioned]
    return Scores.plain(np.where(featureless, np.nan, raw))


def ratios(batch: Batch, texts: Comparison, resampler: Resampler) -> Floats:
    """Rounds by pairs: similarity squared, over each text's similarity to its nearest impostor."""
    trials = np.arange(len(batch.trials))
    nearest = texts.nearest_impostor(
        np.concatenate([batch.questioned, batch.pair_known]),
        np.concatenate([trials, batch.pair_trial]),
        resampler.draw(batch.allowed),
    ).astype(float)
    rivals = nearest[:, batch.pair_trial] * nearest[:, len(trials) :]
    together = texts.between(batch.pair_questioned, batch.pair_known).astype(float) ** 2
    # With no impostor in sight, a round is a tie.
    return np.asarray(np.divide(together, rivals, np.ones_like(together), where=rivals > 0))
