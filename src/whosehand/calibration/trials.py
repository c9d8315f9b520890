"""Comparisons whose answer is known, and the largest ratios that they support."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import msgspec
import numpy as np

from whosehand.features.archives import Arrays, json_array
from whosehand.features.arrays import Flags, Floats, Integers

Bounds = tuple[float, float]

# The questioned text is by the known author, by any stranger, or by the nearest in subject.
SAME, RANDOM, NEAR = range(3)
_STEP = 0.05
_LIKE_SHARE = 0.2  # of the trials, those nearest to a case in length
# An error rate takes at least so many true authors' trials, from other lengths if need be.
_FEWEST = 200
_STEPS_TO_DOUBLE = 3


class Trials(NamedTuple):
    """Authors are numbered. `ratios` are log10, each from a fit that left its authors out."""

    kinds: Integers
    known_authors: Integers
    questioned_authors: Integers
    ratios: Floats

    @property
    def same(self) -> Flags:
        return np.asarray(self.kinds == SAME)

    def where(self, rows: Flags | Integers) -> "Trials":
        return Trials._make(array[rows] for array in self)

    def weights(self) -> Floats:
        """True authors' trials weigh 1 in all, as do strangers'. Each author counts alike."""
        cells = 2 * self.known_authors + self.same
        weights = 1 / np.bincount(cells)[cells]
        return np.asarray(weights / np.bincount(self.same, weights)[self.same.astype(int)])

    def pairs(self) -> int:
        """Trials of one pair of authors are not independent, so strangers count by the pair."""
        strangers = self.where(~self.same)
        return len(np.unique(strangers.known_authors << 32 | strangers.questioned_authors))

    def bounds(self) -> Bounds:
        """The furthest ratios that these trials support, either way (after Vergeer et al. 2016).

        A ratio of x to 1 claims that the other side reaches it at most once in x trials. That is
        checked with one misleading trial more than there were.
        """
        weights, same = self.weights(), self.same
        authors = len(np.unique(self.known_authors[same]))
        lowest = furthest(-self.ratios[same], weights[same], min(same.sum(), 4 * authors))
        return -lowest, furthest(self.ratios[~same], weights[~same], self.pairs())


@dataclass(frozen=True, eq=False)
class Tested:
    """Trials like a case, the `corpora` that they come from, and their usual lengths in words.

    They are `borrowed` if none is in the case's language. `bounds` come from all languages.
    """

    trials: Trials
    corpora: Sequence[str]
    words: tuple[int, int]
    borrowed: bool
    bounds: Bounds


@dataclass(frozen=True)
class TrialRecord:
    """The calibration's trials, each with the ratio from a fit that left its corpus out.

    `sources` numbers each one's corpus, whose name is language-genre. `helped` says whether it had
    other writers of its kind to go by. `words` is trials by (questioned, known).
    """

    corpora: Sequence[str]
    trials: Trials
    sources: Integers
    helped: Flags
    words: Integers
    _found: dict[object, Tested] = field(default_factory=dict, repr=False)

    def arrays(self) -> Arrays:
        hundredths = np.rint(100 * self.trials.ratios)
        columns = *self.trials[:3], hundredths, self.sources, self.helped, *self.words.T
        return {"corpora": json_array(self.corpora), "record": np.array(columns).astype("i4")}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        corpora = msgspec.json.decode(arrays["corpora"].tobytes(), type=list[str])
        kinds, known, questioned, hundredths, sources, helped, *words = arrays["record"].astype(int)
        trials = Trials(kinds, known, questioned, hundredths / 100)
        return cls(corpora, trials, sources, helped > 0, np.column_stack(words))

    def like(
        self, language: str, helped: bool, words: tuple[int, int], bounds: Bounds | None = None
    ) -> Tested:
        """The trials that are like a case. A word more or less does not change which they are.

        Unless `bounds` are given, they are the largest ratios that these trials support.
        """
        steps = np.rint(_STEPS_TO_DOUBLE * np.log2(np.maximum(words, 1)))
        if (key := (language, helped, bounds, *steps)) not in self._found:
            self._found[key] = self._like(language, helped, steps / _STEPS_TO_DOUBLE, bounds)
        return self._found[key]

    def _like(self, language: str, helped: bool, powers: Floats, bounds: Bounds | None) -> Tested:
        rows = np.flatnonzero(self.helped == helped)
        # The questioned length matters about twice as much.
        apart = np.abs(np.log2(self.words[rows]) - powers) @ [2, 1]
        near = apart <= np.quantile(apart, _LIKE_SHARE)
        bounds = bounds or self.trials.where(rows[near]).bounds()
        languages = np.array([name.partition("-")[0] for name in self.corpora])[self.sources[rows]]
        borrowed = language not in languages
        own = languages != "english" if borrowed else languages == language
        counted = np.sort(apart[own & self.trials.same[rows]])[:_FEWEST]
        rows = rows[own & (near | (apart <= counted[-1]))]
        questioned, known = np.median(self.words[rows], axis=0).astype(int).tolist()
        corpora = [self.corpora[at] for at in np.unique(self.sources[rows])]
        return Tested(self.trials.where(rows), corpora, (questioned, known), borrowed, bounds)


def furthest(misleading: Floats, weights: Floats, independent: int) -> float:
    levels = np.arange(_STEP, 6, _STEP)
    reached = (misleading >= levels[:, None]) @ weights
    borne_out = (reached * independent + 1) / (independent + 1) <= 10**-levels
    # Only levels above about 3 to 1 are checked: a small error below them sets no bound.
    failed = np.flatnonzero(~borne_out & (levels > 0.5))[0]
    return round(float(levels[failed] - _STEP), 2)
