"""Texts too short to show any habit are left unanswered, however alike they look."""

import numpy as np

from whosehand.corpus.trials import Batch
from whosehand.features.arrays import Floats

FEWEST_CHARACTERS = 100


def unless_too_short(batch: Batch, raw: Floats) -> Floats:
    """The raw scores, but NaN where the questioned text or all the known ones are too short."""
    lengths = np.array([len(batch.library.texts[text].strip()) for text in batch.texts])
    known = np.add.reduceat(lengths[batch.pair_known], batch.first_pairs)
    return np.where(np.minimum(lengths[batch.questioned], known) < FEWEST_CHARACTERS, np.nan, raw)
