"""How some texts use a feature: its spelling, the works that have it, and lines in context."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.exploration.collection import Collection, whole_words
from whosehand.exploration.records import Line
from whosehand.features.arrays import Keys
from whosehand.features.folding import fold
from whosehand.features.sets import FeatureSet
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

_LINES = 2
_CONTEXT = 36  # characters on either side
_FIRST_LOOK = 50_000  # characters; a marker is seldom so rare that a whole novel must be read


class Use(NamedTuple):
    feature: str
    works: int
    of_works: int
    lines: tuple[Line, ...]


def uses(
    keys: Keys, features: FeatureSet, entries: Sequence[int], collection: Collection
) -> list[Use]:
    """Each line comes from another text, among those of the entries that have the feature most."""
    if not len(keys):
        return []
    library, vocabulary = collection.library, Vocabulary(np.sort(keys))
    parts = [(collection.entries[at], part) for at in entries for part in collection.parts[at]]
    counts = library.counts(features, [part for _, part in parts])
    table = vocabulary.matrix(counts, shares=False)[:, vocabulary.find(keys)[0]]
    works = np.unique([entry.work or entry.name for entry, _ in parts], return_inverse=True)[1]
    columns_of = defaultdict(list)
    for column, rows in enumerate(np.argsort(-table.T, axis=1, kind="stable")[:, :_LINES]):
        for row in rows[table[rows, column] > 0].tolist():
            columns_of[row].append(column)
    spellings, lines = {}, defaultdict(list)
    for row, columns in sorted(columns_of.items()):
        entry, part = parts[row]
        wanted = dict(zip(keys[columns].tolist(), columns, strict=True))
        for key, spelling, context in _found(list(wanted), features, library.texts[part]):
            spellings[wanted[key]] = spelling
            lines[wanted[key]].append(Line(*context, entry.label))
    return [
        Use(spellings[at], len(set(works[present])), int(works.max()) + 1, tuple(lines[at]))
        for at, present in enumerate(table.T > 0)
    ]


def _found(
    keys: list[int], features: FeatureSet, text: str
) -> Iterator[tuple[int, str, tuple[str, str, str]]]:
    """Each key, its spelling and its context."""
    length = _FIRST_LOOK
    while keys:
        whole, start = length >= len(text), (len(text) - length) // 2
        middle = text if whole else whole_words(text, [(start, start + length)])[0]
        found = features.occurrences(Text(fold(middle)))
        string, spelt = found.text.string, found.spell_all(np.array(keys, np.uint64))
        for key, spelling in zip(keys, spelt, strict=True):
            if spelling:
                starts, ends = found.spans(key)
                at = len(starts) // 2  # the first might be in a title page
                yield key, spelling, _context(string, starts[at], ends[at])
        keys = [key for key, spelling in zip(keys, spelt, strict=True) if not (spelling or whole)]
        length *= 4


def _context(text: str, start: int, stop: int) -> tuple[str, str, str]:
    before, after = text[max(start - _CONTEXT, 0) : start], text[stop : stop + _CONTEXT]
    if start > _CONTEXT:
        before = before[before.find(" ") + 1 :]
    if stop + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] or after
    return before, text[start:stop], after
