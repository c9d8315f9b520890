"""ASGALF: Khonji and Iraqi 2014. General Impostors with a graded score and very many features."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Offset, Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Flags, Floats
from whosehand.features.function_words import LOWER_CASE_WORDS, listed_words, widespread_words
from whosehand.features.library import Library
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
from whosehand.verifiers.gi import answered, ratios
from whosehand.verifiers.kernels.resampling import Resampler

_BATCH_VALUES = 2**27  # texts times features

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


class Asgalf(Verifier, frozen=True):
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

    @property
    def resources(self) -> dict[str, str]:
        return {"tagger": Tagger.find(self.pos).release} if self.pos else {}

    @property
    def language(self) -> str | None:
        return Tagger.find(self.pos).language if self.pos else None

    def fit(self, pool: Pool, library: Library, seed: int) -> Scorer:
        frequent = [
            FeatureSet(stream, 1, self.longest, at_least=self.threshold)
            for stream in self._streams(pool, library)
        ]
        library.prepare(frequent, pool.texts)
        families = {}
        for features in frequent:
            vocabulary = Vocabulary.union(library.counts(features, pool.texts))
            families[FeatureSet(features.stream, 1, self.longest, within=vocabulary)] = vocabulary
        library.prepare([*families, LOWER_CASE_WORDS], pool.texts)
        vectors = (_vectors(families, [text], library)[0] for text in pool.texts)
        return _Scorer(families, Resampler(vectors, self.rounds, self.impostors, self.share, seed))

    def untrained(self) -> Calibration | None:
        if self.offset == "pool":
            return None
        return Offset(PAPER_OFFSETS[self.offset] if isinstance(self.offset, str) else self.offset)

    def train(self, scores: Scores, truth: Flags) -> Calibration:
        return Offset.fit(scores.raw, truth)

    def _streams(self, pool: Pool, library: Library) -> list[Stream]:
        if self.function_words:
            function_words = listed_words(self.function_words)
        else:
            function_words = widespread_words(pool.texts, library, 200)
        streams = [Characters(), Words(), FunctionWords(function_words), Shapes()]
        if self.pos:
            tagger = Tagger.find(self.pos)
            streams += [PartsOfSpeech(tagger), PartsOfSpeech(tagger, with_words=True)]
        return streams


class _Scorer(Scorer):
    def __init__(self, families: dict[FeatureSet, Vocabulary], resampler: Resampler) -> None:
        self.families, self.resampler = families, resampler
        self.feature_sets = [*families, LOWER_CASE_WORDS]
        # A pool of novels gives millions of features.
        self.most_texts = _BATCH_VALUES // resampler.drawn_features.shape[1]

    def score(self, batch: Batch) -> Scores:
        texts = self.resampler.compare(_vectors(self.families, batch.texts, batch.library))
        # Summed round by round: a mean along another axis would add in another order.
        total = sum(ratios(batch, texts, self.resampler))
        mean = batch.mean_over_known(np.asarray(total) / len(self.resampler.drawn_features))
        return answered(batch, texts, mean)


def _vectors(
    families: dict[FeatureSet, Vocabulary], texts: Sequence[str], library: Library
) -> Floats:
    """Texts by features: each family's relative frequencies, then body richness."""
    library.prepare([*families, LOWER_CASE_WORDS], texts)
    edges = np.cumsum([len(vocabulary) for vocabulary in families.values()])
    vectors = np.zeros((len(texts), edges[-1] + 1), np.float32)
    *blocks, richness = np.hsplit(vectors, edges)
    for (family, vocabulary), block in zip(families.items(), blocks, strict=True):
        vocabulary.matrix(library.counts(family, texts), zeros=block)
    words = library.counts(LOWER_CASE_WORDS, texts)
    richness[:, 0] = [len(text.keys) / max(text.length, 1) for text in words]
    return vectors
