"""Finds copies, near copies and excerpts, by the runs of words that texts share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SHINGLES = FeatureSet(Tokens(marks=False), 6, 6, folded=True, one_in=4)

# Unrelated texts share a few set phrases; a third of a text is no accident.
COPY_OVERLAP = 1 / 3


class CopyIndex:
    """The shingles of some texts, against which others are checked."""

    def __init__(self, shingles: Sequence[Counts]) -> None:
        self._vocabulary = Vocabulary.union(shingles)
        self._holders = self._incidence(shingles).T.tocsr()
        self._sizes = _sizes(shingles)

    def overlap(self, shingles: Sequence[Counts]) -> Floats:
        """These texts by the indexed ones: the share of the shorter that is in the longer."""
        shared = (self._incidence(shingles) @ self._holders).toarray()
        overlap: Floats = shared / np.minimum.outer(_sizes(shingles), self._sizes).clip(min=1)
        return overlap

    def _incidence(self, shingles: Sequence[Counts]) -> "csr_array":
        from scipy.sparse import csr_array

        columns, found = self._vocabulary.find(np.concatenate([text.keys for text in shingles]))
        rows = np.repeat(np.arange(len(shingles)), _sizes(shingles))
        entries = np.ones(found.sum(), np.int32), (rows[found], columns[found])
        return csr_array(entries, shape=(len(shingles), len(self._vocabulary)))


def _sizes(shingles: Sequence[Counts]) -> np.ndarray:
    return np.array([len(text.keys) for text in shingles])
