"""The other authors: a bounded, balanced pool of their passages, and folds to leave out."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from statistics import median
from typing import NamedTuple

import numpy as np

from whosehand.corpus.passages import Work
from whosehand.features.arrays import Integers
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.text import Text

MOST_AUTHORS = 48
MOST_PASSAGES = 840
_LONGEST_PASSAGE = 1000
_MOST_OF_A_TEXT = 32
_PHRASES = FeatureSet(Tokens(marks=False), 6, 6)
_GROUPS = 12
# No two of these are the same distance apart, so no two groups meet in more than one fold.
_RULER = (0, 1, 3)


class Author(NamedTuple):
    """`works` are cut down to their passages in the pool."""

    name: str
    works: Sequence[Work]


class Population:
    """`passages` are digests; `work_of` and `author_of` number each one's origin, in order."""

    def __init__(self, works: Mapping[str, Sequence[Work]], library: Library) -> None:
        # Authors who can show how a hand varies between works come first.
        names = sorted(works, key=lambda name: len(works[name]) < 2)[:MOST_AUTHORS]
        quota = MOST_PASSAGES // max(len(names), 10)
        chosen = {name: works[name][:quota] for name in names}
        usual = median(sum(map(words, each)) for each in chosen.values())
        # Several passages an author, but not so many short ones that time outgrows the text.
        size = int(min(usual / 3 + 1, 6 * usual**0.5, _LONGEST_PASSAGE))
        self.authors: list[Author] = []
        self.passages: list[str] = []
        origins: list[tuple[int, int]] = []
        for author, (name, each) in enumerate(chosen.items()):
            sampled = []
            for number, work in enumerate(each):
                spans = cuts(work, size, (quota + number) // len(each))
                passages = [library.add(work.text[slice(*span)]) for span in spans]
                self.passages += passages
                origins += [(author, number)] * len(passages)
                sampled.append(Work(name, work.name, " ".join(library.texts[p] for p in passages)))
            self.authors.append(Author(name, sampled))
        self.texts = [library.texts[passage] for passage in self.passages]
        self.author_of, self.work_of = np.array(origins).T
        taken, offered = (sum(map(len, each.values())) for each in (chosen, works))
        sampled_from = f"The other authors' texts were sampled: {taken:,} of {offered:,} were used."
        self.caveats = [sampled_from] if taken < offered else []

    def folds(self) -> list[Integers]:
        """Overlapping sets of authors, each about a quarter of them."""
        groups = min(len(self.authors), _GROUPS)
        group_of = np.arange(len(self.authors)) % groups
        return [np.flatnonzero(np.isin((group_of - at) % groups, _RULER)) for at in range(groups)]


def words(work: Work) -> int:
    return len(work.edges) - 1


def span(work: Work, start: int, stop: int) -> tuple[int, int]:
    """From words to characters, without the space at the end."""
    first, last = work.edges[[start, stop]].tolist()
    return first, last - (work.text[last - 1 : last] == " ")


def cuts(work: Work, size: int, most: int) -> list[tuple[int, int]]:
    """The spans of up to `most` passages of about `size` words, spread evenly over a work."""
    total = words(work)
    number = min(max(round(total / size), 1), most)
    edges = [part * total // number for part in range(number + 1)]
    longest = size if total > 1.5 * size * number else total
    return [span(work, edges[at], min(edges[at + 1], edges[at] + longest)) for at in range(number)]


def passages(work: Work, size: int) -> list[str]:
    """A case's text whole, or if it is too long, passages of `size` words from all over it."""
    if (total := words(work)) <= 1.2 * size:
        return [work.text]
    starts = np.linspace(0, total - size, min(ceil(total / size), _MOST_OF_A_TEXT)).astype(int)
    return [work.text[slice(*span(work, start, start + size))] for start in starts]


def variety(work: Work) -> int:
    """The words of a text's beginning, not counting what only repeats itself."""
    phrases = _PHRASES.count(Text(work.text[:100_000]))
    return min(len(phrases.keys) + _PHRASES.longest - 1, phrases.length)


def joined(works: Iterable[Work]) -> Work:
    return Work("", "", " ".join(work.text for work in works))
