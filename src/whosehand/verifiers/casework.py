"""The scorer of `verify` as a verifier, so that it can be measured like the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.readers.languages import detect_language
from whosehand.style.background import SHIPPED, shipped
from whosehand.style.populations import FEWEST_ALONE, MOST_AUTHORS, Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher
from whosehand.style.word_lists import word_list
from whosehand.verifiers.base import Scorer, Verifier

_KEPT_MODELS = 8
_AUTHORS, _MOST_WORKS = MOST_AUTHORS // 2, 12  # of a reference, and by each of them
# A problem has at most two authors, so one of so many references is without either.
_FEWEST_REFERENCES = 3

Reference = Sequence[tuple[int, ...]]  # each author's works, by their places in the pool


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

    def fit(self, pool: Pool, library: CountCache, seed: int) -> "CaseworkScorer":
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

    def __init__(self, background: bool, pool: Pool, library: CountCache) -> None:
        self._background = background
        self._works = [fold(library.texts[digest]) for digest in pool.texts]
        labels = {at: authors[0] for at, authors in enumerate(pool.authors) if authors}
        self._labelled = References(labels)
        self._all = References(dict(enumerate(pool.texts)) | labels)
        self._models: dict[object, Populations] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_models": {}}

    def score(self, batch: Batch) -> Scores:
        pairs = zip(batch.trials, batch.allowed, strict=True)
        return Scores.plain(np.array([self._ratio(*pair, batch.library) for pair in pairs]))

    def _ratio(self, trial: Trial, allowed: Flags, library: CountCache) -> float:
        known = sorted((fold(library.texts[digest]) for digest in trial.known), key=text_digest)
        language = detect_language(known[0])
        background, listed = shipped(language) if self._background else None, word_list(language)
        reference = (self._labelled if background else self._all).choose(allowed)
        key = language, *reference
        # The one used last goes to the end, and the one used longest ago is let go.
        if (populations := self._models.pop(key, None)) is None:
            texts = [[self._works[at] for at in own] for own in reference]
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


class References:
    """A few references from one pool, which all trials share, so that each is fitted once.

    The first is the pool's first authors. For the trials that bar some of its texts, the authors
    are also dealt into references that have none in common.
    """

    def __init__(self, author_of: Mapping[int, str]) -> None:
        self._author_of = author_of
        authors = self._by_author(author_of)
        size = min(max(len(authors) // _FEWEST_REFERENCES, FEWEST_ALONE), _AUTHORS)
        dealt = (authors[at : at + size] for at in range(0, len(authors) - size + 1, size))
        self._shared = [authors[:_AUTHORS], *dealt]

    def choose(self, allowed: Flags) -> Reference:
        """The first with no barred text. A small pool may have none: then, what is left of it."""
        for reference in self._shared:
            if all(allowed[at] for works in reference for at in works):
                return reference
        return self._by_author(at for at in self._author_of if allowed[at])[:_AUTHORS]

    def _by_author(self, texts: Iterable[int]) -> Reference:
        authors = defaultdict[str, list[int]](list)
        for at in texts:
            authors[self._author_of[at]].append(at)
        return [tuple(works[:_MOST_WORKS]) for works in authors.values()]
