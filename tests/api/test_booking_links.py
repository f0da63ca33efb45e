"""A booking's private link, and staff's blocks."""

import asyncio
import re

import pytest
import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings
from tests.desk import Person, answer
from tests.workflows.happenings import settled


def at(start, end):
    return {"start_time": f"2027-01-05 {start:02}:00:00", "end_time": f"2027-01-05 {end:02}:00:00"}


async def guest_of(desk, message):
    """Someone on another device, who has only the link."""
    visitor, guest = desk.visitor(), Person(desk)
    reply = (await visitor.approve(await visitor.say(message)))["reply"]
    guest.headers = {"Booking-Key": re.search(r"/booking#key=(\S+)", reply)[1]}
    return guest


async def test_the_link_shows_moves_and_cancels_that_booking_alone(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    guest = await guest_of(desk, "Book Room 1 tomorrow from 9 to 10, I'm Ann, ann@example.org")
    await guest_of(desk, "Book Room 1 tomorrow from 14 to 15")
    key = guest.headers["Booking-Key"]
    assert f"/booking#key={key}" in (await mailbox.wait_for("ann@example.org")).text
    assert key not in str(await desk.rows("bookings"))
    shown = await guest.get("/booking-links/booking")
    assert shown.items() >= (at(9, 10) | {"changeable": True}).items() and "ann@" not in str(shown)
    for headers in ({}, {"Booking-Key": key[:-1]}):
        assert (await desk.request("POST", "/booking-links/cancel", headers)).status_code == 404

    before = await desk.bookings()
    for times, code in ((at(14, 16), "room_taken"), (at(21, 23), "closed")):
        assert (await guest.post("/booking-links/move", **times)).json()["code"] == code
    assert await desk.bookings() == before
    assert len((await guest.get("/booking-links/idle-rooms", **at(9, 11)))["rooms"]) == 3

    retry = {"Idempotency-Key": "the-first-move-of-two"}
    answer(await guest.request("POST", "/booking-links/move", retry, json=at(10, 11)))
    answer(await guest.post("/booking-links/move", **at(11, 12), room_id="room-2"))
    await guest.request("POST", "/booking-links/move", retry, json=at(10, 11))
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00", "room-2 01-05 11:00-12:00"]

    for response in await asyncio.gather(*(guest.post("/booking-links/cancel") for _ in range(3))):
        assert answer(response)["status"] == "cancelled"
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00"]
    assert (await guest.post("/booking-links/move", **at(9, 10))).json()["code"] == "booking_over"
    alerted = [each["kind"] for each in await desk.rows("alerts", booking_id=shown["booking_id"])]
    assert alerted == ["booking_made", "booking_moved", "booking_moved", "booking_cancelled"]
    assert len(await desk.rows("audit", tool="cancel_booking")) == 1


async def test_the_link_cannot_do_what_the_owner_keeps_for_staff(open_desk):
    desk = await open_desk('[policies.rooms]\ncancel_booking = "staff"')
    guest = await guest_of(desk, "帮我订明天上午9点到10点的会议室")
    assert (await guest.post("/booking-links/cancel")).json()["code"] == "needs_staff"
    assert len(await desk.bookings()) == 1


async def test_a_block_keeps_bookings_out_and_its_reason_to_staff(desk):
    async def tool(name, **args):
        return await desk.staff.post(f"/tools/rooms/{name}", **args)

    booked = answer(await tool("book_meeting_room", room_id="room-1", **at(9, 10), customer_name="Ann"))[
        "result"
    ]
    refused = await tool("block_room", room_id="room-1", **at(6, 12), reason="Painting")
    assert refused.status_code == 409 and booked["booking_id"] in refused.text
    block = answer(await tool("block_room", room_id="room-1", **at(10, 23), reason="Painting"))["result"]
    day = answer(await tool("list_day", day="2027-01-05"))["result"]
    assert (day["blocks"], day["rooms"][0]["open"]) == ([block], [at(8, 22)])
    assert [each["customer_name"] for each in day["bookings"]] == ["Ann"]
    assert answer(await tool("list_bookings"))["result"]["total"] == 1
    assert (await tool("cancel_booking", booking_id=block["block_id"])).status_code == 404

    turn = await desk.say("Book Room 1 tomorrow from 11 to 12")
    assert "Room 1 is taken" in turn["reply"] and "Painting" not in str(turn)
    [row] = await desk.rows("bookings", id=block["block_id"])
    overlapping = bookings.insert().values(row | {"id": "BK-222222", "block_reason": None})
    with pytest.raises(sa.exc.IntegrityError, match="bookings_overlap"):
        await desk.database.write(lambda connection: connection.execute(overlapping))

    answer(await tool("unblock_room", block_id=block["block_id"]))
    answer(await tool("move_booking", booking_id=booked["booking_id"], room_id="room-1", **at(11, 12)))


async def test_a_revoked_link_opens_nothing_and_the_booking_stays(desk, shell):
    guests = [await guest_of(desk, f"Book Room {room} tomorrow from 9 to 10") for room in (1, 2, 3)]
    first, second, _ = [(await each.get("/booking-links/booking"))["booking_id"] for each in guests]
    revoked = answer(await desk.staff.post("/tools/rooms/revoke_booking_link", booking_id=first))
    assert revoked["result"]["has_link"] is False
    assert second in await asyncio.to_thread(shell.output, "revoke", "link", second)
    assert len(await desk.bookings()) == 3
    assert [(await each.post("/booking-links/cancel")).status_code for each in guests] == [404, 404, 200]


async def test_no_webhook_or_mcp_client_gets_a_guests_link(open_desk, endpoint):
    desk = await open_desk()
    answer(await desk.staff.post("/webhooks", url=f"{endpoint.url}/hook"))
    key = (await guest_of(desk, "Book Room 1 tomorrow from 9 to 10")).headers["Booking-Key"]
    await settled(desk)
    told = str([post.json for post in endpoint.at("/hook")])
    assert "/booking#key=[secret]" in told and key not in told

    (thread,) = await desk.rows("threads")
    params = {"name": "read_thread", "arguments": {"thread_id": thread["id"]}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    accepted = {"Accept": "application/json, text/event-stream"}
    read = (await desk.staff.request("POST", "/mcp/frontdesk", accepted, json=call)).text
    assert "/booking#key=[secret]" in read and key not in read
