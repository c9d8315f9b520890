"""Problems and their truth."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, true, update

from whosehand.errors import WhosehandError
from whosehand.store.corpora import StoredCorpus
from whosehand.store.database import Transaction
from whosehand.store.models import Base, Document, Problem, ProblemDocument, Source
from whosehand.store.statements import add, columns_in, slices, where_in

Fields = Mapping[str, Any]  # each value is a string, or a list of strings

_PROBLEMS = Base.metadata.tables["problems"]


class NewProblem(NamedTuple):
    """`texts` are digests, the questioned one first; `trial` stands for them and the author."""

    name: str
    group_name: str
    language: str
    known_author: str | None
    truth: bool | None
    trial: str
    fields: Fields | None
    texts: tuple[str, ...]


class ProblemState(NamedTuple):
    """What decides whether a problem that comes again is the same one."""

    id: int
    group: str
    trial: str
    truth: bool | None
    fields: Fields | None

    def with_fields(self, new: Fields | None) -> Fields | None:
        return {**(self.fields or {}), **(new or {})} or None


@dataclass(frozen=True, slots=True)
class StoredProblem:
    """`texts` (digests), `wordings` and `characters` each have the questioned text first."""

    id: int
    name: str
    group: str
    language: str
    known_author: str | None
    truth: bool | None
    trial: str
    texts: tuple[str, ...]
    wordings: tuple[str, ...]
    characters: tuple[int, ...]


def states_of(
    transaction: Transaction, corpus: StoredCorpus, names: Iterable[str]
) -> dict[str, ProblemState]:
    query = select(Problem.name, Problem.id, Problem.group_name, Problem.trial, Problem.truth)
    query = query.add_columns(Problem.fields).where(Problem.corpus_id == corpus.id)
    rows = where_in(transaction, query, Problem.name, names)
    return {name: ProblemState(*rest) for name, *rest in rows}


def add_problems(transaction: Transaction, corpus: StoredCorpus, new: Sequence[NewProblem]) -> None:
    if not new:
        return
    columns = NewProblem._fields[:-1]
    rows = [{"corpus_id": corpus.id, **dict(zip(columns, each, strict=False))} for each in new]
    inserted = transaction.execute(insert(Problem).returning(Problem.name, Problem.id), rows)
    ids = {row.name: row.id for row in inserted}
    members = [
        {
            "problem_id": ids[problem.name],
            "position": position,
            "role": "known" if position else "unknown",
            "document": digest,
        }
        for problem in new
        for position, digest in enumerate(problem.texts)
    ]
    add(transaction, ProblemDocument, members)


def require_problems(transaction: Transaction, wanted: Sequence[StoredProblem]) -> None:
    """Problems that were read in an earlier transaction must still be there, under their ids."""
    query = select(Problem.id, Problem.trial)
    trials = dict(where_in(transaction, query, Problem.id, (each.id for each in wanted)))
    if any(trials.get(each.id) != each.trial for each in wanted):
        raise WhosehandError(
            "Problems that this command was using were removed or replaced while it ran. "
            "No run was stored: repeat the command."
        )


def retire_problems(transaction: Transaction, corpus: StoredCorpus, ids: Iterable[int]) -> None:
    """Take problems out of their corpus, with their texts. The runs that used them keep them."""
    used = (
        select(ProblemDocument)
        .join(Problem)
        .where(ProblemDocument.document == Source.document)
        .where(Problem.corpus_id == corpus.id, Problem.group_name == Source.group_name)
    )
    unused = delete(Source).where(Source.corpus_id == corpus.id, ~used.exists())
    for part in slices(ids):
        transaction.execute(update(Problem).where(Problem.id.in_(part)).values(corpus_id=None))
        texts = select(ProblemDocument.document).where(ProblemDocument.problem_id.in_(part))
        transaction.execute(unused.where(Source.document.in_(texts)))


def set_truth(transaction: Transaction, truth: Mapping[int, bool]) -> None:
    for value in (True, False):
        for part in slices(problem for problem, same in truth.items() if same == value):
            transaction.execute(update(Problem).where(Problem.id.in_(part)).values(truth=value))


def set_fields(transaction: Transaction, fields: Mapping[int, Fields | None]) -> None:
    if rows := [{"problem": problem, "fields": own} for problem, own in fields.items()]:
        transaction.execute(update(_PROBLEMS).where(_PROBLEMS.c.id == bindparam("problem")), rows)


def fields_of(transaction: Transaction, wanted: Sequence[StoredProblem]) -> list[Fields]:
    """They are read apart from the problems, since `authors` would give the truth away."""
    found = {}
    if "fields" in columns_in(transaction, _PROBLEMS):
        query = select(Problem.id, Problem.fields).where(Problem.fields.is_not(None))
        found = dict(where_in(transaction, query, Problem.id, (each.id for each in wanted)))
    return [found.get(each.id, {}) for each in wanted]


def problems_in(transaction: Transaction, corpus: StoredCorpus) -> list[StoredProblem]:
    return problems_where(transaction, Problem.corpus_id == corpus.id)


def all_problems(transaction: Transaction) -> list[StoredProblem]:
    return problems_where(transaction, true())


def count_problems(transaction: Transaction) -> int:
    return transaction.execute(select(func.count(Problem.id))).scalar_one()


def problems_where(transaction: Transaction, which: ColumnElement[bool]) -> list[StoredProblem]:
    query = (
        select(Problem.id, Problem.name, Problem.group_name, Problem.language)
        .add_columns(Problem.known_author, Problem.truth, Problem.trial)
        .add_columns(Document.digest, Document.wording, Document.characters)
        .join_from(Problem, ProblemDocument)
        .join(Document)
        .where(which)
        .order_by(Problem.id, ProblemDocument.position)
    )
    return [
        StoredProblem(*head, *zip(*(row[7:] for row in rows), strict=True))
        for head, rows in groupby(transaction.execute(query), lambda row: row[:7])
    ]
