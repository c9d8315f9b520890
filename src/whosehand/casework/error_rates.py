"""From trials' wrong verdicts to the rates that they bear out."""

from collections.abc import Sequence
from math import sqrt

from whosehand.calibration.verdicts import DECISIVE, Z
from whosehand.casework.findings import Errors, OwnTrials, Tally


def upper_limit(rate: float, authors: int) -> float:
    """Wilson's one-sided 95% limit. Each author counts once, since their trials are related."""
    margin = Z * sqrt(rate * (1 - rate) / authors + (Z / (2 * authors)) ** 2)
    return round((rate + Z**2 / (2 * authors) + margin) / (1 + Z**2 / authors), 6)


def own_errors(trials: OwnTrials) -> Errors:
    """The tally of near strangers is empty, since these trials do not know their subjects."""

    def tally(wrong: Sequence[bool]) -> Tally:
        authors = min(trials.writers, len(wrong))
        limit = upper_limit(sum(wrong) / len(wrong), authors) if wrong else 1.0
        return Tally(sum(wrong), len(wrong), authors, limit)

    return Errors(
        tally([ratio >= DECISIVE for ratio in trials.different]),
        tally([]),
        tally([ratio <= -DECISIVE for ratio in trials.same]),
        sum(ratio >= DECISIVE for ratio in trials.same),
    )
