"""What each feature gave to a ratio.

1. Every score is a sum over features, of products of the two texts' excesses.
2. Nudging a score shows how much the calibration makes of it, in this very case.
3. A feature's contribution is its part in each score, times that score's slope.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.calibration.model import shipped
from whosehand.calibration.network import PairScores, comparisons
from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.style.counting import KINDS, FeatureTable
from whosehand.style.pair import BAND_OF_LEVEL, BANDS, own_products, roots_of
from whosehand.style.rates import expected_roots
from whosehand.style.sides import Side
from whosehand.style.weighing import Comparison, Weigher
from whosehand.style.writers import Writers

Passages = Sequence[FeatureTable]  # of one side

_NUDGE = 1e-5  # of a group's size


class Contributions(NamedTuple):
    """In log10 ratios. `effects` is two by the `keys` of the features that either side has.

    The first row is what a feature adds to the scores between the sides, and `likeness` sums that
    by kind. The second also has what it does to each side's own scores, by which a feature that
    only one side has counts against.
    """

    keys: Keys
    effects: Floats
    likeness: Floats
    comparison: Comparison


def contributions(weigher: Weigher, questioned: Side, known: Side, aside: Aspect) -> Contributions:
    compared = weigher.compare(questioned, known, aside)
    aside, scores = compared.aside, (_mean(compared.at_large), _mean(compared.blended))
    population, blend = weigher.populations.without(aside), weigher.blend(aside)
    sides = [side.tables(aside, population.kept) for side in (questioned, known)]
    features = _features([*sides[0], *sides[1]])
    columns, kinds = population.find(features)
    # For each metric that was learnt: eight products by vectors by its features.
    learnt = [
        _learnt(writers, blend.levels[at], sides) * np.float32(blend.shares[at])
        for at, writers in enumerate(population.writers)
        if blend
    ]
    vectors = sum((each.sum(axis=2, dtype=float) for each in learnt), np.zeros((8, 1)))
    *of_groups, of_vectors = _slopes(*scores, vectors, bool(aside))

    effects, likeness = np.zeros((8, len(kinds))), np.zeros(KINDS)
    usuals = population.at_large, blend and blend.usual
    for usual, own, slopes in zip(usuals, scores, of_groups, strict=True):
        if usual and own:
            levels = usual.levels.take(columns)
            products = _products(*(_excesses(side, features.keys, levels) for side in sides))
            effects += products * slopes[:, kinds * BANDS + BAND_OF_LEVEL[levels]]
            likeness += (own.products[0] * slopes)[:2].reshape(2, KINDS, BANDS).sum(axis=(0, 2))
    for writers, places, products in zip(
        population.writers, population.places, learnt, strict=True
    ):
        parts = np.einsum("prf,pr->pf", products, of_vectors)
        effects += np.pad(parts, ((0, 0), (0, 1))).take(places.take(columns), axis=1)
        own_kinds = writers.rates.kinds[writers.metric.columns]
        likeness += np.bincount(own_kinds, parts[:2].sum(axis=0), KINDS)
    sums = np.array([effects[:2].sum(axis=0), effects.sum(axis=0)])
    return Contributions(features.keys, sums, likeness, compared)


def _slopes(
    at_large: PairScores | None, blended: PairScores | None, vectors: Floats, reduced: bool
) -> list[Floats]:
    """The ratio's, in both sets of products and in those of the learnt metrics' `vectors`."""

    def slopes(products: Floats, at_large: PairScores | None, blended: PairScores | None) -> Floats:
        ratios, steps = shipped()(at_large, blended, reduced).ratios.mean(axis=0), _steps(products)
        rises = (ratios[1:] - ratios[0]).reshape(products.shape)
        return np.asarray(rises / np.where(steps, steps, np.inf))

    def nudged(scores: PairScores) -> PairScores:
        products = _nudged(scores.products[0])
        return PairScores(products, scores.facts.repeat(len(products), axis=0))

    found: list[Floats] = [np.zeros(0)] * 3
    if at_large:
        found[0] = slopes(at_large.products[0], nudged(at_large), blended)
    if blended:
        found[1] = slopes(blended.products[0], at_large, nudged(blended))
        # The comparisons of the vectors are the last of the facts.
        last = np.array([comparisons(each).ravel() for each in _nudged(vectors)])
        moved = PairScores._make(each.repeat(len(last), axis=0) for each in blended)
        moved.facts[:, -last.shape[1] :] += last - last[0]
        found[2] = slopes(vectors, at_large, moved)
    return found


def _steps(products: Floats) -> Floats:
    """By group, from the two wholes' own products. One that is set aside has none."""
    return np.asarray(_NUDGE * (products[2] + products[5]))


def _nudged(products: Floats) -> Floats:
    """The products as they are, and then with each in turn a step larger."""
    each = np.eye(products.size + 1, products.size, -1).reshape(-1, *products.shape)
    each *= _steps(products)
    each += products
    return each


def _mean(scores: PairScores | None) -> PairScores | None:
    """Of the pairs of passages, as one comparison."""
    return scores and PairScores._make(each.mean(0, float, keepdims=True) for each in scores)


def _features(tables: Passages) -> FeatureTable:
    """A table of all their features, of which only the keys and kinds count."""
    keys, firsts = np.unique(np.concatenate([each.keys for each in tables]), return_index=True)
    return tables[0]._replace(keys=keys, kinds=np.concatenate([t.kinds for t in tables])[firsts])


def _excesses(side: Passages, keys: Keys, levels: Integers) -> Iterator[tuple[Floats, Floats]]:
    for roots, lengths in (roots_of(table, keys) for table in side):
        roots -= expected_roots(lengths).take(levels, axis=1)
        yield roots, roots


def _learnt(writers: Writers, levels: Integers, sides: Sequence[Passages]) -> Floats:
    metric, keys = writers.metric, writers.rates.keys[writers.metric.columns]

    def read(table: FeatureTable) -> tuple[Floats, Floats]:
        """Damped, projected and undamped. The projection is spread back over its features."""
        *parts, projected, weighted = metric.vectors(
            metric.weighted(*roots_of(table, keys), levels)
        )
        damped = np.hstack(parts)
        back = projected @ metric.projection
        return np.stack([damped, damped, weighted], 1), np.stack([damped, back, weighted], 1)

    products = _products(*(map(read, side) for side in sides))
    part_of = metric.edges[1:].searchsorted(np.arange(len(keys)), "right")
    in_part = part_of == np.arange(len(metric.edges) - 1)[:, None]
    return np.concatenate([products[:, :1] * in_part, products[:, 1:]], axis=1)


def _products(*sides: Iterable[tuple[Floats, Floats]]) -> Floats:
    """The eight products, feature by feature, as means over the passages.

    A passage comes as two factors, each with a row for the whole and one for each part.
    """
    means = []
    for passages in sides:
        total, number = np.zeros(1, np.float32), 0
        for one, other in passages:
            parts, others = one[1:].mean(axis=0), other[1:].mean(axis=0)
            squares = one[0] * other[0], parts * others, (one[1:] * other[1:]).mean(axis=0)
            own = own_products(*squares, len(one) - 1)
            total, number = total + np.array([one[0], parts, other[0], others, *own]), number + 1
        means.append(total / number)
    questioned, known = means
    between = (questioned[:2] * known[2:4] + questioned[2:4] * known[:2]) / 2
    return np.concatenate([between, questioned[4:], known[4:]])
