"""Cuts the passages that works share, which are evidence on neither side."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.works import CaseWork, Part
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.features.arrays import Keys
from whosehand.features.phrases import PhraseTable
from whosehand.features.vocabulary import Vocabulary

ON_BOTH_SIDES, _IN_OTHERS = "passages on both sides", "passages that other texts have too"

_GAP = 60  # so few characters between two shared passages are an edit within one


class Cut(NamedTuple):
    """Each work that lost something, and what is left of it.

    `copies` are what is left of the works that were little else than another's text.
    """

    left: dict[CaseWork, CaseWork]
    copies: set[CaseWork]

    @property
    def parts(self) -> list[Part]:
        """Those that lost something."""
        pairs = (zip(work.parts, rest.parts, strict=True) for work, rest in self.left.items())
        return [after for own in pairs for before, after in own if after is not before]

    def rests(self, works: Iterable[CaseWork]) -> list[CaseWork]:
        return [self.left.get(work, work) for work in works]


def cut_among(works: Sequence[CaseWork]) -> Cut:
    """All against all."""
    table = _table(works)
    order = table.keys.argsort(kind="stable")
    keys, texts = table.keys[order], table.texts[order]
    shared = keys[1:][(keys[1:] == keys[:-1]) & (texts[1:] > texts[:-1])]
    left = _left(works, _only(table, shared), _IN_OTHERS)
    return Cut(left, {rest for work, rest in left.items() if _is_mostly_gone(work, rest)})


class KnownPhrases:
    """The known and reference works, ready to be set beside any number of questioned ones."""

    def __init__(self, known: Sequence[CaseWork], reference: Sequence[CaseWork] = ()) -> None:
        self._works = [*known, *reference]
        self._table = _table(self._works)
        self._phrases = np.sort(self._table.keys)
        self._copies = CopyIndex([work.shingles for work in known])

    def cut_shared(self, questioned: Sequence[CaseWork], apart: Collection[CaseWork] = ()) -> Cut:
        """The questioned works against the rest, other than those `apart`."""
        asked, left = _table(questioned), {}
        # An index of so many phrases would take longer to make than all these searches.
        first, last = (self._phrases.searchsorted(asked.keys, end) for end in ("left", "right"))
        if len(shared := asked.keys[first < last]):
            quoted = _only(self._table, shared)
            quoted = quoted.where(np.array([w not in apart for w in self._works])[quoted.texts])
            left = _left(questioned, _only(asked, quoted.keys), ON_BOTH_SIDES)
            left |= _left(self._works, quoted, ON_BOTH_SIDES)
        rests = ((work, left.get(work, work)) for work in questioned)
        return Cut(left, {rest for work, rest in rests if self._is_copy(work, rest)})

    def _is_copy(self, work: CaseWork, rest: CaseWork) -> bool:
        """A copy with a change every few words has no long passage to cut."""
        return _is_mostly_gone(work, rest) or len(self._copies.copies_of(rest.shingles)) > 0


def _table(works: Sequence[CaseWork]) -> PhraseTable:
    return PhraseTable.of([work.text for work in works], LONG_PHRASES)


def _only(table: PhraseTable, keys: Keys) -> PhraseTable:
    return table.where(Vocabulary(np.unique(keys)).contains(table.keys))


def _left(works: Sequence[CaseWork], shared: PhraseTable, reason: str) -> dict[CaseWork, CaseWork]:
    return {works[at]: works[at].cut(spans, reason) for at, spans in shared.stretches(_GAP).items()}


def _is_mostly_gone(work: CaseWork, rest: CaseWork) -> bool:
    return rest.used < work.used / 3
