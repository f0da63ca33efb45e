"""Named staff keys, stored as hashes, and the secret that signs tokens."""

import hmac
import re
import secrets
from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from frontdesk.access.links import digest_of
from frontdesk.database.engine import lock
from frontdesk.database.tables.access import properties, staff_keys
from frontdesk.domain.caller import OWNER
from frontdesk.domain.errors import Conflict, Invalid, Missing

NAME_PATTERN = r"^\w([\w .@-]{0,62}\w)?$"
_LIVE = staff_keys.c.revoked_at.is_(None)


class StaffKey(BaseModel):
    name: str
    created_at: datetime
    revoked_at: datetime | None = None


def new_key() -> str:
    return f"fd_{secrets.token_urlsafe(32)}"


def add_key(connection: sa.Connection, name: str, now: datetime) -> str:
    """Returns the key. Nobody can read it again."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise Invalid(
            f'"{name}" is not a key name; use up to 64 letters, digits, spaces, dots or hyphens.',
            "bad_key_name",
        )
    lock(connection, "staff keys")
    if name == OWNER.id or connection.scalar(sa.select(sa.exists().where(staff_keys.c.name == name, _LIVE))):
        raise Conflict(f'A key named "{name}" is in use. Revoke it, or choose another name.', "key_exists")
    key = new_key()
    connection.execute(staff_keys.insert(), {"digest": digest_of(key), "name": name, "created_at": now})
    return key


def revoke_key(connection: sa.Connection, name: str, now: datetime) -> None:
    change = staff_keys.update().where(staff_keys.c.name == name, _LIVE).values(revoked_at=now)
    if not connection.execute(change).rowcount:
        raise Missing(f'No key named "{name}" is in use.', "unknown_key")


def list_keys(connection: sa.Connection) -> list[StaffKey]:
    rows = connection.execute(sa.select(staff_keys).order_by(staff_keys.c.created_at, staff_keys.c.name))
    return [StaffKey.model_validate(row._asdict()) for row in rows]


def holder_of(connection: sa.Connection, key: str) -> str | None:
    query = sa.select(staff_keys.c.name).where(staff_keys.c.digest == digest_of(key), _LIVE)
    name: str | None = connection.scalar(query)
    return name


def live_keys(connection: sa.Connection) -> dict[str, str]:
    """Each one's digest, by name."""
    return {row.name: row.digest for row in connection.execute(sa.select(staff_keys).where(_LIVE))}


def signing_secret(connection: sa.Connection) -> str:
    """Kept in the database, so that every replica and every restored copy accepts the same tokens."""
    lock(connection, "signing secret")
    stored = connection.scalar(sa.select(properties.c.value).where(properties.c.name == "signing_secret"))
    if stored is None:
        stored = secrets.token_urlsafe(48)
        connection.execute(properties.insert(), {"name": "signing_secret", "value": stored})
    return str(stored)


def keyed_digest(secret: str, *parts: str) -> str:
    """For what is short enough to guess, such as an address: without the secret, no guess can be checked."""
    return hmac.digest(secret.encode(), "\0".join(parts).encode(errors="replace"), "sha256")[:16].hex()
