"""Each room's calendar, at an address that staff can subscribe to."""

import hmac
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from frontdesk.api.context import COUNTED, Anyone, Parts, Staff
from frontdesk.api.problems import documented, result_of
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Missing

router = APIRouter(prefix="/room-calendars", tags=["Room calendars"])


class CalendarResponse(Response):
    media_type = "text/calendar"


@router.get("", responses=documented(403))
async def calendar_addresses(staff: Staff, service: Parts) -> dict[str, str]:
    """Staff: by room, its calendar's path. Each is the caller's own, and stops when their key is revoked."""
    paths = {}
    for room in service.desk.services.business.rooms:
        key = (await service.credentials.calendar_keys(room.id))[staff.id]
        paths[room.id] = f"/room-calendars/{quote(room.id)}?key={key}"
    return paths


@router.get(
    "/{room_id}", response_class=CalendarResponse, responses=documented(404, 429), dependencies=[COUNTED]
)
async def room_calendar(
    room_id: str,
    caller: Anyone,
    service: Parts,
    key: Annotated[str, Query(description="In the address, since a calendar program sends no header.")] = "",
) -> CalendarResponse:
    """The room's bookings and blocks, from 30 days ago on."""
    keys = await service.credentials.calendar_keys(room_id)
    sent = key.encode(errors="replace")
    name = next((name for name, own in keys.items() if hmac.compare_digest(own.encode(), sent)), None)
    if name is None:
        raise Missing("That address opens no calendar. Copy it again from the console.", "unknown_calendar")
    call = call_to("rooms.room_calendar", room_id=room_id)
    found = result_of(await service.desk.services.gate.call(call, Caller(role="staff", id=name)))
    return CalendarResponse(found["ics"], headers={"Cache-Control": "no-store"})
