"""A day with the rooms: series, attendance and takings at the console, and a guest's open page."""

import re

from playwright.async_api import expect

from tests.browser.staffing import button, open_console, tool, visit
from tests.desk import answer

RULES = "cancel_notice_hours = 48\nlate_cancel_percent = 50"


def at(day, start, end):
    return {"start_time": f"2027-01-{day:02} {start}:00", "end_time": f"2027-01-{day:02} {end}:00"}


async def test_staff_book_a_series_on_an_account_mark_an_arrival_and_see_the_takings(open_site):
    site = await open_site(RULES)
    site.allow("422")
    desk = site.desk
    desk.clock.advance(minutes=18)
    await tool(desk, "rooms.block_room", room_id="room-1", reason="Paint", **at(11, "08:00", "12:00"))
    await tool(desk, "rooms.block_room", room_id="room-2", reason="Night clean", **at(4, "22:00", "23:00"))
    page = await open_console(site, "rooms")
    dialog, stay = page.get_by_role("dialog"), page.locator("button.stay:not(.blocked)")
    await expect(page.locator(".stay.blocked")).to_contain_text("22:00–23:00")

    line = await page.locator(".now").first.bounding_box()
    await page.mouse.click(line["x"] + 20, line["y"])
    await expect(dialog.get_by_label("Start")).to_have_value("2027-01-04T08:50")
    await dialog.get_by_label("Name").fill("alice")
    await dialog.get_by_label("Account").select_option("1")
    await dialog.get_by_label("Weeks in a row").fill("3")
    await button(dialog, "Book").click()
    await expect(dialog).to_contain_text("cannot be had on Mon 11 Jan")
    await site.check_access(page)
    await button(dialog, "Book").click()
    await stay.click()
    await button(dialog, "Mark as arrived").click()
    await expect(stay).to_contain_text("Arrived")
    assert len(await desk.rows("bookings", customer_id=1)) == 2

    await stay.click()
    await button(dialog, "Move").click()
    await dialog.get_by_label("Start").fill("2027-01-04T23:00")
    await button(dialog, "Move").click()
    await expect(dialog.get_by_role("alert")).to_be_visible()
    await dialog.get_by_label("Start").fill("2027-01-04T10:00")
    await expect(dialog.get_by_role("alert")).to_have_count(0)
    await button(dialog, "Move").click()
    await expect(stay).to_contain_text("10:00–11:00")
    assert not [row for row in await desk.rows("alerts") if row["booking_id"]]

    await stay.click()
    await button(dialog, "Cancel booking").click()
    await page.get_by_label("And the rest of its series").check()
    await page.get_by_label("Charge the late fee of $5").check()
    await button(page.get_by_role("dialog", name=re.compile("^Cancel")), "Cancel booking").click()
    await expect(stay).to_have_count(0)
    assert await desk.rows("bookings", customer_id=1, status="confirmed") == []
    await button(page, "Takings").click()
    await expect(dialog.get_by_role("row", name="All rooms")).to_contain_text("$5")
    await page.keyboard.press("Escape")
    await button(page, "Subscribe").click()
    address = await dialog.locator("pre").first.inner_text()
    assert "Paint" in (await desk.request("GET", address.removeprefix(site.url))).text
    await page.keyboard.press("Escape")

    await visit(page, "settings/rooms")
    await page.get_by_label("Minutes between two bookings").fill("10")
    await page.get_by_label(re.compile("late guest.*English")).fill("We wait.")
    await button(page, "Save").click()
    await expect(page.get_by_text("Saved, and in force.")).to_be_visible()
    saved = (await desk.staff.get("/setup"))["bookings"]
    assert (saved["gap_minutes"], saved["late_rule"]["en"]) == (10, "We wait.")


async def test_a_guest_s_page_states_the_fee_and_sees_what_staff_do(open_site):
    site = await open_site(RULES)
    desk, guest = site.desk, {"room_id": "room-1", "email": "ann@example.org", **at(5, "09:00", "10:00")}
    made = await tool(desk, "rooms.book_series", **guest, repeat_on=["2027-01-12", "2027-01-19"])
    page = await site.open(f"/booking#key={made['link_key']}", phone=True)
    main, dialog = page.get_by_role("main"), page.get_by_role("dialog")
    async with page.expect_download() as download:
        await button(page, "Add to calendar").click()
    assert (await download.value).suggested_filename == "booking.ics"
    await button(page, "Cancel booking").click()
    await expect(dialog).to_contain_text("this costs $5")
    await button(dialog, "Keep it").click()

    second = made["bookings"][1]["booking_id"]
    await page.get_by_label("Date in this series").select_option(second)
    await expect(main.locator(".facts")).to_contain_text(second)
    await site.check_access(page)
    await tool(desk, "rooms.cancel_booking", booking_id=second)
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(main.locator(".badge")).to_have_text("Cancelled")


async def test_bookings_can_be_seen_and_cancelled_after_the_last_room_is_removed(site):
    desk = site.desk
    await tool(
        desk, "rooms.book_meeting_room", room_id="room-1", customer_name="Ann", **at(5, "09:00", "10:00")
    )
    answer(await desk.staff.request("PATCH", "/setup", json={"rooms": [], "strand_bookings": True}))
    page = await open_console(site, "rooms")
    await expect(page.get_by_text("No rooms yet")).to_be_visible()
    await button(page, "Next day").click()
    await page.locator(".stay", has_text="Ann").click()
    await expect(page.get_by_role("button", name=re.compile("^(Move|New booking)$"))).to_have_count(0)
    await button(page, "Cancel booking").click()
    await button(page.get_by_role("dialog", name=re.compile("^Cancel")), "Cancel booking").click()
    await expect(page.get_by_text("No rooms yet")).to_be_visible()
    assert await desk.bookings() == []


async def test_a_chinese_console_words_alerts_and_the_rules_figures_itself(open_site):
    site = await open_site("gap_minutes = 15\nshortest_minutes = 30")
    site.allow("409", "422")
    await site.desk.approve(await site.desk.say("Book Room 1 tomorrow from 9 to 10"))
    page = await open_console(site, language="zh")
    await expect(page.locator(".list-row", has_text="新预订")).to_contain_text("会议室1，2027-01-05 09:00 至")
    await visit(page, "rooms")
    await button(page, "新建预订").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("开始").fill("2027-01-05T10:05")
    for end, why in (("11:00", "间隔 15 分钟"), ("10:15", "至少 30 分钟")):
        await dialog.get_by_label("结束").fill(f"2027-01-05T{end}")
        await button(dialog, "预订").click()
        await expect(dialog.get_by_role("alert")).to_contain_text(why)
