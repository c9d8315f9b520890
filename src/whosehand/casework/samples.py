"""Cuts the candidates' works into passages, and shares a limit on their number fairly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.features.arrays import Integers
from whosehand.features.sharing import dealt


class WorkPassages(NamedTuple):
    """`works` gives the place of each passage's work."""

    texts: list[str]
    works: Integers


def sample(works: Sequence[Work], authors: Integers, size: int, most: int) -> WorkPassages:
    """At most `most` passages of about `size` words. Authors share alike, and so do their works.

    Works whose author is -1 give none.
    """
    offered = np.array([max(round(work.words / size), 1) for work in works])
    taken = np.zeros_like(offered)
    totals = np.bincount(authors + 1, offered).astype(int)[1:]
    for author, share in enumerate(dealt(totals, most)):
        taken[authors == author] = dealt(offered[authors == author], share)
    cut = [passages(work.text, size, n) for work, n in zip(works, taken.tolist(), strict=True) if n]
    return WorkPassages(
        [text for each in cut for text in each], np.repeat(np.arange(len(works)), taken)
    )


def testable(authors: Integers) -> Integers:
    """Each work's author, or -1 where leaving the work out would leave nothing of the author."""
    return np.where(np.bincount(authors)[authors] > 1, authors, -1)
