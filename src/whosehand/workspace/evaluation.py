"""A run's results, how good they are, and whether one run is better than another."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from whosehand.errors import UsageError, WhosehandError
from whosehand.metrics.bootstrap import Bootstrap, Difference, Interval, Support
from whosehand.metrics.clusters import clusters
from whosehand.metrics.measures import UNANSWERED, Measures, macro, measure
from whosehand.store import runs
from whosehand.store.runs import StoredResult
from whosehand.workspace.context import Context
from whosehand.workspace.labelled import Labelled, labelled, measure_name
from whosehand.workspace.runs.run import group_names
from whosehand.workspace.ties import ties_among

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    """One run in one group, or in "macro" or "micro". `intervals` are by measure, if asked for."""

    run: str
    group: str
    measures: Measures
    calibration: str
    intervals: Mapping[str, Interval | None] | None = None
    support: Support | None = None


def results(context: Context, run: str) -> list[StoredResult]:
    """A run's answers, in the natural order of the problems' names."""
    from whosehand.readers.files import natural

    with context.database.reading() as transaction:
        results = runs.results_of(transaction, runs.find_run(transaction, run))
    return sorted(results, key=lambda result: natural(result.problem))


def evaluate(context: Context, *names: str, intervals: bool = False) -> list[Evaluation]:
    """For each run: one row per group, then macro and micro. Problems need truth to count."""
    return [row for name in dict.fromkeys(names) for row in _evaluate(context, name, intervals)]


def compare(
    context: Context, *names: str, measures: Sequence[str] = ("auc",), groups: Sequence[str] = ()
) -> list[Difference]:
    """The difference between each pair of runs, on the problems that all of them answered."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) < 2:
        raise UsageError("A comparison needs at least two different runs.")
    chosen = list(dict.fromkeys(map(measure_name, measures)))
    with context.database.reading() as transaction:
        answers = labelled(transaction, distinct, group_names(groups))
    return _bootstrap(context, answers).compare(
        dict(zip(distinct, answers.scores, strict=True)), chosen
    )


def score(answers: str | Path, truth: str | Path) -> Measures:
    """Measure any system's answers file against a truth file. The database plays no part."""
    from whosehand.readers.answers import read_answers, read_truth
    from whosehand.readers.files import describe, some

    given, same = read_answers(answers), read_truth([truth])
    if given.keys().isdisjoint(same):
        raise WhosehandError(
            f"{describe(answers)} answers none of the problems in {describe(truth)}, which "
            f"are {some([*same])}. Check that the two files belong together."
        )
    if missing := [name for name in same if name not in given]:
        _log.warning("Not among the answers, so counted as 0.5: %s.", some(missing))
    if extra := [name for name in given if name not in same]:
        _log.warning("Not in the truth, so left out: %s.", some(extra))
    scores = [given.get(name, UNANSWERED) for name in same]
    return measure(np.array([*same.values()]), np.array(scores))


def _evaluate(context: Context, name: str, intervals: bool) -> list[Evaluation]:
    with context.database.reading() as transaction:
        answers = labelled(transaction, [name])
        calibration = runs.find_run(transaction, name).calibration
    truth, scores, scopes = answers.truth, answers.scores[0], answers.scopes
    groups = [measure(truth[rows], scores[rows]) for rows in scopes.members]
    measured = zip(scopes.names, [*groups, macro(groups), measure(truth, scores)], strict=True)
    rows = [Evaluation(name, scope, measures, calibration) for scope, measures in measured]
    if not intervals:
        return rows
    bootstrap = _bootstrap(context, answers)
    uncertain = zip(rows, bootstrap.intervals(scores), bootstrap.support, strict=True)
    return [replace(row, intervals=found, support=support) for row, found, support in uncertain]


def _bootstrap(context: Context, answers: Labelled) -> Bootstrap:
    return Bootstrap(answers.scopes, clusters(ties_among(context, answers.problems)))
