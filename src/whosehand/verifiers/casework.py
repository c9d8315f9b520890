"""The scorer of `verify` as a verifier, so that it can be measured like the rest."""

from collections import defaultdict
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags, Floats
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.features.library import Library
from whosehand.readers.languages import detect_language
from whosehand.style.background import SHIPPED, shipped
from whosehand.style.populations import MOST_AUTHORS, Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list
from whosehand.verifiers.base import Scorer, Verifier

_KEPT_MODELS = 4
_MOST_WORKS = 12


class Ratio(Calibration, frozen=True):
    """The raw score is a log10 likelihood ratio already."""

    label: ClassVar[str] = "the method's own likelihood ratio"

    def map(self, scores: Scores) -> Floats:
        return sigmoid(np.log(10) * scores.raw)


class Casework(Verifier, frozen=True):
    """The likelihood ratio of `verify`, with the pool as its reference."""

    name = "casework"
    version = 2
    uses_seed = False
    background: Annotated[
        bool, msgspec.Meta(description="Use the background, where the language has one")
    ] = True

    def fit(self, pool: Pool, library: Library, seed: int) -> "CaseworkScorer":
        return CaseworkScorer(self.background, pool, library)

    def untrained(self) -> Ratio:
        return Ratio()

    @property
    def resources(self) -> dict[str, str]:
        backgrounds = filter(None, map(shipped, SHIPPED if self.background else ()))
        return {f"{each.language} background": each.fingerprint for each in backgrounds}


class CaseworkScorer(Scorer):
    """A pool text with no label is taken for an author of its own.

    Texts with no labels add little to a background, so with one they are not used.
    """

    first_batch = 10_000

    def __init__(self, background: bool, pool: Pool, library: Library) -> None:
        self._background = background
        self._labelled = np.array([bool(own) for own in pool.authors], bool)
        self._works = [
            (authors[0] if authors else digest, fold(library.texts[digest]))
            for digest, authors in zip(pool.texts, pool.authors, strict=True)
        ]
        self._models: dict[object, Populations] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_models": {}}

    def score(self, batch: Batch) -> Scores:
        pairs = zip(batch.trials, batch.allowed, strict=True)
        return Scores.plain(np.array([self._ratio(*pair, batch.library) for pair in pairs]))

    def _ratio(self, trial: Trial, allowed: Flags, library: Library) -> float:
        known = sorted((fold(library.texts[digest]) for digest in trial.known), key=text_digest)
        language = detect_language(known[0])
        background, listed = shipped(language) if self._background else None, word_list(language)
        reference = self._reference(allowed & self._labelled if background else allowed)
        key = language, *map(tuple, reference)
        # The one used last goes to the end, and the one used longest ago is let go.
        if (populations := self._models.pop(key, None)) is None:
            texts = [[self._works[at][1] for at in own] for own in reference]
            populations = Populations(
                language, listed, background.writers if background else None, texts
            )
        self._models[key] = populations
        if len(self._models) > _KEPT_MODELS:
            del self._models[next(iter(self._models))]
        if not populations:
            return np.nan
        sides = (
            Side.questioned(fold(library.texts[trial.questioned]), listed),
            Side.known(known, listed),
        )
        return Weigher(populations, sides[1:]).weigh(*sides).decided().log10_lr

    def _reference(self, allowed: Flags) -> list[list[int]]:
        """Few enough authors that most trials bar none of their texts, and so share one fit."""
        authors = defaultdict[str, list[int]](list)
        for at in np.flatnonzero(allowed).tolist():
            if (author := self._works[at][0]) in authors or len(authors) < MOST_AUTHORS // 2:
                authors[author] += [at][: _MOST_WORKS - len(authors[author])]
        return list(authors.values())
