"""Rooms' features; bookings' series, notes, fees and attendance; and calendar files in mail."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("rooms", sa.Column("features", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("mails", sa.Column("calendar", sa.Text))
    op.add_column("bookings", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    for name in ("series_id", "note", "language", "booked_in", "attendance", "spare_digest"):
        op.add_column("bookings", sa.Column(name, sa.Text))
    for name in ("fee_cents", "late_minutes"):
        op.add_column("bookings", sa.Column(name, sa.Integer))
    for name in ("told_at", "spare_mailed_at"):
        op.add_column("bookings", sa.Column(name, sa.DateTime))
    op.create_index("bookings_by_spare_link", "bookings", ["spare_digest"])
    op.create_index("bookings_by_series", "bookings", ["series_id"])
    if op.get_bind().dialect.name != "sqlite":
        return
    # A room's bookings never overlap, so only the next to end can be in the way.
    for change in ("insert", "update"):
        op.execute(f"DROP TRIGGER bookings_overlap_on_{change}")
        op.execute(f"""
            CREATE TRIGGER bookings_overlap_on_{change} BEFORE {change} ON bookings
            WHEN NEW.status = 'confirmed' AND NEW.ends_at > (
                SELECT starts_at FROM bookings
                WHERE room_id = NEW.room_id AND id != NEW.id AND status = 'confirmed'
                  AND ends_at > NEW.starts_at
                ORDER BY ends_at LIMIT 1
            )
            BEGIN SELECT RAISE(ABORT, 'bookings_overlap'); END
        """)
