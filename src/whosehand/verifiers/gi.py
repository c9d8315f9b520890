"""General Impostors: Koppel and Winter 2014, in the two-sided form of Seidman 2013."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import WeightedCharacters
from whosehand.verifiers.base import Impostors, Order, Rounds, Share, Size, Verifier
from whosehand.verifiers.kernels.resampling import Resampler, Similarities
from whosehand.verifiers.kernels.space import ScaledSpace, SpaceScorer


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

    def fit(self, pool: Pool, library: CountCache, seed: int) -> "ImpostorScorer":
        space = ScaledSpace.fit(
            FeatureSet(WeightedCharacters(), self.n, self.n), self.size, pool, library
        )
        resampler = Resampler(space, self.rounds, self.impostors, self.share, seed)
        return ImpostorScorer(space, resampler, self.sides == "two")

    def graded(self, scores: Scores) -> Scores:
        return ties_broken(scores, self.rounds)


@dataclass
class ImpostorScorer(SpaceScorer):
    resampler: Resampler
    two_sided: bool

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        """The share of rounds won. Beside it is the mean ratio to the average impostor."""

        def outcomes(texts: Similarities) -> Floats:
            found = ratios(batch, texts) if self.two_sided else _one_sided_ratios(batch, texts)
            found[:, 0] = found[:, 0] > 1
            return found

        means = self.resampler.mean(vectors, outcomes).T
        means = batch.mean_over_known(means) if self.two_sided else means
        return Scores(means[:, 0], means[:, 1:])


def ratios(batch: Batch, texts: Similarities) -> Floats:
    """Similarity squared, over each text's similarity to its impostors.

    Rounds by two by pairs: against the nearest impostor, and against the average one.
    """
    trials = np.arange(len(batch.trials))
    drawn = texts.draw(batch.allowed[np.concatenate([trials, batch.pair_trial])])
    rivals = texts.nearest_and_mean(np.concatenate([batch.questioned, batch.pair_known]), drawn)
    together = texts.between(batch.pair_questioned, batch.pair_known).astype(float)
    return _ratio(together**2, rivals[..., batch.pair_trial] * rivals[..., len(trials) :])


def _one_sided_ratios(batch: Batch, texts: Similarities) -> Floats:
    """Rounds by two by trials: the nearest known text, as the questioned one alone sees it."""
    known = batch.best_over_known(texts.between(batch.pair_questioned, batch.pair_known).T).T
    return _ratio(known, texts.nearest_and_mean(batch.questioned, texts.draw(batch.allowed)))


def _ratio(own: Floats, rivals: Floats) -> Floats:
    """If the similarity to the impostors is 0 or missing, the round is a tie."""
    return np.asarray(np.divide(own[:, None], rivals, np.ones_like(rivals), where=rivals > 0))


def ties_broken(scores: Scores, rounds: int) -> Scores:
    """Shares of rounds, with the mean of the details deciding between equal shares.

    Where a few authors wrote the pool, each text has a nearer impostor by its own author, and
    nearly every trial loses every round.
    """
    nudge = np.arctan(scores.details.sum(axis=1) / max(scores.details.shape[1], 1)) / (
        1000 * rounds
    )
    return Scores(scores.raw + nudge, scores.details)
