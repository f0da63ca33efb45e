"""Reads Server-Sent Events as they arrive."""

from tests.desk import events_in


async def arriving(response):
    """Whole events only: one that a kill cut in half was never received."""
    assert response.status_code == 200, f"{response.status_code} {await response.aread()}"
    unread = ""
    async for text in response.aiter_text():
        *blocks, unread = (unread + text).split("\n\n")
        for event in events_in("\n\n".join(blocks)):
            yield event


async def next_of_kind(events, kind):
    async for event in events:
        if event["event"] == kind:
            return event
    raise AssertionError(f"The stream ended with no `{kind}` event.")


def reply_in(events):
    """As a client puts it together."""
    reply = ""
    for event in events:
        reply = "" if event["event"] == "reset" else reply + event["data"].get("text", "")
    return reply


async def send_and_leave(replica, message, thread_id=None):
    """Drops the connection as soon as the message is acknowledged, and returns that event."""
    body = {"message": message, "thread_id": thread_id}
    async with replica.http.stream("POST", "/chat", json=body) as response:
        return await anext(arriving(response))
