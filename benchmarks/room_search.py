"""What a room search costs as bookings pile up: `python -m benchmarks.room_search`."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import call_to
from frontdesk.domain.clock import system_clock
from frontdesk.sample.seed import throw_away_sample
from frontdesk.service.assembly import open_service
from frontdesk.settings import Settings

_SIZES = (5_000, 50_000)
_SEARCHES = 1_000
_HOURS, _ROOMS = 12, 3


def _fill(connection: sa.Connection, count: int, morning: datetime) -> None:
    """All still to come, which is the worst case. Each day's last two hours stay free."""
    rows = []
    for number in range(count):
        day, hour = divmod(number // _ROOMS, _HOURS)
        start = morning + timedelta(days=day, hours=hour)
        stay = {
            "room_id": f"room-{number % _ROOMS + 1}",
            "starts_at": start,
            "ends_at": start + timedelta(hours=1),
        }
        rows.append(
            stay | {"id": f"BK-{number}", "status": "confirmed", "made_by": OWNER.key, "created_at": morning}
        )
    connection.execute(bookings.insert(), rows)


async def room_search() -> str:
    found = []
    morning = (system_clock() + timedelta(days=1)).replace(hour=8, minute=0, second=0, microsecond=0)
    async with AsyncExitStack() as stack:
        gates = []
        for size in _SIZES:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            folder = throw_away_sample(Settings(timezone="UTC"), scratch, system_clock())
            services = (await stack.enter_async_context(open_service(folder, system_clock))).desk.services
            await services.database.write(_fill, size, morning)
            gates.append(services.gate)
        for name, hour, free in (("a free hour", 12, _ROOMS), ("a full hour", 3, 0)):
            spent: list[list[float]] = [[] for _ in gates]
            for number in range(_SEARCHES):
                start = morning.replace(tzinfo=None) + timedelta(days=number % 100, hours=hour)
                times = {"start_time": str(start), "end_time": str(start + timedelta(hours=1))}
                for gate, own in zip(gates, spent, strict=True):
                    began = time.process_time()
                    outcome = await gate.call(call_to("rooms.list_idle_meeting_rooms", **times), OWNER)
                    own.append(time.process_time() - began)
                    assert len(outcome.result["rooms"]) == free, outcome
            few, many = (1000 * statistics.median(each) for each in spent)
            found.append(f"{name} takes {many / few:.2f} times as long ({many:.2f} and {few:.2f} ms)")
    return "; ".join(found)


if __name__ == "__main__":
    print(asyncio.run(room_search()))
