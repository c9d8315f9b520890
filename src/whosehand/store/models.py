"""The schema. Migrations create it; docs/database.md describes it.

A new column that can hold a text or a name needs SET STATISTICS 0 on PostgreSQL.
"""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    Double,
    ForeignKey,
    MetaData,
    String,
    Text,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Digest = Annotated[str, mapped_column(String(64))]
Fingerprint = Annotated[str, mapped_column(String(32))]
Json = dict[str, Any]

# SQLite would give the id of a deleted row to the next one, while a run may still be holding it.
_LASTING_IDS = {"sqlite_autoincrement": True}


def _part_of(owner: str, *, key: bool = True, index: bool = False) -> Mapped[Any]:
    """A reference to the row with which this one is deleted."""
    return mapped_column(ForeignKey(owner, ondelete="CASCADE"), primary_key=key, index=index)


def _document() -> Mapped[Any]:
    return mapped_column(ForeignKey("documents.digest"), index=True)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, float: Double, Json: JSON(none_as_null=True)}


class Document(Base):
    """Canonical text, once for each SHA-256. Texts that differ only in layout share a wording."""

    __tablename__ = "documents"
    digest: Mapped[Digest] = mapped_column(primary_key=True)
    wording: Mapped[Fingerprint]
    characters: Mapped[int]
    words: Mapped[int]
    text: Mapped[str]


