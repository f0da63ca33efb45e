"""The `rooms` server."""

from frontdesk.mcp_servers.rooms import (
    attendance,
    booking,
    calendars,
    figures,
    links,
    notices,
    planning,
    search,
)
from frontdesk.mcp_servers.rooms.settings import set_rooms
from frontdesk.mcp_servers.rooms.store import BOOKINGS, as_booking
from frontdesk.mcp_servers.server import BuiltIn

__all__ = ["BOOKINGS", "SERVER", "as_booking", "set_rooms"]

_PARTS = (search, booking, links, attendance, planning, figures, calendars, notices)
SERVER = BuiltIn("rooms", [tool for part in _PARTS for tool in part.TOOLS])
