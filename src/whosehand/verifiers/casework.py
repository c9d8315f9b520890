"""The scorer of `verify` as a verifier, so that it can be measured like the rest."""

from collections import defaultdict
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.calibration.model import fingerprint
from whosehand.calibration.verdicts import decide
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.readers.languages import detect_language
from whosehand.style.background import shipped
from whosehand.style.population import Population
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.verifiers.base import Scorer, Verifier

_AUTHORS, _MOST_WORKS = 12, 12  # of a reference, and by each of them


class Ratio(Calibration, frozen=True):
    """The raw score is a log10 likelihood ratio already."""

    label: ClassVar[str] = "the method's own likelihood ratio"

    def map(self, scores: Scores) -> Floats:
        return sigmoid(np.log(10) * scores.raw)


class Casework(Verifier, frozen=True):
    """The likelihood ratio of `verify`, with the pool as its reference."""

    name = "casework"
    version = 3
    uses_seed = False
    background: Annotated[
        bool, msgspec.Meta(description="Use the background, where the language has one")
    ] = True

    def fit(self, pool: Pool, library: CountCache, seed: int) -> "CaseworkScorer":
        return CaseworkScorer(self.background, pool, library)

    def untrained(self) -> Ratio:
        return Ratio()

    @property
    def resources(self) -> dict[str, str]:
        return {"calibration": fingerprint()}


class CaseworkScorer(Scorer):
    """A pool text with no label is taken for an author of its own.

    Texts with no labels add little to a background, so with one they are not used.
    """

    first_batch = 10_000

    def __init__(self, background: bool, pool: Pool, library: CountCache) -> None:
        self._background = background
        self._works = [fold(library.texts[digest]) for digest in pool.texts]
        self._labels = {at: authors[0] for at, authors in enumerate(pool.authors) if authors}
        self._all = dict(enumerate(pool.texts)) | self._labels
        self._populations: dict[str, Population] = {}
        self._sides: dict[tuple[str, tuple[int, ...]], Side] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_populations": {}, "_sides": {}}

    def score(self, batch: Batch) -> Scores:
        pairs = zip(batch.trials, batch.allowed, strict=True)
        return Scores.plain(np.array([self._ratio(*pair, batch.library) for pair in pairs]))

    def _ratio(self, trial: Trial, allowed: Flags, library: CountCache) -> float:
        works = sorted((fold(library.texts[digest]) for digest in trial.known), key=text_digest)
        if (language := detect_language(works[0])) not in self._populations:
            background = shipped(language) if self._background else None
            self._populations[language] = Population(
                language, background.writers if background else None
            )
        population, authors = self._populations[language], defaultdict[str, list[int]](list)
        for at, author in (self._labels if population.background else self._all).items():
            if allowed[at]:
                authors[author].append(at)
        # Most trials have the same first authors, whose counts are therefore kept.
        listed, reference = population.word_list, []
        for own in list(authors.values())[:_AUTHORS]:
            if (key := (language, tuple(own[:_MOST_WORKS]))) not in self._sides:
                self._sides[key] = Side([self._works[at] for at in key[1]], listed)
            reference.append(self._sides[key])
        questioned, known = (
            Side([fold(library.texts[trial.questioned])], listed),
            Side(works, listed),
        )
        if (ratio := Weigher(population, [known, *reference]).weigh(questioned, known)) is None:
            return np.nan
        return decide(ratio.log10, ratio.spread, ratio.tested.bounds, ratio.doubts).log10_lr
