"""A whole desk in this process, spoken to over its HTTP interface."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import httpx
import sqlalchemy as sa

from frontdesk.database.tables import metadata
from frontdesk.service.reloading import open_app

STAFF_KEY = "a-staff-key-for-the-tests"
MONDAY_MORNING = datetime(2027, 1, 4, 8, 30, tzinfo=UTC)


class Clock:
    """Stands still, but for a microsecond each time that it is read."""

    def __init__(self, now=MONDAY_MORNING):
        self.now = now

    def __call__(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def advance(self, **length):
        self.now += timedelta(**length)


class Person:
    """Someone with a credential, or with none, who stays on one thread."""

    def __init__(self, desk, credential=None):
        self.desk, self.thread_id = desk, None
        self.headers = {"Authorization": f"Bearer {credential}"} if credential else {}

    async def request(self, method, path, headers=None, **options):
        return await self.desk.http.request(method, path, headers=self.headers | (headers or {}), **options)

    async def get(self, path, **params):
        return answer(await self.request("GET", path, params=params))

    async def post(self, path, **body):
        return await self.request("POST", path, json=body)

    async def say(self, message):
        turn = answer(await self.post("/chat", message=message, thread_id=self.thread_id, stream=False))
        self.thread_id = turn["thread_id"]
        return turn

    async def decide(self, turn, decision, **more):
        """Decides the turn's newest approval, and returns the response whatever its status."""
        body = {"approval_id": turn["approvals"][0]["id"], "decision": decision, "stream": False, **more}
        return await self.post(f"/threads/{turn['thread_id']}/resume", **body)

    async def approve(self, turn):
        return answer(await self.decide(turn, "approve"))

    async def reject(self, turn, **more):
        return answer(await self.decide(turn, "reject", **more))

    async def edit(self, turn, **args):
        return answer(await self.decide(turn, "edit", args=args))

    async def thread(self):
        """Once no turn is running on it."""
        async with asyncio.timeout(60):
            while (thread := await self.get(f"/threads/{self.thread_id}"))["status"] == "running":
                await asyncio.sleep(0.02)
        return thread


class Desk(Person):
    """`desk.say(…)` is a visitor with no token; `desk.staff` and the rest are other people."""

    def __init__(self, folder, clock, readers):
        super().__init__(self)
        self.folder, self.clock, self._readers = folder, clock, readers
        self.staff = Person(self, STAFF_KEY)

    @property
    def service(self):
        """A change of settings brings a new one."""
        return self.app.state.service

    async def start(self):
        ready, self._stop = asyncio.Event(), asyncio.Event()
        self._serving = asyncio.create_task(self._serve(ready))
        waiting = asyncio.create_task(ready.wait())
        await asyncio.wait([self._serving, waiting], return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        if self._serving.done():
            self._serving.result()

    async def stop(self):
        self._stop.set()
        await self._serving

    async def restart(self):
        await self.stop()
        await self.start()

    def visitor(self):
        return Person(self)

    async def visitor_with_token(self):
        return Person(self, answer(await self.post("/visitors"))["token"])

    def customer(self, customer_id):
        return Person(self, self.service.credentials.for_customer(customer_id, timedelta(days=30)).token)

    async def rows(self, table, **equal):
        """What the database holds, in the order of its key."""
        stored = metadata.tables[table]
        query = sa.select(stored).filter_by(**equal).order_by(*stored.primary_key)
        return await self.database.read(
            lambda connection: [row._asdict() for row in connection.execute(query)]
        )

    async def bookings(self):
        """Each confirmed booking as `room-1 01-05 09:00-10:30`."""
        local, rows = (
            self.service.desk.services.business.local,
            await self.rows("bookings", status="confirmed"),
        )
        return sorted(
            f"{row['room_id']} {local(row['starts_at']):%m-%d %H:%M}-{local(row['ends_at']):%H:%M}"
            for row in rows
        )

    async def new_rows(self, table):
        """The feedback or tickets that the sample did not bring."""
        return [row for row in await self.rows(table) if row["created_at"] >= MONDAY_MORNING]

    async def _serve(self, ready):
        async with open_app(self.folder, self.clock, self._readers) as live:
            self.database, self.app = live.service.desk.services.database, live.app
            transport = httpx.ASGITransport(self.app)
            async with httpx.AsyncClient(transport=transport, base_url="http://desk") as self.http:
                ready.set()
                await self._stop.wait()


@asynccontextmanager
async def running(desk):
    await desk.start()
    try:
        yield desk
    finally:
        await desk.stop()


def answer(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json()


def events_in(text):
    """The events of a stream, as `{id, event, data}`."""
    blocks = [
        dict(line.split(": ", 1) for line in block.split("\n")) for block in text.split("\n\n") if block
    ]
    return [
        {**block, "id": int(block["id"]), "data": json.loads(block["data"])}
        for block in blocks
        if "id" in block
    ]
