"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("request", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("outcome", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("versions", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
        sa.UniqueConstraint("name", name="uq_cases_name"),
    )
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.CheckConstraint(
            "kind IN ('problems', 'texts', 'impostors')", name=op.f("ck_corpora_kind")
        ),
        sa.PrimaryKeyConstraint("id", name="pk_corpora"),
        sa.UniqueConstraint("name", name="uq_corpora_name"),
    )
    op.create_table(
        "documents",
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("wording", sa.String(length=32), nullable=False),
        sa.Column("characters", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_documents"),
    )
    op.create_table(
        "feature_sets",
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_feature_sets"),
    )
    op.create_table(
        "impostor_sets",
        sa.Column("fingerprint", sa.String(length=32), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("fingerprint", name="pk_impostor_sets"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("request", sa.String(length=32), nullable=False),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("options", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("versions", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("calibration", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
        sa.UniqueConstraint("name", name="uq_runs_name"),
    )
    op.create_index("ix_runs_key", "runs", ["key"])
    op.create_table(
        "calibrations",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("group_name", sa.Text(), nullable=False),
        sa.Column("impostor_set", sa.String(length=32), nullable=True),
        sa.Column("fitted_on", sa.Text(), nullable=False),
        sa.Column("parameters", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["impostor_set"], ["impostor_sets.fingerprint"], name="fk_calibrations_impostor_set"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name="fk_calibrations_run_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "group_name", name="pk_calibrations"),
    )
    op.create_table(
        "case_documents",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("document", sa.String(length=64), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("original", sa.String(length=64), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["case_id"], ["cases.id"], name="fk_case_documents_case_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["document"], ["documents.digest"], name="fk_case_documents_document"
        ),
        sa.PrimaryKeyConstraint("case_id", "position", name="pk_case_documents"),
    )
    op.create_index("ix_case_documents_document", "case_documents", ["document"])
    op.create_table(
        "chunks",
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("document", sa.String(length=64), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document"], ["documents.digest"], name="fk_chunks_document", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", "document", "start", name="pk_chunks"),
    )
    op.create_index("ix_chunks_document", "chunks", ["document"])
    op.create_table(
        "feature_counts",
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("feature_set", sa.String(length=32), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["feature_set"],
            ["feature_sets.key"],
            name="fk_feature_counts_feature_set",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("digest", "feature_set", name="pk_feature_counts"),
    )
    op.create_table(
        "impostor_members",
        sa.Column("impostor_set", sa.String(length=32), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(length=64), nullable=False),
        sa.Column("authors", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document"], ["documents.digest"], name="fk_impostor_members_document"
        ),
        sa.ForeignKeyConstraint(
            ["impostor_set"],
            ["impostor_sets.fingerprint"],
            name="fk_impostor_members_impostor_set",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("impostor_set", "position", name="pk_impostor_members"),
    )
    op.create_index("ix_impostor_members_document", "impostor_members", ["document"])
    op.create_table(
        "problems",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("group_name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("known_author", sa.Text(), nullable=True),
        sa.Column("truth", sa.Boolean(), nullable=True),
        sa.Column("trial", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpora.id"], name="fk_problems_corpus_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_problems"),
        sa.UniqueConstraint("corpus_id", "name", name="uq_problems_corpus_id_name"),
    )
    op.create_index("ix_problems_trial", "problems", ["trial"])
    op.create_table(
        "scorers",
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("impostor_set", sa.String(length=32), nullable=True),
        sa.ForeignKeyConstraint(
            ["impostor_set"],
            ["impostor_sets.fingerprint"],
            name="fk_scorers_impostor_set",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name="pk_scorers"),
    )
    op.create_table(
        "sources",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("document", sa.String(length=64), nullable=False),
        sa.Column("group_name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("original", sa.String(length=64), nullable=False),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpora.id"], name="fk_sources_corpus_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["document"], ["documents.digest"], name="fk_sources_document"),
        sa.PrimaryKeyConstraint("corpus_id", "key", name="pk_sources"),
    )
    op.create_index("ix_sources_document", "sources", ["document"])
    op.create_table(
        "problem_documents",
        sa.Column("problem_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("document", sa.String(length=64), nullable=False),
        sa.CheckConstraint("role IN ('unknown', 'known')", name=op.f("ck_problem_documents_role")),
        sa.ForeignKeyConstraint(
            ["document"], ["documents.digest"], name="fk_problem_documents_document"
        ),
        sa.ForeignKeyConstraint(
            ["problem_id"],
            ["problems.id"],
            name="fk_problem_documents_problem_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("problem_id", "position", name="pk_problem_documents"),
    )
    op.create_index("ix_problem_documents_document", "problem_documents", ["document"])
    op.create_table(
        "results",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("problem_id", sa.Integer(), nullable=False),
        sa.Column("raw", sa.Double(), nullable=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=True),
        sa.CheckConstraint("score >= 0 AND score <= 1", name=op.f("ck_results_score")),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_results_problem_id"),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name="fk_results_run_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "problem_id", name="pk_results"),
    )
    op.create_index("ix_results_problem_id", "results", ["problem_id"])
    op.create_table(
        "scores",
        sa.Column("scorer", sa.String(length=32), nullable=False),
        sa.Column("trial", sa.String(length=32), nullable=False),
        sa.Column("raw", sa.Double(), nullable=True),
        sa.Column("details", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scorer"], ["scorers.key"], name="fk_scores_scorer", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("scorer", "trial", name="pk_scores"),
        sqlite_with_rowid=False,
    )
    op.execute(
        """CREATE VIEW run_results AS
        SELECT runs.name AS run, runs.method, runs.corpus, problems.group_name,
               problems.name AS problem, problems.truth, results.raw, results.score,
               results.decision
        FROM results
        JOIN runs ON runs.id = results.run_id
        JOIN problems ON problems.id = results.problem_id"""
    )
    op.execute(
        """CREATE VIEW problem_texts AS
        SELECT corpora.name AS corpus, problems.group_name, problems.name AS problem,
               problems.truth, problem_documents.role, problem_documents.position,
               documents.digest, documents.words, documents.text
        FROM problems
        JOIN corpora ON corpora.id = problems.corpus_id
        JOIN problem_documents ON problem_documents.problem_id = problems.id
        JOIN documents ON documents.digest = problem_documents.document"""
    )
    if op.get_bind().dialect.name == "postgresql":
        # Packed counts do not compress, so spare the server from trying.
        op.execute("ALTER TABLE feature_counts ALTER COLUMN data SET STORAGE EXTERNAL")
