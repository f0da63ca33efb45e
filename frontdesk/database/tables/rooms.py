"""The tables of the `rooms` server."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, required

rooms = Table(
    "rooms",
    metadata,
    Column("id", Text, primary_key=True),
    required("name", Text),
    required("names", JSON),
    required("location", Text),
    required("seats", Integer),
    Column("cents_per_hour", Integer),
    required("bookable", Boolean),
    Column("features", JSON, nullable=False, server_default="[]"),
)

# The first migration adds the constraint that refuses overlapping bookings.
# A block is a row with a `block_reason`, so the constraint holds for blocks too.
bookings = Table(
    "bookings",
    metadata,
    Column("id", Text, primary_key=True),
    required("room_id", Text, ForeignKey("rooms.id")),
    required("starts_at", Moment),
    required("ends_at", Moment),
    required("status", Text),
    Column("cents", Integer),
    Column("people", Integer),
    Column("customer_id", Integer, ForeignKey("customers.id")),
    Column("customer_name", Text),
    Column("email", Text),
    Column("phone", Text),
    Column("block_reason", Text),
    Column("link_digest", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Column("network", Text),
    Column("series_id", Text),
    Column("note", Text),
    Column("language", Text),
    # The thread in which it was made, which may since have been erased.
    Column("booked_in", Text),
    # How often it has changed, by which a calendar tells the newer file.
    Column("revision", Integer, nullable=False, server_default="0"),
    # Once it is cancelled, what that cost. Until then, what a late move has made the least that it will.
    Column("fee_cents", Integer),
    Column("attendance", Text),
    Column("late_minutes", Integer),
    # When the guest last heard of its time. Null for one that an earlier release made.
    Column("told_at", Moment),
    # A link that was asked for again. It works only while `link_digest` is not revoked.
    Column("spare_digest", Text),
    Column("spare_mailed_at", Moment),
    Index("bookings_by_room", "room_id", "ends_at"),
    Index("bookings_by_end", "ends_at"),
    Index("bookings_by_customer", "customer_id"),
    Index("bookings_by_maker", "made_by"),
    Index("bookings_by_link", "link_digest"),
    Index("bookings_by_spare_link", "spare_digest"),
    Index("bookings_by_series", "series_id"),
)
