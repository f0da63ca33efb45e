"""The `rooms` server."""

from frontdesk.mcp_servers.rooms import booking, planning, search
from frontdesk.mcp_servers.rooms.settings import set_rooms
from frontdesk.mcp_servers.rooms.store import BOOKINGS, as_booking
from frontdesk.mcp_servers.server import BuiltIn

__all__ = ["BOOKINGS", "SERVER", "as_booking", "set_rooms"]

SERVER = BuiltIn("rooms", [*search.TOOLS, *booking.TOOLS, *planning.TOOLS])
