"""Passages that a questioned text shares with known ones, which are evidence on neither side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.works import CaseWork
from whosehand.corpus.copies import CopyIndex
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.features.phrases import PhraseTable
from whosehand.features.vocabulary import Vocabulary

SHARED = "passages on both sides"

GAP = 60  # so few characters between two shared passages are an edit within one


class Cut(NamedTuple):
    """Each work that lost something, and what is left of it.

    `copies` are what is left of the questioned works that were little else than known text.
    """

    left: dict[CaseWork, CaseWork]
    copies: set[CaseWork]


class KnownPhrases:
    """The known works, ready to be set beside any number of questioned ones."""

    def __init__(self, works: Sequence[CaseWork]) -> None:
        self._works, self._table = works, _table(works)
        self._phrases = np.sort(self._table.keys)
        self._copies = CopyIndex([work.shingles for work in works])

    def cut_shared(self, questioned: Sequence[CaseWork]) -> Cut:
        phrases, left = _table(questioned), {}
        # An index of so many phrases would take longer to make than all these searches.
        first, last = (self._phrases.searchsorted(phrases.keys, end) for end in ("left", "right"))
        shared = phrases.where(first < last)
        if len(shared.keys):
            quoted = Vocabulary(np.unique(shared.keys)).contains(self._table.keys)
            for works, table in ((questioned, shared), (self._works, self._table.where(quoted))):
                for at, spans in table.stretches(GAP).items():
                    left[works[at]] = works[at].cut(spans, SHARED)
        rests = ((work, left.get(work, work)) for work in questioned)
        return Cut(left, {rest for work, rest in rests if self._is_copy(work, rest)})

    def _is_copy(self, work: CaseWork, rest: CaseWork) -> bool:
        """A copy with a change every few words has no long passage to cut."""
        return rest.used < work.used / 3 or len(self._copies.copies_of(rest.shingles)) > 0


def _table(works: Sequence[CaseWork]) -> PhraseTable:
    return PhraseTable.of([work.text for work in works], LONG_PHRASES)
