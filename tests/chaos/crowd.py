"""People who give feedback, open tickets and book rooms while the service keeps dying under them."""

import asyncio
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import httpx

from tests.chaos import model
from tests.chaos.ledger import Ledger
from tests.chaos.reading import arriving, reply_in

_ENDINGS = ["approve", "approve", "yes", "yes", "edit", "reject", "no", "leave pending"]
_GIVES_UP = 0.25


class Crowd:
    """Nobody sends a message again once it is acknowledged, so recovery gets no help from them."""

    def __init__(self, replicas, chance):
        self.ledger, self.answers, self.broken_streams, self.leaving = Ledger(), 0, 0, False
        self._replicas, self._chance = replicas, chance
        self._first_day = datetime.now(UTC).replace(hour=8, minute=0) + timedelta(days=2)

    async def person(self):
        while not self.leaving:
            await self._chance.choice([self._feedback, self._ticket, self._ticket, self._booking])()

    async def _feedback(self):
        errand = self.ledger.open()
        await self._send(errand, "/chat", {"message": model.feedback(errand.mark)}, allows=True)

    async def _ticket(self):
        errand = self.ledger.open()
        await self._ask_and_decide(errand, model.problem(errand.mark), {"priority_level": "low"})

    async def _booking(self):
        errand = self.ledger.open()
        # A time of its own, so that a refusal can only come from its own repeat.
        slot, room = divmod(len(self.ledger.errands), 3)
        start = self._first_day + timedelta(days=slot // 13, hours=slot % 13)
        message = model.booking(errand.mark, room + 1, start, start + timedelta(hours=1))
        await self._ask_and_decide(errand, message, {"people": 2})

    async def _ask_and_decide(self, errand, message, edits):
        turn, ending = await self._send(errand, "/chat", {"message": message}), self._chance.choice(_ENDINGS)
        if turn is None or ending == "leave pending":
            return
        assert turn["status"] == "needs_approval", turn
        if ending in ("yes", "no"):
            path, body = "/chat", {"message": ending, "thread_id": turn["thread_id"]}
        else:
            path = f"/threads/{turn['thread_id']}/resume"
            body = {"approval_id": turn["approvals"][0]["id"], "decision": ending}
        if ending == "edit":
            body["args"] = errand.edits = edits
        await self._send(errand, path, body, allows=ending in ("approve", "yes", "edit"))

    async def _send(self, errand, path, body, allows=False):
        """The turn's result, or None if the person walked away."""
        errand.allowed |= allows
        seen, key = [], {"Idempotency-Key": str(uuid.uuid4())}
        while not seen:
            if await self._read(seen, "POST", path, json=body, headers=key) and not seen and self._gives_up():
                return None
        ids = seen[0]["data"]
        errand.turns.append(ids["turn_id"])
        errand.owed |= allows
        if not _has_ended(seen) and self._gives_up():
            return None
        while not _has_ended(seen):
            if self.leaving:
                return None
            last = {"Last-Event-ID": str(seen[-1]["id"])}
            await self._read(seen, "GET", f"/threads/{ids['thread_id']}/events?follow=false", headers=last)
        numbers, result = [event["id"] for event in seen], seen[-1]["data"]
        in_order = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        self.broken_streams += not in_order or reply_in(seen) != result["reply"]
        self.answers += 1
        return result

    async def _read(self, seen, method, path, **options):
        """Adds what arrives to `seen`. False if no service took the connection."""
        with suppress(httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
            try:
                async with self._chance.choice(self._replicas).http.stream(
                    method, path, **options
                ) as response:
                    async for event in arriving(response):
                        seen.append(event)
            except httpx.ConnectError:
                await asyncio.sleep(self._chance.uniform(0.02, 0.3))
                return False
        return True

    def _gives_up(self):
        return self._chance.random() < _GIVES_UP


def _has_ended(seen):
    return seen[-1]["event"] in ("done", "error")
