"""The two jobs, as each contender's API takes them. Every reply is checked."""

import itertools
from datetime import date, timedelta
from typing import Any, Protocol

import httpx

STAFF_KEY = "the-staff-key-of-the-benchmark"
LOOK_UP = "Show customer 2's history"
_NAME = "Bob Martinez"
_DAYS_AHEAD, _QUARTERS = 3600, 14 * 4


def booking_in(days: int, quarter: int = 8) -> str:
    start, end = (f"{8 + each // 4:02}:{each % 4 * 15:02}" for each in (quarter, quarter + 1))
    return f"Book a room on {date.today() + timedelta(days=days)} from {start} to {end}"


class Client(Protocol):
    async def look_up(self, thread_id: str | None = None) -> str:
        """One turn. Returns its thread."""

    async def book(self) -> None:
        """Two turns: the request, and the approval."""


class _Base:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http, self.booked = http, 0
        self._slots = itertools.count()

    def _booking(self) -> str:
        """Each for a quarter of an hour of its own."""
        quarter, days = divmod(next(self._slots), _DAYS_AHEAD)
        assert quarter < _QUARTERS, "every slot is taken"
        return booking_in(2 + days, quarter)

    async def _post(self, path: str, **body: Any) -> Any:
        response = await self.http.post(path, json=body)
        assert response.is_success, f"{path}: {response.status_code} {response.text[:500]}"
        return response.json()


class Frontdesk(_Base):
    async def look_up(self, thread_id: str | None = None) -> str:
        turn = await self._post("/chat", message=LOOK_UP, thread_id=thread_id, stream=False)
        assert _NAME in turn["reply"], turn
        return str(turn["thread_id"])

    async def say(self, message: str) -> Any:
        return await self._post("/chat", message=message, stream=False)

    async def propose(self) -> Any:
        turn = await self.say(self._booking())
        assert turn["status"] == "needs_approval", turn
        return turn

    async def book(self) -> None:
        turn = await self.propose()
        decision = {"approval_id": turn["approvals"][0]["id"], "decision": "approve", "stream": False}
        turn = await self._post(f"/threads/{turn['thread_id']}/resume", **decision)
        assert turn["tool_calls"][0]["result"]["booking_id"] in turn["reply"], turn
        self.booked += 1


class Tutorial(_Base):
    async def look_up(self, thread_id: str | None = None) -> str:
        turn = await self._post("/chat", message=LOOK_UP, thread_id=thread_id)
        assert _NAME in turn["reply"], turn
        return str(turn["thread_id"])

    async def book(self) -> None:
        turn = await self._post("/chat", message=self._booking())
        assert turn["paused"], turn
        turn = await self._post("/chat", thread_id=turn["thread_id"])
        assert "is booked" in turn["reply"], turn
        self.booked += 1


class AgentServer(_Base):
    """`langgraph dev` and Aegra."""

    root, assistant = "", "agent"

    async def look_up(self, thread_id: str | None = None) -> str:
        thread_id = thread_id or await self._new_thread()
        state = await self._run(thread_id, input={"messages": [{"role": "user", "content": LOOK_UP}]})
        assert _NAME in state["messages"][-1]["content"], state
        return thread_id

    async def book(self) -> None:
        thread_id = await self._new_thread()
        state = await self._run(thread_id, input={"messages": [{"role": "user", "content": self._booking()}]})
        assert self._proposed(state) == "book_meeting_room", state
        state = await self._run(thread_id, command={"resume": {"decisions": [{"type": "approve"}]}})
        assert "BK-" in state["messages"][-1]["content"], state
        self.booked += 1

    def _proposed(self, state: Any) -> str:
        return str(state["messages"][-1]["tool_calls"][0]["name"])

    async def _new_thread(self) -> str:
        return str((await self._post(f"{self.root}/threads"))["thread_id"])

    async def _run(self, thread_id: str, **body: Any) -> Any:
        path = f"{self.root}/threads/{thread_id}/runs/wait"
        state = await self._post(path, assistant_id=self.assistant, durability="exit", **body)
        assert "messages" in state, state
        return state


class FrontdeskByProtocol(AgentServer):
    """The very requests that Aegra gets."""

    root, assistant = "/langgraph", "frontdesk"

    def _proposed(self, state: Any) -> str:
        return str(state["__interrupt__"][0]["value"]["action_requests"][0]["name"])
