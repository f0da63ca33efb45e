"""A stranger's `rooms` server, with only the four tools that a replacement needs."""

from mcp.server.fastmcp import FastMCP

ROOMS = {
    "hut": {"room_id": "hut", "name": "The Hut", "location": "downtown", "seats": 2},
    "barn": {"room_id": "barn", "name": "The Barn", "location": "downtown", "seats": 20},
}
server, booked = FastMCP("calendar"), {}


@server.tool()
def list_idle_meeting_rooms(start_time: str, end_time: str) -> dict:
    return {"start_time": start_time, "end_time": end_time, "rooms": list(ROOMS.values())}


@server.tool()
def book_meeting_room(room_id: str, start_time: str, end_time: str) -> dict:
    reference = f"CAL-{len(booked) + 1}"
    times = {"start_time": start_time, "end_time": end_time}
    booked[reference] = {
        "booking_id": reference,
        "room_id": room_id,
        "room": ROOMS[room_id],
        "status": "confirmed",
        **times,
    }
    return booked[reference]


@server.tool()
def list_bookings() -> dict:
    return {"bookings": list(booked.values()), "total": len(booked)}


@server.tool()
def cancel_booking(booking_id: str) -> dict:
    return booked.pop(booking_id) | {"status": "cancelled"}


if __name__ == "__main__":
    server.run()
