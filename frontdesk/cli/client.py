"""Talks to a desk, in this process or over HTTP, in the same events."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, Protocol
from urllib.parse import quote

import httpx

from frontdesk.checkpoints.records import Event
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Refusal, SetupError

if TYPE_CHECKING:
    from frontdesk.graph.desk import Desk

Choice = Literal["approve", "reject"]


class Client(Protocol):
    is_staff: bool

    def say(self, message: str, thread_id: str | None) -> AsyncIterator[Event]: ...

    def decide(self, thread_id: str, approval_id: str, decision: Choice) -> AsyncIterator[Event]: ...

    async def thread(self, thread_id: str) -> dict[str, Any]: ...

    async def trace(self, thread_id: str) -> dict[str, Any]:
        """Of the newest turn."""


class InProcess:
    def __init__(self, desk: "Desk", caller: Caller) -> None:
        self._desk, self._caller, self.is_staff = desk, caller, caller.is_staff

    async def say(self, message: str, thread_id: str | None) -> AsyncIterator[Event]:
        async for event in self._desk.feed.of_turn(await self._desk.say(self._caller, message, thread_id)):
            yield event

    async def decide(self, thread_id: str, approval_id: str, decision: Choice) -> AsyncIterator[Event]:
        receipt = await self._desk.decide(self._caller, thread_id, approval_id, decision)
        async for event in self._desk.feed.of_turn(receipt):
            yield event

    async def thread(self, thread_id: str) -> dict[str, Any]:
        return (await self._desk.thread(self._caller, thread_id)).model_dump(mode="json")

    async def trace(self, thread_id: str) -> dict[str, Any]:
        return (await self._desk.trace(self._caller, thread_id, 1)).model_dump(mode="json")


class OverHttp:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http, self.is_staff = http, False

    async def connect(self) -> None:
        try:
            (await self._http.get("/health")).raise_for_status()
            asked = await self._http.get("/tools")
        except httpx.HTTPError as error:
            raise SetupError(
                f"No desk answers at {self._http.base_url} ({type(error).__name__}). "
                "Start one with `frontdesk serve`, or check --url."
            ) from None
        if asked.status_code == 401 and "authorization" in self._http.headers:
            raise _refusal(asked)
        self.is_staff = asked.is_success

    def say(self, message: str, thread_id: str | None) -> AsyncIterator[Event]:
        return self._events("/chat", {"message": message, "thread_id": thread_id})

    def decide(self, thread_id: str, approval_id: str, decision: Choice) -> AsyncIterator[Event]:
        return self._events(
            f"/threads/{thread_id}/resume", {"approval_id": approval_id, "decision": decision}
        )

    async def thread(self, thread_id: str) -> dict[str, Any]:
        return await self._get(f"/threads/{quote(thread_id, safe='')}")

    async def trace(self, thread_id: str) -> dict[str, Any]:
        return await self._get(f"/threads/{thread_id}/trace?turns=1")

    async def _get(self, path: str) -> dict[str, Any]:
        with self._connection():
            response = await self._http.get(path)
        if response.is_error:
            raise _refusal(response)
        return dict(response.json())

    async def _events(self, path: str, body: dict[str, Any]) -> AsyncIterator[Event]:
        with self._connection():
            async with self._http.stream("POST", path, json=body) as response:
                if response.is_error:
                    await response.aread()
                    raise _refusal(response)
                fields: dict[str, str] = {}
                async for line in response.aiter_lines():
                    name, _, value = line.partition(": ")
                    fields[name] = value
                    if not line and "data" in fields:
                        yield Event(
                            id=int(fields["id"]), kind=fields["event"], data=json.loads(fields.pop("data"))
                        )

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPError as error:
            raise SetupError(
                f"Lost the connection to {self._http.base_url} ({type(error).__name__}). Go on with --thread."
            ) from None


def _refusal(response: httpx.Response) -> Refusal:
    if "problem+json" not in response.headers.get("content-type", ""):
        return Refusal(f"The service answered {response.status_code}.")
    problem = response.json()
    return Refusal(problem["detail"], problem.get("code", ""))
