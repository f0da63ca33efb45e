"""The one scripted model that every contender calls, in a process of its own.

Offered Frontdesk's jobs, it calls the right one; offered plain tools, it is a faultless ReAct agent. When it
is asked to stream, it sends four characters a chunk, as a provider sends a token.
"""

import asyncio
import json
import re
import sys
import uuid
from contextlib import suppress
from typing import Any

from frontdesk.testing.steps import Call
from frontdesk.understanding.chat.prompt import as_json
from frontdesk.understanding.chat.provider import PROBE
from frontdesk.understanding.messages import estimate_tokens

_USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
_BOOKING = re.compile(r"on (\S+) from (\S+) to (\S+)")


class Model:
    def __init__(self) -> None:
        self.seconds, self.calls, self.tokens = 0.0, 0, 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                length = re.search(rb"content-length: (\d+)", head)
                body = json.loads(await reader.readexactly(int(length[1]))) if length else {}
                kind, text = self._control(body) if b"/control" in head else await self._complete(body)
                sent = text.encode()
                writer.write(
                    f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(sent)}\r\n\r\n".encode()
                    + sent
                )
        writer.close()

    def _control(self, body: dict[str, Any]) -> tuple[str, str]:
        self.seconds = body.get("seconds", self.seconds)
        return "application/json", json.dumps({"calls": self.calls, "tokens": self.tokens})

    async def _complete(self, body: dict[str, Any]) -> tuple[str, str]:
        self.calls += 1
        self.tokens += estimate_tokens(as_json([body["messages"], body.get("tools")]))
        await asyncio.sleep(self.seconds)
        message = _answer(body)
        finish = "tool_calls" if "tool_calls" in message else "stop"
        about = {"id": uuid.uuid4().hex, "created": 0, "model": "scripted"}
        if not body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
            return "application/json", json.dumps(
                {**about, "object": "chat.completion", "choices": [choice], "usage": _USAGE}
            )
        text = message.get("content") or ""
        deltas = [{"content": text[start : start + 4]} for start in range(0, len(text), 4)] or [message]
        chunks: list[dict[str, Any]] = [
            {"choices": [{"index": 0, "delta": {"role": "assistant", **each}}]} for each in deltas
        ]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": _USAGE})
        events = [json.dumps({**about, "object": "chat.completion.chunk", **each}) for each in chunks]
        return "text/event-stream", "".join(f"data: {each}\n\n" for each in [*events, "[DONE]"])


def _answer(body: dict[str, Any]) -> dict[str, Any]:
    """Each side is answered with the tools that it offers."""
    call = Call(body, {})
    if body["messages"][-1]["content"] == PROBE:
        return _call(call.tools[0])
    if "book_room" not in call.tools:
        return _act(body["messages"])
    if booking := _BOOKING.search(call.message):
        return _call("book_room", when={"day": booking[1], "start": booking[2], "end": booking[3]})
    return _call("customer_lookup", customer_id=int(re.findall(r"\d+", call.message)[0]))


def _act(messages: list[dict[str, Any]]) -> dict[str, Any]:
    last = max(index for index, each in enumerate(messages) if each["role"] == "user")
    said = messages[last]["content"]
    results = [_result(each["content"]) for each in messages[last:] if each["role"] == "tool"]
    if not (booking := _BOOKING.search(said)):
        if results:
            return {"content": f"{results[0]['customer']['name']} has {len(results[0]['tickets'])} tickets."}
        return _call("get_complete_history", customer_id=int(re.findall(r"\d+", said)[0]))
    times = {"start_time": f"{booking[1]} {booking[2]}:00", "end_time": f"{booking[1]} {booking[3]}:00"}
    if not results:
        return _call("list_idle_meeting_rooms", **times)
    if len(results) == 1:
        return _call("book_meeting_room", room_id=results[0]["rooms"][0]["room_id"], **times)
    return {"content": f"It is booked. Your reference is {results[1]['booking_id']}."}


def _result(content: str | list[dict[str, str]]) -> Any:
    return json.loads(content if isinstance(content, str) else content[0]["text"])


def _call(tool: str, **args: Any) -> dict[str, Any]:
    function = {"name": tool, "arguments": json.dumps(args)}
    return {
        "content": None,
        "tool_calls": [{"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}],
    }


async def _main(port: int) -> None:
    async with await asyncio.start_server(Model().serve, "127.0.0.1", port) as server:
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_main(int(sys.argv[1])))
