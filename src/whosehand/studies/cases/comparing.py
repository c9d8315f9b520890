"""Scores the case and its trials side by side, in folds that leave the trials' authors out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from whosehand.calibration.ratios import Trials
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.library import Library
from whosehand.features.threads import in_threads
from whosehand.studies.cases.mimicry import Design
from whosehand.studies.cases.population import Population
from whosehand.style.profiles import Profiles, Table
from whosehand.style.space import Placed, StyleSpace

_BLOCK = 256  # passages placed at a time, which bounds the memory

T = TypeVar("T")
Passages = list[str]


class Pair(NamedTuple):
    """A questioned text and one candidate's known texts, as they were compared."""

    questioned: Passages
    author: str
    known: Passages


class Tested(NamedTuple):
    """A design's trials. `readings` is trials by readings, of which the first is the score.

    `pairs` numbers each trial's two passages, which may meet in several folds. `distances` is
    passages by sides (questioned, known).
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

    def in_each_fold(self, work: Callable[[Integers, StyleSpace], T], validated: bool) -> list[T]:
        """Work with each fold's authors and a space that has not met them; or one space of all."""
        works, authors = self.population.work_of, self.population.author_of

        def in_fold(fold: Integers) -> T:
            rows = np.flatnonzero(~np.isin(authors, fold))
            return work(fold, StyleSpace(self.profiles, rows, works, authors))

        return in_threads(in_fold, self.population.folds() if validated else [np.empty(0, int)])

    def strangers(self, names: Sequence[str], fold: Integers) -> Flags:
        """Which of these authors a fold's space has not met. Without a fold, all count."""
        met = {each.name for at, each in enumerate(self.population.authors) if at not in fold}
        return np.array([name not in met or not len(fold) for name in names])

    def compare(
        self, questioned: Sequence[Passages], known: Mapping[str, Passages], design: Design | None
    ) -> Compared:
        """A text's reading is the mean over its passages, and over the folds."""
        asked, held = _Side(self, questioned), _Side(self, list(known.values()))
        trials = _Trials(self, design) if design else None

        def work(fold: Integers, space: StyleSpace) -> tuple[Compared, Flags]:
            others, rows, far = list(held.place(space)), [], []
            for block in asked.place(space):
                rows.append(np.hstack([space.similarities(block, each) for each in others]))
                far.append(block.distances)
            compared = Compared(
                asked.means(held.means(np.vstack(rows).swapaxes(0, 1)).swapaxes(0, 1)),
                asked.means(np.concatenate(far)),
                held.means(np.concatenate([each.distances for each in others])),
                trials.run(fold, space) if trials else None,
            )
            return compared, self.strangers(list(known), fold)

        by_fold, counted = zip(*self.in_each_fold(work, bool(trials)), strict=True)
        readings, of_asked, of_held, tested = zip(*by_fold, strict=True)
        mean = np.einsum("fk,fqkr->qkr", np.divide(counted, np.sum(counted, axis=0)), readings)
        distances = np.mean(of_asked, axis=0), np.mean(of_held, axis=0)
        return Compared(mean, *distances, _together(tested) if trials else None)

    def contributions(self, pairs: Sequence[Pair], validated: bool) -> Floats:
        """Pairs by features: each feature's part in the pair's cosine."""
        sides = [(self.tables(pair.questioned), self.tables(pair.known)) for pair in pairs]

        def work(fold: Integers, space: StyleSpace) -> tuple[Floats, Flags]:
            parts = [space.contributions(*map(space.place, side)) for side in sides]
            return np.array(parts, np.float32), self.strangers([p.author for p in pairs], fold)

        parts, counted = zip(*self.in_each_fold(work, validated), strict=True)
        mean: Floats = np.einsum("fp,fpx->px", np.divide(counted, np.sum(counted, axis=0)), parts)
        return mean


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

    def run(self, fold: Integers, space: StyleSpace) -> Tested:
        rows = np.flatnonzero(np.isin(self._authors, fold))
        asked, held = (space.place([table.rows(rows) for table in side]) for side in self._sides)
        fair = self._fair[np.ix_(rows, rows)]
        pairs, readings = rows[np.argwhere(fair)], space.similarities(asked, held)[fair]
        trials = Trials(readings[:, 0], self._authors[pairs], self._sources[pairs[:, 0]])
        distances = np.column_stack([asked.distances, held.distances])
        return Tested(trials, readings, pairs, np.zeros(len(pairs), int), distances)


def _together(folds: Sequence[Tested]) -> Tested:
    numbered = [each._replace(folds=each.folds + number) for number, each in enumerate(folds)]
    trials, *rest = zip(*numbered, strict=True)
    return Tested(
        Trials(*map(np.concatenate, zip(*trials, strict=True))), *map(np.concatenate, rest)
    )
