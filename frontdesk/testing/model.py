"""An OpenAI-compatible server on loopback that answers from a script."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from frontdesk.testing.responses import response
from frontdesk.testing.steps import Call, Step, refuses, says
from frontdesk.understanding.chat.prompt import PROBE


class ScriptedModel:
    """Each call takes the next step. Leaving the block fails if a step went unused, or a call found none.

    One function from `Call` to `Step`, in place of the steps, answers any number of calls. A bare yes or
    no takes no step, nor does the check at start-up, which `probe` answers.
    """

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
                call = Call(json.loads(body or "{}"), headers)
                is_chat = start.startswith("POST /v1/chat/completions ")
                step = self._step_for(call) if is_chat else refuses(404, "Not found")
                writer.write(b"".join(response(step, call)))
                await writer.drain()
                if step.ending == "stall":
                    await reader.read()
        finally:
            writer.close()
