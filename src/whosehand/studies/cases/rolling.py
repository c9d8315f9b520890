"""Follows the evidence along a text, in windows that overlap by half."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.studies.cases.evidence import rounded
from whosehand.studies.cases.joints import joints
from whosehand.studies.cases.records import SMALLEST_WINDOW, Rolling, Window

_USUAL_WINDOW = 500
_MOST_WINDOWS = 400


def windows_of(words: int, asked: int) -> tuple[int, list[tuple[int, int]]]:
    """The windows' size and their spans, in words. They widen in a very long text."""
    size = asked or int(np.clip(words // 4, SMALLEST_WINDOW, _USUAL_WINDOW))
    size = max(size, ceil(2 * words / _MOST_WINDOWS))
    number = max(round(2 * words / size) - 1, 0)
    starts = np.linspace(0, words - size, number).astype(int).tolist()
    return size, [(start, start + size) for start in starts]


def follow(
    size: int, spans: Sequence[tuple[int, int]], scores: Floats, ratios: Floats | None
) -> Rolling:
    windows = [
        Window(*span, rounded(scores[at]), None if ratios is None else rounded(ratios[at]))
        for at, span in enumerate(spans)
    ]
    found = [] if ratios is None else joints(ratios)
    return Rolling(size, windows, [(spans[at - 1][1] + spans[at][0]) // 2 for at in found])
