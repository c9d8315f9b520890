"""What counts as a copy, and which of two to drop. Near copies and excerpts are copies."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from whosehand.features.arrays import Flags, Integers, Keys
from whosehand.features.counts import KEY_BITS, Counts, run_starts
from whosehand.features.phrases import Phrases, PhraseTable
from whosehand.features.sets import FeatureSet
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words

_SIX_WORDS = Phrases(6)
SHINGLES = FeatureSet(_SIX_WORDS, folded=True, one_in=4)

# So many sampled shingles mean about thirty words in a row. A stock phrase of ten words has too
# few, however short the text.
FEWEST_SHARED = 6
# Of the texts that hold a shingle, each is paired with only this many of the next.
NEIGHBOURS = 8


def is_copy(shared: Integers | int, shorter: Integers | int) -> Flags:
    """Whether two texts share a third of the shorter one's shingles, and more than a phrase."""
    copied: Flags = shared >= np.maximum(shorter / 3, FEWEST_SHARED)
    return copied


def are_copies(one: Counts, other: Counts) -> bool:
    shared = len(np.intersect1d(one.keys, other.keys, assume_unique=True))
    return bool(is_copy(shared, min(len(one.keys), len(other.keys))))


def count_shingles(folded: Sequence[str], one_in: int = SHINGLES.one_in) -> list[Counts]:
    """The SHINGLES of texts that are folded already, counted many at a time."""
    table = PhraseTable.of(folded, _SIX_WORDS)
    sample = table.where(table.keys <= (1 << KEY_BITS) // one_in - 1)
    by_text = np.split(sample.keys, sample.texts.searchsorted(range(1, len(folded))))
    lengths = np.bincount(table.texts, minlength=len(folded)).tolist()
    return list(map(Counts.tally, by_text, lengths))


def variety(text: str) -> int:
    """The words of a text's beginning, not counting what only repeats itself."""
    beginning = text[:100_000]
    phrases = _SIX_WORDS.read(Text(beginning)).ids
    fresh = len(Counts.tally(phrases, 0).keys) / len(phrases) if len(phrases) else 1
    return round(fresh * count_words(beginning))


class CopyIndex:
    """The shingles of some texts, among which to find the copies of another."""

    def __init__(self, shingles: Sequence[Counts]) -> None:
        self._sizes, keys, self._holders = _by_shingle(shingles)
        self._edges = run_starts(keys)
        self._vocabulary = Vocabulary(keys[self._edges[:-1]])

    def alone(self) -> Flags:
        """Which indexed texts share too little with all the others to have a copy among them."""
        holders = np.diff(self._edges)
        shared = self._holders[(holders > 1).repeat(holders)]
        return np.bincount(shared, minlength=len(self._sizes)) < FEWEST_SHARED

    def copies_of(self, text: Counts) -> Integers:
        """Their places among the indexed texts."""
        columns, found = self._vocabulary.find(text.keys)
        columns = columns[found]
        if len(columns) < FEWEST_SHARED:
            return columns[:0]
        starts, stops = self._edges[columns], self._edges[columns + 1]
        lengths = stops - starts
        places = np.repeat(stops - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        shared = np.bincount(self._holders[places], minlength=len(self._sizes))
        return np.flatnonzero(is_copy(shared, np.minimum(self._sizes, len(text.keys))))


def near_copies(shingles: Sequence[Counts]) -> list[tuple[int, int]]:
    """The pairs of copies (i < j) in a collection, in time and memory that grow with its size.

    In a family of more than NEIGHBOURS + 1 copies not every pair is listed, only those that lie
    near each other in the given order.
    """
    sizes, keys, texts = _by_shingle(shingles)
    meetings = []
    for step in range(1, NEIGHBOURS + 1):
        alike = np.flatnonzero(keys[step:] == keys[:-step])
        meetings.append(texts[alike] * len(sizes) + texts[alike + step])
    pairs, shared = np.unique(np.concatenate(meetings), return_counts=True)
    first, second = np.divmod(pairs, len(sizes))
    copied = is_copy(shared, np.minimum(sizes[first], sizes[second]))
    return list(zip(first[copied].tolist(), second[copied].tolist(), strict=True))


def redundant(
    shingles: Sequence[Counts], wordings: Sequence[str], authors: Sequence[Hashable]
) -> set[int]:
    """The texts to drop: the shorter of two copies, or both if they disagree about their author.

    Texts of the same wording are copies, however short.
    """
    order = sorted(range(len(wordings)), key=wordings.__getitem__)
    pairs = [(order[i], order[j]) for i, j in near_copies([shingles[at] for at in order])]
    pairs += [(i, j) for i, j in pairwise(order) if wordings[i] == wordings[j]]
    dropped = set()
    for first, second in pairs:
        dropped.add(min(second, first, key=lambda at: shingles[at].length))
        if authors[first] != authors[second]:
            dropped |= {first, second}
    return dropped


def _by_shingle(shingles: Sequence[Counts]) -> tuple[Integers, Keys, Integers]:
    """Each text's size; then all the shingles in order, and the text that holds each."""
    sizes = np.array([len(text.keys) for text in shingles], np.int64)
    keys = np.concatenate([np.empty(0, np.uint64), *(text.keys for text in shingles)])
    texts, spare = np.repeat(np.arange(len(sizes)), sizes), 64 - KEY_BITS
    if len(sizes) > 1 << spare:
        order = keys.argsort(kind="stable")
        return sizes, keys[order], texts[order]
    # With the text's number in a key's spare bits, one plain sort orders both.
    packed = np.sort(keys << spare | texts.view(np.uint64))
    return sizes, packed >> spare, packed.astype(np.uint16).astype(np.int64)
