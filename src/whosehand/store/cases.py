"""Stored cases."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from whosehand.errors import WhosehandError, nearest
from whosehand.store.database import Transaction
from whosehand.store.models import Case, CaseDocument, Json
from whosehand.store.statements import add, now, where_in

_HEADING = "title", "examiner", "statement"
_MEMBER = (
    CaseDocument.role,
    CaseDocument.path,
    CaseDocument.author,
    CaseDocument.document.label("digest"),
    CaseDocument.original,
    CaseDocument.language,
)


class StoredCase(NamedTuple):
    """Each member has a role, a path, an author, a digest, an original and a language."""

    request: Json
    members: Sequence[Mapping[str, Any]]
    outcome: Json
    versions: Json
    created_at: datetime | None = None


def all_cases(transaction: Transaction) -> Sequence[Any]:
    """Each one's name, kind, time, summary and title. Earlier releases stored no summary."""
    about = Case.request["summary"], Case.request["title"].as_string()
    query = select(Case.name, Case.kind, Case.created_at, *about).order_by(Case.id)
    return transaction.execute(query).all()


def headings(transaction: Transaction, names: Iterable[str]) -> dict[str, list[Any]]:
    """By name, the title, examiner and statement of those cases that are stored."""
    query = select(Case.name, *(Case.request[key] for key in _HEADING))
    return {name: rest for name, *rest in where_in(transaction, query, Case.name, names)}


def set_heading(transaction: Transaction, name: str, heading: Sequence[Any]) -> None:
    request = find_case(transaction, name).request | dict(zip(_HEADING, heading, strict=True))
    transaction.execute(update(Case).where(Case.name == name).values(request=request))


def add_case(transaction: Transaction, name: str, case: StoredCase) -> None:
    row = {"request": case.request, "outcome": case.outcome, "versions": case.versions}
    new = insert(Case).values(name=name, kind=case.request["kind"], created_at=now(), **row)
    case_id = transaction.execute(new.returning(Case.id)).scalar_one()
    members = [
        {"case_id": case_id, "position": position, "document": member["digest"]}
        | {column.key: member[column.key] for column in _MEMBER if column.key != "digest"}
        for position, member in enumerate(case.members)
    ]
    add(transaction, CaseDocument, members)


def find_case(transaction: Transaction, name: str) -> StoredCase:
    columns = Case.id, Case.request, Case.outcome, Case.versions, Case.created_at
    query = select(*columns).where(Case.name == name)
    if (row := transaction.execute(query).first()) is None:
        hint = nearest(name, transaction.scalars(select(Case.name).limit(200)))
        raise WhosehandError(f"There is no case '{name}'. {hint}")
    members = select(*_MEMBER).where(CaseDocument.case_id == row.id).order_by(CaseDocument.position)
    found = [dict(member) for member in transaction.execute(members).mappings()]
    return StoredCase(row.request, found, row.outcome, row.versions, row.created_at)
