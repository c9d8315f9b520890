"""Scores for a pair of texts, measured against what is usual in their language.

A text's excess in a feature is its root count, less what the population leads one to expect. Scores
are products of excesses: between the two texts, and between the halves of each. A shared genre
raises all of these. Only a shared author makes the two texts as alike as their own halves.

Features fall into groups, by their kind and by how common they are, and each group has its own
products. These are what the calibration weighs, so its weights belong to no language.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.calibration.network import PairScores, comparisons
from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.progress import take_step
from whosehand.style.counting import KINDS, FeatureTable, shown_without
from whosehand.style.population import Population, Usual
from whosehand.style.postings import Postings
from whosehand.style.rates import LEVEL_RATES, LEVELS, expected_roots, levels_of
from whosehand.style.sides import Pieces, Side

# The lowest band holds the features that the word list or background does not have.
BAND_OF_LEVEL = np.searchsorted([1e-9, 6e-5, 3e-4, 1.5e-3, 8e-3], LEVEL_RATES)
BANDS = BAND_OF_LEVEL.max() + 1
_TO_BANDS = np.eye(BANDS)[BAND_OF_LEVEL]
_RARE_BANDS = 2


class _Excess(NamedTuple):
    """A text against the usual rates. Axis 0 has the whole text, then its mean half.

    `sums` and `expected` are by kind and level. `own` has the text's three products by group.
    """

    sums: Floats
    expected: Floats
    own: Floats


class _Learnt(NamedTuple):
    """A text in a background's metric, against its own `blend` of the genres.

    Each of the `vectors` is of the whole and of the mean half. `own` has their three products.
    """

    blend: Floats
    vectors: Sequence[Floats]
    own: Floats


class Profile(NamedTuple):
    """A side as a population sees it. `roots` has a row for the whole and one for the mean half."""

    side: Side
    keys: Keys
    groups: Integers
    roots: Floats
    length: int
    excess: _Excess
    learnt: _Learnt | None


class Known:
    """Some writers' texts, laid out so that a questioned one is scored against them all at once."""

    def __init__(self, profiles: Sequence[Profile], population: Population, aside: Aspect) -> None:
        self._population, self._aside, self._sides = population, aside, [p.side for p in profiles]
        self._postings = Postings([p.keys for p in profiles], [p.roots for p in profiles])
        self._excess = _Excess._make(map(np.array, zip(*(p.excess for p in profiles), strict=True)))
        self._facts = np.array([_own_facts(each) for each in profiles])
        self._learnt = None
        if learnt := [each.learnt for each in profiles if each.learnt]:
            blends, vectors, own = zip(*learnt, strict=True)
            stacked = list(map(np.array, zip(*vectors, strict=True)))
            self._learnt = _Learnt(np.array(blends), stacked, np.array(own))

    def scores(self, questioned: Profile) -> PairScores:
        """With a row for each writer. What a background adds comes last among the facts."""
        take_step()
        number, usual = len(self._sides), self._population.usual
        shared = self._postings.products(
            questioned.keys, questioned.roots, questioned.groups, KINDS * BANDS
        )
        shared = shared.reshape(number, 2, KINDS, BANDS)
        products = _products(shared, questioned.excess, self._excess, usual) * _shown(self._aside)
        common = *_own_facts(questioned), *(aspect in self._aside for aspect in Aspect)
        repeated = [side.templates.share(questioned.side.templates) ** 0.5 for side in self._sides]
        facts = [np.tile(common, (number, 1)), self._facts, np.array(repeated)]
        if questioned.learnt and self._learnt:
            facts += self._learnt_facts(questioned.learnt, self._learnt)
        return PairScores(products, np.column_stack(facts).astype(np.float32))

    def _learnt_facts(self, one: _Learnt, others: _Learnt) -> list[Floats]:
        """How well the genres fit the texts, and lastly the texts' comparisons in the metric."""
        assert self._population.background
        genres, ones = others.blend[:, :-1], np.ones(len(others.blend))
        about = genres @ np.nan_to_num(self._population.background.facts[:, 1:])
        pairs = zip(one.vectors, others.vectors, strict=True)
        between = np.stack([np.vecdot(theirs, own) for own, theirs in pairs], axis=-1)
        own = np.broadcast_to(one.own, others.own.shape)
        return [
            ones * bool(self._population.word_list),
            ones * one.blend[-1],
            others.blend[:, -1],
            genres.max(axis=1),
            np.sqrt(others.blend) @ np.sqrt(one.blend),
            about / genres.sum(axis=1, keepdims=True),
            *comparisons(np.hstack([between, own, others.own]).swapaxes(0, 1)),
        ]


