"""From a background's trials to its network, its genres' lines and its record of errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whosehand.calibration.genres import Genres
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.network import Network, length_terms
from whosehand.calibration.trials import Trials
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.studies.background.trials import Round
from whosehand.style.background import (
    UNLEARNT,
    Background,
    Readings,
    Record,
    Source,
    metric_of,
    readings,
)
from whosehand.style.likeness import Space

_MEMBERS = 10
_GRAFTED_SAY = 0.3
_AUTHORS_APART = 10_000  # the numbers of one genre's authors from those of the next


class _Table:
    """Every trial, read twice: with its genre's anchors, and as if that had not been learnt."""

    def __init__(self, tried: Sequence[Round], products: Sequence[Floats]) -> None:
        about = [(each.genre, each.half, each.grafted) for each in tried]
        self.genres, self.halves, grafted = np.repeat(about, [len(r.pairs) for r in tried], 0).T
        kinds, known, asked = np.vstack([each.pairs for each in tried]).T[2:]
        first = self.genres * _AUTHORS_APART
        self.trials = Trials(kinds, first + known, first + asked, np.zeros(len(kinds)))
        self.real, self._weights = grafted == 0, np.zeros(len(kinds))
        for genre, is_grafted in np.unique([self.genres, grafted], axis=1).T:
            rows = (self.genres == genre) & (grafted == is_grafted)
            self._weights[rows] = self.trials.where(rows).weights() * _GRAFTED_SAY**is_grafted
        self.learnt, self.unlearnt = (_read(tried, products, side) for side in (True, False))
        self._shifted = _shifted(self.unlearnt.values, len(tried[0].products))

    def network(self, rows: Flags, members: int) -> Network:
        return Network.fit(
            np.vstack([self.learnt.values[rows], self._shifted[rows]]),
            np.vstack([self.learnt.lengths[rows]] * 2),
            np.tile(self.trials.same[rows], 2),
            np.append(self._weights[rows], self._weights[rows] / 2),
            np.tile(self.trials.known_authors[rows], 2),
            members,
        )

    def held_out(self, found: Readings, folds: Integers) -> Floats:
        """Trials by one: each one's ratio from a network that never met its fold."""
        ratios = np.zeros((len(folds), 1))
        for rows in folds == np.unique(folds)[:, None]:
            by_member = self.network(~rows, 3)(found.values[rows], found.lengths[rows])
            ratios[rows, 0] = by_member.mean(axis=1)
        return ratios

    def lines(self, ratios: Floats, among: Flags) -> Floats:
        """A genre's line leaves the network's as far as its number of authors allows."""
        lines = np.tile([1.0, 0], (self.genres.max() + 1, 1))
        for genre in np.unique(self.genres[among]):
            trials = self.trials.where(rows := among & self.real & (self.genres == genre))
            inputs = np.log(10) * np.column_stack([ratios[rows], np.ones(rows.sum())])
            weights = trials.weights()[None] * 4 * len(np.unique(trials.known_authors))
            prior = lines[genre], np.diag([6.0, 30])
            lines[genre] = fit_weighted(inputs, trials.same, weights, *prior)[0]
        return lines


def calibrated(
    language: str,
    sources: Sequence[Source],
    space: Space,
    tried: Sequence[Round],
    products: Sequence[Floats],
) -> Background:
    """`products` are those of the anchors that each half's trials were read with."""
    table = _Table(tried, products)
    learnt, real = table.learnt, table.real
    ratios, same = table.held_out(learnt, table.halves), table.trials.same & real
    terms, unlike = length_terms(learnt.lengths[same]), np.log(learnt.unlike[same])
    registers = np.linalg.lstsq(terms, unlike)[0]
    registers[0] += np.quantile(unlike - terms @ registers, 0.985)
    novelty = [side.novelty for each in tried for side in (each.questioned, each.known)]
    background = Background(
        language,
        sources,
        space,
        table.network(np.ones(len(real), bool), _MEMBERS),
        Genres.fit(learnt.traits[real], learnt.lengths[real, 1], table.genres[real]),
        table.lines(ratios, real),
        registers,
        float(np.quantile(np.concatenate(novelty), 0.998)),
        Record(table.trials, table.genres, learnt.lengths),
    )
    return replace(background, record=_record(background, table, ratios))


def _record(background: Background, table: _Table, ratios: Floats) -> Record:
    """Each trial's ratio from a calibration without its half; then again, without its genre."""
    found, genres = list[Floats]([np.zeros(len(ratios))]), [table.genres]
    for rows in table.halves == np.arange(2)[:, None]:
        other = replace(background, lines=table.lines(ratios, ~rows))
        found[0][rows] = other.calibrated(table.learnt, ratios).ratios[rows, 0]
    if table.genres.any():
        unlearnt = table.held_out(table.unlearnt, table.genres)
        found.append(background.calibrated(table.unlearnt, unlearnt, learnable=False).ratios[:, 0])
        genres.append(np.full(len(ratios), UNLEARNT))
    rows, real = np.tile(np.flatnonzero(table.real), len(found)), np.tile(table.real, len(found))
    trials = table.trials.where(rows)._replace(ratios=np.concatenate(found)[real])
    return Record(trials, np.concatenate(genres)[real], table.learnt.lengths[rows])


def _read(tried: Sequence[Round], products: Sequence[Floats], learnt: bool) -> Readings:
    found = []
    for each in tried:
        metric = metric_of(products[each.half], UNLEARNT if learnt else each.genre)
        pairs: Integers = each.pairs.T[:2]
        found.append(readings(each.questioned, each.known, each.products, metric, *pairs))
    return Readings(*map(np.concatenate, zip(*found, strict=True)))


def _shifted(values: Floats, views: int) -> Floats:
    """As the readings might be in other genres, so that the network is not misled by those.

    What a whole genre shares raises all three cosines, and what one long work shares raises those
    within a text. A genre's oddness changes both texts' sizes.
    """
    random, number = np.random.default_rng(0), len(values)
    shifted = values.copy()
    between, questioned, known, *sizes = (shifted[:, at * views :][:, :views] for at in range(5))

    def rise(chance: float) -> Floats:
        most = 0.1 * random.random((number, 1)) * (random.random((number, 1)) < chance)
        return np.asarray(most * np.exp(0.4 * random.standard_normal((number, views))))

    for cosines, by in ((between, questioned, known), rise(0.6)), ((questioned, known), rise(0.3)):
        for cosine in cosines:
            cosine += by * (1 - cosine)
    oddness = 0.07 * (random.standard_normal((number, views)) + random.standard_normal((number, 1)))
    for size in sizes:
        size += oddness
    return shifted
