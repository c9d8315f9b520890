"""A writer's counts in a form that is small, and depends on no other writer.

Each view's features are hashed into a fixed number of columns, so a sketch can be stored, and
set beside any others without a vocabulary.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.corpus.forms import Aspect, reduced
from whosehand.features.arrays import Integers
from whosehand.features.blobs import seal, unseal
from whosehand.features.counts import KEY_BITS
from whosehand.features.tables import CountTable
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.views import (
    CHARACTERS,
    MASKED,
    PHRASES,
    PUNCTUATION,
    ViewSpec,
    collection_views,
)
from whosehand.style.word_lists import word_list

# Raise this whenever the same texts would give another sketch: stored sketches are then made again.
VERSION = 2
WIDTHS = {CHARACTERS: 24_576, PHRASES: 24_576, MASKED: 14_336, PUNCTUATION: 2_048}

_EDGES = np.cumsum([0, *WIDTHS.values()])
_WORDS, _PASSAGE = 6000, 500  # of a writer
_HASH_BITS = 24
_STEPS = 3  # a root count is kept in thirds, which is far finer than chance moves it
_COUNT_OF_ROOT = np.rint(np.square(np.arange(256) / _STEPS)).astype(np.float32)


class Sketcher(NamedTuple):
    """How texts are read for their sketches. Only sketches in one form can be compared."""

    language: str
    aside: Aspect

    @property
    def views(self) -> dict[str, ViewSpec]:
        listed = word_list(self.language)
        return collection_views(listed.kept if listed else Vocabulary(np.empty(0, np.uint64)))

    def sketch(self, works: Sequence[str]) -> "Sketch":
        """Of folded works by one hand."""
        text, listed = " ".join(excerpts(works)), word_list(self.language)
        lexicon, spelt = (listed.lexicon, listed.spelt) if listed else (None, str)
        read, columns, lengths = Text(reduced(spelt(text), self.aside, lexicon)), [], []
        for (name, spec), first in zip(self.views.items(), _EDGES, strict=False):
            ids = spec.features.stream.read(read).ids
            keys = np.concatenate(list(spec.features.keys(ids))).view(np.int64)
            columns.append(first + ((keys >> KEY_BITS - _HASH_BITS) * WIDTHS[name] >> _HASH_BITS))
            lengths.append(len(ids))
        counts = np.bincount(np.concatenate(columns))
        present = np.flatnonzero(counts > 0)
        roots = np.rint(_STEPS * np.sqrt(counts.take(present))).clip(max=255)
        return Sketch(np.array(lengths, "<u4"), present.astype("<u2"), roots.astype(np.uint8))


class Sketch(NamedTuple):
    """`lengths` has each view's symbols. `roots` go with the `columns` whose count is not 0."""

    lengths: Integers
    columns: Integers
    roots: Integers

    def pack(self) -> bytes:
        return seal(b"".join(part.tobytes() for part in self))

    @classmethod
    def unpack(cls, blob: bytes) -> Self:
        content, head = unseal(blob), 4 * len(WIDTHS)
        split = head + (len(content) - head) // 3 * 2
        lengths = np.frombuffer(content[:head], "<u4")
        columns = np.frombuffer(content[head:split], "<u2")
        return cls(lengths, columns, np.frombuffer(content[split:], np.uint8))


def tables(sketches: Sequence[Sketch]) -> list[CountTable]:
    """One for each view."""
    counts = np.zeros((len(sketches), _EDGES[-1]), np.float32)
    for row, sketch in zip(counts, sketches, strict=True):
        row[sketch.columns.astype(np.intp)] = _COUNT_OF_ROOT.take(sketch.roots)
    lengths = np.array([sketch.lengths for sketch in sketches], int).T
    return list(map(CountTable, np.split(counts, _EDGES[1:-1], axis=1), lengths))


def excerpts(texts: Sequence[str]) -> list[str]:
    """As much as a sketch needs: the first texts, and of a long one passages from all over it."""
    most, words, taken = max(_WORDS // _PASSAGE // max(len(texts), 1), 4), 0, list[str]()
    for text in texts:
        if words >= _WORDS:
            break
        is_long = count_words(text) > most * _PASSAGE
        taken.append(" ".join(passages(text, _PASSAGE, most)) if is_long else text)
        words += count_words(taken[-1])
    return taken
