"""Scores the case and its trials side by side, in folds that leave the trials' authors out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.library import Library
from whosehand.methods.evidence.profiles import Profiles, Table
from whosehand.methods.evidence.ratios import Trials
from whosehand.methods.evidence.space import Placed, StyleSpace
from whosehand.workspace.base import Progress
from whosehand.workspace.cases.mimicry import Design
from whosehand.workspace.cases.population import Population

_BLOCK = 256  # passages placed at a time, which bounds the memory

Passages = list[str]


class Pair(NamedTuple):
    """A questioned text and one candidate's known texts, as they were compared."""

    questioned: Passages
    author: str
    known: Passages


class Tested(NamedTuple):
    """A design's trials. `readings` is trials by readings, of which the first is the score.

    `pairs` numbers each trial's two passages, which may meet in several folds. `distances` is
    sides (questioned, known) by passages.
    """

    trials: Trials
    readings: Floats
    pairs: Integers
    folds: Integers
    distances: Floats


class Compared(NamedTuple):
    """`readings` is questioned texts by candidates by readings."""

    readings: Floats
    questioned_distances: Floats
    known_distances: Floats
    tested: Tested | None


class Bench:
    """A population's features, ready to compare any passages."""

    def __init__(self, population: Population, library: Library) -> None:
        self.population, self.profiles = population, Profiles(population.passages, library)

    def tables(self, passages: Passages) -> list[Table]:
        """Nothing that is counted here is kept."""
        blocks = []
        for start in range(0, len(passages), _BLOCK):
            library = Library()
            digests = [library.add(passage) for passage in passages[start : start + _BLOCK]]
            blocks.append(self.profiles.tables(digests, library))
        by_view = zip(*blocks, strict=True)
        return [Table(*map(np.concatenate, zip(*view, strict=True))) for view in by_view]

    def spaces(self, in_folds: bool) -> Iterator[tuple[Integers, StyleSpace]]:
        """Each fold's authors, and a space that knows nothing of them; or one space of all."""
        works, authors = self.population.work_of, self.population.author_of
        for fold in self.population.folds() if in_folds else [np.empty(0, int)]:
            rows = np.flatnonzero(~np.isin(authors, fold))
            yield fold, StyleSpace(self.profiles, rows, works, authors)

    def strangers(self, names: Sequence[str], fold: Integers) -> Flags:
        """Which of these authors a fold's space has not met. Without a fold, all count."""
        met = {each.name for at, each in enumerate(self.population.authors) if at not in fold}
        return np.array([name not in met or not len(fold) for name in names])

    def compare(
        self,
        questioned: Sequence[Passages],
        known: dict[str, Passages],
        design: Design | None,
        progress: Progress,
    ) -> Compared:
        """A text's reading is the mean over its passages, and over the folds."""
        asked, held = _Side(self, questioned), _Side(self, list(known.values()))
        trials = _Trials(self, design) if design else None
        readings, distances, counted = [], [], []
        for done, (fold, space) in enumerate(self.spaces(design is not None)):
            progress("Scoring the case and its trials", done, None)
            others, rows, far = list(held.place(space)), [], []
            for block in asked.place(space):
                rows.append(np.hstack([space.similarities(block, each) for each in others]))
                far.append(block.distances)
            readings.append(held.means(asked.means(np.vstack(rows)).swapaxes(0, 1)))
            distances.append(np.concatenate(far + [each.distances for each in others]))
            counted.append(self.strangers(list(known), fold))
            if trials:
                trials.run(fold, space)
        weights = np.array(counted) / np.sum(counted, axis=0)
        mean = np.einsum("fk,fkqr->qkr", weights, np.array(readings))
        mean[:, :, 0] = (1 + mean[:, :, 0]) / 2
        of_asked, of_held = np.split(np.mean(distances, axis=0), [asked.sizes.sum()])
        tested = trials.tested() if trials else None
        return Compared(mean, asked.means(of_asked), held.means(of_held), tested)

    def contributions(self, pairs: Sequence[Pair], in_folds: bool) -> Floats:
        """Pairs by features: each feature's part in the pair's similarity."""
        sides = [(self.tables(pair.questioned), self.tables(pair.known)) for pair in pairs]
        sums = np.zeros((len(pairs), sum(table.counts.shape[1] for table in self.profiles.pool)))
        folds = np.zeros((len(pairs), 1))
        for fold, space in self.spaces(in_folds):
            for row in np.flatnonzero(self.strangers([pair.author for pair in pairs], fold)):
                sums[row] += space.contributions(*map(space.place, sides[row]))
                folds[row] += 1
        return sums / folds


class _Side:
    """Texts, each in one or more passages."""

    def __init__(self, bench: Bench, texts: Sequence[Passages]) -> None:
        self.sizes = np.array([len(passages) for passages in texts])
        self._tables = bench.tables([passage for passages in texts for passage in passages])

    def place(self, space: StyleSpace) -> Iterator[Placed]:
        for start in range(0, total := self.sizes.sum(), _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, total))
            yield space.place([table.rows(rows) for table in self._tables])

    def means(self, values: Floats) -> Floats:
        """From passages to texts, along the first axis."""
        sums = np.add.reduceat(values, self.sizes.cumsum() - self.sizes)
        means: Floats = (sums.T / self.sizes).T
        return means


class _Trials:
    """Within a fold, every questioned passage meets every known one from other works."""

    def __init__(self, bench: Bench, design: Design) -> None:
        draws = design.draws
        self._sides = [
            bench.tables([d.questioned for d in draws]),
            bench.tables([d.known for d in draws]),
        ]
        self._authors = np.array([draw.author for draw in draws])
        self._sources = np.array([draw.questioned_works[0] for draw in draws])
        apart = np.array(
            [[k.known_works.isdisjoint(q.questioned_works) for k in draws] for q in draws]
        )
        alike = np.isin(self._authors, list(design.alike))
        self._fair = (self._authors[:, None] != self._authors) | (apart & alike)
        self._pairs: list[Integers] = []
        self._readings: list[Floats] = []
        self._distances: list[Floats] = []

    def run(self, fold: Integers, space: StyleSpace) -> None:
        rows = np.flatnonzero(np.isin(self._authors, fold))
        asked, held = (space.place([table.rows(rows) for table in side]) for side in self._sides)
        fair = self._fair[np.ix_(rows, rows)]
        self._pairs.append(rows[np.argwhere(fair)])
        self._readings.append(space.similarities(asked, held)[fair])
        self._distances.append(np.array([asked.distances, held.distances]))

    def tested(self) -> Tested:
        pairs, readings = np.concatenate(self._pairs), np.concatenate(self._readings)
        folds = np.repeat(np.arange(len(self._pairs)), [len(each) for each in self._pairs])
        trials = Trials((1 + readings[:, 0]) / 2, self._authors[pairs], self._sources[pairs[:, 0]])
        return Tested(trials, readings, pairs, folds, np.concatenate(self._distances, axis=1))
