"""The geometry of the report's pictures. The templates draw it as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from whosehand.studies.cases.records import SHOWN_CHARACTERS, Explanation

WIDTH = 720
_MARGIN = 36
_BINS = 44


@dataclass(frozen=True)
class Axis:
    """From values to places across a picture. Values beyond its ends stay at them."""

    low: float
    high: float
    start: float = _MARGIN
    stop: float = WIDTH - _MARGIN

    def __call__(self, value: float) -> float:
        along = min(max((value - self.low) / (self.high - self.low or 1), 0), 1)
        return round(self.start + along * (self.stop - self.start), 1)


class Histograms(NamedTuple):
    """Each bar is its left edge and the heights, up to 1, of the same and different trials."""

    axis: Axis
    width: float
    bars: Sequence[tuple[float, float, float]]
    same_below: float
    different_above: float


def histograms(explanation: Explanation, score: float) -> Histograms:
    same, different = np.array(explanation.same_scores), np.array(explanation.different_scores)
    edges = np.histogram_bin_edges(np.concatenate([same, different, [score]]), _BINS)
    axis = Axis(edges[0], edges[-1])
    shares = np.array([np.histogram(each, edges)[0] / len(each) for each in (same, different)])
    bars = list(zip(map(axis, edges[:-1]), *(shares / shares.max()).tolist(), strict=True))
    beyond = float((same <= score).mean()), float((different >= score).mean())
    return Histograms(axis, axis(edges[1]) - axis(edges[0]), bars, *beyond)


def highlighted(explanation: Explanation) -> list[tuple[str, str]]:
    """The text in pieces, each "for", "against" or "". Where habits overlap, the heavier shows."""
    text = explanation.text[:SHOWN_CHARACTERS]
    sides = [""] * len(text)
    for habit in sorted(explanation.habits, key=lambda habit: abs(habit.weight)):
        for start, stop in habit.spans:
            sides[start:stop] = ["for" if habit.weight > 0 else "against"] * (stop - start)
    runs = groupby(zip(sides, text, strict=False), key=lambda pair: pair[0])
    return [(side, "".join(character for _, character in run)) for side, run in runs]
