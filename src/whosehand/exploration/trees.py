"""Trees from distances, the flat groups in them, and the consensus of many."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from whosehand.errors import UsageError
from whosehand.exploration.measures import Variants
from whosehand.exploration.records import (
    Clusters,
    Distances,
    Fork,
    Linkage,
    Tree,
    neighbours,
)
from whosehand.features.arrays import Floats, Integers
from whosehand.progress import Progress

_LINKED = 3
_CUTS_TRIED = 100
_NAMES = {"ward": "Ward's linkage (ward.D)", "ward2": "Ward's linkage (ward.D2)"}


def clustered(distances: Distances, linkage: Linkage, groups: int | None) -> Clusters:
    matrix = distances.matrix
    if groups is not None and not 1 <= groups <= len(matrix):
        raise UsageError(
            f"There cannot be {groups:,} groups. Ask for 1 to {len(matrix):,}, the number of texts."
        )
    tree = grow(matrix, linkage)
    flat = cut(tree, groups or _best_number(tree, matrix)).tolist()
    return Clusters(
        distances, tree, _NAMES.get(linkage, f"{linkage} linkage"), flat, _links(matrix)
    )


def with_consensus(
    clusters: Clusters, variants: Variants, linkage: Linkage, progress: Progress
) -> Clusters:
    """Adds the tree of the groups that most variants have, and everything's support."""
    times, edges = Counter[int](), Counter[tuple[int, int]]()
    for done in range(1, variants.number + 1):
        matrix = next(variants.matrices)
        times.update(_clades(grow(matrix, linkage)))
        edges.update(_links(matrix))
        del matrix  # before the next is made
        progress("Growing trees", done, variants.number)
    support = {clade: number / variants.number for clade, number in times.items()}
    tree, members = clusters.tree, Counter[int]()
    for text, group in enumerate(clusters.groups):
        members[group] |= 1 << text
    forks = zip(tree.forks, _clades(tree), strict=True)
    return replace(
        clusters,
        tree=Tree(tree.leaves, [fork._replace(support=support.get(c, 0)) for fork, c in forks]),
        edges=edges,
        consensus=majority_tree(support, tree.order()),
        repeats=variants.method,
        support={group: support.get(c, 0.0) for group, c in members.items() if c.bit_count() > 1},
    )


def grow(matrix: Floats, linkage: Linkage) -> Tree:
    """Forks ascend. "ward" is R's ward.D, which stylo uses, and "ward2" its ward.D2."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    # SciPy's Ward is ward.D2, which squares the distances.
    power = 2 if linkage == "ward" else 1
    pairs = squareform(matrix, checks=False).clip(min=0) ** (1 / power)
    merges = hierarchy.linkage(pairs, linkage.removesuffix("2")).tolist()
    return Tree(len(matrix), [Fork((int(a), int(b)), height**power) for a, b, height, _ in merges])


def cut(tree: Tree, number: int) -> Integers:
    """Each leaf's group, from 1 in the tree's order, once the highest forks are undone."""
    tops = list(range(tree.leaves + len(tree.forks)))
    for node in reversed(range(tree.leaves, 2 * tree.leaves - number)):
        for child in tree.forks[node - tree.leaves].children:
            tops[child] = tops[node]
    numbers = {top: at for at, top in enumerate(dict.fromkeys(tops[t] for t in tree.order()), 1)}
    return np.array([numbers[top] for top in tops[: tree.leaves]])


def majority_tree(support: dict[int, float], order: Sequence[int]) -> Tree:
    """Of the clades, each a bit for every leaf in it, that more than half of the trees have.

    A fork's height is the number of forks on its longest way down. Branches keep near `order`.
    """
    leaves = len(order)
    tops, forks = {leaf: leaf for leaf in order}, list[Fork]()
    for clade in sorted((c for c, share in support.items() if share > 0.5), key=int.bit_count):
        inside = [leaf for leaf in order if clade >> leaf & 1]
        children = tuple(dict.fromkeys(tops[leaf] for leaf in inside))
        below = max(forks[child - leaves].height if child >= leaves else 0 for child in children)
        tops |= dict.fromkeys(inside, leaves + len(forks))
        forks.append(Fork(children, below + 1, support[clade]))
    return Tree(leaves, forks)


def silhouette(matrix: Floats, groups: Integers) -> float:
    """Rousseeuw 1987: how much nearer the texts lie to their own group than to the next."""
    order, texts, own = groups.argsort(kind="stable"), np.arange(len(groups)), groups - 1
    sizes = np.bincount(own)
    sums = np.array([matrix[rows].sum(axis=0) for rows in np.split(order, sizes.cumsum()[:-1])])
    within = sums[own, texts] / np.maximum(sizes[own] - 1, 1)
    sums[own, texts] = np.inf
    between = (sums / sizes[:, None]).min(axis=0)
    widths = (between - within) / np.maximum(within, between).clip(min=1e-12)
    return float(np.where(sizes[own] > 1, widths, 0).mean())


def _best_number(tree: Tree, matrix: Floats) -> int:
    # With no limit on the groups, a large corpus would fall into pairs of texts on one subject.
    most = min(tree.leaves - 1, int(5 * tree.leaves**0.5))
    tried = np.unique(np.geomspace(2, most, _CUTS_TRIED).round().astype(int))
    return int(max(tried, key=lambda number: silhouette(matrix, cut(tree, number))))


def _clades(tree: Tree) -> list[int]:
    """For each fork, a number with a bit for every leaf under it."""
    nodes = [1 << leaf for leaf in range(tree.leaves)]
    for fork in tree.forks:
        nodes.append(reduce(or_, (nodes[child] for child in fork.children)))
    return nodes[tree.leaves :]


def _links(matrix: Floats) -> Counter[tuple[int, int]]:
    """Eder 2017: a text gives weights of 3, 2 and 1 to its three nearest."""
    weights = Counter[tuple[int, int]]()
    for text, nearest in enumerate(neighbours(matrix, _LINKED).tolist()):
        for rank, other in enumerate(nearest):
            weights[min(text, other), max(text, other)] += _LINKED - rank
    return weights
