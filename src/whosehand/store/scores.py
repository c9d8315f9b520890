"""The cache of raw scores, and the pools that they were made with."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select

from whosehand.errors import WhosehandError
from whosehand.store.database import Transaction
from whosehand.store.models import ImpostorMember, ImpostorSet, Score, Scorer, Source
from whosehand.store.statements import add_new, where_in


class RawScore(NamedTuple):
    """`raw` is NaN where there is no answer; `details` are little-endian doubles."""

    raw: float
    details: bytes


def cached_scores(
    transaction: Transaction, scorers: Collection[str], trials: Collection[str]
) -> dict[str, dict[str, RawScore]]:
    """By scorer, then by trial."""
    found: dict[str, dict[str, RawScore]] = {scorer: {} for scorer in scorers}
    for (scorer,) in list(where_in(transaction, select(Scorer.key), Scorer.key, scorers)):
        query = select(Score.trial, Score.raw, Score.details).where(Score.scorer == scorer)
        for trial, raw, details in where_in(transaction, query, Score.trial, trials):
            found[scorer][trial] = RawScore(math.nan if raw is None else raw, details)
    return found


def add_pool(
    transaction: Transaction, key: str, texts: Sequence[str], authors: Sequence[Sequence[str]]
) -> None:
    """An author's name may not be written after it was erased, even if their texts remain."""
    if transaction.scalar(select(ImpostorSet.size).where(ImpostorSet.fingerprint == key)):
        return
    labels = {
        (digest, name) for digest, names in zip(texts, authors, strict=True) for name in names
    }
    query = select(Source.document, Source.author)
    if labels - set(
        map(tuple, where_in(transaction, query, Source.document, {d for d, _ in labels}))
    ):
        raise WhosehandError("Texts that this command was using were removed while it ran.")
    add_new(transaction, ImpostorSet, [{"fingerprint": key, "size": len(texts)}])
    members = (
        {"impostor_set": key, "position": position, "document": digest, "authors": names}
        for position, (digest, names) in enumerate(zip(texts, authors, strict=True))
    )
    add_new(transaction, ImpostorMember, members)


def add_scores(
    transaction: Transaction,
    scorer: str,
    method: str,
    pool: str | None,
    by_trial: Mapping[str, RawScore],
) -> None:
    add_new(transaction, Scorer, [{"key": scorer, "method": method, "impostor_set": pool}])
    rows = (
        {"scorer": scorer, "trial": trial, "raw": None if math.isnan(raw) else raw, "details": rest}
        for trial, (raw, rest) in by_trial.items()
    )
    add_new(transaction, Score, rows)
