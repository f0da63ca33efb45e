"""The `rooms` server."""

from mcp_servers.rooms import booking, planning, search
from mcp_servers.rooms.store import BOOKINGS, as_booking, set_rooms
from mcp_servers.server import BuiltIn

__all__ = ["BOOKINGS", "SERVER", "as_booking", "set_rooms"]

SERVER = BuiltIn("rooms", [*search.TOOLS, *booking.TOOLS, *planning.TOOLS])
