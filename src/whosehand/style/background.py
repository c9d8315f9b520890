"""A background: what was learnt once, from many authors, about which habits stay put."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whosehand.calibration.genres import Genres
from whosehand.calibration.network import Network, length_terms
from whosehand.calibration.trials import Trials
from whosehand.features.arrays import Floats, Integers
from whosehand.style.likeness import Metric, Profiles, Space, likeness
from whosehand.style.model import compare

SHORTEST, LONGEST_QUESTIONED, LONGEST_KNOWN = 40, 2000, 3000  # the trials' words
ANCHORS = 2  # for each genre: its centre, and the way in which one author's passages differ most
UNLEARNT = -1  # in the place of a genre's number

# The constants below were chosen on the calibration authors, with each genre in turn left out.
# Text of an unknown genre is easily taken for a known one, and strangers then look alike. So only a
# text in the heart of its genre, within the first of these distances, gets a firmer ratio than the
# network's. Past the second it gets none of that, and past the third its genre counts as unlearnt.
_HEART, _EDGE, _OUTSIDE = 0.5, 0.75, 0.9
_FIRM = 1.7, 0.24  # slope and intercept, on top of half the genre's own line
_PLAIN = 1.04, 0.05  # and for any other text
# Where a known text's parts are unusually alike, an unlearnt genre may be why.
_FOR_ALIKE_PARTS = 0.17
_RIDGE = 0.03
_LIKE_SHARE = 0.15


class Readings(NamedTuple):
    """Each array's first axis is comparisons. `traits` are of the known text."""

    values: Floats
    lengths: Integers
    traits: Floats
    unlike: Floats


class Reading(NamedTuple):
    """Each array's first axes are questioned by known texts. `ratios` has a log10 for each member.

    `distance` is the known text's from its `genre`, in units of its reach. `kept` is
    the share of the evidence against that a change of register leaves.
    """

    likeness: Floats
    ratios: Floats
    genre: Integers
    distance: Floats
    kept: Floats


class Record(NamedTuple):
    """The trials that a background was tested on. `lengths` is trials by two."""

    trials: Trials
    genres: Integers
    lengths: Integers


class Source(NamedTuple):
    """How many authors of a genre served to learn the features, and how many to calibrate."""

    genre: str
    learning_authors: int
    calibration_authors: int
    words: int


@dataclass(frozen=True)
class Background:
    """`lines` has each genre's slope and intercept for the network's log ratio.

    `registers` gives, by length, the log of how far apart one author's texts seldom lie.
    `novel` is the novelty that hardly any text of the trials passed.
    """

    language: str
    sources: Sequence[Source]
    space: Space
    network: Network
    genres: Genres
    lines: Floats
    registers: Floats
    novel: float
    record: Record
    fingerprint: str = ""

    def read(self, questioned: Profiles, known: Profiles, products: Floats) -> Reading:
        """`products` are those of the wholes, which a reference's folds need too."""
        shape = len(questioned.words), len(known.words)
        found = readings(
            questioned, known, products, self._metric, *np.indices(shape).reshape(2, -1)
        )
        arrays = self.calibrated(found, self.network(found.values, found.lengths))
        return Reading._make(array.reshape(*shape, *array.shape[1:]) for array in arrays)

    def calibrated(self, found: Readings, ratios: Floats, learnable: bool = True) -> Reading:
        """The network's ratios as they stand in the texts' genre and register."""
        genre, distance = self.genres(found.traits, found.lengths[:, 1])
        distance = distance if learnable else np.full(len(distance), np.inf)
        views = len(self.space.anchors)
        alike = self.network.inputs(found.values, found.lengths)[:, 2 * views : 3 * views - 1]
        cautious = _PLAIN[0] * ratios + _PLAIN[1]
        cautious -= _FOR_ALIKE_PARTS * alike.mean(axis=1, keepdims=True).clip(min=0)
        slope, intercept = ((self.lines[genre] + [1, 0]) / 2).T[..., None]
        firm = _FIRM[0] * slope * ratios + intercept + _FIRM[1]
        typical = np.clip((_EDGE - distance) / (_EDGE - _HEART), 0, 1)[:, None]
        ratios = typical * firm + (1 - typical) * cautious
        beyond = np.log(found.unlike) - length_terms(found.lengths) @ self.registers
        kept = np.exp(-4 * beyond.clip(min=0))
        ratios = np.where(ratios < 0, ratios * kept[:, None], ratios)
        cosine = found.values[:, : len(self.space.model.views)].mean(axis=1)
        return Reading(
            cosine, ratios, np.where(distance <= _OUTSIDE, genre, UNLEARNT), distance, kept
        )

    def trials_like(self, genre: int, words: Integers) -> tuple[Trials, tuple[int, int]]:
        """The genre's trials that are nearest to these lengths, and the lengths that they have."""
        rows = np.flatnonzero(self.record.genres == genre)
        if not len(rows):
            return self.record.trials.where(rows), (0, 0)
        # The questioned length matters about twice as much.
        apart = np.abs(np.log(self.record.lengths[rows] / words)) @ [2, 1]
        rows = rows[apart <= np.quantile(apart, _LIKE_SHARE)]
        questioned, known = np.median(self.record.lengths[rows], axis=0).astype(int).tolist()
        return self.record.trials.where(rows), (questioned, known)

    @cached_property
    def _metric(self) -> Metric:
        return metric_of(compare(self.space.anchors, self.space.anchors))


def metric_of(products: Floats, without: int = UNLEARNT) -> Metric:
    """Takes out the anchors of every genre, or of all but one."""
    one = np.eye(products.shape[1])
    kept = np.arange(len(one)) // ANCHORS != without
    return Metric.without(products, one[kept], _RIDGE, np.zeros(len(one)))


def readings(
    questioned: Profiles,
    known: Profiles,
    products: Floats,
    metric: Metric,
    asked: Integers,
    held: Integers,
) -> Readings:
    """Of the pairs that `asked` and `held` number. The values begin with the three cosines."""
    found = likeness(questioned, known, products, metric)
    sides = (questioned, found.questioned, asked), (known, found.known, held)
    within = [side.within[:, rows] for _, side, rows in sides]
    sizes = [np.log(texts.sizes * side.left**0.5 + 1e-9)[:, rows] for texts, side, rows in sides]
    left = [side.left[:-1, rows].mean(axis=0) for _, side, rows in sides]
    unlike = found.unlike[:-1, asked, held].mean(axis=0).clip(min=1e-6)
    values = np.vstack([found.between[:, asked, held], *within, *sizes, *left, unlike]).T
    words = np.column_stack([questioned.words[asked], known.words[held]])
    centres = known.anchored[:-1, :, 0, : len(metric.centre) : ANCHORS].mean(axis=0)
    traits = np.column_stack([centres, np.log(known.sizes.T + 1e-9)])[held]
    return Readings(
        values, words.clip(SHORTEST, [LONGEST_QUESTIONED, LONGEST_KNOWN]), traits, unlike
    )
