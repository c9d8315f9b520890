"""Two texts and a population give scores.

A text's excess in a feature is its root count, less what the population leads one to expect. Scores
are products of excesses: between the two texts, and between the parts of each. A shared genre
raises all of these. Only a shared hand makes the two texts as alike as their own parts.

Features fall into groups, by their kind and by how common they are, and each group has its own
products. These are what the calibration weighs, so its weights belong to no language.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.calibration.network import Scores, comparisons
from whosehand.corpus.cuts import cut
from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.counting import KINDS, Table, count, shown_without
from whosehand.style.population import Blend, Population, Usual
from whosehand.style.rates import LEVEL_RATES, LEVELS, expected_roots

QUESTIONED_PARTS, KNOWN_PARTS = 2, 4

# The lowest band is of features that the population never met.
BAND_OF_LEVEL = np.searchsorted([1e-9, 6e-5, 3e-4, 1.5e-3, 8e-3], LEVEL_RATES)
BANDS = BAND_OF_LEVEL.max() + 1
_TO_BANDS = np.eye(BANDS)[BAND_OF_LEVEL]
_RARE_BANDS = 2


class _Excess(NamedTuple):
    """A text against one set of rates. The first axis of an array is the whole and the mean part.

    `sums` and `expected` are by kind and level. `own` has the text's three products by group.
    """

    groups: Integers
    sums: Floats
    expected: Floats
    own: Floats


class _Vectors(NamedTuple):
    """A text in one metric: by reading, the whole and the mean part; and its three products."""

    readings: Sequence[Floats]
    own: Floats


class Profile(NamedTuple):
    """A text as a population sees it. `roots` has a row for the whole and one for the mean part."""

    keys: Keys
    roots: Floats
    length: int
    at_large: _Excess | None
    blended: _Excess | None
    learnt: Sequence[_Vectors]


def counted(text: str, parts: int, kept: Vocabulary) -> Table:
    edges = np.arange(parts + 1) * count_words(text) // parts
    return count(cut(text, pairwise(edges.tolist())), kept)


def profile(table: Table, population: Population, blend: Blend | None) -> Profile:
    """`table` has a row for each part of the text."""
    counts, lengths = table.dense(), np.append(table.lengths.sum(), table.lengths)
    roots = np.sqrt(np.vstack([counts.sum(axis=0), counts]) / lengths[:, None], dtype=np.float32)
    summed = np.array([roots[0], roots[1:].mean(axis=0), np.square(roots[1:]).mean(axis=0)], float)
    columns, kinds = population.find(table)
    at_large, blended = (
        usual and _excess(summed, lengths, kinds, usual.levels.take(columns), usual)
        for usual in (population.at_large, blend and blend.usual)
    )
    learnt = []
    for at, writers in enumerate(population.writers if blend else ()):
        assert blend
        dense = np.zeros((len(roots), len(writers.metric.columns) + 1), np.float32)
        dense[:, population.places[at].take(columns)] = roots
        weighted = writers.metric.weighted(dense[:, :-1], lengths, blend.levels[at])
        learnt.append(_vectors(writers.metric.readings(weighted)))
    return Profile(table.keys, summed[:2], int(lengths[0]), at_large, blended, learnt)


def scores(
    questioned: Profile,
    known: Profile,
    population: Population,
    blend: Blend | None,
    aside: Aspect,
    facts: Sequence[float],
) -> tuple[Scores | None, Scores | None]:
    """Against the language at large, and against the blend. `facts` are more for both to hold."""
    places = known.keys.searchsorted(questioned.keys).clip(max=len(known.keys) - 1)
    shared = np.flatnonzero(known.keys.take(places) == questioned.keys)
    both = questioned.roots.take(shared, axis=1) * known.roots.take(places.take(shared), axis=1)
    facts = [np.log(questioned.length), np.log(known.length), *(a in aside for a in Aspect), *facts]

    def products(one: _Excess, other: _Excess, usual: Usual) -> Floats:
        groups = one.groups.take(shared)
        between = np.array([np.bincount(groups, row, KINDS * BANDS) for row in both], float)
        chance = (usual.numbers * one.expected - one.sums) * other.expected
        between += _by_group(chance - other.sums * one.expected)
        return np.vstack([between, one.own, other.own]).astype(np.float32) * _shown(aside)

    at_large = blended = None
    if population.at_large and questioned.at_large and known.at_large:
        found = products(questioned.at_large, known.at_large, population.at_large)
        at_large = Scores(found, np.array(facts, np.float32))
    if blend and questioned.blended and known.blended:
        found = products(questioned.blended, known.blended, blend.usual)
        # How much of each text's excess over the language at large is left.
        left = found.sum(axis=1) / at_large.products.sum(axis=1) if at_large else np.full(8, np.nan)
        learnt = map(_learnt_products, questioned.learnt, known.learnt)
        mean = np.tensordot(blend.shares, list(learnt), 1)
        # The learnt comparisons stay last, where contributions.py looks for them.
        facts = [*facts, *blend.facts, *np.log(left[[2, 5]]), *comparisons(mean).ravel()]
        blended = Scores(found, np.array(facts, np.float32))
    return at_large, blended


def _excess(
    summed: Floats, lengths: Integers, kinds: Integers, levels: Integers, usual: Usual
) -> _Excess:
    """With rates rounded to levels, features that the text lacks need only be counted."""
    cells, groups = kinds * LEVELS + levels, kinds * BANDS + BAND_OF_LEVEL.take(levels)
    sums = np.array([np.bincount(cells, row, KINDS * LEVELS) for row in summed[:2]], float)
    sums, by_row = sums.reshape(2, KINDS, LEVELS), expected_roots(lengths)
    expected = np.array([by_row[0], by_row[1:].mean(axis=0)], float)[:, None]
    squares = [np.bincount(groups, row, KINDS * BANDS) for row in (*summed[:2] ** 2, summed[2])]
    chance = _by_group((usual.numbers * expected - 2 * sums) * expected)
    whole, mean_part, each_part = squares + chance[[0, 1, 1]]
    return _Excess(
        groups, sums, expected, own_products(whole, mean_part, each_part, len(lengths) - 1)
    )


def _vectors(readings: Sequence[Floats]) -> _Vectors:
    products = np.array([rows @ rows.T for rows in readings], float)
    parts, number = products[:, 1:, 1:], len(readings[0]) - 1
    own = own_products(
        products[:, 0, 0], parts.mean(axis=(1, 2)), parts.trace(0, 1, 2) / number, number
    )
    return _Vectors([np.array([rows[0], rows[1:].mean(axis=0)]) for rows in readings], own)


def own_products(whole: Floats, mean_part: Floats, each_part: Floats, parts: int) -> Floats:
    """From those squares to the products of the whole, of two parts, and of a part with itself."""
    return np.array([whole, (parts * mean_part - each_part) / (parts - 1), each_part])


def _learnt_products(questioned: _Vectors, known: _Vectors) -> Floats:
    pairs = zip(questioned.readings, known.readings, strict=True)
    between = np.array([np.einsum("rf,rf->r", one, other) for one, other in pairs]).T
    return np.vstack([between, questioned.own, known.own])


def _by_group(by_cell: Floats) -> Floats:
    return (by_cell @ _TO_BANDS).reshape(len(by_cell), -1)


def _shown(aside: Aspect) -> Flags:
    """By group. Respelling misses some words, which would pass for rare habits."""
    bands = np.arange(BANDS) >= _RARE_BANDS * (Aspect.SPELLING in aside)
    return np.outer(shown_without(aside), bands).ravel()
