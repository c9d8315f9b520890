"""Which texts suit a corpus as impostors: near in topic, genre and length, and no copies."""

from collections.abc import Sequence

import numpy as np

from whosehand.corpus.copies import CopyIndex, is_copy
from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.vocabulary import Vocabulary

TOKENS = FeatureSet(Tokens(), folded=True)

_TOPIC_TOKENS = 10_000
_GENRE_TOKENS = 200


class Likeness:
    """Likeness to `group`, where `background` shows what is usual. Both are counts of TOKENS.

    Texts are compared with the group as a whole. Nearness in style to a single text would
    pick that text's own author for an impostor.
    """

    def __init__(self, group: Sequence[Counts], background: Sequence[Counts]) -> None:
        self._topical = Vocabulary.most_widespread([*group, *background], _TOPIC_TOKENS)
        self._common = Vocabulary.most_widespread([*group, *background], _GENRE_TOKENS)
        frequencies = np.count_nonzero(self._topical.matrix(background), axis=0)
        self._rarity = np.log((len(background) + 1) / (frequencies + 1)).astype(np.float32)
        self._rarity[self._common.contains(self._topical.keys)] = 0
        usual = np.sqrt(self._common.matrix(background))
        self._mean, self._spread = usual.mean(axis=0), usual.std(axis=0) + 1e-3
        self._topic = self._topics(group).mean(axis=0)
        self._genre = self._genres(group).mean(axis=0)
        self._length = np.median(_log_lengths(group))
        cosines = self._cosines(background)
        self._units = cosines.std(axis=0) + 1e-9

    def __call__(self, texts: Sequence[Counts]) -> Floats:
        """Higher is nearer. A standard deviation of topic or genre weighs as a doubled length."""
        nearness: Floats = (self._cosines(texts) / self._units).sum(axis=1)
        return nearness - np.abs(_log_lengths(texts) - self._length)

    def _cosines(self, texts: Sequence[Counts]) -> Floats:
        """Texts by (topic, genre): the mean cosine with the group's texts."""
        return np.column_stack(
            [self._topics(texts) @ self._topic, self._genres(texts) @ self._genre]
        )

    def _topics(self, texts: Sequence[Counts]) -> Floats:
        """Texts by tokens: TF-IDF of all but the commonest."""
        return _unit_rows(np.log1p(self._topical.matrix(texts, shares=False)) * self._rarity)

    def _genres(self, texts: Sequence[Counts]) -> Floats:
        """Texts by tokens: z-scores of function words and punctuation."""
        return _unit_rows((np.sqrt(self._common.matrix(texts)) - self._mean) / self._spread)


class CopyFilter:
    """Holds back copies of a corpus's texts, and repeats. Every text comes as its SHINGLES."""

    def __init__(self, corpus: Sequence[Counts]) -> None:
        self._corpus = CopyIndex(corpus)
        self._seen: set[int] = set()

    def restart(self, admitted: Sequence[Counts]) -> None:
        """Begin another pool, which holds these already."""
        self._seen = {key for text in admitted for key in text.keys.tolist()}

    def is_copy(self, text: Counts) -> bool:
        return len(self._corpus.copies_of(text)) > 0

    def admits(self, text: Counts) -> bool:
        """Whether the text is mostly new to the pool. If so, it is in the pool from now on."""
        keys = text.keys.tolist()
        if is_copy(len(self._seen.intersection(keys)), len(keys)):
            return False
        self._seen.update(keys)
        return True


def _log_lengths(texts: Sequence[Counts]) -> Floats:
    return np.log2([text.length + 1 for text in texts])


def _unit_rows(matrix: Floats) -> Floats:
    unit: Floats = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    return unit
