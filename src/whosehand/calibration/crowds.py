"""Ratios among many writers, and which of many pairs to believe.

A pair's own ratio cannot reach the thousands that a crowd calls for. With its standing in the
crowd it can. The weights that join the two were fitted once, and are kept in crowds.json.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from whosehand.features.arrays import Flags, Floats

FILE = files(__package__) / "crowds.json"
FALSE_LINKS = 0.1  # the share of links that may be expected to be false

_STEPS = 100


@dataclass(frozen=True)
class Formula:
    """From `inputs` to a log10 ratio. `bounds` are the furthest that its trials support."""

    weights: Sequence[float]
    bounds: tuple[float, float]

    def __call__(self, inputs: Floats) -> Floats:
        return np.asarray(inputs @ self.weights)


@dataclass(frozen=True)
class SearchErrors:
    """Of trials whose corpus was left out of the fit: texts by a candidate, and by an outsider."""

    by_candidates: int
    found: int
    misnamed: int
    by_outsiders: int
    outsiders_named: int


@dataclass(frozen=True)
class Crowds:
    search: Formula
    link: Formula
    errors: SearchErrors


def search_inputs(standings: Floats, ratios: Floats, candidates: int) -> Floats:
    """The shortlisted by terms. `ratios` are log10, each from the pair alone."""
    common = ratios.mean(), np.log10(candidates), 1
    return np.column_stack([standings, ratios, *(np.full(len(ratios), term) for term in common)])


def link_inputs(standings: Floats, ratios: Floats, writers: int) -> Floats:
    """Pairs by terms. Among few writers, a standing is mostly chance."""
    one = np.ones(len(ratios))
    return np.column_stack([standings, ratios, one * np.log10(writers), one])


def chances(log10_ratios: Floats, pairs: int) -> Floats:
    """Each of these pairs' probability of being one hand, among so many `pairs` in all.

    How many true pairs there are is estimated from the ratios themselves, by maximum likelihood
    (Efron's two-groups model). Those that were not weighed count as false, and so does one more.
    """
    ratios, found = 10.0**log10_ratios, np.ones(len(log10_ratios))
    for _ in range(_STEPS):
        share = found.sum() / (pairs + 1)
        found = share * ratios / (share * ratios + 1 - share)
    return found


def believed(probabilities: Floats) -> Flags:
    """Of descending probabilities, the most that are each likelier true than false, and of which
    no more than the share `FALSE_LINKS` can be expected to be false."""
    false = np.cumsum(1 - probabilities) / np.arange(1, len(probabilities) + 1)
    return np.asarray((probabilities > 0.5) & (false <= FALSE_LINKS))


@cache
def shipped() -> Crowds:
    return msgspec.json.decode(FILE.read_bytes(), type=Crowds)
