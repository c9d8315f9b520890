"""What every verifier is: settings as plain data, fitted to a pool, then scoring batches."""

import sys
import time
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, NamedTuple

import msgspec

from whosehand.calibration.maps import Calibration, Logistic, Scores
from whosehand.corpus.copies import SHINGLES
from whosehand.corpus.trials import Batch, Pool, Trial, distinct_texts
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.features.digests import fingerprint
from whosehand.features.sets import FeatureSet

IMPORTED_AT = time.time()  # no plug-in's class can be older

Rounds = Annotated[int, msgspec.Meta(ge=1, le=10_000, description="Resampling rounds")]
Impostors = Annotated[int, msgspec.Meta(ge=1, le=10_000, description="Impostors drawn each round")]
Share = Annotated[float, msgspec.Meta(gt=0, le=1, description="Share of features drawn each round")]
Order = Annotated[int, msgspec.Meta(ge=1, le=15, description="Length of the n-grams")]
Size = Annotated[int, msgspec.Meta(ge=1, description="Most frequent features kept")]


class Scorer:
    """A verifier fitted to one pool. It travels to workers, so it holds no count cache.

    A trial's score must not depend on the rest of its batch, to the last bit.
    """

    feature_sets: Sequence[FeatureSet] = ()
    most_texts: int = sys.maxsize  # in one batch
    # The characters of all its trials. Later batches grow until they take a few seconds.
    first_batch: int = 100_000

    def fetch(self, trials: Sequence[Trial], library: CountCache) -> None:
        """Have the count cache bring the stored counts that `score` will ask for."""
        for features in self.feature_sets:
            library.fetch(features, distinct_texts(trials))

    def score(self, batch: Batch) -> Scores:
        raise NotImplementedError


class Verifier(msgspec.Struct, frozen=True, kw_only=True):
    """A method with its settings. The first line of the docstring is shown to users."""

    name: ClassVar[str]
    # Raise this whenever the same input would score differently: it retires the stored scores.
    version: ClassVar[int] = 2
    uses_pool: ClassVar[bool] = True
    uses_seed: ClassVar[bool] = True
    # The trials that centre its scores. Lower it if each trial is slow.
    chance_pairs: ClassVar[int] = 300
    most_characters: ClassVar[int] = sys.maxsize  # in one problem
    # Settings that only act after the raw score, and so can share it.
    calibration_settings: ClassVar[tuple[str, ...]] = ()

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        raise NotImplementedError

    def graded(self, scores: Scores) -> Scores:
        """The scores to calibrate. A method whose raw scores often tie can break the ties here."""
        return scores

    def untrained(self) -> Calibration | None:
        """The calibration to use without training data; None centres on the pool."""
        return None

    def train(self, scores: Scores, truth: Flags) -> Calibration:
        """Fit a calibration to answered trials of both classes."""
        return Logistic.fit(scores.raw, truth)

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        """What to keep with each result, by name. Each array's first axis is trials."""
        return {}

    @property
    def settings(self) -> dict[str, object]:
        return msgspec.structs.asdict(self)

    @property
    def resources(self) -> dict[str, str]:
        """What the settings point to outside themselves, such as a tagger's release."""
        return {}

    @property
    def language(self) -> str | None:
        """The ISO code of the only language that these settings suit, if there is one."""
        return None

    def scorer_key(self, pool: Pool, seed: int) -> str:
        """Everything but the trial that shapes a raw score."""
        settings = {k: v for k, v in self.settings.items() if k not in self.calibration_settings}
        drawn_from = pool if self.uses_pool else None, seed if self.uses_seed else None
        # The shingles' definition holds the version of folding and counting.
        return fingerprint(self.name, self.version, SHINGLES, settings, self.resources, drawn_from)


class Training(NamedTuple):
    """Problems with their answers. `truth` is by trial, and `batch.allowed` is over `pool`."""

    batch: Batch
    truth: Flags
    pool: Pool


class SupervisedVerifier(Verifier, frozen=True):
    """A method that learns from answered problems. Its scorer gives the chance of one author."""

    def learn(self, training: Training, pool: Pool, library: CountCache, seed: int) -> Scorer:
        """In place of `fit`. `pool` and `library` are those of the problems to be scored."""
        raise NotImplementedError

    def untrained(self) -> Calibration:
        """It gets no calibration: its scores on the problems that it learnt from would mislead."""
        return Calibration()
