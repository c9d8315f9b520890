"""ASGALF: Khonji and Iraqi 2014. General Impostors with a graded score and very many features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Offset, Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import (
    Characters,
    FunctionWords,
    PartsOfSpeech,
    Shapes,
    Stream,
    Words,
)
from whosehand.features.tagging import Tagger
from whosehand.features.vocabulary import Vocabulary
from whosehand.verifiers.base import Impostors, Rounds, Scorer, Share, Verifier
from whosehand.verifiers.gi import ratios
from whosehand.verifiers.kernels.function_words import kept_words
from whosehand.verifiers.kernels.resampling import Resampler
from whosehand.verifiers.kernels.space import Row, Space, SpaceScorer

PAPER_OFFSETS = {
    "english-essays": -0.4585,
    "english-novels": -0.6295,
    "dutch-essays": -0.4385,
    "dutch-reviews": -0.2485,
    "spanish-articles": -0.478,
    "greek-articles": -0.566,
}
Preset = Literal[
    "pool",
    "english-essays",
    "english-novels",
    "dutch-essays",
    "dutch-reviews",
    "spanish-articles",
    "greek-articles",
]


class Asgalf(Verifier, frozen=True, dict=True):
    """The winner of PAN 2014: by how much the two texts are nearer than their impostors."""

    name = "asgalf"
    calibration_settings = ("offset",)
    rounds: Rounds = 50
    impostors: Impostors = 20
    share: Share = 0.4
    longest: Annotated[int, Meta(ge=1, le=15, description="Longest n-gram")] = 10
    threshold: Annotated[
        int, Meta(ge=2, description="Occurrences in one pool text that make a feature")
    ] = 5
    function_words: Annotated[
        tuple[str, ...], Meta(description="A word list, as @FILE; else the pool's 200 commonest")
    ] = ()
    pos: Annotated[str, Meta(description="spaCy model for POS features, by name or folder")] = ""
    offset: Annotated[
        Annotated[float, Meta(ge=-100, le=100)] | Preset,
        Meta(description="A number, a group of the paper, or pool to centre"),
    ] = "pool"

    @cached_property
    def tagger(self) -> Tagger | None:
        return Tagger.find(self.pos) if self.pos else None

    @property
    def resources(self) -> dict[str, str]:
        return {"tagger": self.tagger.release} if self.tagger else {}

    @property
    def language(self) -> str | None:
        return self.tagger.language if self.tagger else None

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        frequent = [
            FeatureSet(stream, 1, self.longest, at_least=self.threshold)
            for stream in self._streams(pool, library)
        ]
        library.prepare(frequent, pool.texts)
        families = {}
        for features in frequent:
            vocabulary = Vocabulary.union(library.counts(features, pool.texts))
            families[FeatureSet(features.stream, 1, self.longest, within=vocabulary)] = vocabulary
        space = _Families(families, pool, library)
        scorer = _Scorer(space, Resampler(space, self.rounds, self.impostors, self.share, seed))
        if self.tagger:
            scorer.first_batch = Scorer.first_batch  # tagging is slow
        return scorer

    def untrained(self) -> Calibration | None:
        if self.offset == "pool":
            return None
        return Offset(PAPER_OFFSETS[self.offset] if isinstance(self.offset, str) else self.offset)

    def train(self, scores: Scores, truth: Flags) -> Calibration:
        return Offset.fit(scores.raw, truth)

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        """How many features the pool gave, which the paper reports."""
        return {"features": scores.details[:, 0]}

    def _streams(self, pool: Pool, library: CountCache) -> list[Stream]:
        function_words = kept_words(self.function_words, 200, pool, library)
        streams = [Characters(), Words(), FunctionWords(function_words), Shapes()]
        if tagger := self.tagger:
            streams += [PartsOfSpeech(tagger), PartsOfSpeech(tagger, with_words=True)]
        return streams


class _Families(Space):
    """Each family's relative frequencies, then body richness."""

    def __init__(
        self, families: dict[FeatureSet, Vocabulary], pool: Pool, library: CountCache
    ) -> None:
        self._families, self.feature_sets = families, [*families, LOWER_CASE_WORDS]
        self.width = sum(map(len, families.values())) + 1
        self.pool = dict(zip(pool.texts, self.rows(pool.texts, library), strict=True))

    def rows(self, texts: Sequence[str], library: CountCache) -> Iterator[Row]:
        library.prepare(self.feature_sets, texts)
        by_family = [library.counts(features, texts) for features in self.feature_sets]
        firsts = list(accumulate(map(len, self._families.values()), initial=0))
        for *counts, words in zip(*by_family, strict=True):
            richness = np.array([len(words.keys) / max(words.length, 1)], np.float32)
            parts = [*map(Row.of, counts, self._families.values()), Row(np.array([0]), richness)]
            columns = [part.columns + first for part, first in zip(parts, firsts, strict=True)]
            yield Row(np.concatenate(columns), np.concatenate([part.values for part in parts]))


@dataclass
class _Scorer(SpaceScorer):
    resampler: Resampler

    def score_vectors(self, batch: Batch, vectors: Floats) -> Scores:
        by_pair = self.resampler.mean(vectors, lambda texts: ratios(batch, texts)[:, 0])
        features = np.full((len(batch.trials), 1), float(self.space.width))
        return Scores(batch.mean_over_known(by_pair), features)
