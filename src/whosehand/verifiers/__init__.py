"""The methods, one to a file. The names below are all that a plug-in needs."""

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.verifiers.base import Scorer, SupervisedVerifier, Training, Verifier

__all__ = [
    "Batch",
    "Calibration",
    "CountCache",
    "Pool",
    "Scorer",
    "Scores",
    "SupervisedVerifier",
    "Training",
    "Trial",
    "Verifier",
]
