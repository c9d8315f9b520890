"""What each feature gave to a ratio.

1. Every score is a sum over features, of products of the two texts' excesses or remainders.
2. Raising a product a little shows its slope: how much it moves the ratio in this case. The pair's
   networks level off where texts are very alike. So the slope of a product between the texts is
   averaged on the way from no likeness to the real one (integrated gradients, as in Sundararajan,
   Taly and Yan 2017).
3. A feature's contribution is its part in each product, times that product's slope.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.calibration.network import PairScores, comparisons
from whosehand.features.arrays import Floats, Keys
from whosehand.progress import take_step
from whosehand.style.counting import KINDS, Columns, FeatureTable
from whosehand.style.pair import BAND_OF_LEVEL, BANDS, in_metric, own_products, roots_of
from whosehand.style.population import Population
from whosehand.style.rates import expected_roots
from whosehand.style.sides import Side
from whosehand.style.weighing import Comparison

_NUDGE = 1e-5  # of a product's size
_BETWEEN = [0, 1, 8]  # the products that are of both sides
_SHARES_OF_LIKENESS = (np.arange(6) + 0.5) / 6  # the points at which slopes are measured


class Contributions(NamedTuple):
    """In log10 ratios. `effects` has two rows, and a column for each feature of either side.

    The first row is what a feature adds to the scores between the sides, and `likeness` sums that
    by kind. The second also has its effect on each side's scores with itself. That is how a feature
    that only one side has counts against one author.
    """

    keys: Keys
    effects: Floats
    likeness: Floats


class _Effects(NamedTuple):
    """`parts` is products by `keys`. `absent` is by kind: the effect of what both sides lack."""

    keys: Keys
    parts: Floats
    absent: Floats | float = 0


def contributions(comparison: Comparison, known: Side) -> Contributions:
    take_step()
    pieces = map(comparison.counted.pieces, (comparison.questioned, known))
    halves = [own.table.merged(own.halves) for own in pieces]
    keys, firsts = np.unique(np.concatenate([each.keys for each in halves]), return_index=True)
    features = halves[0]._replace(
        keys=keys, kinds=np.concatenate([t.kinds for t in halves])[firsts]
    )
    columns, effects = Columns(keys), np.zeros((2, len(keys) + 1))
    found = *_of_pair(comparison, known, halves, features), *_of_remainders(comparison, known)
    for own_keys, parts, _ in found:
        between = parts[_BETWEEN[: len(parts) - 6]]
        effects[:, columns.places(own_keys)] += [between.sum(axis=0), parts.sum(axis=0)]
    likeness = np.bincount(features.kinds, effects[0, :-1], KINDS) + sum(e.absent for e in found)
    return Contributions(keys, effects[:, :-1], likeness)


def _of_remainders(comparison: Comparison, known: Side) -> Iterator[_Effects]:
    """The features' effects through the nine products beside the other writers."""
    counted = comparison.counted
    if counted.panel:
        products, pieces = comparison.products(known), counted.pieces(comparison.questioned)
        nudged = products + _NUDGE * np.eye(len(products) + 1, len(products), -1)
        copies = [known] * len(nudged)
        inputs = comparison.inputs(*copies, products=nudged)
        ratios = comparison.calibration(comparison.alone_of(*copies), inputs)[0][:, 0]
        parts = counted.panel.by_feature(pieces.table, pieces.halves, counted.sides.index(known))
        slopes = (ratios[1:] - ratios[0])[:, None] / _NUDGE
        yield _Effects(counted.panel.model.columns.keys, parts * slopes)


