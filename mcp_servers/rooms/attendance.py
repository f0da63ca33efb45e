"""On the day: who is late, who came and who did not."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from frontdesk.database.outbox import dismiss_alerts
from frontdesk.domain.errors import Conflict
from frontdesk.domain.records.rooms import Attendance, Booking
from frontdesk.mcp_servers.arguments import Name
from frontdesk.mcp_servers.rooms.notices import alert
from frontdesk.mcp_servers.rooms.store import as_booking, changed, find_booking, standing
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work


def report_late(work: Work, booking_id: Name, minutes: Annotated[int, Field(ge=0, le=1440)] = 0) -> Booking:
    """Tells staff that the guest is running late. The booking keeps its time."""
    before = standing(work, booking_id)
    booking = as_booking(work, changed(work, before.id, late_minutes=minutes or before.late_minutes or 0))
    if booking.late_minutes != before.late_minutes:
        dismiss_alerts(work.connection, work.now, kind="booking_late", booking_id=before.id)
        alert(work, "booking_late", booking, minutes=minutes or None)
    return booking


def mark_attendance(work: Work, booking_id: Name, attendance: Attendance) -> Booking:
    """Records that the guest has arrived or did not come; `expected` takes that back. The booking stays."""
    work.require_staff()
    booking = find_booking(work, booking_id)
    if booking.status != "confirmed":
        raise Conflict(f"Booking {booking.id} is cancelled.", "booking_over")
    if attendance == "no_show" and work.now < booking.starts_at:
        raise Conflict(f"Booking {booking.id} has not started yet.", "not_started")
    if attendance == "arrived" and work.now < booking.starts_at - timedelta(hours=12):
        raise Conflict(f"Booking {booking.id} is not due yet.", "not_due")
    dismiss_alerts(work.connection, work.now, kind="booking_late", booking_id=booking.id)
    return as_booking(work, changed(work, booking.id, attendance=attendance))


TOOLS = [Tool(report_late, writes=True), Tool(mark_attendance, writes=True)]
