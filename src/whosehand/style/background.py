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
# In a genre that was not learnt, log ratios keep this much of their size.
CAUTION = 0.75

# Lines are fitted on networks that met half the authors, and on many known texts of one work. On
# the calibration authors' whole cases they then say too little, by this slope and intercept.
_FIRMER = 1.2, 0.05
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

    `distance` is the known text's from its `genre`, which is taken for learnt up to 1. `kept` is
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

    def read(self, questioned: Profiles, known: Profiles, checked: bool = False) -> Reading:
        """A ratio that will be `checked` by a reference's trials needs no caution."""
        products = compare(questioned.wholes, known.wholes)
        shape = len(questioned.words), len(known.words)
        found = readings(
            questioned, known, products, self._metric, *np.indices(shape).reshape(2, -1)
        )
        arrays = self.calibrated(found, self.network(found.values, found.lengths), checked=checked)
        return Reading._make(array.reshape(*shape, *array.shape[1:]) for array in arrays)

    def calibrated(
        self, found: Readings, ratios: Floats, learnable: bool = True, checked: bool = False
    ) -> Reading:
        """The network's ratios as they stand in the texts' genre and register."""
        genre, distance = self.genres(found.traits, found.lengths[:, 1])
        distance = distance if learnable else np.full(len(distance), np.inf)
        learnt = np.clip((1.3 - distance) / 0.4, 0, 1)[:, None]
        lines = self.lines[genre] * _FIRMER[0] + [0, _FIRMER[1]]
        slope, intercept = (
            learnt * lines + (1 - learnt) * [_FIRMER[0] if checked else CAUTION, 0]
        ).T
        ratios = ratios * slope[:, None] + intercept[:, None]
        beyond = np.log(found.unlike) - length_terms(found.lengths) @ self.registers
        kept = np.exp(-4 * beyond.clip(min=0))
        ratios = np.where(ratios < 0, ratios * kept[:, None], ratios)
        cosine = found.values[:, : len(self.space.model.views)].mean(axis=1)
        return Reading(cosine, ratios, np.where(distance <= 1.1, genre, UNLEARNT), distance, kept)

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
