"""The classic distances between rows of word frequencies, scaled as R's stylo scales them."""

import numpy as np

from whosehand.exploration.frequencies import z_scores
from whosehand.features.arrays import Floats


def burrows(shares: Floats) -> Floats:
    """Burrows 2002: the mean difference of two texts' z-scores."""
    return _manhattan(z_scores(shares) / shares.shape[1])


def eder(shares: Floats) -> Floats:
    """Eder 2015: their summed difference, the word of rank i weighing (n - i + 2) / n."""
    words = shares.shape[1]
    return _manhattan(z_scores(shares) * np.arange(words + 1, 1, -1) / words)


def cosine(shares: Floats) -> Floats:
    """Smith and Aldridge 2011, or Würzburg Delta: one less the cosine of their z-scores."""
    scores = z_scores(shares)
    scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(min=1e-12)
    distances: Floats = np.maximum(1 - scores @ scores.T, 0)
    np.fill_diagonal(distances, 0)
    return distances


def minmax(shares: Floats) -> Floats:
    """Růžička 1958: one less the sum of the lower frequencies over the sum of the higher."""
    gaps, sums = _manhattan(shares), shares.sum(axis=1)
    distances: Floats = 2 * gaps / (sums[:, None] + sums + gaps).clip(min=1e-12)
    return distances


DELTAS = {
    "burrows": (burrows, "Burrows's Delta"),
    "cosine": (cosine, "Cosine Delta"),
    "eder": (eder, "Eder's Delta"),
    "minmax": (minmax, "Minmax"),
}


def _manhattan(rows: Floats) -> Floats:
    from scipy.spatial.distance import pdist, squareform

    return np.asarray(squareform(pdist(np.ascontiguousarray(rows), "cityblock")))
