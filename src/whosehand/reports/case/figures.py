"""Figures as they are said aloud."""

from collections.abc import Iterable
from datetime import datetime
from math import ceil, floor, log10

from whosehand.casework.findings import WEAK

_STEPS = WEAK, 1, 2, 3  # the log10 ratios at which the words for a strength change


def times(log10_ratio: float) -> str:
    """Rounded to two figures, but never up into the range of a stronger word."""
    size = abs(log10_ratio)
    unit = 10.0 ** (floor(size) - 1)
    units = round(10**size / unit)
    if any(size < step <= log10(units * unit) for step in _STEPS):
        units -= 1
    return f"{units * unit:,.1f}".removesuffix(".0")


def odds(log10_ratio: float, bounded: bool = False) -> str:
    """As in "39 to 1", or "at least 12 to 1 against"."""
    if (figure := times(log10_ratio)) == "1":
        return "1 to 1"
    return f"{'at least ' * bounded}{figure} to 1{' against' * (log10_ratio < 0)}"


def share(rate: float) -> str:
    return f"{rate:.1%}" if 0 < rate < 0.1 or 0.99 < rate < 1 else f"{rate:.0%}"


def at_most(rate: float) -> str:
    """An upper bound is rounded upwards."""
    return f"{ceil(round(1000 * rate, 6)) / 10:g}%" if rate < 0.1 else f"{ceil(100 * rate)}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(words: Iterable[str]) -> str:
    """Each once, as in "a, b and c"."""
    *first, last = dict.fromkeys(words) or [""]
    return " and ".join(filter(None, [", ".join(first), last]))


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"
