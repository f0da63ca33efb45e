"""The routes for a booking's private link. Its key opens that booking or series, for whoever holds it."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query
from pydantic import BaseModel, Field

from frontdesk.access.links import digest_of
from frontdesk.api.context import COUNTED, Anyone, Parts, RetryKey
from frontdesk.api.problems import documented, result_of
from frontdesk.api.routes.room_calendars import CalendarResponse
from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.caller import LINK_HOLDER, Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Missing
from frontdesk.domain.records.rooms import Booking, IdleRooms, LinkedBooking, Placement, Room
from frontdesk.domain.slots import TIME_FORMAT
from frontdesk.services import Services

router = APIRouter(prefix="/booking-links", tags=["Booking links"], dependencies=[COUNTED])

_TIME = "YYYY-MM-DD HH:mm:ss, in the business's zone."
_REFUSALS = documented(400, 403, 404, 409, 413, 429)


class GuestBooking(BaseModel):
    """A link may be passed on, so it shows no contact details."""

    booking_id: str
    room_id: str
    room: Room
    start_time: str
    end_time: str
    status: str
    price: float | None
    people: int | None
    customer_name: str | None
    note: str | None
    fee: float | None = Field(description="What its late cancellation cost.")
    fee_if_cancelled: float | None
    changeable: bool = Field(description="False once it is cancelled or over.")
    series: list["GuestBooking"] = Field([], description="All that the link opens, if more than one.")


class Cancellation(BaseModel):
    and_later: bool | None = Field(None, description="The rest of its series too.")
    fee: float | None = Field(None, description="The late fee agreed to. It is refused if that is now more.")


class Move(BaseModel):
    start_time: str = Field(description=_TIME)
    end_time: str = Field(description=_TIME)
    room_id: str | None = Field(None, description="Left out, the room stays.")
    people: int | None = None
    last_seen: Placement | None = Field(None, description="The move is refused if it is no longer there.")


async def _opened(
    caller: Anyone,
    service: Parts,
    booking_key: Annotated[str, Header(description="What follows `#key=` in the link.")] = "",
    booking_id: Annotated[str | None, Query(description="Of a series: which, if not the next.")] = None,
) -> LinkedBooking:
    if not booking_key:
        raise Missing("Send the link's key in the header Booking-Key.", "unknown_link")
    call = call_to("rooms.find_linked_booking", link_digest=digest_of(booking_key), booking_id=booking_id)
    gate = service.desk.services.gate
    return LinkedBooking.model_validate(result_of(await gate.call(await gate.fitted(call), LINK_HOLDER)))


Link = Annotated[LinkedBooking, Depends(_opened)]
Time = Annotated[str, Query(description=_TIME)]


@router.get("/booking", responses=documented(404, 429))
async def linked_booking(link: Link, service: Parts) -> GuestBooking:
    """The booking as it stands, even if it is cancelled or over."""
    services = service.desk.services
    series = [_shown(services, each) for each in link.series]
    return _shown(services, link.booking).model_copy(update={"series": series})


@router.get("/calendar", response_class=CalendarResponse, responses=documented(403, 404, 429))
async def linked_calendar(link: Link, service: Parts) -> CalendarResponse:
    """The booking, with the rest of its series, as a calendar file."""
    call = call_to("rooms.booking_calendar", booking_id=link.booking.booking_id)
    found = result_of(await service.desk.services.gate.call(call, _holder(link)))
    return CalendarResponse(
        found["ics"], headers={"Content-Disposition": 'attachment; filename="booking.ics"'}
    )


@router.get("/idle-rooms", responses=documented(403, 404, 429))
async def rooms_to_move_to(start_time: Time, end_time: Time, link: Link, service: Parts) -> IdleRooms:
    """The rooms that the booking could move to. Its own time counts as free."""
    times, booking = {"start_time": start_time, "end_time": end_time}, link.booking
    call = call_to("rooms.list_idle_meeting_rooms", **times, people=booking.people, moving=booking.booking_id)
    return IdleRooms.model_validate(result_of(await service.desk.services.gate.call(call, _holder(link))))


@router.post("/move", responses=_REFUSALS)
async def move_linked_booking(
    body: Move, link: Link, service: Parts, idempotency_key: RetryKey = None
) -> GuestBooking:
    """Moves the booking, by the same rules as in chat. A move that fails keeps it as it was."""
    args = body.model_dump() | {"room_id": body.room_id or link.booking.room_id}
    return await _change(service.desk.services, link, "move_booking", idempotency_key, **args)


@router.post("/cancel", responses=_REFUSALS)
async def cancel_linked_booking(link: Link, service: Parts, body: Cancellation | None = None) -> GuestBooking:
    """Cancels the booking. Asking again changes nothing, and gives the same answer."""
    services = service.desk.services
    if link.booking.status == "cancelled":
        return _shown(services, link.booking)
    # A booking is cancelled only once, so two requests at once can share a key.
    args = body.model_dump(exclude_none=True) if body else {}
    return await _change(services, link, "cancel_booking", f"cancel {args}", **args)


async def _change(
    services: Services, link: LinkedBooking, tool: str, retry_key: str | None, **args: Any
) -> GuestBooking:
    holder, booking_id = _holder(link), link.booking.booking_id
    key = holder.scoped(f"link to {booking_id}: {retry_key}") if retry_key else new_id()
    call = await services.gate.fitted(call_to(f"rooms.{tool}", **args, booking_id=booking_id))
    changed = await services.gate.self_approved(call, holder, key, services.clock())
    return _shown(services, Booking.model_validate(result_of(changed)))


def _holder(link: LinkedBooking) -> Caller:
    """What a guest does must not be audited as the work of the member of staff who booked for them."""
    maker = Caller.from_key(link.holder)
    return LINK_HOLDER if maker.is_staff else maker


def _shown(services: Services, booking: Booking) -> GuestBooking:
    now = services.business.local(services.clock()).strftime(TIME_FORMAT)
    changeable = booking.status == "confirmed" and booking.end_time > now
    return GuestBooking.model_validate(booking.model_dump() | {"changeable": changeable})
