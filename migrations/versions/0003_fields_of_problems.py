"""Problems keep the fields that came with them, such as PAN's fandoms and discourse types."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("problems", sa.Column("fields", sa.JSON(none_as_null=True)))
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE problems ALTER fields SET STATISTICS 0")
