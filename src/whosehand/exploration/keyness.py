"""How strongly a feature marks one body of text against another. Arrays go by feature."""

from collections.abc import Iterator, Sequence

import numpy as np

from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.vocabulary import Vocabulary


def log_likelihood(ours: Floats, our_size: float, theirs: Floats, their_size: float) -> Floats:
    """Dunning's G² (1993), over all four cells: the feature or another, on either side."""
    sizes = np.array([[our_size], [their_size]])
    counts = np.array([ours, theirs])
    observed = np.array([counts, sizes - counts])
    expected = observed.sum(axis=1, keepdims=True) * sizes / sizes.sum()
    ratios = np.divide(observed, expected, np.ones_like(expected), where=observed > 0)
    return np.asarray(2 * (observed * np.log(ratios)).sum(axis=(0, 1)))


def log_ratio(ours: Floats, our_size: float, theirs: Floats, their_size: float) -> Floats:
    """Hardie's effect size: each unit doubles the rate. A count of none is taken as a half."""
    return np.asarray(np.log2(ours.clip(min=0.5) / our_size / (theirs.clip(min=0.5) / their_size)))


def segments_holding(
    texts: Iterator[Keys], size: int, vocabulary: Vocabulary
) -> tuple[Integers, int]:
    """For Zeta: how many segments have each word, and how many segments there are.

    A text is cut into segments of `size` words, and its remainder is dropped. Texts too short
    for one are first run together.
    """
    holding, segments = np.zeros(len(vocabulary) + 1, np.int64), 0
    for words in _long_enough(texts, size):
        columns, found = vocabulary.find(words[: len(words) - len(words) % size])
        for segment in np.where(found, columns, len(vocabulary)).reshape(-1, size):
            holding[segment] += 1  # once, however often a word recurs
            segments += 1
    return holding[:-1], segments


def _long_enough(texts: Iterator[Keys], size: int) -> Iterator[Keys]:
    short: list[Keys] = []
    for words in texts:
        if len(words) >= size:
            yield words
        else:
            short.append(words)
    if short:
        yield np.concatenate(short)


def usual_segment(sizes: Sequence[int]) -> int:
    """2,000 words, or fewer if the smallest side would not have ten segments."""
    return min(max(min(sizes) // 10 // 25 * 25, 25), 2000)
