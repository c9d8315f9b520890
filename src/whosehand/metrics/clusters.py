"""Problems that share a text are not independent: find their clusters, and keep them in one fold.

A problem is given as the content hashes of its texts. Nothing here depends on the problems' order.
"""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Copies = Mapping[str, Collection[str]]  # for each text, its near copies

# A cluster above this share of the problems would leave too little to fit on when held out.
LARGEST_WHOLE_CLUSTER = 1 / 5


@dataclass(frozen=True)
class Folds:
    """Each problem's fold, and whether some text lies in more than one fold.

    With fewer clusters than folds, the last folds are empty.
    """

    assignment: Ints
    texts_recur: bool


def ties(texts_of_problems: Iterable[Sequence[str]], copies: Copies) -> list[list[str]]:
    """Each problem's texts and their near copies, which tie problems as the texts would."""
    return [
        [*texts, *(c for text in texts for c in copies.get(text, ()))]
        for texts in texts_of_problems
    ]


def clusters(texts_of_problems: Sequence[Sequence[str]]) -> Ints:
    """Each problem's cluster, from 0: problems that share a text, or are linked by such."""
    names = _cluster_names(texts_of_problems)
    number = {name: index for index, name in enumerate(sorted(set(names)))}
    return np.array([number[name] for name in names], dtype=np.int64)


def folds(texts_of_problems: Sequence[Sequence[str]], k: int, seed: int) -> Folds:
    """Deal the problems into `k` folds of like size, splitting only an outsize cluster."""
    names = _cluster_names(texts_of_problems)
    cluster_size = Counter(names)
    limit = LARGEST_WHOLE_CLUSTER * len(names)
    units = [
        name if cluster_size[name] <= limit else " ".join(sorted(texts))
        for name, texts in zip(names, texts_of_problems, strict=True)
    ]
    size = Counter(units)

    def largest_first(unit: str) -> tuple[int, bytes]:
        return -size[unit], blake2b(f"{seed} {unit}".encode()).digest()

    loads = [(0, fold) for fold in range(k)]
    fold_of = {}
    for unit in sorted(size, key=largest_first):
        load, fold_of[unit] = loads[0]
        heapq.heapreplace(loads, (load + size[unit], fold_of[unit]))
    assignment = [fold_of[unit] for unit in units]
    texts_recur = len(set(zip(names, assignment, strict=True))) > len(cluster_size)
    return Folds(np.array(assignment, dtype=np.int64), texts_recur)


def _cluster_names(texts_of_problems: Sequence[Sequence[str]]) -> list[str]:
    """For each problem, the lowest hash in its cluster."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    hashes = sorted({text for texts in texts_of_problems for text in texts})
    place = {text: at for at, text in enumerate(hashes)}
    links = [(place[texts[0]], place[text]) for texts in texts_of_problems for text in texts]
    ends = np.array(links, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), ends), shape=(len(hashes),) * 2)
    _, component = connected_components(graph, directed=False)
    _, lowest = np.unique(component, return_index=True)
    return [hashes[lowest[component[place[texts[0]]]]] for texts in texts_of_problems]
