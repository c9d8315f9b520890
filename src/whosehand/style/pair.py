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

from whosehand.calibration.network import PairScores, comparisons
from whosehand.corpus.cuts import cut
from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Flags, Floats, Integers, Keys
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.counting import KINDS, FeatureTable, count, shown_without
from whosehand.style.population import Blend, Population, Usual
from whosehand.style.postings import Postings
from whosehand.style.rates import LEVEL_RATES, LEVELS, expected_roots

QUESTIONED_PARTS, KNOWN_PARTS = 2, 4

# The lowest band is of features that the population never met.
BAND_OF_LEVEL = np.searchsorted([1e-9, 6e-5, 3e-4, 1.5e-3, 8e-3], LEVEL_RATES)
BANDS = BAND_OF_LEVEL.max() + 1
_TO_BANDS = np.eye(BANDS)[BAND_OF_LEVEL]
_RARE_BANDS = 2
_WHOLES = [2, 5]  # of the eight products, those of each whole text with itself


class _Excess(NamedTuple):
    """A text against one set of rates. The first axis of an array is the whole and the mean part.

    `sums` and `expected` are by kind and level. `own` has the text's three products by group.
    """

    sums: Floats
    expected: Floats
    own: Floats


class _Vectors(NamedTuple):
    """A text in one metric: each vector of the whole and of the mean part, and three products."""

    vectors: Sequence[Floats]
    own: Floats


class Profile(NamedTuple):
    """A text as a population sees it. `roots` has a row for the whole and one for the mean part.

    `cells` numbers each feature's kind, its band at large and its band in the blend.
    """

    keys: Keys
    cells: Integers
    roots: Floats
    length: int
    at_large: _Excess | None
    blended: _Excess | None
    learnt: Sequence[_Vectors]


class Panel:
    """Known texts, laid out so that a questioned one is scored against them all at once."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = profiles
        self.postings = Postings([p.keys for p in profiles], [p.roots for p in profiles])
        self.at_large = _stacked([each.at_large for each in profiles])
        self.blended = _stacked([each.blended for each in profiles])


def counted(text: str, parts: int, kept: Vocabulary) -> FeatureTable:
    edges = np.arange(parts + 1) * count_words(text) // parts
    return count(cut(text, pairwise(edges.tolist())), kept)


def roots_of(table: FeatureTable, keys: Keys | None = None) -> tuple[Floats, Integers]:
    """The whole and each part, by these features or else by the table's own; and their lengths."""
    counts, lengths = table.dense(keys), np.append(table.lengths.sum(), table.lengths)
    roots = np.sqrt(np.vstack([counts.sum(axis=0), counts]) / lengths[:, None], dtype=np.float32)
    return roots, lengths


def profile(table: FeatureTable, population: Population, blend: Blend | None) -> Profile:
    """`table` has a row for each part of the text."""
    roots, lengths = roots_of(table)
    summed = np.array([roots[0], roots[1:].mean(axis=0), np.square(roots[1:]).mean(axis=0)], float)
    columns, kinds = population.find(table)
    cells, excesses = kinds, list[_Excess | None]()
    for usual in (population.at_large, blend.usual if blend else None):
        levels = usual.levels.take(columns) if usual else np.zeros_like(columns)
        cells = cells * BANDS + BAND_OF_LEVEL.take(levels)
        excesses.append(_excess(summed, lengths, kinds, levels, usual) if usual else None)
    learnt = []
    for at, writers in enumerate(population.writers if blend else ()):
        assert blend
        dense = np.zeros((len(roots), len(writers.metric.columns) + 1), np.float32)
        dense[:, population.places[at].take(columns)] = roots
        weighted = writers.metric.weighted(dense[:, :-1], lengths, blend.levels[at])
        learnt.append(_vectors(writers.metric.vectors(weighted)))
    features = table.keys, cells.astype(np.uint16), summed[:2].astype(np.float32)
    return Profile(*features, int(lengths[0]), excesses[0], excesses[1], learnt)


