"""Cuts the wording that works share, which is evidence on neither side.

Long passages are cut wherever they are. Shorter wording is cut where it comes in the same order in
two works: as a questionnaire's prompts, or in stretches that run parallel.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.parallels import Aligned, parallels_of
from whosehand.casework.cleaning.works import CaseWork, Part
from whosehand.casework.findings import THROUGHOUT, Parallel
from whosehand.corpus.alignment import aligned_among, aligned_with
from whosehand.corpus.copies import CopyIndex, near_copies
from whosehand.corpus.formulas import LONG_PHRASES
from whosehand.corpus.omissions import Span
from whosehand.corpus.runs import Wording
from whosehand.features.arrays import Keys
from whosehand.features.phrases import PhraseTable
from whosehand.features.vocabulary import Vocabulary

ON_BOTH_SIDES, IN_OTHERS = "passages on both sides", "passages that other texts have too"
PROMPTS, PARALLEL = "prompts that other texts have too", "passages that run parallel to others"

_GAP = 60  # characters; two shared passages that lie so close count as one
_LIKELIEST = 2  # known works that a short text is always set beside

_Spans = dict[CaseWork, list[Span]]


class Cut(NamedTuple):
    """`left` maps each work that lost something to what remains of it.

    `copies` has the remains of the works that were mostly another's text. `reworded` has the
    remains of those that run parallel to others throughout. `parallels` pairs the works.
    """

    left: dict[CaseWork, CaseWork]
    copies: set[CaseWork]
    reworded: set[CaseWork]
    parallels: Sequence[Parallel]

    @property
    def parts(self) -> list[Part]:
        """Those that lost something."""
        pairs = (zip(work.parts, rest.parts, strict=True) for work, rest in self.left.items())
        return [after for own in pairs for before, after in own if after is not before]

    def rests(self, works: Iterable[CaseWork]) -> list[CaseWork]:
        return [self.left.get(work, work) for work in works]


def cut_among(works: Sequence[CaseWork], drafts: Collection[CaseWork] = ()) -> Cut:
    """All against all. The `drafts` among them are only paired with their copies."""
    copies = [(works[i], works[j]) for i, j in near_copies([work.shingles for work in works])]
    works = [work for work in works if work not in drafts]
    table = _table(works)
    order = table.keys.argsort(kind="stable")
    keys, texts = table.keys[order], table.texts[order]
    shared = keys[1:][(keys[1:] == keys[:-1]) & (texts[1:] > texts[:-1])]
    long = _spans(works, _only(table, shared), IN_OTHERS)
    found = aligned_among(_wording(works))
    aligned = [Aligned(works[i], works[j], each).questioned_first() for i, j, each in found]
    # One writer's known works may repeat each other: they are on one side of every comparison.
    aligned = [each.without_stretches() if each.is_one_side else each for each in aligned]
    fixed, parallel = _with_prompts(long, aligned), defaultdict[CaseWork, list[Span]](list)
    for each in aligned:
        parallel[each.one] += each.stretches(0, PARALLEL)
        # If a new text rewords an earlier one throughout, it is dropped, and the earlier one stays
        # whole.
        if each.one.role == each.other.role or each.share(0) < THROUGHOUT:
            parallel[each.other] += each.stretches(1, PARALLEL)
    rests = _rests(fixed)
    gone = {work for work, rest in rests.items() if _is_mostly_gone(work, rest)}
    return _cut(fixed, rests, parallel, gone, parallels_of(aligned, copies))


class KnownPhrases:
    """The known and reference works, ready to be set beside any number of questioned ones."""

    def __init__(self, known: Sequence[CaseWork], reference: Sequence[CaseWork] = ()) -> None:
        self._works = [*known, *reference]
        self._table = _table(self._works)
        self._sides = [(known, _wording(known), _LIKELIEST), (reference, _wording(reference), 1)]
        self._phrases = np.sort(self._table.keys)
        self._copies = CopyIndex([work.shingles for work in known])

    def cut_shared(self, questioned: Sequence[CaseWork], apart: Collection[CaseWork] = ()) -> Cut:
        """The questioned works against the rest, other than those `apart`.

        If a questioned work rewords a reference work, the reference work is dropped and the
        questioned one stays whole.
        """
        aligned = [each for each in self._aligned(questioned) if each.other not in apart]
        sources = {
            each.other
            for each in aligned
            if each.other.role == "reference" and each.share(0) >= THROUGHOUT
        }
        weighed = [each for each in aligned if each.other not in sources]
        fixed = _with_prompts(self._long(questioned, {*apart, *sources}), weighed)
        parallel = defaultdict(list, {work: [(0, len(work.text), PARALLEL)] for work in sources})
        rests = _rests(fixed)
        gone = {work for work in questioned if self._is_copy(work, rests.get(work, work))}
        for each in (each for each in weighed if each.one not in gone):
            parallel[each.one] += each.stretches(0, PARALLEL)
            parallel[each.other] += each.stretches(1, PARALLEL)
        copies = [
            (w, self._works[at]) for w in questioned for at in self._copies.copies_of(w.shingles)
        ]
        return _cut(fixed, rests, parallel, gone, parallels_of(aligned, copies))

    def _aligned(self, questioned: Sequence[CaseWork]) -> Iterator[Aligned]:
        asked = _wording(questioned)
        for works, wording, likeliest in self._sides:
            for one, other, found in aligned_with(asked, wording, likeliest) if works else ():
                yield Aligned(questioned[one], works[other], found)

    def _long(self, questioned: Sequence[CaseWork], apart: Collection[CaseWork]) -> _Spans:
        asked = _table(questioned)
        # An index of so many phrases would take longer to make than all these searches.
        first, last = (self._phrases.searchsorted(asked.keys, end) for end in ("left", "right"))
        if not len(shared := asked.keys[first < last]):
            return {}
        quoted = _only(self._table, shared)
        quoted = quoted.where(np.array([w not in apart for w in self._works])[quoted.texts])
        quoting = _spans(questioned, _only(asked, quoted.keys), ON_BOTH_SIDES)
        return quoting | _spans(self._works, quoted, ON_BOTH_SIDES)

    def _is_copy(self, work: CaseWork, rest: CaseWork) -> bool:
        """A copy with a change every few words has no long passage to cut."""
        return _is_mostly_gone(work, rest) or len(self._copies.copies_of(rest.shingles)) > 0


def _cut(
    fixed: _Spans,
    rests: dict[CaseWork, CaseWork],
    parallel: _Spans,
    copies: set[CaseWork],
    parallels: Sequence[Parallel],
) -> Cut:
    """`rests` are the works without their `fixed` spans. The `parallel` ones go too."""
    left, reworded = dict(rests), set()
    for work, spans in parallel.items():
        if spans and work not in copies:
            left[work] = rest = work.cut([*fixed.get(work, ()), *spans])
            if rest.used <= (1 - THROUGHOUT) * rests.get(work, work).used:
                reworded.add(rest)
    return Cut(left, {left.get(work, work) for work in copies}, reworded, parallels)


def _with_prompts(long: _Spans, aligned: Iterable[Aligned]) -> _Spans:
    spans = defaultdict(set, {work: set(own) for work, own in long.items()})
    for one, other, alignment in aligned:
        for work, prompts in zip((one, other), alignment.prompts, strict=True):
            spans[work].update((*span, PROMPTS) for span in prompts)
    return {work: sorted(own) for work, own in spans.items() if own}


def _rests(spans: _Spans) -> dict[CaseWork, CaseWork]:
    return {work: work.cut(own) for work, own in spans.items()}


def _table(works: Sequence[CaseWork]) -> PhraseTable:
    return PhraseTable.of([work.text for work in works], LONG_PHRASES)


def _wording(works: Sequence[CaseWork]) -> Wording:
    return Wording.of([work.text for work in works])


def _only(table: PhraseTable, keys: Keys) -> PhraseTable:
    return table.where(Vocabulary(np.unique(keys)).contains(table.keys))


def _spans(works: Sequence[CaseWork], shared: PhraseTable, reason: str) -> _Spans:
    found = shared.stretches(_GAP).items()
    return {works[at]: [(*span, reason) for span in spans] for at, spans in found}


def _is_mostly_gone(work: CaseWork, rest: CaseWork) -> bool:
    """Prompts do not count as lost, or brief answers to many prompts would pass for a copy."""
    prompts = sum(part.account.left_out.get(PROMPTS, 0) for part in rest.parts)
    return not rest.text or rest.used < (work.used - prompts) / 3
