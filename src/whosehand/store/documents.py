"""Documents, and what is cached about them: chunks and counts."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import select

from whosehand.errors import WhosehandError
from whosehand.features.count_cache import NewCounts, Recipe, Summary
from whosehand.features.digests import fingerprint
from whosehand.features.folding import wording_digest
from whosehand.features.words import count_words
from whosehand.store.database import Transaction
from whosehand.store.models import Chunk, Document, FeatureCounts, FeatureSet
from whosehand.store.statements import add_new, where_in


def measures(text: str) -> dict[str, str | int]:
    """The columns that follow from a text. A change to any of them needs a migration."""
    return {"wording": wording_digest(text), "characters": len(text), "words": count_words(text)}


def add_documents(transaction: Transaction, texts: Mapping[str, str]) -> None:
    """Store those of the texts, given by digest, that are new."""
    present = _present(transaction, texts)
    rows = (
        {"digest": digest, "text": text, **measures(text)}
        for digest, text in texts.items()
        if digest not in present
    )
    add_new(transaction, Document, rows)


def texts_of(transaction: Transaction, digests: Collection[str]) -> dict[str, str]:
    query = select(Document.digest, Document.text)
    texts = dict(where_in(transaction, query, Document.digest, digests))
    _require_all(digests, texts)
    return texts


def digests_starting(transaction: Transaction, prefix: str) -> Sequence[str]:
    """Up to two, which is enough to tell whether the prefix names one document."""
    matching = Document.digest.between(prefix.ljust(64, "0"), prefix.ljust(64, "f"))
    return transaction.scalars(select(Document.digest).where(matching).limit(2)).all()


def require_documents(transaction: Transaction, digests: Collection[str]) -> None:
    """Nothing derived from a text may be written after the text was erased."""
    _require_all(digests, _present(transaction, digests))


def cached(
    transaction: Transaction, recipe: Recipe | Summary, digests: Iterable[str]
) -> dict[str, bytes]:
    query = select(FeatureCounts.digest, FeatureCounts.data).where(
        FeatureCounts.feature_set == fingerprint(recipe)
    )
    return dict(where_in(transaction, query, FeatureCounts.digest, digests))


def add_new_counts(transaction: Transaction, new_counts: NewCounts) -> None:
    require_documents(transaction, new_counts.documents)
    keys = {recipe: fingerprint(recipe) for recipe in new_counts.blobs}
    recipes = ({"key": key, "description": recipe.description} for recipe, key in keys.items())
    add_new(transaction, FeatureSet, recipes)
    spans = (
        {"digest": chunk, "document": document, "start": start, "stop": stop}
        for chunk, document, start, stop in new_counts.chunks
    )
    add_new(transaction, Chunk, spans)
    counts = (
        {"feature_set": keys[recipe], "digest": digest, "data": data}
        for recipe, blobs in new_counts.blobs.items()
        for digest, data in blobs.items()
    )
    add_new(transaction, FeatureCounts, counts)


def _present(transaction: Transaction, digests: Iterable[str]) -> set[str]:
    rows = where_in(transaction, select(Document.digest), Document.digest, digests)
    return {digest for (digest,) in rows}


def _require_all(wanted: Collection[str], found: Collection[str]) -> None:
    if any(digest not in found for digest in wanted):
        raise WhosehandError("Texts that this command was using were removed while it ran.")
