"""An envelope that leaves the process is signed, for that one call and for a few minutes."""

import hashlib
import json
from datetime import datetime, timedelta
from typing import Any

from frontdesk.domain.calls import Envelope
from frontdesk.domain.errors import Forbidden

SHORTEST_SECRET = 32
_LIFE = timedelta(minutes=5)


def signed(envelope: Envelope, tool: str, args: dict[str, Any], secret: str, now: datetime) -> str:
    import jwt  # It brings `cryptography`, which is 8 MB.

    claims = {**envelope.model_dump(mode="json"), "tool": tool, "args": _digest(args), "exp": now + _LIFE}
    return jwt.encode(claims, secret, "HS256")


def verified(token: object, tool: str, args: dict[str, Any], secret: str, now: datetime) -> Envelope:
    import jwt

    try:
        claims = jwt.decode(str(token), secret, ["HS256"], {"require": ["exp"], "verify_exp": False})
    except jwt.InvalidTokenError:
        claims = {}
    if (claims.get("tool"), claims.get("args")) != (tool, _digest(args)) or claims["exp"] < now.timestamp():
        raise Forbidden(
            "This server takes only calls that the desk has signed with its caller secret.", "unsigned"
        )
    return Envelope.model_validate(claims)


def _digest(args: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(args, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
