"""Stored cases."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from whosehand.store.database import Transaction
from whosehand.store.models import Case


@dataclass(frozen=True)
class CaseSummary:
    name: str
    kind: str
    created_at: datetime


def all_cases(transaction: Transaction) -> list[CaseSummary]:
    query = select(Case.name, Case.kind, Case.created_at).order_by(Case.id)
    return [CaseSummary(*row) for row in transaction.execute(query)]
