"""Events as Server-Sent Events."""

from collections.abc import AsyncIterator
from typing import Any

from sse_starlette import EventSourceResponse, ServerSentEvent

from frontdesk.checkpoints.records import Event
from frontdesk.domain.text import json_line

KEEP_ALIVE_SECONDS = 15
SLOWEST_READER_SECONDS = 60
# At shutdown the desk drains, and then ends each stream itself.
DRAIN_SECONDS = 25

WITHIN_A_TURN = ("step", "thought", "tool_call", "tool_result", "approval", "token", "reset")
"""A stream that follows a thread checks the right to read it before every event but these."""

_EVENT = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "description": "Send it as Last-Event-ID to go on from here."},
        "event": {"type": "string", "description": "From `turn` to `done` or `error`. Skip any that is new."},
        "data": {"type": "string", "contentMediaType": "application/json"},
    },
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {"schema": _EVENT}}}}


def stream(events: AsyncIterator[Event]) -> EventSourceResponse:
    async def encoded() -> AsyncIterator[ServerSentEvent]:
        async for event in events:
            yield ServerSentEvent(json_line(event.data), event=event.kind, id=str(event.id), sep="\n")

    return respond(encoded())


def respond(events: AsyncIterator[ServerSentEvent], **options: Any) -> EventSourceResponse:
    return EventSourceResponse(
        events,
        ping=KEEP_ALIVE_SECONDS,
        sep="\n",
        send_timeout=SLOWEST_READER_SECONDS,
        shutdown_grace_period=DRAIN_SECONDS,
        **options,
    )
