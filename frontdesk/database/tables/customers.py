"""The tables of the `customers` server."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, false

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, numbered, required

customers = numbered(
    "customers",
    Column("external_id", Text),
    required("name", Text),
    Column("email", Text),
    Column("phone", Text),
    required("account_status", Text),
    required("created_at", Moment),
    required("updated_at", Moment),
    Index("customers_by_external_id", "external_id", unique=True),
)

tickets = numbered(
    "tickets",
    Column("customer_id", Integer, ForeignKey("customers.id")),
    required("issue_description", Text),
    required("priority_level", Text),
    required("status", Text),
    Column("contact", Text),
    Column("location", Text),
    Column("assignee", Text),
    required("made_by", Text),
    required("created_at", Moment),
    # Where its person last wrote of it, and so where staff's reply goes.
    Column("thread_id", Text),
    Index("tickets_by_customer", "customer_id", "status"),
    Index("tickets_by_maker", "made_by"),
)

ticket_comments = numbered(
    "ticket_comments",
    required("ticket_id", Integer, ForeignKey("tickets.id", ondelete="CASCADE")),
    required("comment", Text),
    required("made_by", Text),
    required("created_at", Moment),
    # Staff's reply, or the person's own addition. Any other is internal.
    Column("shared", Boolean, nullable=False, server_default=false()),
    Index("ticket_comments_by_ticket", "ticket_id"),
)

ticket_merges = Table(
    "ticket_merges",
    metadata,
    Column("ticket_id", Integer, ForeignKey("tickets.id", ondelete="CASCADE"), primary_key=True),
    required("into_id", Integer, ForeignKey("tickets.id", ondelete="CASCADE")),
    Index("ticket_merges_by_target", "into_id"),
)
