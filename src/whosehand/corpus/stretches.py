"""Parallel stretches: shared runs and rare words that keep in step on both sides.

It is a local alignment, in the manner of Smith and Waterman (1981). A run gains by how little it
has shifted since the last one, and each run that is passed over costs. So sharing many words, as
texts on one subject do, gains nothing.
"""

from collections.abc import Iterator

import numpy as np

from whosehand.corpus.runs import Runs, Wording, ranges, traced
from whosehand.features.arrays import Floats, Integers

# Scores are natural logarithms of odds, and distances are in words.
_LEAST_SCORE = 15  # for the first stretch of two texts; any further one needs only half
_IN_STEP = 3.5
_SHIFTS = 4, 25  # usual shifts: within a sentence, and where sentences have changed places
_WORD, _MOST_WORDS = 0.3, 4  # the gain for each further word of a run
_MISS = 0.3
_PROMPT = 3  # answers to one question share words, and the prompts keep those in step
_LONGEST_GAP, _LONGEST_SHIFT = 40, 80


def stretches(one: Wording, other: Wording, runs: Runs, prompts: Integers) -> Iterator[Runs]:
    """Of two texts, the best first. `prompts` are the symbols of `one` at which those start."""
    runs = runs.where(np.argsort(runs.here, kind="stable"))
    scores, before = [0.0] * len(runs.size), [-1] * len(runs.size)
    steps = (column.tolist() for column in _steps(one, other, runs, prompts))
    for last, at, gain in zip(*steps, strict=True):
        if (score := scores[last] + gain) > scores[at]:
            scores[at], before[at] = score, last
    if max(scores, default=0) < _LEAST_SCORE:
        return
    taken = np.zeros(len(scores), bool)
    for peak in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if scores[peak] >= _LEAST_SCORE / 2 and not taken[peak]:
            chain = traced(before, peak, taken)
            taken[chain[0] : peak + 1] = True
            if scores[peak] - scores[chain[0]] >= _LEAST_SCORE / 2:
                yield runs.where(np.array(chain))


def _steps(
    one: Wording, other: Wording, runs: Runs, prompts: Integers
) -> tuple[Integers, Integers, Floats]:
    """Each run, a run that may follow it, and the gain if that does."""
    starts, stops = one.places(runs.here), one.places(runs.here + runs.size)
    nexts = starts.searchsorted(stops)
    earlier, later = ranges(nexts, starts.searchsorted(stops + _LONGEST_GAP))
    offsets = other.places(runs.there) - starts
    near = abs(offsets[later] - offsets[earlier]) < _LONGEST_SHIFT
    earlier, later = earlier[near], later[near]
    shifts = abs(offsets[later] - offsets[earlier])
    rivals = np.maximum(_rivals(runs.here, runs.size), _rivals(runs.there, runs.size))
    own = _IN_STEP + _WORD * (np.minimum(stops - starts, _MOST_WORDS) - 1) - np.log(rivals)
    missed = np.append(0, (_MISS / rivals).cumsum())
    asked = _PROMPT * prompts.searchsorted(runs.here)
    gains = np.log(sum(np.exp(-shifts / usual) / usual for usual in _SHIFTS))
    gains += (own - missed[starts.searchsorted(starts)] - asked)[later]
    gains += (missed[nexts] + asked)[earlier]
    return earlier, later, gains


def _rivals(starts: Integers, sizes: Integers) -> Integers:
    """For each run, how many runs compete for its words on one side."""
    symbols = ranges(starts, starts + sizes)[1]
    return np.minimum.reduceat(np.bincount(symbols)[symbols], sizes.cumsum() - sizes)
