"""Stored classes. Each is a corpus of its students' earlier work, with a register beside it."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete, insert, select

from whosehand.errors import WhosehandError, nearest
from whosehand.store import corpora
from whosehand.store.corpora import NewSource
from whosehand.store.database import Transaction
from whosehand.store.models import Class, ClassDocument, Corpus, Json
from whosehand.store.statements import add, has_table


def registers(transaction: Transaction, names: Collection[str] | None = None) -> dict[str, Json]:
    """By name, those of every class, or of those that have these names."""
    if not has_table(transaction, Class):
        return {}
    query = select(Corpus.name, Class.register).join_from(Class, Corpus).order_by(Corpus.id)
    query = query if names is None else query.where(Corpus.name.in_(names))
    return dict(transaction.execute(query).all())


def find_register(transaction: Transaction, name: str) -> Json:
    if found := registers(transaction, [name]):
        return found[name]
    raise WhosehandError(f"There is no class '{name}'. {nearest(name, registers(transaction))}")


def save_class(
    transaction: Transaction,
    name: str,
    register: Json,
    documents: Collection[str],
    serving: Iterable[NewSource],
) -> None:
    """`documents` are all its texts. Only those that are `serving` are the corpus's."""
    corpus = corpora.lookup_corpus(transaction, name)
    corpus = corpus or corpora.ensure_corpus(transaction, name, "texts")
    transaction.execute(delete(Class).where(Class.corpus_id == corpus.id))
    transaction.execute(insert(Class).values(corpus_id=corpus.id, register=register))
    add(transaction, ClassDocument, [{"corpus_id": corpus.id, "document": d} for d in documents])
    corpora.clear_sources(transaction, corpus)
    corpora.add_sources(transaction, corpus, serving)
