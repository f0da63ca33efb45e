"""An approval keeps the answers to a third-party server's questions."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("approvals", sa.Column("answers", sa.JSON, nullable=False, server_default="[]"))
