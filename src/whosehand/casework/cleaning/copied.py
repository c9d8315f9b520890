"""New texts that are mostly another writer's, and the earlier texts that new ones draw on.

Copies are looked for before anything is cut. Else an essay that three students hand in would pass
for a formula, and a copy would take its source's words with it.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from whosehand.casework.cleaning.parallels import Aligned, parallels_of
from whosehand.casework.cleaning.works import CaseWork, Part, own_parts, works_of
from whosehand.casework.findings import Parallel
from whosehand.corpus.alignment import aligned_with
from whosehand.corpus.copies import NEIGHBOURS, count_shingles, near_copies
from whosehand.corpus.runs import Wording
from whosehand.corpus.works import SHORTEST_WORK
from whosehand.features.arrays import Keys
from whosehand.features.counts import Counts
from whosehand.features.folding import fold

_FEWEST_IN_RING = 3  # wording that only so many texts share is never taken for a set question


class Copied(NamedTuple):
    """The new `works` that are copies, and the `parallels` that pair them with their sources."""

    works: list[CaseWork]
    parallels: list[Parallel]


def copied_among(parts: Sequence[Part]) -> Copied:
    """A copy and its source share most of the shorter one, apart from the set wording."""
    parts = [part for part in parts if part.account.used >= SHORTEST_WORK]
    if not (new := sum(part.exhibit.role == "questioned" for part in parts)):
        return Copied([], [])
    shingles = count_shingles([fold(part.text) for part in parts])
    set_wording = _in_many(shingles, new)
    alone = cache(lambda at: works_of(own_parts([parts[at]])[0], one_hand=False))
    pairs = [
        (one, other)
        for first, second in near_copies([_less(each, set_wording) for each in shingles])
        if "questioned" in (parts[first].exhibit.role, parts[second].exhibit.role)
        for one in alone(first)
        for other in alone(second)
        if _share_most(*(_less(work.shingles, set_wording).keys for work in (one, other)))
    ]
    aligned = [
        Aligned(one, other, found).questioned_first()
        for one, other in pairs
        for *_, found in aligned_with(Wording.of([one.text]), Wording.of([other.text]), 1)
    ]
    parallels = parallels_of(aligned, pairs)
    # A text that only repeats its own author's can still be weighed against their others.
    places = {at for each in parallels if each.author != each.other_author for at in each.exhibits}
    works = dict.fromkeys(work for pair in pairs for work in pair if work.role == "questioned")
    gone = {work.parts[0].place: work for work in works if work.parts[0].place in places}
    return Copied(
        [*gone.values()], [p for p in parallels if not gone.keys().isdisjoint(p.exhibits)]
    )


def drawn_on(new: Sequence[str], earlier: Sequence[str]) -> set[int]:
    """The places of those earlier texts that a new one may copy or reword."""
    if not new or not earlier:
        return set()
    new, earlier = list(map(fold, new)), list(map(fold, earlier))
    shingles = count_shingles([*new, *earlier])
    set_wording = _in_many(shingles, len(new))
    pairs = near_copies([_less(each, set_wording) for each in shingles])
    copied = {second - len(new) for first, second in pairs if first < len(new) <= second}
    aligned = aligned_with(Wording.of(new), Wording.of(earlier), likeliest=1)
    return copied | {place for _, place, found in aligned if found.stretches}


def _in_many(shingles: Sequence[Counts], new: int) -> Keys:
    """The wording that so many texts have that it must be a set question or a form."""
    keys, holders = np.unique(np.concatenate([each.keys for each in shingles]), return_counts=True)
    return np.asarray(keys[holders > np.clip(new / 2, _FEWEST_IN_RING, NEIGHBOURS + 1)])


def _less(shingles: Counts, keys: Keys) -> Counts:
    kept = ~np.isin(shingles.keys, keys, assume_unique=True)
    return Counts(shingles.keys[kept], shingles.values[kept], shingles.length)


def _share_most(one: Keys, other: Keys) -> bool:
    return 2 * len(np.intersect1d(one, other, assume_unique=True)) > min(len(one), len(other))
