"""An OpenAI-compatible server on loopback that answers from a script.

    async with ScriptedProvider(reading(request("book_room", day="2027-01-05", start="09:00"))) as server:
        provider = Provider("scripted", "key", server.url)
        ...
    server.requests[0].message    # the person's message, as the model was given it

Each call takes the next step. Leaving the block fails the test if a step went unused or a call found
none. Give one function from `Call` to `Step` in place of the steps to answer any number of calls.
`server.then(...)` adds steps as a conversation goes on, and `server.environment` points a desk here.
A bare yes or no takes no step, nor does `Provider.check()`, which `probe=` answers.

Answers: `reading(request(...), ...)`, `opinion(...)`, `says(text)`.
Faults:  `wrong_key()`, `rate_limited(seconds)`, `server_error()`, `refuses(status, message)`,
         `stall(after)`, `cut(after)`.
Traps:   `with_odd_chunks(answer)`, `as_tool_call(answer)`, `in_fence(answer)`, `after_thinking(answer)`,
         `with_reasoning(answer)`, `no_json_schema()`.
"""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from language.chat.prompt import PROBE


@dataclass(frozen=True)
class Call:
    """A request that the server received."""

    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def prompt(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def message(self) -> str:
        """The text to read or judge, or the task and facts to write from."""
        asked: str = next(each["content"] for each in self.body["messages"] if each["role"] == "user")
        return asked.split("\nThe message:\n", 1)[-1]

    @property
    def purpose(self) -> Literal["read", "opinion", "write"]:
        instructions = self.body["messages"][0]["content"]
        return "read" if '"requests"' in instructions else "opinion" if "JSON" in instructions else "write"

    @property
    def format(self) -> str | None:
        return self.body["response_format"]["type"] if "response_format" in self.body else None


@dataclass(frozen=True)
class Step:
    text: str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    ending: Literal["stop", "length", "stall", "cut", "silent"] = "stop"
    """`cut` drops the connection; `silent` ends the response properly, but with no finish reason."""
    reasoning: str = ""
    tool_call: bool = False
    odd_chunks: bool = False
    usage: tuple[int, int] | None = (100, 20)


def says(text: str) -> Step:
    return Step(text)


def request(
    intent: str,
    text: str = "",
    *,
    continues: bool = False,
    topics: dict[str, str] | None = None,
    **slots: object,
) -> dict[str, Any]:
    """`intent` is `name` or `name.kind`. The slots are those in `language/chat/prompts/read.md`."""
    pairs = [*slots.items(), *(("topic", f"{topic}: {view}") for topic, view in (topics or {}).items())]
    listed = [{"name": name, "value": str(value)} for name, value in pairs]
    return {"intent": intent, "text": text, "continues": continues, "slots": listed}


def reading(*requests: dict[str, Any], language: str = "en", answer: str = "none", warmth: str = "") -> Step:
    form = {"language": language, "requests": requests, "answer": answer, "warmth": warmth}
    return Step(json.dumps(form, ensure_ascii=False))


def opinion(sentiment: str, **topics: str) -> Step:
    listed = [{"topic": topic, "sentiment": view} for topic, view in topics.items()]
    return Step(json.dumps({"sentiment": sentiment, "topics": listed}))


def refuses(status: int, message: str) -> Step:
    """`{key}` in the message is replaced by the caller's key, which providers like to echo."""
    return Step(message, status)


def wrong_key() -> Step:
    return refuses(401, "Incorrect API key provided: {key}")


def rate_limited(retry_after: float | str = 0) -> Step:
    return Step("Rate limit reached", 429, {"Retry-After": str(retry_after)})


def server_error() -> Step:
    return refuses(500, "The server had an error")


def no_json_schema() -> Step:
    return refuses(400, "This response_format type is unavailable now")


def stall(after: str = "") -> Step:
    return Step(after, ending="stall")


def cut(after: str) -> Step:
    return Step(after, ending="cut")


def with_odd_chunks(answer: Step) -> Step:
    """Mixes in chunks whose `choices` are null or empty, or whose `delta` is null or absent."""
    return replace(answer, odd_chunks=True)


def as_tool_call(answer: Step) -> Step:
    """Sends the text as the arguments of a tool call whose index is null."""
    return replace(answer, tool_call=True)


def in_fence(answer: Step) -> Step:
    return replace(answer, text=f"Here is the {{result}}:\n```json\n{answer.text}\n```\nAnything else?")


def after_thinking(answer: Step, thought: str = 'Perhaps {"answer": "yes"}. No. Let me think.') -> Step:
    return replace(answer, text=f"<think>{thought}</think>\n\n{answer.text}")


def with_reasoning(answer: Step, thought: str = "Let me think.") -> Step:
    """From then on the server refuses an assistant message that lacks `reasoning_content`."""
    return replace(answer, reasoning=thought)


class ScriptedProvider:
    def __init__(self, *steps: Step | Callable[[Call], Step], probe: Step | None = None) -> None:
        self.url = ""
        self.requests: list[Call] = []
        self._answer = steps[0] if steps and callable(steps[0]) else None
        self._steps = [step for step in steps if isinstance(step, Step)]
        self._probe = probe or says("OK")
        self._reasons = False
        self._mistakes: list[Exception] = []
        self._connections: set[asyncio.Task[None]] = set()

    @property
    def environment(self) -> dict[str, str]:
        return {"FRONTDESK_MODEL": "scripted", "OPENAI_API_KEY": "sk-scripted", "OPENAI_BASE_URL": self.url}

    def then(self, *steps: Step) -> None:
        self._steps += steps

    async def __aenter__(self) -> Self:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._connections.add(asyncio.create_task(self._serve(reader, writer)))

        self._server = await asyncio.start_server(accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/v1"
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)
        if self._mistakes:
            raise self._mistakes[0]
        assert failure or not self._steps, f"the model was never asked for {self._steps}"

    def _step_for(self, call: Call) -> Step:
        if call.prompt == PROBE:
            return self._probe
        self.requests.append(call)
        said = [message for message in call.body["messages"] if message["role"] == "assistant"]
        if self._reasons and not all("reasoning_content" in message for message in said):
            return refuses(400, "The reasoning_content in the thinking mode must be passed back to the API.")
        try:
            assert self._answer or self._steps, f"the script has no step for {call.message!r}"
            step = self._answer(call) if self._answer and not self._steps else self._steps.pop(0)
        except Exception as mistake:  # The desk would fall back and hide it, so it is raised on leaving.
            self._mistakes.append(mistake)
            return refuses(418, "The script failed")
        self._reasons |= bool(step.reasoning)
        return step

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                start, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                if start.startswith("POST /v1/chat/completions "):
                    step = self._step_for(Call(json.loads(body), headers))
                else:
                    step = refuses(404, "Not found")
                writer.write(b"".join(_response(step, headers.get("authorization", ""))))
                await writer.drain()
                if step.ending == "stall":
                    await reader.read()
        finally:
            writer.close()


def _response(step: Step, key: str) -> Iterator[bytes]:
    if step.ending == "stall" and not step.text:
        return
    headers = {
        "Content-Type": "text/event-stream" if step.status == 200 else "application/json",
        "Transfer-Encoding": "chunked",
        "Connection": "close",
        **step.headers,
    }
    lines = [f"HTTP/1.1 {step.status} Scripted", *(f"{name}: {value}" for name, value in headers.items())]
    yield "\r\n".join([*lines, "", ""]).encode()
    if step.status == 200:
        parts = [
            f"data: {json.dumps({'object': 'chat.completion.chunk'} | each)}\n\n" for each in _chunks(step)
        ]
        parts += ["data: [DONE]\n\n"] if step.ending in ("stop", "length") else []
    else:
        parts = [json.dumps({"error": {"message": step.text.replace("{key}", key)}})]
    for part in parts if step.ending in ("stall", "cut") else [*parts, ""]:
        yield f"{len(part):x}\r\n{part}\r\n".encode()


def _chunks(step: Step) -> Iterator[dict[str, Any]]:
    deltas: list[dict[str, Any]] = [{"role": "assistant"}]
    deltas += [{"content": None, "reasoning_content": piece} for piece in _pieces(step.reasoning)]
    if step.tool_call:
        deltas += [{"tool_calls": [{"index": None, "id": "call-1", "function": {"name": "answer"}}]}]
        deltas += [
            {"tool_calls": [{"index": None, "function": {"arguments": p}}]} for p in _pieces(step.text)
        ]
    else:
        deltas += [{"content": piece} for piece in _pieces(step.text)]
    for delta in deltas:
        if step.odd_chunks:
            yield from ({"choices": odd} for odd in (None, [], [{"index": 0, "delta": None}], [{"index": 0}]))
        yield {"choices": [{"index": 0, "delta": delta}]}
    if step.ending in ("stop", "length"):
        last: dict[str, str] | None = None if step.odd_chunks else {}
        yield {"choices": [{"index": 0, "delta": last, "finish_reason": step.ending}]}
        if step.usage:
            used = {"prompt_tokens": step.usage[0], "completion_tokens": step.usage[1]}
            yield {"choices": None if step.odd_chunks else [], "usage": used}


def _pieces(text: str) -> list[str]:
    """Short enough to split words, numbers and tags."""
    return [text[start : start + 5] for start in range(0, len(text), 5)]
