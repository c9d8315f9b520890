"""A grid of settings: every cell is a stored run, and the best cell is judged fairly."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Unpack

import numpy as np

from whosehand.errors import UsageError
from whosehand.metrics.clusters import folds
from whosehand.metrics.measures import defined
from whosehand.metrics.scopes import Scopes
from whosehand.metrics.selection import select
from whosehand.store import corpora, problems, runs
from whosehand.tabular import Record, Table, Tabular, flat, plain
from whosehand.verifiers.base import Verifier
from whosehand.workspace.context import Context
from whosehand.workspace.runs.options import CheckedOptions, RunOptions
from whosehand.workspace.runs.records import Cell
from whosehand.workspace.runs.run import RunSummary, grid_of, run_cells
from whosehand.workspace.score_matrix import (
    ScoreMatrix,
    measure_name,
    of_same_problems,
    require_truth,
)
from whosehand.workspace.ties import ties_among

SELECTION_FOLDS = 5


class SweepCell(Record):
    """`settings` has the grid's keys; `figures` has each group, "macro" and "micro"."""

    run: str
    settings: Mapping[str, object]
    scored: int
    figures: Mapping[str, float | None]

    def row(self) -> dict[str, Any]:
        return flat({"run": self.run, **self.settings, **self.figures})


class Choice(Record):
    """The best cell for a group, for "macro" or for "micro".

    `figure` flatters, since the same problems chose the cell. `held_out` does not: it is the mean
    over folds of the figure, on that fold, of the cell that the other folds chose.
    """

    group: str
    run: str
    settings: Mapping[str, object]
    figure: float
    held_out: float | None
    texts_recur: bool


@dataclass(frozen=True)
class Sweep(Tabular):
    """The cells come in the grid's order, the last key varying fastest."""

    measure: str
    grid: Mapping[str, Sequence[object]]
    calibration: str
    cells: Table[SweepCell]
    best: Table[Choice]

    def __iter__(self) -> Iterator[SweepCell]:
        return iter(self.cells)

    def as_json(self) -> Any:
        nested = {"cells": [*map(vars, self.cells)], "best": [*map(vars, self.best)]}
        return plain(vars(self) | nested)


def sweep(
    context: Context,
    /,
    corpus: str,
    method: str | Verifier,
    grid: Mapping[str, Sequence[object]],
    settings: Mapping[str, object] | None = None,
    *,
    measure: str = "final",
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Unpack[RunOptions],
) -> Sweep:
    """Run every combination of the grid's values, and choose the best by `measure`.

    `settings` hold for all cells. The other arguments are those of `run`.
    """
    measure, settings = measure_name(measure), settings or {}
    if not grid:
        raise UsageError("A sweep needs a grid. Give `grid` some values of a setting.")
    for key in grid.keys() & settings.keys():
        raise UsageError(f"The setting {key} is both fixed and in the grid. Give it once.")
    verifiers, shared = grid_of(method, settings, grid), CheckedOptions(**options)
    summaries, answers = run_labelled(context, corpus, verifiers, shared, jobs, scheduler)
    varied = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    scopes = answers.scopes
    ties = ties_among(context, answers.problems)
    fold, texts_recur = _folds_within_groups(scopes, ties, shared.seed)
    selection = select(scopes, answers.scores, measure, fold)
    cells = [
        SweepCell(run.run, own, run.scored, dict(zip(scopes.names, map(defined, row), strict=True)))
        for run, own, row in zip(summaries, varied, selection.figures, strict=True)
    ]
    best = [
        Choice(scope, cells[at].run, cells[at].settings, figure, defined(held_out), recur)
        for scope, at, held_out, recur in zip(
            scopes.names, selection.best, selection.held_out, texts_recur, strict=True
        )
        if (figure := cells[at].figures[scope]) is not None
    ]
    return Sweep(measure, grid, summaries[0].calibration, Table(cells), Table(best))


def run_labelled(
    context: Context,
    corpus: str,
    verifiers: Sequence[Verifier],
    options: CheckedOptions,
    jobs: int = 1,
    scheduler: str | None = None,
) -> tuple[list[RunSummary], ScoreMatrix]:
    """A run for each verifier, and their scores. A corpus without truth is refused first."""
    with context.database.reading() as transaction:
        stored = problems.problems_in(transaction, corpora.find_corpus(transaction, corpus))
    if stored:
        require_truth(corpus, stored)
    cells = [Cell([verifier]) for verifier in verifiers]
    summaries = run_cells(context, corpus, cells, options, jobs=jobs, scheduler=scheduler)
    names = [summary.run for summary in summaries]
    with context.database.reading() as transaction:
        answered = runs.problems_of(transaction, runs.find_run(transaction, names[0]))
        ordered = sorted(require_truth(corpus, answered), key=lambda problem: problem.name)
        return summaries, of_same_problems(transaction, names, ordered)


def _folds_within_groups(
    scopes: Scopes, ties: Sequence[Sequence[str]], seed: int
) -> tuple[np.ndarray, list[bool]]:
    """Each problem's fold, with every group in every fold; and by scope, whether texts recur."""
    fold, recur = np.empty(len(ties), np.int64), []
    for rows in scopes.members:
        dealt = folds([ties[row] for row in rows], SELECTION_FOLDS, seed)
        fold[rows] = dealt.assignment
        recur.append(dealt.texts_recur)
    # Groups may share texts too.
    placed = {(text, at) for texts, at in zip(ties, fold, strict=True) for text in texts}
    anywhere = len(placed) > len({text for text, _ in placed})
    return fold, [*recur, anywhere, anywhere]
