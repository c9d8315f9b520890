"""What was learnt about single features: a weight for each, and the directions that matter.

The directions in which one author's passages differ are damped (within-class covariance
normalisation). Those in which authors differ most are then read once more, as a projection.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.style.counting import VIEW_OF_KIND, VIEWS
from whosehand.style.rates import LEVEL_RATES, Rates, expected_roots, levels_of

PASSAGE = 250  # words

# Views are read together as characters, wording and punctuation.
_FIRST_VIEWS = 0, 2, 4
_RIDGE = 0.3 / 240  # for each passage


@dataclass(frozen=True)
class Metric:
    """`columns` are its features among the rates, view by view; `edges` split them in three parts.

    `mean` is how far the usual passage's root counts lie from what the rates predict.
    `damping` and `projection` are directions by features.
    """

    columns: Integers
    edges: Integers
    mean: Floats
    weights: Floats
    damping: Floats
    projection: Floats

    @classmethod
    def of(cls, rates: Rates, columns: Integers, mean: Floats, weights: Floats) -> Self:
        """With no directions yet. In each view, chance alone moves a passage equally far."""
        views = VIEW_OF_KIND[rates.kinds[columns]]
        variances = np.square(weights) * _chance(rates, columns)
        sizes = np.bincount(views, variances, len(VIEWS)).clip(min=1e-12) ** 0.5
        edges = np.append(views.searchsorted(_FIRST_VIEWS), len(views))
        none = np.zeros((0, len(columns)), np.float32)
        return cls(columns, edges, mean, (weights / sizes[views]).astype(np.float32), none, none)

    def checked(self) -> Self:
        """Raises ValueError if learning could not have given it, as with a damaged file."""
        width = self.columns.shape
        shapes = (
            self.mean.shape,
            self.weights.shape,
            self.damping.shape[1:],
            self.projection.shape[1:],
        )
        if (
            {*shapes} != {width}
            or len(width) != 1
            or not (len(self.projection) and self.weights.any())
        ):
            raise ValueError("the arrays do not agree")
        cuts = (
            np.square(self.damping[:, part]).sum(axis=1).max(initial=0) for part in self._parts()
        )
        if max(cuts) > 1.1 or np.abs(self.mean).max() > 1 or self.weights.min() < 0:
            raise ValueError("a number is out of range")
        return self

    def damped(self, directions: Floats, most: int) -> Floats:
        """The `damping` that shrinks the main ones of these weighted directions."""
        damping = np.zeros((most, len(self.columns)), np.float32)
        for part in self._parts() if len(directions) else ():
            rows = directions[:, part]
            products = rows @ rows.T
            variances, vectors = np.linalg.eigh(products.astype(float))
            variances, vectors = variances[-most:].clip(min=1e-9), vectors[:, -most:]
            ridge = _RIDGE * products.trace() + 1e-9
            cuts = (1 - np.sqrt(ridge / (variances + ridge))) / variances
            damping[: len(cuts), part] = (vectors * np.sqrt(cuts)).T.astype(np.float32) @ rows
        return damping

    def projected(self, rates: Rates, directions: Floats) -> Floats:
        """The `projection` on these directions, on the scale of the other vectors."""
        variances = np.square(self.weights) * _chance(rates, self.columns)
        size = float(np.square(directions).sum(axis=0) @ variances) ** 0.5
        return (directions / (size or 1)).astype(np.float32)

    def weighted(self, roots: Floats, lengths: Integers, levels: Integers) -> Floats:
        """Overwrites `roots`, which is texts by features: root counts over root lengths."""
        roots -= expected_roots(lengths).take(levels, axis=1)
        roots -= self.mean
        roots *= self.weights
        return roots

    def vectors(self, weighted: Floats) -> list[Floats]:
        """Texts by features, five times: the three parts, the projection, and all undamped."""
        parts = ((weighted[:, part], self.damping[:, part]) for part in self._parts())
        damped = [rows - _along(rows, damping) @ damping for rows, damping in parts]
        return [*damped, _along(np.hstack(damped), self.projection), weighted]

    def _parts(self) -> list[slice]:
        return [slice(*span) for span in pairwise(self.edges.tolist())]


def by_view(rates: Rates, weights: Floats, most: int) -> Integers:
    """The columns of the features with the most weight, in the order that a metric needs."""
    columns = np.sort(np.argsort(-weights, kind="stable")[: min(most, np.count_nonzero(weights))])
    return np.asarray(columns[VIEW_OF_KIND[rates.kinds[columns]].argsort(kind="stable")])


def leading_directions(rows: Floats, number: int) -> Floats:
    """The first right singular vectors, by subspace iteration (Halko et al. 2011)."""
    basis = np.random.default_rng(0).standard_normal((len(rows), number + 24), np.float32)
    for _ in range(3 if len(rows) > number + 24 else 0):
        basis = np.linalg.qr(rows @ (rows.T @ basis))[0]
    rows = basis.T @ rows if len(rows) > number + 24 else rows
    variances, vectors = np.linalg.eigh((rows @ rows.T).astype(float))
    scaled = vectors[:, -number:] / np.sqrt(variances[-number:].clip(min=1e-9))
    return np.asarray(scaled.T.astype(np.float32) @ rows)


def _along(rows: Floats, directions: Floats) -> Floats:
    """Rows by directions. For a text and its halves, dot products beat a matrix product."""
    products: Floats = (
        rows @ directions.T if rows[3:].size else np.vecdot(directions[:, None], rows).T
    )
    return products


def _chance(rates: Rates, columns: Integers) -> Floats:
    """The variance of each feature in a passage, if its counts were Poisson."""
    variances = LEVEL_RATES - np.square(expected_roots(np.array([PASSAGE]))[0])
    return np.asarray(variances.take(levels_of(rates.values[:, columns].mean(axis=0))))
