"""The points of ROC and calibration curves."""

import numpy as np

from whosehand.metrics.measures import Bools, Floats

CALIBRATION_BINS = 10
PROBLEMS_PER_BIN = 15


def roc(truth: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The false and the true positive rate as the threshold falls. Both classes must occur."""
    _, level = np.unique(-scores, return_inverse=True)
    false, true = (np.cumsum([0, *np.bincount(level, chosen)]) for chosen in (~truth, truth))
    return false / false[-1], true / true[-1]


def reliability(truth: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The mean score and the share of same-author problems, in bins of like size."""
    bins = np.clip(len(scores) // PROBLEMS_PER_BIN, 2, CALIBRATION_BINS)
    edges = np.quantile(scores, np.arange(1, bins) / bins)
    _, number, size = np.unique(
        np.searchsorted(edges, scores), return_inverse=True, return_counts=True
    )
    return np.bincount(number, scores) / size, np.bincount(number, truth) / size
