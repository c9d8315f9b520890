"""A corpus can be a class, which has a register and keeps the texts that are held back too."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# Whoever may read or change a corpus may do the same to a class.
GRANTS = """
SELECT format('GRANT %s ON classes, class_documents TO %s', privilege_type,
              CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
WHERE oid = 'corpora'::regclass
"""


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("corpus_id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("register", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("corpus_id", name="pk_classes"),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpora.id"], name="fk_classes_corpus_id", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "class_documents",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(64), nullable=False),
        sa.PrimaryKeyConstraint("corpus_id", "document", name="pk_class_documents"),
        sa.ForeignKeyConstraint(
            ["corpus_id"],
            ["classes.corpus_id"],
            name="fk_class_documents_corpus_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["document"], ["documents.digest"], name="fk_class_documents_document"
        ),
    )
    op.create_index("ix_class_documents_document", "class_documents", ["document"])
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE classes ALTER register SET STATISTICS 0")
        for grant in op.get_bind().scalars(sa.text(GRANTS)).all():
            op.get_bind().exec_driver_sql(grant, execution_options={"no_parameters": True})
