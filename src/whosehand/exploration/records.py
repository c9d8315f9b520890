"""What exploring a corpus gives. A text's number is its place in a result's `texts`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.tabular import Record, Table, Tabular, plain

Measure = Literal["style", "burrows", "cosine", "eder", "minmax"]
Linkage = Literal["average", "ward", "ward2", "complete", "single"]
Projection = Literal["pca", "mds"]
Ranking = Literal["zeta", "likelihood"]
Unit = Literal["auto", "text", "work", "author"]
Row = dict[str, Any]


class Entry(NamedTuple):
    """One text, or several that were joined. `label` is its short name in a plot."""

    name: str
    label: str
    author: str | None
    work: str | None
    paths: tuple[str, ...]

    def rows(self, **fields: object) -> Iterator[Row]:
        """A row for each of its texts."""
        joined = {"joined_in": self.name} if self.paths != (self.name,) else {}
        return ({"text": path, "author": self.author, **fields, **joined} for path in self.paths)


@dataclass(frozen=True)
class Distances(Tabular):
    """`matrix` is texts by texts, and `method` says how it was measured. A row is a pair."""

    texts: Sequence[Entry]
    matrix: Floats
    method: str

    def __iter__(self) -> Iterator[Row]:
        for one in range(len(self.texts)):
            yield from (self._pair(one, other) for other in range(one + 1, len(self.texts)))

    def nearest(self, number: int = 3) -> Table[Row]:
        """Each text with its nearest others, the nearest first."""
        ranked = enumerate(neighbours(self.matrix, number).tolist())
        return Table(self._pair(one, other) for one, others in ranked for other in others)

    def square(self) -> Table[Row]:
        """A row and a column for each text."""
        names = [text.name for text in self.texts]
        rows = zip(names, self.matrix.tolist(), strict=True)
        return Table({"": name, **dict(zip(names, row, strict=True))} for name, row in rows)

    def _pair(self, one: int, other: int) -> Row:
        return {
            "text": self.texts[one].name,
            "author": self.texts[one].author,
            "other": self.texts[other].name,
            "other_author": self.texts[other].author,
            "distance": float(self.matrix[one, other]),
        }


def neighbours(matrix: Floats, number: int) -> Integers:
    """Texts by ranks: the numbers of each text's nearest others."""
    others = matrix.copy()
    np.fill_diagonal(others, np.inf)
    ranks = range(min(number, len(matrix) - 1))
    if len(ranks) > 10:
        return others.argsort(axis=1, kind="stable")[:, : len(ranks)]
    found = []
    for _ in ranks:
        found.append(others.argmin(axis=1))
        others[np.arange(len(others)), found[-1]] = np.inf
    return np.column_stack(found)


class Fork(NamedTuple):
    """Where branches meet. `support` is the share of the repeated trees that have this group."""

    children: tuple[int, ...]
    height: float
    support: float | None = None


class Tree(NamedTuple):
    """Nodes are numbered: first the leaves, then the forks, each after its children."""

    leaves: int
    forks: Sequence[Fork]

    def order(self) -> list[int]:
        """The leaves, as they are drawn from top to bottom."""
        order, waiting = [], [self.leaves + len(self.forks) - 1]
        while waiting:
            if (node := waiting.pop()) < self.leaves:
                order.append(node)
            else:
                waiting += reversed(self.forks[node - self.leaves].children)
        return order


@dataclass(frozen=True)
class Clusters(Tabular):
    """A tree, and the flat `groups` cut from it, which are numbered from 1 in the tree's order.

    `edges` has the weight of each link from a text to its three nearest. With a `consensus` of
    repeated trees, the weights are summed over them, and each group has its `support`.
    """

    distances: Distances
    tree: Tree
    linkage: str
    groups: Sequence[int]
    edges: Mapping[tuple[int, int], int]
    consensus: Tree | None = None
    repeats: str = ""
    support: Mapping[int, float] | None = None

    @property
    def texts(self) -> Sequence[Entry]:
        return self.distances.texts

    @property
    def method(self) -> str:
        if self.consensus:
            return f"Consensus of {self.repeats}; {self.linkage}"
        return f"{self.distances.method}; {self.linkage}"

    def __iter__(self) -> Iterator[Row]:
        for text, group in zip(self.texts, self.groups, strict=True):
            support = {"support": self.support.get(group)} if self.support is not None else {}
            yield from text.rows(cluster=group, **support)


