"""What guests are told of their bookings, and the calendars that staff subscribe to."""

import re

from icalendar import Calendar

from tests.api.test_booking_links import at
from tests.desk import Person, answer


def events_of(file):
    return Calendar.from_ical(file).walk("VEVENT")


async def test_a_guest_hears_of_each_change_with_a_calendar_file_and_is_reminded_once(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    await desk.approve(await desk.say("订会议室1，周四9点到10点，我叫安娜，ann@example.org"))
    [booking] = await desk.rows("bookings")
    own = {"booking_id": booking["id"]}
    thursday = {"start_time": "2027-01-07 14:00:00", "end_time": "2027-01-07 15:00:00"}
    answer(await desk.staff.post("/tools/rooms/move_booking", **own, room_id="room-2", **thursday))
    await mailbox.wait_for("ann@example.org", 2)
    for hours in (24, 31, 1):
        desk.clock.advance(hours=hours)
        await desk.service.workflows.catch_up()
    await mailbox.wait_for("ann@example.org", 3)
    answer(await desk.staff.post("/tools/rooms/cancel_booking", **own))
    await mailbox.wait_for("ann@example.org", 4)

    made, moved, reminder, cancelled = mailbox.to("ann@example.org")
    assert "提醒" in reminder.subject and "会议室2，2027年1月7日周四，14:00 至 15:00" in reminder.text
    events = [events_of(each.calendar)[0] for each in (made, moved, cancelled)]
    assert len({each["uid"] for each in events}) == 1
    assert [(each["sequence"], each["status"], each.start.hour) for each in events] == [
        (0, "CONFIRMED", 9),
        (1, "CONFIRMED", 14),
        (2, "CANCELLED", 14),
    ]
    told = [each["content"] for each in (await desk.thread())["messages"] if each["role"] == "staff"]
    assert [each.split("\n")[0] for each in told] == [
        each.text.splitlines()[0] for each in (moved, reminder, cancelled)
    ]
    assert [row["kind"] for row in await desk.rows("alerts") if row["booking_id"]] == ["booking_made"]
    assert not any(row["calendar"] for row in await desk.rows("mails") if row["status"] == "done")


async def test_a_link_is_given_again_to_its_guest_and_mailed_for_anyone_else(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)

    def holder(text):
        guest = Person(desk)
        guest.headers = {"Booking-Key": re.search(r"#key=(\w+)", text)[1]}
        return guest

    asked = await desk.say("Book Room 1 every Tuesday 9 to 10 for 3 weeks, I'm Ann, ann@example.org")
    first = holder((await desk.approve(asked))["reply"])
    second = holder((await desk.say("I lost the link, can you send it again?"))["reply"])
    series = (await second.get("/booking-links/booking"))["series"]
    assert (
        len(series) == len(events_of((await second.request("GET", "/booking-links/calendar")).content)) == 3
    )

    replies = set()
    for address in ("ann@example.org", "ann@example.org", "bea@example.org"):
        stranger = desk.visitor()
        await stranger.say("Please resend my booking link")
        replies.add((await stranger.say(address))["reply"].replace(address, ""))
    assert len(replies) == 1 and "key=" not in replies.pop()
    third = holder((await mailbox.wait_for("ann@example.org", 2)).text)
    assert len(await desk.rows("mails")) == 2

    answer(await third.post(f"/booking-links/cancel?booking_id={series[1]['booking_id']}", and_later=True))
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    assert (await first.get("/booking-links/booking"))["changeable"]
    answer(await desk.staff.post("/tools/rooms/revoke_booking_link", booking_id=series[2]["booking_id"]))
    for guest in (first, third):
        assert (await guest.request("GET", "/booking-links/booking")).status_code == 404


async def test_a_guest_for_whom_staff_booked_pays_the_late_fee_too(open_desk):
    desk = await open_desk("cancel_notice_hours = 48\nlate_cancel_percent = 50")
    made = await desk.staff.post(
        "/tools/rooms/book_meeting_room", room_id="room-1", email="a@example.org", **at(9, 10)
    )
    guest = Person(desk)
    guest.headers = {"Booking-Key": answer(made)["result"]["link_key"]}
    assert (await guest.post("/booking-links/cancel", fee=0)).json()["code"] == "fee_due"
    assert answer(await guest.post("/booking-links/cancel", fee=5))["fee"] == 5


async def test_a_room_s_calendar_opens_with_its_own_key_until_the_staff_key_is_revoked(desk):
    booking = {"room_id": "room-1", "customer_name": "Lee,\nEND:VEVENT", **at(9, 10)}
    answer(await desk.staff.post("/tools/rooms/book_meeting_room", **booking))
    answer(await desk.staff.post("/tools/rooms/block_room", room_id="room-1", reason="Paint", **at(6, 7)))
    sam = Person(desk, answer(await desk.staff.post("/staff-keys", name="sam"))["key"])
    paths = await sam.get("/room-calendars")
    file = (await desk.request("GET", paths["room-1"])).content
    assert [each["summary"] for each in events_of(file)] == ["Paint", booking["customer_name"]]
    assert (await desk.request("GET", paths["room-2"].replace("room-2", "room-1"))).status_code == 404
    assert (await desk.staff.request("DELETE", "/staff-keys/sam")).is_success
    assert (await desk.request("GET", paths["room-1"])).status_code == 404
