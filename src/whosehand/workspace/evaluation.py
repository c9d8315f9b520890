"""A run's results, how good they are, and whether one run is better than another."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from whosehand.errors import UsageError, WhosehandError, first_few
from whosehand.metrics.bootstrap import Bootstrap, Difference, Interval, Support, bounds
from whosehand.metrics.clusters import Ints, clusters
from whosehand.metrics.measures import MEASURES, UNANSWERED, Measures, macro, measure
from whosehand.results import Result
from whosehand.store import runs
from whosehand.store.problems import StoredProblem
from whosehand.store.runs import StoredRun
from whosehand.tabular import Record, Table
from whosehand.workspace.conditions import Conditions, RunConditions
from whosehand.workspace.context import Context
from whosehand.workspace.runs.options import group_names
from whosehand.workspace.score_matrix import ScoreMatrix, common_scores, measure_name
from whosehand.workspace.ties import ties_among

_log = logging.getLogger(__name__)


class Evaluation(Record):
    """One run in one group, or in "macro" or "micro". `intervals` are by measure, if asked for.

    Where the problems were split `by` a field, `group` is a value of that field.
    """

    run: str
    group: str
    measures: Measures
    calibration: str
    conditions: Conditions
    intervals: Mapping[str, Interval | None] | None = None
    support: Support | None = None
    by: str | None = None

    def row(self) -> dict[str, Any]:
        row = {"run": self.run, "group": self.group, **self.measures}
        for name, interval in (self.intervals or {}).items():
            row |= bounds(interval, f"{name}_")
        row |= self.support.row() if self.support else {}
        return row | self.conditions.row() | ({"by": self.by} if self.by else {})


def results(context: Context, run: str) -> Table[Result]:
    """A run's answers, in the natural order of the problems' names."""
    from whosehand.readers.sources.files import natural

    with context.database.reading() as transaction:
        results = runs.results_of(transaction, runs.find_run(transaction, run))
    return Table(sorted(results, key=lambda result: natural(result.problem)))


def evaluate(
    context: Context,
    *names: str,
    intervals: bool = False,
    by: str | None = None,
    cllr_min: bool = True,
) -> Table[Evaluation]:
    """For each run: one row per group, then macro and micro. Problems need truth to count.

    `by` names a field of the problems, whose values then take the place of the groups.
    Without `cllr_min` that measure is None, and SciPy's isotonic regression need not be loaded.
    """
    evaluator = Evaluator(context, [*MEASURES] if intervals else [], cllr_min)
    rows = Table[Evaluation]()
    for name in dict.fromkeys(names):
        with context.database.reading() as transaction:
            run, answers = runs.find_run(transaction, name), common_scores(transaction, [name])
        rows += evaluator.rows(run, answers, by)
    return rows


def compare(
    context: Context,
    *names: str,
    measures: Sequence[str] = ("auc",),
    groups: Sequence[str] = (),
    by: str | None = None,
) -> Table[Difference]:
    """The difference between each pair of runs, on the problems that all of them answered."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) < 2:
        raise UsageError("A comparison needs at least two different runs.")
    chosen = list(
        dict.fromkeys(map(measure_name, [measures] if isinstance(measures, str) else measures))
    )
    with context.database.reading() as transaction:
        answers = common_scores(transaction, distinct, group_names(groups)).split(transaction, by)
    scores = dict(zip(distinct, answers.scores, strict=True))
    bootstrap = Bootstrap(answers.scopes, clusters(ties_among(context, answers.problems)))
    return Table(bootstrap.compare(scores, chosen))


def score(context: Context, answers: str | Path, truth: str | Path) -> Measures:
    """Measure any system's answers file against a truth file. The database plays no part."""
    from whosehand.readers.pan.answers import read_answers, read_truth
    from whosehand.readers.sources.locations import describe

    given, same = read_answers(answers), read_truth([truth])
    if given.keys().isdisjoint(same):
        raise WhosehandError(
            f"{describe(answers)} answers none of the problems in {describe(truth)}, which "
            f"are {first_few([*same])}. Check that the two files belong together."
        )
    if missing := [name for name in same if name not in given]:
        _log.warning("Not among the answers, so counted as 0.5: %s.", first_few(missing))
    if extra := [name for name in given if name not in same]:
        _log.warning("Not in the truth, so left out: %s.", first_few(extra))
    scores = [given.get(name, UNANSWERED) for name in same]
    return measure(np.array([*same.values()]), np.array(scores))


def conditions(context: Context, run: str) -> Conditions:
    """What a run was trained on, what its pool was, and whether it came from outside."""
    with context.database.reading() as transaction:
        stored = runs.find_run(transaction, run)
        problems = runs.problems_of(transaction, stored)
        return RunConditions(transaction, stored, problems).among({p.group for p in problems})


class Evaluator:
    """Measures runs. Those of the same problems share one search for clusters."""

    def __init__(self, context: Context, intervals: Sequence[str], cllr_min: bool) -> None:
        """`intervals` are the measures that get one."""
        self._context, self._intervals, self._cllr_min = context, intervals, cllr_min
        self._clusters: dict[tuple[int, ...], Ints] = {}

    def rows(self, run: StoredRun, answers: ScoreMatrix, by: str | None) -> list[Evaluation]:
        with self._context.database.reading() as transaction:
            answers = answers.split(transaction, by)
            had = RunConditions(transaction, run, answers.problems)
        truth, scores, scopes = answers.truth, answers.scores[0], answers.scopes
        groups = [measure(truth[rows], scores[rows], self._cllr_min) for rows in scopes.members]
        figures = [*groups, macro(groups), measure(truth, scores, self._cllr_min)]
        intervals: Sequence[Mapping[str, Interval | None] | None] = [None] * len(figures)
        support: Sequence[Support | None] = [None] * len(figures)
        if self._intervals:
            bootstrap = Bootstrap(scopes, self._clusters_of(answers.problems))
            intervals, support = bootstrap.intervals(scores, self._intervals), bootstrap.support
        return [
            Evaluation(
                run.name,
                scope,
                figures[at],
                run.calibration,
                had.among(answers.groups[at]),
                intervals[at],
                support[at],
                by,
            )
            for at, scope in enumerate(scopes.names)
        ]

    def _clusters_of(self, problems: Sequence[StoredProblem]) -> Ints:
        if (key := tuple(each.id for each in problems)) not in self._clusters:
            self._clusters[key] = clusters(ties_among(self._context, problems))
        return self._clusters[key]