class Corpus(Base):
    """A named collection: of problems, of texts, or of impostors."""

    __tablename__ = "corpora"
    __table_args__ = (
        CheckConstraint("kind IN ('problems', 'texts', 'impostors')", "kind"),
        _LASTING_IDS,
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    created_at: Mapped[datetime]


class Source(Base):
    """A document in a corpus, and where it came from. `key` stands for text, group and author."""

    __tablename__ = "sources"
    corpus_id: Mapped[int] = _part_of("corpora.id")
    key: Mapped[Fingerprint] = mapped_column(primary_key=True)
    document: Mapped[Digest] = _document()
    group_name: Mapped[str]
    language: Mapped[str]
    author: Mapped[str | None]
    path: Mapped[str]
    original: Mapped[Digest]
    details: Mapped[Json | None]


class Class(Base):
    """A corpus that is a class's earlier work. `register` has its assignments and its students."""

    __tablename__ = "classes"
    corpus_id: Mapped[int] = _part_of("corpora.id")
    register: Mapped[Json]


class ClassDocument(Base):
    """Every text of a class. One that is held back is no source of the corpus."""

    __tablename__ = "class_documents"
    corpus_id: Mapped[int] = _part_of("classes.corpus_id")
    document: Mapped[Digest] = mapped_column(
        ForeignKey("documents.digest"), primary_key=True, index=True
    )


class Problem(Base):
    """Once replaced or removed, a problem has no corpus, and stays for the runs that used it."""

    __tablename__ = "problems"
    __table_args__ = (UniqueConstraint("corpus_id", "name"), _LASTING_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    corpus_id: Mapped[int | None] = mapped_column(ForeignKey("corpora.id", ondelete="SET NULL"))
    name: Mapped[str]
    group_name: Mapped[str]
    language: Mapped[str]
    known_author: Mapped[str | None]
    truth: Mapped[bool | None]
    trial: Mapped[Fingerprint] = mapped_column(index=True)
    fields: Mapped[Json | None]


class ProblemDocument(Base):
    __tablename__ = "problem_documents"
    __table_args__ = (CheckConstraint("role IN ('unknown', 'known')", "role"),)
    problem_id: Mapped[int] = _part_of("problems.id")
    position: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[str]
    document: Mapped[Digest] = _document()


class Chunk(Base):
    """The span that a document gives to a chunk. A chunk may run over several documents."""

    __tablename__ = "chunks"
    digest: Mapped[Digest] = mapped_column(primary_key=True)
    document: Mapped[Digest] = _part_of("documents.digest", index=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    stop: Mapped[int]


class FeatureSet(Base):
    __tablename__ = "feature_sets"
    key: Mapped[Fingerprint] = mapped_column(primary_key=True)
    description: Mapped[str]


class FeatureCounts(Base):
    """Packed counts, or tags, of one document or chunk."""

    __tablename__ = "feature_counts"
    # The digest leads the key, so that storing a text's counts touches one page of the index.
    digest: Mapped[Digest] = mapped_column(primary_key=True)
    feature_set: Mapped[Fingerprint] = _part_of("feature_sets.key")
    data: Mapped[bytes]


class ImpostorSet(Base):
    """A pool exactly as it was used. It never changes: other members make another set."""

    __tablename__ = "impostor_sets"
    fingerprint: Mapped[Fingerprint] = mapped_column(primary_key=True)
    size: Mapped[int]


class ImpostorMember(Base):
    __tablename__ = "impostor_members"
    impostor_set: Mapped[Fingerprint] = _part_of("impostor_sets.fingerprint")
    position: Mapped[int] = mapped_column(primary_key=True)
    document: Mapped[Digest] = _document()
    authors: Mapped[list[str]] = mapped_column(JSON)


class Scorer(Base):
    """A method, its version, its settings, a seed and a pool."""

    __tablename__ = "scorers"
    key: Mapped[Fingerprint] = mapped_column(primary_key=True)
    method: Mapped[str]
    impostor_set: Mapped[Fingerprint | None] = _part_of("impostor_sets.fingerprint", key=False)


class Score(Base):
    """A raw score, cached. It is NULL where the method has no answer."""

    __tablename__ = "scores"
    __table_args__ = ({"sqlite_with_rowid": False},)
    scorer: Mapped[Fingerprint] = _part_of("scorers.key")
    trial: Mapped[Fingerprint] = mapped_column(primary_key=True)
    raw: Mapped[float | None]
    details: Mapped[bytes]


class Run(Base):
    """A finished run. `request` stands for what was asked; `key` also for the data it met."""

    __tablename__ = "runs"
    __table_args__ = (_LASTING_IDS,)
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    key: Mapped[Fingerprint] = mapped_column(index=True)
    request: Mapped[Fingerprint]
    corpus: Mapped[str]
    method: Mapped[str]
    settings: Mapped[Json]
    seed: Mapped[int] = mapped_column(BigInteger)
    options: Mapped[Json]
    versions: Mapped[Json]
    calibration: Mapped[str]
    finished_at: Mapped[datetime]
    seconds: Mapped[float]


class Calibration(Base):
    """How a run turned one group's raw scores into scores, and with which pool."""

    __tablename__ = "calibrations"
    run_id: Mapped[int] = _part_of("runs.id")
    group_name: Mapped[str] = mapped_column(primary_key=True)
    impostor_set: Mapped[Fingerprint | None] = mapped_column(
        ForeignKey("impostor_sets.fingerprint")
    )
    fitted_on: Mapped[str]
    parameters: Mapped[list[Json]] = mapped_column(JSON)


class Result(Base):
    __tablename__ = "results"
    __table_args__ = (CheckConstraint("score >= 0 AND score <= 1", "score"),)
    run_id: Mapped[int] = _part_of("runs.id")
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True, index=True)
    raw: Mapped[float | None]
    score: Mapped[float]
    decision: Mapped[str]
    details: Mapped[Json | None]


class Case(Base):
    __tablename__ = "cases"
    __table_args__ = (_LASTING_IDS,)
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    request: Mapped[Json]
    outcome: Mapped[Json]
    versions: Mapped[Json]
    created_at: Mapped[datetime]


class CaseDocument(Base):
    __tablename__ = "case_documents"
    case_id: Mapped[int] = _part_of("cases.id")
    position: Mapped[int] = mapped_column(primary_key=True)
    role: Mapped[str]
    document: Mapped[Digest] = _document()
    author: Mapped[str | None]
    path: Mapped[str]
    original: Mapped[Digest]
    language: Mapped[str | None]
