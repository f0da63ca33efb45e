"""Turns keep their checkpoints and can fork. LangGraph's clients attach metadata to threads and runs."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("turns", sa.Column("forked_from", sa.Integer))
    op.create_table("history", _thread(), _turn(), sa.Column("state", sa.LargeBinary))
    op.create_table("langgraph_threads", _thread(), sa.Column("metadata", sa.LargeBinary, nullable=False))
    op.create_table(
        "langgraph_runs",
        _thread(),
        _turn(),
        sa.Column("message_id", sa.Text),
        sa.Column("draft", sa.Text),
        sa.Column("options", sa.LargeBinary, nullable=False),
    )


def _thread() -> sa.Column[str]:
    return sa.Column("thread_id", sa.Text, sa.ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True)


def _turn() -> sa.Column[int]:
    return sa.Column("turn_number", sa.Integer, primary_key=True, autoincrement=False)
