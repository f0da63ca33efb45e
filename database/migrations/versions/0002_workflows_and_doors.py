"""Workflows, alerts, imports, hand-overs, traces and tasks from other agents."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("messages", sa.Column("author", sa.Text))
    op.add_column("threads", sa.Column("location", sa.Text))
    op.add_column("threads", sa.Column("taken_by", sa.Text))
    op.add_column("threads", sa.Column("staff_wanted_until", sa.DateTime))
    op.create_index("threads_by_taker", "threads", ["taken_by"])
    op.create_index("threads_wanting_staff", "threads", ["staff_wanted_until"])
    op.add_column("turns", sa.Column("trace", sa.JSON))
    op.create_index("turns_by_end", "turns", ["finished_at"])