class Loading(Record):
    """How far a feature pulls a text along each axis of a map."""

    feature: str
    x: float
    y: float


@dataclass(frozen=True)
class Map(Tabular):
    """`points` is texts by two axes. `explained` is each axis's share of the variation."""

    texts: Sequence[Entry]
    points: Floats
    explained: tuple[float, float]
    loadings: Table[Loading]
    method: str

    def __iter__(self) -> Iterator[Row]:
        for text, (x, y) in zip(self.texts, self.points.tolist(), strict=True):
            yield from text.rows(x=x, y=y)


class Line(NamedTuple):
    """A feature in its context."""

    before: str
    match: str
    after: str
    text: str

    def __str__(self) -> str:
        return f"{self.before}[{self.match}]{self.after}"


class Marker(Record):
    """A word or habit that one side `favours`. Every figure is that side's against the other's.

    Rates are per 10,000 words, and `works` of the side's `of_works` have the feature.
    """

    favours: str
    kind: str
    feature: str
    zeta: float | None
    log_likelihood: float
    log_ratio: float
    rate: float
    other_rate: float
    works: int
    of_works: int
    lines: tuple[Line, ...]

    def row(self) -> Row:
        return {**vars(self), "lines": " | ".join(map(str, self.lines))}


@dataclass(frozen=True)
class Contrast(Tabular):
    """What sets two `sides` apart. Zeta was counted in `segments` of `segment` words each."""

    sides: tuple[str, str]
    markers: Table[Marker]
    rank: Ranking
    segment: int
    segments: tuple[int, int]

    @property
    def method(self) -> str:
        counts = zip(self.segments, self.sides, strict=True)
        listed = " and ".join(f"{number:,} of {side}" for number, side in counts)
        return f"Zeta in segments of {self.segment:,} words: {listed}"

    def __iter__(self) -> Iterator[Marker]:
        return iter(self.markers)


class Placement(NamedTuple):
    """A text's `nearest` outside its own work, and the rank there of its author's nearest."""

    words: int
    nearest: int | None
    own_rank: int | None

    @property
    def is_astray(self) -> bool:
        return (self.own_rank or 1) > 1


@dataclass(frozen=True)
class Exploration(Tabular):
    """Everything at once. `contrasts` set the largest authors, or else groups, against the rest."""

    clusters: Clusters
    map: Map
    placements: Sequence[Placement]
    copies: Sequence[tuple[int, int]]
    contrasts: Sequence[Contrast]
    notes: Sequence[str]

    @property
    def texts(self) -> Sequence[Entry]:
        return self.clusters.texts

    def __iter__(self) -> Iterator[Row]:
        for text, group, at in zip(self.texts, self.clusters.groups, self.placements, strict=True):
            nearest = None if at.nearest is None else self.texts[at.nearest]
            yield from text.rows(
                cluster=group,
                nearest=nearest and nearest.name,
                nearest_author=nearest and nearest.author,
                own_rank=at.own_rank,
                astray=at.is_astray,
            )


class ClassifiedWork(Record):
    """`predicted` is the first choice when the work is left out. `rank` is its author's place."""

    work: str
    author: str
    words: int
    predicted: str
    rank: int
    lead: float
    """By how much the first choice's score passes the second's."""


class AuthorResult(Record):
    """`precision` is None where no work was given to the author."""

    author: str
    works: int
    right: int
    precision: float | None
    recall: float
    f1: float


@dataclass(frozen=True)
class Classification(Tabular):
    """`confusion` counts the works of each true author by whom they were given to.

    `chance` is the accuracy of always naming the author with the most works. `untested` authors
    have a single work: they are rivals to the others, and are in neither measure.
    """

    accuracy: float
    macro_f1: float
    chance: float
    authors: Table[AuthorResult]
    works: Table[ClassifiedWork]
    confusion: Mapping[str, Mapping[str, int]]
    untested: Sequence[str]
    warnings: Sequence[str]

    @property
    def astray(self) -> Table[ClassifiedWork]:
        """The works that went to another author, the furthest astray first."""
        wrong = (work for work in self.works if work.predicted != work.author)
        return Table(sorted(wrong, key=lambda work: (-work.rank, -work.lead)))

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return iter(self.works)

    def as_json(self) -> Any:
        return plain(vars(self) | {"astray": self.astray})
