"""Named collections, and the texts that they hold."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import delete, func, insert, select

from whosehand.errors import WhosehandError, nearest
from whosehand.features.digests import fingerprint
from whosehand.results import GroupSummary, StoredText
from whosehand.store.database import Transaction
from whosehand.store.models import Class, Corpus, Document, Problem, Source
from whosehand.store.statements import add_new, now, where_in

Kind = Literal["problems", "texts", "impostors"]


class StoredCorpus(NamedTuple):
    id: int
    name: str
    kind: str


class NewSource(NamedTuple):
    document: str
    group_name: str
    language: str
    author: str | None
    path: str
    original: str
    details: Mapping[str, str] | None


def lookup_corpus(transaction: Transaction, name: str) -> StoredCorpus | None:
    query = select(Corpus.id, Corpus.name, Corpus.kind).where(Corpus.name == name)
    row = transaction.execute(query).first()
    return StoredCorpus(*row) if row else None


def find_corpus(transaction: Transaction, name: str) -> StoredCorpus:
    if corpus := lookup_corpus(transaction, name):
        return corpus
    hint = nearest(name, transaction.scalars(select(Corpus.name)))
    raise WhosehandError(f"There is no corpus or impostor set '{name}'. {hint}")


def impostor_sets(transaction: Transaction) -> list[str]:
    return list(transaction.scalars(select(Corpus.name).where(Corpus.kind == "impostors")))


def ensure_corpus(transaction: Transaction, name: str, kind: Kind) -> StoredCorpus:
    if lookup_corpus(transaction, name) is None:
        transaction.execute(insert(Corpus).values(name=name, kind=kind, created_at=now()))
    corpus = find_corpus(transaction, name)
    if corpus.kind != kind:
        raise WhosehandError(f"'{name}' holds {corpus.kind}, not {kind}. Choose another name.")
    if transaction.scalar(select(Class.corpus_id).where(Class.corpus_id == corpus.id)):
        raise WhosehandError(f"'{name}' is a class, which grows by screens. Choose another name.")
    return corpus


def add_sources(transaction: Transaction, corpus: StoredCorpus, new: Iterable[NewSource]) -> None:
    rows = (
        {
            "corpus_id": corpus.id,
            "key": fingerprint(source.document, source.group_name, source.author),
            **source._asdict(),
        }
        for source in new
    )
    add_new(transaction, Source, rows)


def clear_sources(transaction: Transaction, corpus: StoredCorpus) -> None:
    transaction.execute(delete(Source).where(Source.corpus_id == corpus.id))


def count_sources(transaction: Transaction, corpus: StoredCorpus) -> int:
    return transaction.execute(
        select(func.count()).where(Source.corpus_id == corpus.id)
    ).scalar_one()


def content_of(transaction: Transaction, corpus: int) -> tuple[object, ...]:
    """Quick figures that change when the texts of the corpus with this id do."""
    figures = func.count(), func.min(Source.key), func.max(Source.key)
    return tuple(transaction.execute(select(*figures).where(Source.corpus_id == corpus)).one())


def authors_in(transaction: Transaction, corpus: StoredCorpus) -> Iterable[tuple[str | None, str]]:
    """Each text's author and digest, and no more, which is quick even for a large corpus."""
    query = select(Source.author, Source.document).where(Source.corpus_id == corpus.id)
    return transaction.execute(query).all()


def texts_in(
    transaction: Transaction, corpus: StoredCorpus, authors: Iterable[str] | None = None
) -> list[StoredText]:
    """One entry for each text, group and author, in an order drawn from content."""
    query = (
        select(Document.digest, Document.wording, Document.characters, Document.words)
        .add_columns(Source.group_name, Source.language, Source.author)
        .add_columns(Source.path, Source.original, Source.details)
        .join_from(Source, Document)
        .where(Source.corpus_id == corpus.id)
    )
    rows = (
        transaction.execute(query)
        if authors is None
        else where_in(transaction, query, Source.author, authors)
    )
    texts = [StoredText(*row) for row in rows]
    return sorted(texts, key=lambda t: (t.wording, t.digest, t.group, t.author or ""))


def summarise_groups(transaction: Transaction) -> list[GroupSummary]:
    of_problems = select(
        Problem.corpus_id, Problem.group_name, func.count(), func.count(Problem.truth)
    ).group_by(Problem.corpus_id, Problem.group_name)
    problems = {(row[0], row[1]): row[2:] for row in transaction.execute(of_problems)}
    of_texts = (
        select(Corpus.id, Corpus.name, Corpus.kind, Source.group_name)
        .add_columns(func.count(Source.document.distinct()), func.count(Source.author.distinct()))
        .add_columns(func.sum(Document.words))
        .join_from(Corpus, Source)
        .join(Document)
        .group_by(Corpus.id, Source.group_name)
    )
    summaries = [
        GroupSummary(name, kind, group, texts, authors, words, *problems.get((key, group), (0, 0)))
        for key, name, kind, group, texts, authors, words in transaction.execute(of_texts)
    ]
    return sorted(summaries, key=lambda summary: (summary.corpus, summary.group))