def roots_of(counts: Floats, lengths: Integers) -> tuple[Floats, Integers]:
    """From two halves' counts to the root frequencies of the whole and of each; and the lengths."""
    lengths = np.append(lengths.sum(), lengths)
    roots = np.sqrt(np.vstack([counts.sum(axis=0), counts]) / lengths[:, None], dtype=np.float32)
    return roots, lengths


def profile(side: Side, pieces: Pieces, population: Population, aside: Aspect) -> Profile:
    take_step()
    table = pieces.table.merged(pieces.halves)
    roots, lengths = roots_of(table.dense(), table.lengths)
    summed = np.array([roots[0], roots[1:].mean(axis=0), np.square(roots[1:]).mean(axis=0)], float)
    levels, kinds = population.usual.find(table)
    groups = kinds * BANDS + BAND_OF_LEVEL.take(levels)
    excess, learnt = (
        _excess(summed, lengths, kinds * LEVELS + levels, groups, population.usual),
        None,
    )
    if population.writers(aside):
        learnt = _learnt(*in_metric(table, population))
    features = table.keys, groups.astype(np.uint16), summed[:2].astype(np.float32)
    return Profile(side, *features, int(lengths[0]), excess, learnt)


def in_metric(halves: FeatureTable, population: Population) -> tuple[Floats, list[Floats]]:
    """A text's blend of the background's genres, and its vectors for the whole and each half."""
    writers, counts = population.background, population.columns.dense([halves])
    assert writers
    blend = population.blend(counts.sum(axis=0))
    levels = levels_of((blend[:-1] / blend[:-1].sum()).astype(np.float32) @ writers.genres)
    weighted = writers.metric.weighted(*roots_of(counts, halves.lengths), levels)
    return blend, writers.metric.vectors(weighted)


def own_products(whole: Floats, mean_half: Floats, each_half: Floats) -> Floats:
    """A text's three own products: whole with whole, half with other half, half with itself.

    The arguments are the square of the whole, that of the halves' mean, and the halves' mean
    square.
    """
    return np.array([whole, 2 * mean_half - each_half, each_half])


def _own_facts(text: Profile) -> tuple[float, ...]:
    return np.log(text.length), text.side.across_works, np.log(text.side.variety)


def _products(shared: Floats, one: _Excess, others: _Excess, usual: Usual) -> Floats:
    """Known texts by the eight products by groups, from the products of the roots alone."""
    lacks = usual.numbers * one.expected - one.sums
    between = shared + lacks @ (others.expected.swapaxes(2, 3) * _TO_BANDS)
    between -= others.sums @ (one.expected.swapaxes(1, 2) * _TO_BANDS)
    own = np.broadcast_to(one.own, others.own.shape)
    return np.hstack([between.reshape(len(own), 2, -1), own, others.own], dtype=np.float32)


def _excess(
    summed: Floats, lengths: Integers, cells: Integers, groups: Integers, usual: Usual
) -> _Excess:
    """Rates are rounded to levels, so of the features that a text lacks only the number matters."""
    sums = np.array([np.bincount(cells, row, KINDS * LEVELS) for row in summed[:2]], float)
    sums, by_row = sums.reshape(2, KINDS, LEVELS), expected_roots(lengths)
    expected = np.array([by_row[0], by_row[1:].mean(axis=0)], float)[:, None]
    squares = [np.bincount(groups, row, KINDS * BANDS) for row in (*summed[:2] ** 2, summed[2])]
    chance = ((usual.numbers * expected - 2 * sums) * expected @ _TO_BANDS).reshape(2, -1)
    return _Excess(sums, expected, own_products(*squares + chance[[0, 1, 1]]))


def _learnt(blend: Floats, vectors: Sequence[Floats]) -> _Learnt:
    # For so few rows, a matrix product is slower than a dot product of each two.
    products = np.array([np.vecdot(rows[:, None], rows) for rows in vectors], float)
    own = products[:, 0, 0], products[:, 1, 2], (products[:, 1, 1] + products[:, 2, 2]) / 2
    means = [np.array([rows[0], rows[1:].mean(axis=0)]) for rows in vectors]
    return _Learnt(blend, means, np.array(own))


def _shown(aside: Aspect) -> Flags:
    """For each group, whether it is still compared once these aspects are set aside.

    With spelling go the rare features, since words that respelling misses would pass for habits.
    """
    bands = np.arange(BANDS) >= _RARE_BANDS * (Aspect.SPELLING in aside)
    return np.outer(shown_without(aside), bands).ravel()