def scores(
    questioned: Profile,
    known: Panel,
    population: Population,
    blend: Blend | None,
    aside: Aspect,
    facts: Floats,
) -> tuple[PairScores | None, PairScores | None]:
    """Against the language at large, and against the blend, with a row for each known text.

    `facts` are more for both to hold, known texts by facts.
    """
    number, shown = len(known.profiles), _shown(aside)
    shared = known.postings.products(
        questioned.keys, questioned.roots, questioned.cells, KINDS * BANDS**2
    ).reshape(number, 2, KINDS, BANDS, BANDS)
    lengths = [(questioned.length, each.length) for each in known.profiles]
    facts = np.hstack([np.log(lengths), np.tile([a in aside for a in Aspect], (number, 1)), facts])
    at_large = blended = None
    if population.at_large and questioned.at_large and known.at_large:
        found = _products(shared.sum(4), questioned.at_large, known.at_large, population.at_large)
        at_large = PairScores(found * shown, facts.astype(np.float32))
    if blend and questioned.blended and known.blended:
        found = _products(shared.sum(3), questioned.blended, known.blended, blend.usual) * shown
        # How much of each text's excess over the language at large is left.
        wholes = at_large.products[:, _WHOLES].sum(axis=2) if at_large else np.nan
        left = np.log(found[:, _WHOLES].sum(axis=2) / wholes)
        learnt = [[*map(_learnt_products, questioned.learnt, k.learnt)] for k in known.profiles]
        mean = np.einsum("w,kwpr->pkr", blend.shares, learnt)
        # The learnt comparisons stay last.
        more = np.tile(blend.facts, (number, 1)), left, *comparisons(mean)
        blended = PairScores(found, np.hstack([facts, *more]).astype(np.float32))
    return at_large, blended


def _products(shared: Floats, one: _Excess, others: _Excess, usual: Usual) -> Floats:
    """Known texts by the eight products by groups, from the products of the roots alone."""
    lacks = (usual.numbers * one.expected - one.sums).swapaxes(1, 2)
    chance = (lacks[..., None] * _TO_BANDS[:, None]).reshape(2, LEVELS, -1)
    between = (others.expected @ chance).reshape(shared.shape) + shared
    between -= others.sums @ (one.expected.swapaxes(1, 2) * _TO_BANDS)
    own = np.broadcast_to(one.own, others.own.shape)
    return np.hstack([between.reshape(len(own), 2, -1), own, others.own], dtype=np.float32)


def _stacked(texts: Sequence[_Excess | None]) -> _Excess | None:
    """With a new first axis for the texts."""
    return texts[0] and _Excess._make(map(np.array, zip(*filter(None, texts), strict=True)))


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
    return _Excess(sums, expected, own_products(whole, mean_part, each_part, len(lengths) - 1))


def _vectors(vectors: Sequence[Floats]) -> _Vectors:
    # For so few rows, a matrix product is slower than a dot product of each two.
    products = np.array([np.vecdot(rows[:, None], rows) for rows in vectors], float)
    parts, number = products[:, 1:, 1:], len(vectors[0]) - 1
    own = own_products(
        products[:, 0, 0], parts.mean(axis=(1, 2)), parts.trace(0, 1, 2) / number, number
    )
    return _Vectors([np.array([rows[0], rows[1:].mean(axis=0)]) for rows in vectors], own)


def own_products(whole: Floats, mean_part: Floats, each_part: Floats, parts: int) -> Floats:
    """From those squares to the products of the whole, of two parts, and of a part with itself."""
    return np.array([whole, (parts * mean_part - each_part) / (parts - 1), each_part])


def _learnt_products(questioned: _Vectors, known: _Vectors) -> Floats:
    pairs = zip(questioned.vectors, known.vectors, strict=True)
    between = np.array([np.vecdot(one, other) for one, other in pairs]).T
    return np.vstack([between, questioned.own, known.own])


def _by_group(by_cell: Floats) -> Floats:
    return (by_cell @ _TO_BANDS).reshape(len(by_cell), -1)


def _shown(aside: Aspect) -> Flags:
    """By group. Respelling misses some words, which would pass for rare habits."""
    bands = np.arange(BANDS) >= _RARE_BANDS * (Aspect.SPELLING in aside)
    return np.outer(shown_without(aside), bands).ravel()
