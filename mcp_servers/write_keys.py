"""Makes a write happen once, however often it is sent."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from database.engine import lock
from database.tables.access import write_keys
from domain.calls import REFUSAL_KEY
from domain.errors import Conflict, Refusal
from mcp_servers.work import Work

_EARLIER = sa.select(write_keys).where(write_keys.c.key == sa.bindparam("key"))
_NEW_KEY = write_keys.insert()


def once(work: Work, key: str, call: Any, write: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Stores the key and the result in the write's own transaction, and answers a replay from them."""
    digest = hashlib.sha256(json.dumps([work.caller.key, call], sort_keys=True).encode()).hexdigest()
    lock(work.connection, f"write {key}")
    earlier = work.connection.execute(_EARLIER, {"key": key}).first()
    if earlier is not None:
        if earlier.digest != digest:
            raise Conflict("That write key was already used with other arguments.", "key_reused")
        return dict(earlier.result)
    try:
        with work.connection.begin_nested():
            result = write()
    except Refusal as refusal:
        # Kept too, or a replica that wakes late could do what the person was told had failed.
        result = {REFUSAL_KEY: {"message": str(refusal), "cause": refusal.cause}}
    row = {"key": key, "digest": digest, "caller": work.caller.key, "result": result, "created_at": work.now}
    work.connection.execute(_NEW_KEY, row)
    return result
