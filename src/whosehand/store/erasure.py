"""Erasing texts that nothing uses any more, with all that was derived from them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import CompoundSelect, Exists, ScalarSelect, Select, delete, literal, select, union
from sqlalchemy.orm import InstrumentedAttribute

from whosehand.store.database import Transaction
from whosehand.store.models import (
    Base,
    Calibration,
    Case,
    CaseDocument,
    Chunk,
    Class,
    ClassDocument,
    Corpus,
    Document,
    FeatureCounts,
    FeatureSet,
    ImpostorMember,
    ImpostorSet,
    Problem,
    ProblemDocument,
    Result,
    Run,
    Score,
    Scorer,
    Source,
)
from whosehand.store.statements import has_table, slices, where_in

_OWNERS: dict[str, type[Corpus | Run | Case]] = {"corpus": Corpus, "run": Run, "case": Case}
_OWNERS["class"] = Corpus


def names_of(transaction: Transaction, kind: str) -> list[str]:
    if kind == "class" and not has_table(transaction, Class):
        return []
    return list(transaction.scalars(_of_kind(select(_OWNERS[kind].name), kind)))


def texts_used_by(transaction: Transaction, kind: str, name: str) -> set[str]:
    uses = _uses(transaction).subquery()
    query = select(uses.c.document).where(uses.c.kind == kind, uses.c.name == name)
    return set(transaction.scalars(query))


def used_elsewhere(
    transaction: Transaction, digests: Collection[str], owners: Collection[tuple[str, str]]
) -> tuple[set[str], list[tuple[str, str]]]:
    """Which of the texts anything but these owners uses, and the kind and name of each user."""
    texts, users = set[str](), set[tuple[str, str]]()
    for kind, name, document in transaction.execute(select(_uses(transaction).subquery())):
        if document in digests and (kind, name) not in owners:
            texts.add(document)
            users.add((kind, name))
    return texts, sorted(users)


def runs_on(transaction: Transaction, corpus: str) -> list[str]:
    """Not those on an erased corpus that had this name. A replaced problem has no corpus."""
    its_problems = select(Problem.id).join(Corpus).where(Corpus.name == corpus)
    has_them = Run.id.in_(select(Result.run_id).where(Result.problem_id.in_(its_problems)))
    is_later = Run.finished_at > _stored_at(corpus)
    query = select(Run.name).where(Run.corpus == corpus, has_them | is_later)
    return list(transaction.scalars(query.order_by(Run.id)))


def runs_against(transaction: Transaction, impostors: str) -> list[str]:
    """Those that had this set as their impostors."""
    has_them = Run.options["impostors"].as_string() == impostors
    query = select(Run.name).where(has_them, Run.finished_at >= _stored_at(impostors))
    return list(transaction.scalars(query.order_by(Run.id)))


def identities(transaction: Transaction, kind: str, names: Collection[str]) -> dict[str, int]:
    """By name, a number that nothing else of its kind will have, even under the same name."""
    if kind == "class" and not has_table(transaction, Class):
        return {}
    owner = _OWNERS[kind]
    query = _of_kind(select(owner.name, owner.id), kind)
    return dict(where_in(transaction, query, owner.name, names))


def remove(transaction: Transaction, kind: str, name: str) -> None:
    transaction.execute(delete(_OWNERS[kind]).where(_OWNERS[kind].name == name))


def erase_unused(transaction: Transaction) -> set[str]:
    """Gives the digests of the texts that are gone."""
    run = transaction.execute
    answered = select(Result).where(Result.problem_id == Problem.id).exists()
    retired = run(delete(Problem).where(Problem.corpus_id.is_(None), ~answered)).rowcount
    used = set(transaction.scalars(select(_uses(transaction).subquery().c.document)))
    unused = set(transaction.scalars(select(Document.digest))) - used
    for part in slices(unused):
        pools = select(ImpostorMember.impostor_set).where(ImpostorMember.document.in_(part))
        run(delete(ImpostorSet).where(ImpostorSet.fingerprint.in_(pools)))
        chunks = select(Chunk.digest).where(Chunk.document.in_(part))
        run(delete(FeatureCounts).where(FeatureCounts.digest.in_(chunks)))
        run(delete(FeatureCounts).where(FeatureCounts.digest.in_(part)))
        run(delete(Chunk).where(Chunk.digest.in_(chunks)))
        run(delete(Document).where(Document.digest.in_(part)))
    for part in slices(_pools_with_removed_authors(transaction)):
        run(delete(ImpostorSet).where(ImpostorSet.fingerprint.in_(part)))
    if unused or retired:
        run(delete(Score).where(~select(Problem).where(Problem.trial == Score.trial).exists()))
    counted = select(FeatureCounts).where(FeatureCounts.feature_set == FeatureSet.key).exists()
    run(delete(FeatureSet).where(~counted))
    return unused


def drop_caches(transaction: Transaction) -> None:
    """Delete all that can be rebuilt: counts, chunks and raw scores."""
    caches: list[type[Base]] = [FeatureCounts, FeatureSet, Chunk, Score, Scorer]
    for cache in caches:
        transaction.execute(delete(cache))
    transaction.execute(delete(ImpostorSet).where(~_kept_by_a_run(ImpostorSet.fingerprint)))


def _of_kind(query: Select[*tuple[Any, ...]], kind: str) -> Select[*tuple[Any, ...]]:
    """A class is a corpus, but not every corpus is a class."""
    return query.join_from(Corpus, Class) if kind == "class" else query


def _stored_at(corpus: str) -> ScalarSelect[Any]:
    return select(Corpus.created_at).where(Corpus.name == corpus).scalar_subquery()


def _kept_by_a_run(pool: InstrumentedAttribute[str]) -> Exists:
    return select(Calibration).where(Calibration.impostor_set == pool).exists()


def _pools_with_removed_authors(transaction: Transaction) -> set[str]:
    """Cached pools that give a text an author whom no corpus gives it any more."""
    pool, document = ImpostorMember.impostor_set, ImpostorMember.document
    cached = ~_kept_by_a_run(pool)
    sources = select(Source.document, Source.author)
    labels = transaction.execute(sources.where(Source.document.in_(select(document).where(cached))))
    known = {tuple(label) for label in labels}
    members = transaction.execute(select(pool, document, ImpostorMember.authors).where(cached))
    return {key for key, text, authors in members if any((text, a) not in known for a in authors)}


def _uses(transaction: Transaction) -> CompoundSelect[Any]:
    """Every (kind, name, document) by which something stored depends on a text."""

    def use(kind: str, document: Any) -> Select[Any, Any, Any]:
        name = _OWNERS[kind].name
        return select(literal(kind).label("kind"), name.label("name"), document.label("document"))

    of_corpora = [use("corpus", Source.document).join_from(Corpus, Source)]
    if has_table(transaction, Class):
        of_classes = use("class", ClassDocument.document).join_from(Corpus, Class)
        is_plain = Corpus.id.not_in(select(Class.corpus_id))
        of_corpora = [of_corpora[0].where(is_plain), of_classes.join(ClassDocument)]
    return union(
        *of_corpora,
        use("case", CaseDocument.document).join_from(Case, CaseDocument),
        use("run", ProblemDocument.document)
        .join_from(Run, Result)
        .join(ProblemDocument, ProblemDocument.problem_id == Result.problem_id),
        use("run", ImpostorMember.document)
        .join_from(Run, Calibration)
        .join(ImpostorMember, ImpostorMember.impostor_set == Calibration.impostor_set),
    )
