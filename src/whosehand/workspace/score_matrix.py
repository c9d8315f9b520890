"""Runs' scores on the problems that have truth, laid out for the measures."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whosehand.errors import Advice, UsageError, WhosehandError, nearest
from whosehand.metrics.measures import MEASURES, Bools, Floats
from whosehand.metrics.scopes import Scopes
from whosehand.store import runs
from whosehand.store.database import Transaction
from whosehand.store.problems import StoredProblem
from whosehand.workspace.fields import labels_of

_log = logging.getLogger(__name__)

_SPELLINGS = {"c@1": "c_at_1", "f0.5u": "f05u"}


@dataclass(frozen=True)
class ScoreMatrix:
    """`scores` is runs by problems. `labels` divide the problems, if their groups do not."""

    problems: Sequence[StoredProblem]
    scores: Floats
    labels: Sequence[str] | None = None

    @cached_property
    def truth(self) -> Bools:
        return np.array([problem.truth for problem in self.problems], bool)

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.truth, self.labels or [problem.group for problem in self.problems])

    @cached_property
    def groups(self) -> list[set[str]]:
        """The groups that each scope has problems of."""
        own = [{self.problems[row].group for row in rows} for rows in self.scopes.members]
        return own + [set[str]().union(*own)] * 2

    def split(self, transaction: Transaction, by: str | None) -> "ScoreMatrix":
        return replace(self, labels=labels_of(transaction, self.problems, by)) if by else self


def common_scores(
    transaction: Transaction, names: Sequence[str], groups: Sequence[str] = ()
) -> ScoreMatrix:
    """The problems with truth that all these runs answered, or those of some `groups`."""
    answered = [with_truth(transaction, name) for name in names]
    present = {problem.group for problem in answered[0]}
    for group in set(groups) - present:
        raise UsageError(f"'{names[0]}' has no group '{group}'. {nearest(group, present)}")
    keyed = [
        {identity(each): each for each in problems if not groups or each.group in groups}
        for problems in answered
    ]
    common = sorted(set.intersection(*map(set, keyed)))
    if not common:
        raise WhosehandError(
            f"The runs {', '.join(names)} have no problem in common. Run them on the same corpus."
        )
    if len(common) < max(map(len, keyed)):
        _log.warning("Only the %d problems that all the runs answered are used.", len(common))
    return of_same_problems(transaction, names, [keyed[0][key] for key in common])


def of_same_problems(
    transaction: Transaction, names: Sequence[str], problems: Sequence[StoredProblem]
) -> ScoreMatrix:
    """The scores of runs that are known to have answered all these problems."""
    scores = np.empty((len(names), len(problems)))
    for row, name in zip(scores, names, strict=True):
        score_of = runs.scores_of(transaction, runs.find_run(transaction, name))
        row[:] = [score_of[problem.name] for problem in problems]
    return ScoreMatrix(problems, scores)


def require_truth(name: str, problems: Sequence[StoredProblem]) -> list[StoredProblem]:
    if labelled := [problem for problem in problems if problem.truth is not None]:
        return labelled
    raise WhosehandError(
        Advice(
            f"'{name}' has no truth.",
            "Add it with `ingest_truth()`.",
            "So it cannot be measured.",
        )
    )


def measure_name(typed: str) -> str:
    name = _SPELLINGS.get(typed.lower(), typed.lower())
    if name not in MEASURES:
        raise UsageError(f"There is no measure '{typed}' to go by. {nearest(name, MEASURES)}")
    return name


def with_truth(transaction: Transaction, name: str) -> list[StoredProblem]:
    return require_truth(name, runs.problems_of(transaction, runs.find_run(transaction, name)))


def identity(problem: StoredProblem) -> tuple[str, str, bool | None]:
    """A problem is the same one in another corpus, or after a change, only if all three agree."""
    return problem.name, problem.trial, problem.truth
