"""The keys of the writes that have been made, each with its answer. Use both in the write's transaction."""

import hashlib
import json
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.access import write_keys
from frontdesk.domain.caller import Caller

_EARLIER = sa.select(write_keys).where(write_keys.c.key == sa.bindparam("key"))
_NEW_KEY = write_keys.insert()


def fingerprint(*request: Any) -> str:
    """Shows whether a key comes again with the same request, and keeps none of its words."""
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


def earlier(connection: sa.Connection, key: str) -> sa.Row[Any] | None:
    """Whoever else has this key waits until the transaction ends."""
    lock(connection, f"write {key}")
    return connection.execute(_EARLIER, {"key": key}).first()


def keep(
    connection: sa.Connection, key: str, digest: str, caller: Caller, result: dict[str, Any], now: datetime
) -> None:
    row = {"key": key, "digest": digest, "caller": caller.key, "result": result, "created_at": now}
    connection.execute(_NEW_KEY, row)
