"""The one place where a ratio is bounded and a verdict is given."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

Verdict = Literal["same", "different", "inconclusive"]

DECISIVE = 1.0  # the least log10 ratio, either way, that gets a verdict
DOUBTFUL = 0.5  # with a reason for doubt, a log10 ratio is held to this, which is weak
Z = 1.645  # one side at 95%, and so both at 90%


class Reason(StrEnum):
    """Why there is no verdict, where the material rather than the ratio is the cause."""

    UNFIT_TEXT = "unfit-text"
    ONE_SOURCE = "one-source"
    NO_POPULATION = "no-population"
    UNFAMILIAR = "unfamiliar"
    OTHER_GENRE = "other-genre"
    REPETITIVE = "repetitive"
    SEVERAL_HANDS = "several-hands"
    NOT_SHORTLISTED = "not-shortlisted"


class Decision(NamedTuple):
    """`bounded` says that the ratio was held at the most that the trials support."""

    log10_lr: float
    interval: tuple[float, float]
    verdict: Verdict
    reasons: list[Reason]
    bounded: bool


@dataclass(frozen=True)
class SearchErrors:
    """Counts of trial searches, for texts by a candidate and for texts by an outsider.

    Each trial's corpus was left out of the fit.
    """

    by_candidates: int
    found: int
    misnamed: int
    by_outsiders: int
    outsiders_named: int


def decide(
    ratio: float,
    spread: float,
    bounds: tuple[float, float],
    doubts: Collection[Reason],
) -> Decision:
    """`spread` is the log10 ratio's standard deviation over resamples of the trials' authors, and
    of the case's other writers."""
    # A change of genre can make one author's texts unlike, but not two authors' texts alike.
    reasons = [why for why in Reason if why in doubts and (ratio < 0 or why != Reason.OTHER_GENRE)]
    lowest, highest = (min(max(b, -DOUBTFUL), DOUBTFUL) for b in bounds) if reasons else bounds
    figures = (ratio - Z * spread, ratio, ratio + Z * spread)
    # Past four decimals, machines may differ.
    low, limited, high = (round(float(min(max(each, lowest), highest)), 4) for each in figures)
    verdict: Verdict = "same" if limited > 0 else "different"
    if reasons or abs(limited) < DECISIVE or low <= 0 <= high:
        verdict = "inconclusive"
    bounded = not reasons and not lowest <= ratio <= highest
    return Decision(limited, (low, high), verdict, reasons, bounded)
