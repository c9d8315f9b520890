"""Hierarchical clustering by chains of nearest neighbours (Murtagh 1983).

SciPy gives the same trees, but importing it takes longer than clustering a thousand texts.
"""

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.studies.exploration.records import Fork, Linkage, Tree


def grow(matrix: Floats, linkage: Linkage) -> Tree:
    """Forks ascend. "ward" is R's ward.D, which stylo uses, and "ward2" its ward.D2."""
    power = 2 if linkage == "ward2" else 1
    merges = sorted(_merges(matrix.astype(float) ** power, linkage), key=lambda merge: merge[0])
    nodes, forks = list(range(len(matrix))), list[Fork]()
    for height, gone, kept in merges:
        first, second = sorted((nodes[gone], nodes[kept]))
        nodes[kept] = len(matrix) + len(forks)
        forks.append(Fork((first, second), height ** (1 / power)))
    return Tree(len(matrix), forks)


def _merges(gaps: Floats, linkage: Linkage) -> list[tuple[float, int, int]]:
    """Each merge's height, the row that it ends, and the row that stands for both from then on."""
    np.fill_diagonal(gaps, np.inf)
    sizes, heights = np.ones(len(gaps)), [0.0] * len(gaps)
    chain, merges = list[int](), list[tuple[float, int, int]]()
    while len(merges) < len(gaps) - 1:
        chain = chain or [int(sizes.argmax())]
        one, other = chain[-1], int(gaps[chain[-1]].argmin())
        if len(chain) < 2 or gaps[one, other] < gaps[one, chain[-2]]:
            chain.append(other)
            continue
        one, other = chain.pop(), chain.pop()
        # Rounding must not put a fork below its own children.
        heights[other] = max(float(gaps[one, other]), heights[one], heights[other])
        merges.append((heights[other], one, other))
        gaps[other] = gaps[:, other] = _to_both(gaps, sizes, one, other, linkage)
        gaps[other, other] = gaps[:, one] = np.inf
        sizes[other], sizes[one] = sizes[one] + sizes[other], 0
    return merges


def _to_both(gaps: Floats, sizes: Floats, a: int, b: int, linkage: Linkage) -> Floats:
    """Lance and Williams's update: how far each cluster lies from two that are merged."""
    match linkage:
        case "single":
            merged = np.minimum(gaps[a], gaps[b])
        case "complete":
            merged = np.maximum(gaps[a], gaps[b])
        case "average":
            merged = (sizes[a] * gaps[a] + sizes[b] * gaps[b]) / (sizes[a] + sizes[b])
        case _:
            summed = (sizes + sizes[a]) * gaps[a] + (sizes + sizes[b]) * gaps[b]
            merged = (summed - sizes * gaps[a, b]) / (sizes + sizes[a] + sizes[b])
    return np.asarray(merged)
