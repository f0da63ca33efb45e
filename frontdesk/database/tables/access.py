"""The tables of keys and secrets."""

from sqlalchemy import JSON, Column, Index, Integer, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, required

write_keys = Table(
    "write_keys",
    metadata,
    Column("key", Text, primary_key=True),
    required("digest", Text),
    required("caller", Text),
    required("result", JSON),
    required("created_at", Moment),
    Index("write_keys_by_age", "created_at"),
)

staff_keys = Table(
    "staff_keys",
    metadata,
    Column("digest", Text, primary_key=True),
    required("name", Text),
    required("created_at", Moment),
    Column("revoked_at", Moment),
)

sign_in_links = Table(
    "sign_in_links",
    metadata,
    # The digest of the link's key.
    Column("id", Text, primary_key=True),
    required("email", Text),
    Column("asked_by", Text),
    Column("asked_in", Text),
    required("made_by", Text),
    required("expires_at", Moment),
    Index("sign_in_links_by_email", "email"),
)

revoked_tokens = Table(
    "revoked_tokens",
    metadata,
    # No foreign key, since another server may keep the accounts.
    Column("customer_id", Integer, primary_key=True, autoincrement=False),
    Column("issued_from", Moment, primary_key=True),
    Column("issued_until", Moment, primary_key=True),
)

tombstones = Table(
    "tombstones", metadata, Column("digest", Text, primary_key=True), required("erased_at", Moment)
)

properties = Table("properties", metadata, Column("name", Text, primary_key=True), required("value", Text))