def _of_pair(
    comparison: Comparison, known: Side, halves: Sequence[FeatureTable], features: FeatureTable
) -> Iterator[_Effects]:
    """Their effects through the eight products against the language and any background."""
    counted, calibration = comparison.counted, comparison.calibration
    alone = comparison.alone_of(known)
    if not (comparison.pairs and alone):
        return
    inputs, population = comparison.inputs(known), counted.population
    higher = alone._replace(ratios=alone.ratios.astype(float) + 100 * _NUDGE)
    before, after = (calibration(each, inputs)[0][0, 0] for each in (alone, higher))
    share = (after - before) / (100 * _NUDGE)
    scores = PairScores._make(each[counted.sides.index(known)] for each in comparison.pairs)
    writers, (levels, kinds) = population.writers(counted.aside), population.usual.find(features)
    learnt = _learnt(halves, population) if writers else np.zeros((len(scores.products), 0, 0))
    products = np.hstack([scores.products, learnt.sum(axis=2)], dtype=float)
    slopes = share * _slopes(products, scores.facts, comparison)
    by_group, by_vector = np.split(slopes, [KINDS * BANDS], axis=1)
    counts = Columns(features.keys).dense(halves).reshape(2, 2, -1)
    roots = (roots_of(own, table.lengths) for own, table in zip(counts, halves, strict=True))
    one, other = (own - expected_roots(lengths).take(levels, axis=1) for own, lengths in roots)
    groups = kinds * BANDS + BAND_OF_LEVEL[levels]
    parts = _products((one, one), (other, other)) * by_group[:, groups]
    whole = (scores.products * by_group)[:2].reshape(2, KINDS, BANDS).sum(axis=(0, 2))
    yield _Effects(features.keys, parts, whole - np.bincount(kinds, parts[:2].sum(axis=0), KINDS))
    if writers:
        yield _Effects(writers.keys, np.einsum("prf,pr->pf", learnt, by_vector))


def _slopes(products: Floats, facts: Floats, comparison: Comparison) -> Floats:
    """The slope of each product. Their columns are the groups, then a metric's vectors."""
    steps, is_between = _steps(products), np.arange(len(products))[:, None] < 2
    ways = [np.where(is_between, share * products, products) for share in (*_SHARES_OF_LIKENESS, 1)]
    groups, vectors = np.split(np.vstack(list(map(_nudged, ways))), [KINDS * BANDS], axis=2)
    # The comparisons of the vectors are the last of the facts.
    last = np.hstack(list(comparisons(vectors.swapaxes(0, 1))))
    rest = np.tile(facts[: len(facts) - last.shape[1]], (len(last), 1))
    scores = PairScores(groups, np.hstack([rest, last]))
    alone = comparison.calibration.networks(scores, bool(comparison.counted.aside))
    ratios = alone.ratios.mean(axis=0).reshape(len(ways), -1)
    rises = (ratios[:, 1:] - ratios[:, :1]).reshape(-1, *products.shape)
    rises = np.where(is_between, rises[:-1].mean(axis=0), rises[-1])
    return np.asarray(rises / np.where(steps, steps, np.inf))


def _steps(products: Floats) -> Floats:
    """The size of each group's nudge, in step with its products. It is 0 if it is set aside."""
    return np.asarray(_NUDGE * (products[2] + products[5]))


def _nudged(products: Floats) -> Floats:
    """The products as they are, and then with each in turn a step larger."""
    each = np.eye(products.size + 1, products.size, -1).reshape(-1, *products.shape)
    each *= _steps(products)
    each += products
    return each


def _learnt(halves: Sequence[FeatureTable], population: Population) -> Floats:
    """Eight products by the metric's vectors by its features."""
    assert population.background
    metric = population.background.metric

    def factors(table: FeatureTable) -> tuple[Floats, Floats]:
        """Damped, projected and undamped. The projection is spread back over its features."""
        *parts, projected, weighted = in_metric(table, population)[1]
        damped, back = np.hstack(parts), projected @ metric.projection
        return np.stack([damped, damped, weighted], 1), np.stack([damped, back, weighted], 1)

    products = _products(*map(factors, halves))
    part_of = metric.edges[1:].searchsorted(np.arange(len(metric.columns)), "right")
    in_part = part_of == np.arange(len(metric.edges) - 1)[:, None]
    return np.concatenate([products[:, :1] * in_part, products[:, 1:]], axis=1)


def _products(*sides: tuple[Floats, Floats]) -> Floats:
    """The eight products, feature by feature.

    A side comes as two factors, each with a row for the whole and one for each half.
    """
    found = []
    for one, other in sides:
        half, others = one[1:].mean(axis=0), other[1:].mean(axis=0)
        own = own_products(one[0] * other[0], half * others, (one[1:] * other[1:]).mean(axis=0))
        found.append(np.array([one[0], half, other[0], others, *own]))
    questioned, known = found
    between = (questioned[:2] * known[2:4] + questioned[2:4] * known[:2]) / 2
    return np.concatenate([between, questioned[4:], known[4:]])
