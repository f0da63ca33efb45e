"""Imports are listed, so that each can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("file_name", sa.Text, nullable=False),
        sa.Column("added", sa.Integer, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deleted_feedback",
        sa.Column("record_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("import_id", sa.Integer),
    )
    for kind in ("feedback", "customers", "tickets"):
        op.add_column(f"imported_{kind}", sa.Column("import_id", sa.Integer))
        op.add_column(f"imported_{kind}", sa.Column("stored_as", sa.Text))
    op.create_index("feedback_by_customer", "feedback", ["customer_id"])
    op.create_index("bookings_by_customer", "bookings", ["customer_id"])
