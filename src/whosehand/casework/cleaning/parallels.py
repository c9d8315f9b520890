"""Pairs of works that run parallel, or of which one copies the other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.findings import Parallel
from whosehand.corpus.alignment import Alignment
from whosehand.corpus.copies import are_copies
from whosehand.corpus.omissions import Span, apart
from whosehand.errors import first_few

_MOST_PASSAGES = 3


class Aligned(NamedTuple):
    """Side 0 is `one`, and side 1 the `other`."""

    one: CaseWork
    other: CaseWork
    alignment: Alignment

    def questioned_first(self) -> "Aligned":
        if self.one.role == "questioned" or self.other.role != "questioned":
            return self
        return Aligned(self.other, self.one, self.alignment.reversed())

    @property
    def is_one_side(self) -> bool:
        return self.one.role == self.other.role == "known" and self.one.author == self.other.author

    @property
    def is_copy_beyond_prompts(self) -> bool:
        """For two works that share much wording: whether they are copies without their prompts."""
        if not any(self.alignment.prompts):
            return True
        one, other = (
            work.cut([(*span, "") for span in prompts]).shingles
            for work, prompts in zip((self.one, self.other), self.alignment.prompts, strict=True)
        )
        return are_copies(one, other)

    def without_stretches(self) -> "Aligned":
        return self._replace(alignment=Alignment(self.alignment.prompts, (), ()))

    def stretches(self, side: int, reason: str = "") -> list[Span]:
        return apart((*pair[side], reason) for pair in self.alignment.stretches)

    def share(self, side: int) -> float:
        """How much of a side runs parallel."""
        length = len((self.one, self.other)[side].text)
        return sum(stop - start for start, stop, _ in self.stretches(side)) / length

    @property
    def passages(self) -> list[tuple[str, str]]:
        best = sorted(self.alignment.passages[:_MOST_PASSAGES])
        return [(self.one.text[slice(*a)], self.other.text[slice(*b)]) for a, b in best]


def parallels_of(
    aligned: Sequence[Aligned], copies: Iterable[tuple[CaseWork, CaseWork]]
) -> list[Parallel]:
    """The fullest first. Two works that share only a questionnaire's prompts are no pair."""
    by_pair = {frozenset(each[:2]): each for each in aligned}
    found = {
        pair: _parallel(each, False, each.share(0), each.share(1))
        for pair, each in by_pair.items()
        if each.alignment.stretches
    }
    for works in copies:
        unaligned = Aligned(*works, Alignment(((), ()), (), ())).questioned_first()
        each = by_pair.get(pair := frozenset(works), unaligned)
        if pair in found or each.is_copy_beyond_prompts:
            own, others = each.one.shingles.keys, each.other.shingles.keys
            shared = len(np.intersect1d(own, others, assume_unique=True))
            shares = max(shared / len(own), each.share(0)), max(shared / len(others), each.share(1))
            found[pair] = _parallel(each, True, *shares)
    return sorted(found.values(), key=lambda each: (-each.share, each.exhibits))


def one_source(text: str, others: Iterable[str] = ()) -> str:
    """Why there is no ratio."""
    return (
        f"{text} runs parallel to {first_few(list(dict.fromkeys(others))) or 'another'}: the "
        "same words come in the same order, as in two translations, or in a text and its "
        "paraphrase. They seem to have one source, so their likeness is no evidence of one hand. "
        "Compare texts that were written independently."
    )


def _parallel(aligned: Aligned, is_copy: bool, share: float, other_share: float) -> Parallel:
    one, other, _ = aligned
    first, second = (min(part.place for part in work.parts) for work in (one, other))
    names = one.name, one.author or None, other.name, other.author or None
    shares = round(share, 2), round(other_share, 2)
    return Parallel(*names, is_copy, *shares, aligned.passages, (first, second))
