"""Finds copies, near copies and excerpts, by the runs of words that texts share."""

from collections.abc import Sequence

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts, run_starts
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.vocabulary import Vocabulary

SHINGLES = FeatureSet(Tokens(marks=False), 6, 6, folded=True, one_in=4)

# Unrelated texts share a few set phrases; a third of a text is no accident.
COPY_OVERLAP = 1 / 3


class CopyIndex:
    """The shingles of some texts, against which others are checked."""

    def __init__(self, shingles: Sequence[Counts]) -> None:
        self._sizes = np.array([len(text.keys) for text in shingles])
        keys = np.concatenate([text.keys for text in shingles])
        order = keys.argsort()
        # Each shingle's holders lie together, between two edges.
        self._holders = np.repeat(np.arange(len(shingles)), self._sizes)[order]
        self._edges = run_starts(keys := keys[order])
        self._vocabulary = Vocabulary(keys[self._edges[:-1]])

    def overlap(self, shingles: Sequence[Counts]) -> Floats:
        """These texts by the indexed ones: the share of the shorter that is in the longer."""
        overlap = np.empty((len(shingles), len(self._sizes)))
        for row, text in zip(overlap, shingles, strict=True):
            columns, found = self._vocabulary.find(text.keys)
            starts, stops = self._edges[columns[found]], self._edges[columns[found] + 1]
            lengths = stops - starts
            places = np.repeat(stops - lengths.cumsum(), lengths) + np.arange(lengths.sum())
            shared = np.bincount(self._holders[places], minlength=len(row))
            row[:] = shared / np.maximum(np.minimum(self._sizes, len(text.keys)), 1)
        return overlap
