"""The geometry of the report's pictures. The templates draw it as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from whosehand.casework.habits.records import Explanation

WIDTH = 720
SHOWN_CHARACTERS = 5_000  # of a questioned text
_MARGIN = 44
_BINS = 30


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


RATIOS = Axis(-3, 3)
SHARES = Axis(0, 1, 220, 20)  # upwards


def bars(explanation: Explanation) -> list[tuple[float, float, float, float]]:
    """Each one's left edge and width, and the heights, up to 1, of true authors and strangers."""
    edges = np.linspace(RATIOS.low, RATIOS.high, _BINS + 1)
    shares = np.array(
        [
            np.histogram(np.clip(ratios, edges[0], edges[-1]), edges)[0] / len(ratios)
            for ratios in (explanation.same_scores, explanation.different_scores)
        ]
    )
    width = RATIOS(edges[1]) - RATIOS(edges[0])
    rows = np.vstack([edges[:-1], shares / shares.max()]).T.tolist()
    return [(RATIOS(edge), width, same, different) for edge, same, different in rows]


def tippett(explanation: Explanation) -> tuple[str, str]:
    """The points of two curves: at each ratio, the true authors' and strangers' share above it."""
    ratios = np.linspace(RATIOS.low, RATIOS.high, 8 * _BINS + 1).round(3)

    def curve(scores: Sequence[float]) -> str:
        reached = 1 - np.sort(scores).searchsorted(ratios) / len(scores)
        points = zip(ratios.tolist(), reached.tolist(), strict=True)
        return " ".join(f"{RATIOS(ratio)},{SHARES(share)}" for ratio, share in points)

    return curve(explanation.same_scores), curve(explanation.different_scores)


def highlighted(explanation: Explanation) -> list[tuple[str, str]]:
    """The text in pieces, each "for", "against" or "". Where habits overlap, the heavier shows."""
    text = explanation.text
    if len(text) > SHOWN_CHARACTERS:
        text = text[:SHOWN_CHARACTERS].rsplit(" ", 1)[0] + " …"
    sides = [""] * len(text)
    for habit in sorted(explanation.habits, key=lambda habit: abs(habit.weight)):
        for start, stop in habit.spans:
            sides[start:stop] = ["for" if habit.weight > 0 else "against"] * (stop - start)
    runs = groupby(zip(sides, text, strict=False), key=lambda pair: pair[0])
    return [(side, "".join(character for _, character in run)) for side, run in runs]
