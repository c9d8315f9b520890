"""Texts as points in a plane: principal components of word frequencies, or scaled distances."""

import numpy as np
from scipy.linalg import eigh

from whosehand.exploration.collection import Collection
from whosehand.exploration.frequencies import FrequentWords, frequencies, spell, z_scores
from whosehand.exploration.records import Distances, Loading, Map
from whosehand.features.arrays import Floats
from whosehand.tabular import Table


def principal_components(collection: Collection, wanted: FrequentWords) -> Map:
    """Of the correlation matrix, so that a rarer word counts as much as "the"."""
    table = frequencies(collection, wanted)
    scores = z_scores(table.shares)
    if len(scores) < scores.shape[1]:
        axes, explained = _leading(scores @ scores.T)
        axes = scores.T @ axes
    else:
        axes, explained = _leading(scores.T @ scores)
    axes = _upright(axes / np.linalg.norm(axes, axis=0).clip(min=1e-9))
    words = spell(table.keys, wanted.features, collection.all_parts, collection.library)
    loadings = Table(map(Loading, words, *axes.T.tolist()))
    method = f"Principal components of {wanted.describe(len(words))}"
    return Map(collection.entries, scores @ axes, explained, loadings, method)


def scaled(distances: Distances) -> Map:
    """Classical multidimensional scaling (Torgerson 1952), which is R's cmdscale."""
    products = distances.matrix**2 / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    points, explained = _leading(products)
    method = f"Multidimensional scaling. {distances.method}"
    return Map(distances.texts, _upright(points), explained, Table(), method)


def _leading(products: Floats) -> tuple[Floats, tuple[float, float]]:
    """The two leading eigenvectors, each times its value's root, and their shares of the trace."""
    values, vectors = eigh(products, subset_by_index=(len(products) - 2, len(products) - 1))
    total = max(products.trace(), 1e-12)
    values = np.where(values > 1e-12 * total, values, 0)[::-1]
    return vectors[:, ::-1] * np.sqrt(values), (float(values[0] / total), float(values[1] / total))


def _upright(axes: Floats) -> Floats:
    """An axis's sign is arbitrary. Here its largest value is positive, on every machine."""
    signed: Floats = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return signed
