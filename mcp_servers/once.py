"""Makes a write happen once, however often it is sent."""

from collections.abc import Callable
from typing import Any

from frontdesk.database import write_keys
from frontdesk.domain.calls import REFUSAL_KEY
from frontdesk.domain.errors import Conflict, Refusal
from frontdesk.mcp_servers.work import Work


def once(work: Work, key: str, call: Any, write: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Stores the key and the result in the write's own transaction, and answers a replay from them."""
    digest = write_keys.fingerprint(work.caller.key, call)
    if (earlier := write_keys.earlier(work.connection, key)) is not None:
        if earlier.digest != digest:
            raise Conflict("That write key was already used with other arguments.", "key_reused")
        return dict(earlier.result)
    try:
        with work.connection.begin_nested():
            result = write()
    except Refusal as refusal:
        # Kept too, or a replica that wakes late could do what the person was told had failed.
        result = {REFUSAL_KEY: {"message": str(refusal), "cause": refusal.cause}}
    write_keys.keep(work.connection, key, digest, work.caller, result, work.now)
    return result
