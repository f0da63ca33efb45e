"""What a client may send over the WebSocket."""

from typing import Any

from pydantic import BaseModel, Field, StrictInt, StrictStr

from frontdesk.api.decisions import Deciding
from frontdesk.api.limits import depth
from frontdesk.api.problems import STATUSES, document
from frontdesk.domain.business import Limits
from frontdesk.domain.errors import Invalid, Refusal
from frontdesk.protocols.strict_json import checked, parsed


class Unreadable(Refusal):
    """The frame is too large, or is not JSON."""


class Frame(BaseModel, extra="forbid"):
    type: str = "chat"
    ref: StrictStr | StrictInt | None = None
    """The client's own mark, which comes back on the frame's `ack` or `problem`."""


class Auth(Frame):
    token: str = Field(min_length=1)


class Chat(Frame):
    message: str
    thread_id: str | None = None
    location: str | None = Field(None, max_length=64)
    idempotency_key: str | None = Field(None, min_length=16, max_length=255)


class Resume(Frame, Deciding):
    thread_id: str
    approval_id: str


class Cancel(Frame):
    thread_id: str


class Follow(Frame):
    thread_id: str
    last_event_id: int = Field(0, ge=0, lt=2**31)


class Unfollow(Frame):
    thread_id: str


class Ping(Frame):
    pass


_TYPES = {kind.__name__.lower(): kind for kind in (Auth, Chat, Resume, Cancel, Follow, Unfollow, Ping)}


def fields_in(sent: bytes, limits: Limits) -> dict[str, Any]:
    if len(sent) > limits.body_bytes:
        raise Unreadable(f"The frame is over the limit of {limits.body_bytes} bytes.", "too_large")
    if depth(sent) > limits.nesting:
        raise Invalid(f"The frame is nested more than {limits.nesting} deep.", "too_deep")
    try:
        fields = parsed(sent)
    except ValueError as error:
        raise Unreadable(f"The frame is not valid JSON: {error}.", "malformed_json") from None
    if not isinstance(fields, dict):
        raise Invalid("A frame is one JSON object.")
    return fields


def frame_of(fields: dict[str, Any]) -> Frame:
    if (kind := _TYPES.get(str(fields.get("type", "chat")))) is None:
        raise Invalid(f"type: it is one of {', '.join(_TYPES)}.", "unknown_type")
    return checked(kind, fields)


def problem_of(refusal: Refusal) -> dict[str, Any]:
    status = STATUSES.get(type(refusal), 413 if refusal.code == "too_large" else 400)
    wait = {name: fact for name, fact in refusal.facts.items() if name == "retry_after"}
    return document(status, str(refusal), refusal.code) | wait
