"""Why a customer's token can stop working before it expires: revoking, erasure, or a restore."""

from datetime import UTC, datetime

import sqlalchemy as sa

from frontdesk.database.inserting import insert_new
from frontdesk.database.tables.access import properties, revoked_tokens
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Unauthenticated

_RESTORED = "restored at "
_EVER = datetime(1970, 1, 1, tzinfo=UTC)


def revoke_tokens(
    connection: sa.Connection, customer_id: int, until: datetime, since: datetime = _EVER
) -> None:
    """Those that were issued in that time, both ends included."""
    row = {"customer_id": customer_id, "issued_from": since, "issued_until": until}
    connection.execute(insert_new(connection.dialect.name, revoked_tokens), row)


def note_erasure(connection: sa.Connection, person: Caller) -> None:
    row = {"name": _erased(person), "value": ""}
    connection.execute(insert_new(connection.dialect.name, properties), row)


def note_restore(connection: sa.Connection, last_customer_id: int, now: datetime) -> None:
    connection.execute(
        properties.insert(), {"name": f"{_RESTORED}{now.timestamp()}", "value": str(last_customer_id)}
    )


def check_token(connection: sa.Connection, customer: Caller, issued_at: datetime) -> None:
    noted = properties.c.name.startswith(_RESTORED) | (properties.c.name == _erased(customer))
    for name, value in connection.execute(sa.select(properties).where(noted)):
        # An account that is newer than a restored backup is gone, and its id may now be somebody else's.
        if name == _erased(customer) or (
            issued_at.timestamp() < float(name.removeprefix(_RESTORED)) and int(customer.id) > int(value)
        ):
            raise Unauthenticated("This token's account no longer exists.", "erased_account")
    revoked = sa.exists().where(
        revoked_tokens.c.customer_id == customer.customer_id,
        revoked_tokens.c.issued_from <= issued_at,
        revoked_tokens.c.issued_until >= issued_at,
    )
    if connection.scalar(sa.select(revoked)):
        raise Unauthenticated("The token was revoked. Sign in again.", "revoked_token")


def _erased(person: Caller) -> str:
    return f"erased {person.role} {person.id}"
