"""Runs and their results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, insert, select, update

from whosehand.errors import WhosehandError, nearest
from whosehand.results import GroupCalibration
from whosehand.results import Result as Answer
from whosehand.store.database import Transaction
from whosehand.store.models import (
    Calibration,
    Document,
    ImpostorMember,
    ImpostorSet,
    Problem,
    Result,
    Run,
)
from whosehand.store.problems import StoredProblem, problems_where, require_problems
from whosehand.store.statements import add, now


@dataclass(frozen=True)
class StoredRun:
    id: int
    name: str
    key: str
    request: str
    corpus: str
    method: str
    settings: Mapping[str, Any]
    seed: int
    options: Mapping[str, Any]
    versions: Mapping[str, str]
    calibration: str
    finished_at: datetime
    seconds: float


class NewResult(NamedTuple):
    problem: StoredProblem
    raw: float | None
    score: float
    details: Mapping[str, Any] | None


def all_runs(transaction: Transaction) -> list[StoredRun]:
    return _runs(transaction)


def lookup_run(transaction: Transaction, name: str) -> StoredRun | None:
    return next(iter(_runs(transaction, Run.name == name)), None)


def run_with_key(transaction: Transaction, key: str) -> StoredRun | None:
    return next(iter(_runs(transaction, Run.key == key)), None)


def find_run(transaction: Transaction, name: str) -> StoredRun:
    if run := lookup_run(transaction, name):
        return run
    hint = nearest(name, transaction.scalars(select(Run.name)))
    raise WhosehandError(f"There is no finished run '{name}'. {hint}")


def rename_run(transaction: Transaction, run: StoredRun, name: str) -> None:
    transaction.execute(update(Run).where(Run.id == run.id).values(name=name))


def add_run(
    transaction: Transaction,
    columns: Mapping[str, Any],
    calibrations: Sequence[GroupCalibration],
    results: Sequence[NewResult],
) -> None:
    require_problems(transaction, [result.problem for result in results])
    statement = insert(Run).values(**columns, finished_at=now()).returning(Run.id)
    run = transaction.execute(statement).scalar_one()
    add(transaction, Calibration, [{"run_id": run, **each._asdict()} for each in calibrations])
    rows = [
        {"run_id": run, "problem_id": problem.id, "decision": _decision(score)}
        | {"raw": raw, "score": score, "details": details}
        for problem, raw, score, details in results
    ]
    add(transaction, Result, rows)


def results_of(transaction: Transaction, run: StoredRun) -> list[Answer]:
    query = (
        select(Problem.name, Problem.group_name, Problem.truth)
        .add_columns(Result.raw, Result.score, Result.decision, Result.details)
        .join_from(Result, Problem)
        .where(Result.run_id == run.id)
    )
    return [Answer(*row) for row in transaction.execute(query)]


def scores_of(transaction: Transaction, run: StoredRun) -> dict[str, float]:
    """By the problem's name."""
    query = select(Problem.name, Result.score).join_from(Result, Problem)
    return dict(transaction.execute(query.where(Result.run_id == run.id)).all())


def problems_of(transaction: Transaction, run: StoredRun) -> list[StoredProblem]:
    """The problems as the run met them, whatever has happened to their corpus since."""
    answered = select(Result.problem_id).where(Result.run_id == run.id)
    return problems_where(transaction, Problem.id.in_(answered))


def calibrations_of(transaction: Transaction, run: StoredRun) -> list[tuple[GroupCalibration, int]]:
    """Each group's calibration, with the size of its pool."""
    query = (
        select(Calibration.group_name, Calibration.impostor_set, Calibration.fitted_on)
        .add_columns(Calibration.parameters, ImpostorSet.size)
        .outerjoin_from(Calibration, ImpostorSet)
        .where(Calibration.run_id == run.id)
    )
    rows = sorted(transaction.execute(query), key=lambda row: row[0])
    return [(GroupCalibration(*row[:4]), row[4] or 0) for row in rows]


def pool_wordings(transaction: Transaction, pool: str) -> set[str]:
    query = select(Document.wording).join_from(ImpostorMember, Document)
    return set(transaction.scalars(query.where(ImpostorMember.impostor_set == pool)))


def _runs(transaction: Transaction, *conditions: ColumnElement[bool]) -> list[StoredRun]:
    rows = transaction.execute(select(Run.__table__).where(*conditions).order_by(Run.id))
    return [StoredRun(**row._asdict()) for row in rows]


def _decision(score: float) -> str:
    return "unanswered" if score == 0.5 else "same" if score > 0.5 else "different"
