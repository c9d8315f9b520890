"""A run's results, how good they are, and whether one run is better than another."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from whosehand.errors import UsageError, WhosehandError, first_few
from whosehand.metrics.bootstrap import Bootstrap, Difference, Interval, Support, bounds
from whosehand.metrics.clusters import clusters
from whosehand.metrics.measures import UNANSWERED, Measures, macro, measure
from whosehand.results import Result
from whosehand.store import runs
from whosehand.tabular import Record, Table
from whosehand.workspace.context import Context
from whosehand.workspace.runs.options import group_names
from whosehand.workspace.score_matrix import ScoreMatrix, common_scores, measure_name
from whosehand.workspace.ties import ties_among

_log = logging.getLogger(__name__)


class Evaluation(Record):
    """One run in one group, or in "macro" or "micro". `intervals` are by measure, if asked for."""

    run: str
    group: str
    measures: Measures
    calibration: str
    intervals: Mapping[str, Interval | None] | None = None
    support: Support | None = None

    def row(self) -> dict[str, Any]:
        row = {"run": self.run, "group": self.group, **self.measures}
        for name, interval in (self.intervals or {}).items():
            row |= bounds(interval, f"{name}_")
        return row | (self.support.row() if self.support else {})


def results(context: Context, run: str) -> Table[Result]:
    """A run's answers, in the natural order of the problems' names."""
    from whosehand.readers.sources.files import natural

    with context.database.reading() as transaction:
        results = runs.results_of(transaction, runs.find_run(transaction, run))
    return Table(sorted(results, key=lambda result: natural(result.problem)))


def evaluate(
    context: Context, *names: str, intervals: bool = False, cllr_min: bool = True
) -> Table[Evaluation]:
    """For each run: one row per group, then macro and micro. Problems need truth to count.

    Without `cllr_min` that measure is None, and SciPy's isotonic regression need not be loaded.
    """
    return Table(
        row
        for name in dict.fromkeys(names)
        for row in _evaluate(context, name, intervals, cllr_min)
    )


def compare(
    context: Context, *names: str, measures: Sequence[str] = ("auc",), groups: Sequence[str] = ()
) -> Table[Difference]:
    """The difference between each pair of runs, on the problems that all of them answered."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) < 2:
        raise UsageError("A comparison needs at least two different runs.")
    chosen = list(
        dict.fromkeys(map(measure_name, [measures] if isinstance(measures, str) else measures))
    )
    with context.database.reading() as transaction:
        answers = common_scores(transaction, distinct, group_names(groups))
    scores = dict(zip(distinct, answers.scores, strict=True))
    return Table(_bootstrap(context, answers).compare(scores, chosen))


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


def _evaluate(context: Context, name: str, intervals: bool, minimum: bool) -> list[Evaluation]:
    with context.database.reading() as transaction:
        answers = common_scores(transaction, [name])
        calibration = runs.find_run(transaction, name).calibration
    truth, scores, scopes = answers.truth, answers.scores[0], answers.scopes
    groups = [measure(truth[rows], scores[rows], minimum) for rows in scopes.members]
    columns: list[Sequence[Any]] = [[*groups, macro(groups), measure(truth, scores, minimum)]]
    if intervals:
        bootstrap = _bootstrap(context, answers)
        columns += [bootstrap.intervals(scores), bootstrap.support]
    return [
        Evaluation(name, scope, measures, calibration, *uncertainty)
        for scope, measures, *uncertainty in zip(scopes.names, *columns, strict=True)
    ]


def _bootstrap(context: Context, answers: ScoreMatrix) -> Bootstrap:
    return Bootstrap(answers.scopes, clusters(ties_among(context, answers.problems)))
