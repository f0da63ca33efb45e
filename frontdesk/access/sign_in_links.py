"""The links that sign a customer in: stored as digests, short-lived, and deleted by their one use."""

import math
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.access.links import digest_of, new_link_key
from frontdesk.database.engine import lock
from frontdesk.database.tables.access import sign_in_links as links
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Missing, Throttled

LIFE = timedelta(minutes=15)
SENDER = Caller(role="staff", id="(sign-in link)")
"""Makes the link and its mail. Were they the asker's, an export of the asker's data would hold the key."""

# Only links that still work count, so a stranger who uses up the number has locked nobody out.
_MOST_AT_ONCE = 5
_UNKNOWN = "This sign-in link has been used, has expired or is incomplete. Ask for a new one."


def add(
    connection: sa.Connection, email: str, asker: Caller | None, thread_id: str | None, now: datetime
) -> str:
    """Returns the key."""
    lock(connection, f"sign in {email}")
    live = sa.select(links.c.expires_at).where(links.c.email == email, links.c.expires_at > now)
    if len(ends := connection.scalars(live).all()) >= _MOST_AT_ONCE:
        raise Throttled(
            f"{len(ends)} links have just been sent to that address. Use one of them, or ask again later.",
            "too_many_links",
            retry_after=math.ceil((min(ends) - now).total_seconds()),
        )
    key = new_link_key()
    row = {"id": digest_of(key), "email": email, "asked_by": asker and asker.key, "asked_in": thread_id}
    connection.execute(links.insert(), {**row, "made_by": SENDER.key, "expires_at": now + LIFE})
    return key


def find(connection: sa.Connection, key: str, now: datetime) -> sa.Row[Any]:
    return _one(connection, sa.select(links).where(_opened_by(key, now)))


def use(connection: sa.Connection, key: str, now: datetime) -> sa.Row[Any]:
    """Of several at once, one gets the row."""
    return _one(connection, links.delete().where(_opened_by(key, now)).returning(links))


def _opened_by(key: str, now: datetime) -> sa.ColumnElement[bool]:
    return sa.and_(links.c.id == digest_of(key), links.c.expires_at > now)


def _one(connection: sa.Connection, statement: sa.Executable) -> sa.Row[Any]:
    row = connection.execute(statement).first()
    if row is None:
        raise Missing(_UNKNOWN, "unknown_link")
    return row
