"""VEBAV: Halvani and Steinebach 2014. Is the questioned text as near as the known chunks are?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import Counts
from whosehand.features.named import FeatureName, named_features
from whosehand.features.sets import FeatureSet
from whosehand.verifiers.base import Order, Scorer, Verifier
from whosehand.verifiers.kernels.distances import Distance, distances

_LONG_TEXT = 15_000


class Vebav(Verifier, frozen=True):
    """Whether the questioned text lies as near to a chunk of the known texts as the others do."""

    name = "vebav"
    uses_pool = False
    uses_seed = False
    features: Annotated[FeatureName, Meta(description="Feature set of the paper")] = "F12"
    n: Order = 3
    k: Annotated[int, Meta(ge=1, description="Length of prefixes and suffixes")] = 3
    chunks: Annotated[
        Annotated[int, Meta(ge=2, le=1000)] | Literal["auto"],
        Meta(description="Chunks of the known texts; auto is 5 past 15,000 characters, else 3"),
    ] = "auto"
    normalisation: Annotated[
        Literal["characters", "features", "shared"],
        Meta(description="Divide counts by the text's characters, features or shared features"),
    ] = "characters"
    representative: Annotated[
        Annotated[int, Meta(ge=1)] | Literal["outlier"],
        Meta(description="The chunk least like the others, or a chunk's number"),
    ] = "outlier"
    distance: Annotated[Distance, Meta(description="Distance between vectors")] = "minkowski"
    power: Annotated[float, Meta(ge=0.05, le=100, description="Minkowski power")] = 0.6
    weight: Annotated[float, Meta(ge=0, le=100, description="Standard deviations allowed")] = 1.0
    epsilon: Annotated[float, Meta(ge=0, le=1e9, description="Gap left unanswered")] = 0.001

    def __post_init__(self) -> None:
        fewest = 3 if self.chunks == "auto" else self.chunks
        if self.representative != "outlier" and self.representative > fewest:
            raise ValueError(f"the representative must be one of the first {fewest} chunks")

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        return _Scorer(self, list(named_features(self.features, self.n, self.k).values()))

    def untrained(self) -> Calibration:
        return Calibration()


class _Comparisons(NamedTuple):
    """Every trial's representative beside each of its chunks and then its questioned text."""

    representative: Floats
    other: Floats
    starts: Integers  # of each vector, in the two arrays above
    sizes: Integers  # vectors of each trial
    trials: Integers  # those with any shared feature


@dataclass
class _Scorer(Scorer):
    settings: Vebav
    parts: Sequence[FeatureSet]

    def fetch(self, trials: Sequence[Trial], library: CountCache) -> None:
        for part in self.parts:
            library.fetch(part, self._every_text(trials, library))

    def score(self, batch: Batch) -> Scores:
        settings = self.settings
        shape = settings.chunks, settings.normalisation, settings.representative
        key = tuple(batch.trials), *self.parts, *shape
        pairs = batch.library.memo(key, lambda: self._compare(batch))
        scores = np.full(len(batch.trials), np.nan)
        if not len(pairs.trials):
            return Scores.plain(scores)
        found = distances(settings.distance, *pairs[:3], settings.power)
        ends = pairs.sizes.cumsum()
        for size in np.unique(pairs.sizes):
            alike = pairs.sizes == size
            table = found[ends[alike, None] - size + np.arange(size)]
            scores[pairs.trials[alike]] = self._decide(table[:, :-1], table[:, -1])
        return Scores.plain(scores)

    def _decide(self, to_chunks: Floats, to_questioned: Floats) -> Floats:
        limit = to_chunks.mean(axis=1) + self.settings.weight * to_chunks.std(axis=1)
        gap = np.abs(limit - to_questioned)
        decided = (gap >= self.settings.epsilon) & (gap > 0)
        scores = np.full(len(gap), 0.5)
        np.divide(limit, limit + to_questioned, out=scores, where=decided)
        return scores

    def _compare(self, batch: Batch) -> _Comparisons:
        library = batch.library
        library.prepare(self.parts, self._every_text(batch.trials, library))
        vectors = [self._vectors(trial, library) for trial in batch.trials]
        trials = np.flatnonzero([matrix.size for matrix in vectors])
        kept = [vectors[trial] for trial in trials]
        widths = np.array([matrix.shape[1] for matrix in kept for _ in matrix], int)
        representatives = [np.tile(self._representative(each[:-1]), len(each)) for each in kept]
        return _Comparisons(
            np.concatenate([[], *representatives]),
            np.concatenate([[], *(matrix.ravel() for matrix in kept)]),
            widths.cumsum() - widths,
            np.array([len(matrix) for matrix in kept]),
            trials,
        )

    def _vectors(self, trial: Trial, library: CountCache) -> Floats:
        """The chunks and then the questioned text, by the features that all of them have."""
        texts = self._texts(trial, library)
        counts = [library.counts(part, texts) for part in self.parts]
        shared = np.hstack([_shared(part) for part in counts])
        match self.settings.normalisation:
            case "characters":
                lengths = np.array([len(library.texts[text]) for text in texts])
            case "features":
                lengths = np.sum([[text.values.sum() for text in part] for part in counts], axis=0)
            case "shared":
                lengths = shared.sum(axis=1)
        vectors: Floats = shared / lengths.clip(min=1)[:, None]
        return vectors

    def _representative(self, chunks: Floats) -> Floats:
        if self.settings.representative != "outlier":
            return np.asarray(chunks[self.settings.representative - 1])
        unit = chunks / np.sqrt((chunks**2).sum(axis=1, keepdims=True))
        summed_cosines = (unit * unit.sum(axis=0)).sum(axis=1)
        # Rounded, so that a true tie goes to the first and not to the last bit.
        return np.asarray(chunks[summed_cosines.round(12).argmin()])

    def _texts(self, trial: Trial, library: CountCache) -> list[str]:
        number = self.settings.chunks
        if number == "auto":
            length = sum(len(library.texts[known]) + 1 for known in trial.known) - 1
            number = 5 if length > _LONG_TEXT else 3
        return [*library.chunks(trial.known, number), trial.questioned]

    def _every_text(self, trials: Sequence[Trial], library: CountCache) -> list[str]:
        return library.memo(
            (tuple(trials), self.settings.chunks),
            lambda: [text for trial in trials for text in self._texts(trial, library)],
        )


def _shared(texts: Sequence[Counts]) -> Integers:
    """Texts by the features that every one of them has: the counts."""
    keys = np.sort(np.concatenate([text.keys for text in texts]))
    last = len(texts) - 1
    shared = keys[last:][keys[last:] == keys[: max(len(keys) - last, 0)]]
    return np.array([text.values.take(text.keys.searchsorted(shared)) for text in texts])
