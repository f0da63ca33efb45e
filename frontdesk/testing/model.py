"""An OpenAI-compatible server on loopback that answers from a script."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any, Self

from frontdesk.testing.responses import response
from frontdesk.testing.steps import Call, Step, reading, refuses, request
from frontdesk.understanding.chat.provider import PROBE

_LEGAL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class ScriptedModel:
    """Each call takes the next step. Leaving the block fails if a step went unused, or a call found none.

    One function from `Call` to `Step`, in place of the steps, answers any number of calls. A bare yes or
    no takes no step, nor does the check at start-up, which `probe` answers. A request that a real provider
    would refuse, such as one with a tool call that has no result, is refused and fails the block too.
    """

    def __init__(self, *steps: Step | Callable[[Call], Step], probe: Step | None = None) -> None:
        self.url = ""
        self.requests: list[Call] = []
        self._answer = steps[0] if steps and callable(steps[0]) else None
        self._steps = [step for step in steps if isinstance(step, Step)]
        self.probe = probe or reading(request("report", status="ready"))
        self._reasons = False
        self._numbers = count(1)
        self._signatures: dict[str | None, str] = {}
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
            return self._sent(self.probe)
        self.requests.append(call)
        said = [message for message in call.body["messages"] if message["role"] == "assistant"]
        if self._reasons and not all(message.get("reasoning_content") for message in said):
            return refuses(400, "The reasoning_content in the thinking mode must be passed back to the API.")
        try:
            self._validate(call)
            assert self._answer or self._steps, f"the script has no step for {call.message!r}"
            step = self._answer(call) if self._answer and not self._steps else self._steps.pop(0)
        except Exception as mistake:  # The desk would fall back and hide it, so it is raised on leaving.
            self._mistakes.append(mistake)
            return refuses(400, "The request is invalid, or the script failed")
        return self._sent(step)

    def _sent(self, step: Step) -> Step:
        calls = [replace(c, id=f"call_{next(self._numbers)}") if c.id is None else c for c in step.calls]
        self._reasons |= bool(step.reasoning)
        self._signatures |= {each.id: each.signature for each in calls if each.signature}
        return replace(step, calls=tuple(calls))

    def _validate(self, call: Call) -> None:
        assert len(set(call.tools)) == len(call.tools), f"a tool is offered twice: {call.tools}"
        for name in call.tools:
            assert _LEGAL_NAME.fullmatch(name), f"illegal tool name {name!r}"
        waiting: list[str] = []
        for message in call.body["messages"]:
            if message["role"] == "tool":
                assert message["tool_call_id"] in waiting, f"a result answers no tool call: {message}"
                waiting.remove(message["tool_call_id"])
                continue
            assert not waiting, f"tool calls have no result: {waiting}"
            for made in message.get("tool_calls", ()):
                self._validate_made(made)
                assert made["id"] not in ("", *waiting), f"a tool call has no id of its own: {made}"
                waiting.append(made["id"])
        assert not waiting, f"tool calls have no result: {waiting}"

    def _validate_made(self, made: dict[str, Any]) -> None:
        assert _LEGAL_NAME.fullmatch(made["function"]["name"]), f"illegal tool name in {made}"
        assert isinstance(json.loads(made["function"]["arguments"]), dict), f"no JSON object in {made}"
        signature = made.get("extra_content", {}).get("google", {}).get("thought_signature")
        assert signature == self._signatures.get(made["id"], signature), f"no thought signature in {made}"

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                start, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                method, target, _ = start.split()
                call = Call(json.loads(body or "{}"), headers, target)
                is_chat = (method, target.partition("?")[0]) == ("POST", "/v1/chat/completions")
                step = self._step_for(call) if is_chat else refuses(404, "Not found")
                writer.write(b"".join(response(step, call)))
                await writer.drain()
                if step.ending == "stall":
                    await reader.read()
        finally:
            writer.close()
