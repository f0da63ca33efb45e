"""Revoked tokens, what keeps an erased person from being imported again, and visitors' networks."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "revoked_tokens",
        sa.Column("customer_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("issued_from", sa.DateTime, primary_key=True),
        sa.Column("issued_until", sa.DateTime, primary_key=True),
    )
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("erased_at", sa.DateTime, nullable=False),
    )
    op.add_column("threads", sa.Column("network", sa.Text))
    op.add_column("bookings", sa.Column("network", sa.Text))
