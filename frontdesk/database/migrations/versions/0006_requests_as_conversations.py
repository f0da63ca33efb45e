"""Staff reply on tickets and merge them, people answer, and a thread knows what is unread or unanswered."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("threads", sa.Column("unread", sa.Integer, nullable=False, server_default="0"))
    op.add_column("threads", sa.Column("unanswered_turn", sa.Integer))
    op.create_index("threads_unanswered", "threads", ["unanswered_turn"])
    op.execute("UPDATE threads SET unanswered_turn = last_turn WHERE staff_wanted_until IS NOT NULL")
    op.add_column("messages", sa.Column("about", sa.JSON))
    op.add_column("tickets", sa.Column("thread_id", sa.Text))
    op.add_column(
        "ticket_comments", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "ticket_merges",
        sa.Column("ticket_id", sa.Integer, sa.ForeignKey("tickets.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("into_id", sa.Integer, sa.ForeignKey("tickets.id", ondelete="CASCADE"), nullable=False),
    )
    op.create_index("ticket_merges_by_target", "ticket_merges", ["into_id"])
    op.create_table(
        "feedback_answers",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "feedback_id", sa.Integer, sa.ForeignKey("feedback.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("feedback_answers_by_feedback", "feedback_answers", ["feedback_id"])
