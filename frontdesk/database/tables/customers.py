"""The tables of the `customers` server."""

from sqlalchemy import Column, ForeignKey, Index, Integer

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import numbered, required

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
    Index("tickets_by_customer", "customer_id", "status"),
    Index("tickets_by_maker", "made_by"),
)

ticket_comments = numbered(
    "ticket_comments",
    required("ticket_id", Integer, ForeignKey("tickets.id", ondelete="CASCADE")),
    required("comment", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("ticket_comments_by_ticket", "ticket_id"),
)
