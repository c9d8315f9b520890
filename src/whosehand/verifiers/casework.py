"""The scorer of `verify` as a verifier, so that it can be measured like the rest."""

from collections import defaultdict
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.passages import Work
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.arrays import Flags, Floats
from whosehand.features.folding import fold
from whosehand.features.library import Library
from whosehand.readers.languages import detect_language
from whosehand.style.background_file import SHIPPED, shipped
from whosehand.style.ratios import MOST_AUTHORS, RatioModel
from whosehand.verifiers.base import Scorer, Verifier

_KEPT_MODELS = 4
_MOST_WORKS = 12


class Ratio(Calibration, frozen=True):
    """The raw score is a log10 likelihood ratio already."""

    label: ClassVar[str] = "the method's own likelihood ratio"

    def map(self, scores: Scores) -> Floats:
        return sigmoid(np.log(10) * scores.raw)


class Casework(Verifier, frozen=True):
    """The likelihood ratio of `verify`, from the background and with the pool as a reference."""

    name = "casework"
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
            Work(authors[0] if authors else digest, digest, fold(library.texts[digest]))
            for digest, authors in zip(pool.texts, pool.authors, strict=True)
        ]
        self._models: dict[object, RatioModel] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_models": {}}

    def score(self, batch: Batch) -> Scores:
        pairs = zip(batch.trials, batch.allowed, strict=True)
        return Scores.plain(np.array([self._ratio(*pair, batch.library) for pair in pairs]))

    def _ratio(self, trial: Trial, allowed: Flags, library: Library) -> float:
        known = [Work("", digest, fold(library.texts[digest])) for digest in trial.known]
        known.sort(key=lambda work: work.wording)
        background = shipped(detect_language(known[0].text)) if self._background else None
        reference = self._reference(allowed & self._labelled if background else allowed)
        key = bool(background), *map(tuple, reference.values())
        # The one used last goes to the end, and the one used longest ago is let go.
        model = self._models.pop(key) if key in self._models else RatioModel(background, reference)
        self._models[key] = model
        if len(self._models) > _KEPT_MODELS:
            del self._models[next(iter(self._models))]
        for weight in model.against({"": known}).weigh(fold(library.texts[trial.questioned])):
            if weight.ratio is not None:
                # Past six decimals, a machine's threads may move a figure.
                return round(float(np.clip(weight.ratio, *weight.limits)), 6)
        return np.nan

    def _reference(self, allowed: Flags) -> dict[str, list[Work]]:
        """Few enough authors that most trials bar none of their texts, and so share one model."""
        authors = defaultdict[str, list[Work]](list)
        for work, may in zip(self._works, allowed, strict=True):
            if may and (work.author in authors or len(authors) < MOST_AUTHORS // 2):
                authors[work.author] += [work][: _MOST_WORKS - len(authors[work.author])]
        return authors
