import re

from playwright.async_api import expect

from tests.browser.staffing import MARKUP, button, open_console, shows_as_text, tool, visit


async def drag(page, thing, *, down_hours, to=None):
    """`to` is another room's column."""
    box, hour = await thing.bounding_box(), await page.locator(".timeline-hours span").first.bounding_box()
    await page.mouse.move(box["x"] + 30, box["y"] + 5)
    await page.mouse.down()
    across = await to.bounding_box() if to else box
    await page.mouse.move(across["x"] + 30, box["y"] + 5 + down_hours * hour["height"], steps=2)
    await page.mouse.up()


async def test_bookings_are_made_moved_and_cancelled_and_a_failed_move_keeps_one(open_site):
    site = await open_site(timezone="Asia/Shanghai")
    site.allow("409")
    desk, page = site.desk, await open_console(site, "rooms/2027-01-05")
    rooms, dialog = page.locator(".room-day"), page.get_by_role("dialog")
    await rooms.first.wait_for()
    await drag(page, rooms.first, down_hours=1.4)
    await dialog.get_by_label("Name").fill(MARKUP)
    await button(dialog, "Book").dblclick()
    booking = page.locator("button.stay:not(.blocked)")
    await shows_as_text(booking)
    assert await desk.bookings() == ["room-1 01-05 08:00-09:30"]

    await drag(page, booking, down_hours=2, to=rooms.nth(1))
    await expect(booking).to_have_accessible_name(re.compile("10:00–11:30 Room 2"))
    await button(page, "Block").click()
    await dialog.get_by_label("Room").select_option("room-3")
    await dialog.get_by_label("Start").fill("2027-01-05T11:00")
    await dialog.get_by_label("Reason").fill("Painting")
    await page.keyboard.press("Enter")
    await expect(page.locator(".stay.blocked")).to_contain_text("11:00–12:00")
    await drag(page, booking, down_hours=0, to=rooms.nth(2))
    await expect(page.get_by_role("alert")).to_contain_text("booked or blocked for part of that time")
    await expect(booking).to_have_accessible_name(re.compile("10:00–11:30 Room 2"))
    assert "room-2 01-05 10:00-11:30" in await desk.bookings()
    await site.check_access(page)

    await booking.press("Enter")
    await button(dialog, "Move").press("Enter")
    await dialog.get_by_label("Start").fill("2027-01-06T15:00")
    await page.keyboard.press("Enter")
    await expect(page).to_have_url(re.compile("rooms/2027-01-06"))
    assert "room-2 01-06 15:00-16:30" in await desk.bookings()
    await booking.click()
    await button(dialog, "Cancel booking").click()
    await button(page.get_by_role("dialog", name=re.compile("^Cancel")), "Cancel booking").click()
    await expect(booking).to_have_count(0)


async def test_a_customer_is_edited_and_their_ticket_worked(site):
    site.allow("422")
    desk, times = site.desk, {"start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
    for number in (1, 2):
        await tool(desk, "rooms.book_meeting_room", room_id=f"room-{number}", customer_id=number, **times)
    page = await open_console(site, "customers")
    detail, dialog = page.locator(".split-detail"), page.get_by_role("dialog")
    await page.get_by_role("searchbox").fill("martinez")
    await expect(page.locator(".list-row")).to_have_count(1)
    await page.locator(".list-row").click()
    await expect(detail.locator(".list-row", has_text="09:00")).to_contain_text("Room 2")
    await button(page, "Edit").click()
    await dialog.get_by_label("Name").fill(MARKUP)
    await dialog.get_by_label("E-mail").fill("no address")
    await button(dialog, "Save").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("not an e-mail address")
    await dialog.get_by_label("E-mail").fill("bob@example.org")
    await button(dialog, "Save").click()
    await shows_as_text(detail.locator(".detail-head"))
    await site.check_access(page)

    await detail.get_by_role("link", name="rate limit").click()
    await button(page, "Assign to me").click()
    await expect(button(page, "Assign to me")).to_have_count(0)
    await page.get_by_label("Write a comment").fill("Raised the limit.")
    await button(page, "Add comment").dblclick()
    await expect(detail.locator(".entry")).to_have_count(1)
    await site.check_access(page)
    await button(page, "Close ticket").dblclick()
    await expect(button(page, "Reopen")).to_be_visible()
    [ticket] = (await tool(desk, "customers.list_tickets", customer_id=2, search="rate limit"))["tickets"]
    assert (ticket["status"], ticket["assignee"], len(ticket["comments"])) == ("resolved", "owner", 1)


async def test_a_figure_leads_to_its_words_and_a_report_keeps_its_styles(site):
    site.allow("frame is sandboxed")  # The fixture's own script is refused there.
    desk = site.desk
    await tool(
        desk, "feedback.collect_feedback", customer_name=MARKUP, feedback=f"Rude staff {MARKUP}", rating=1
    )
    page = await open_console(site, "feedback")
    summary = await tool(desk, "feedback.summarize_feedback", location="riverside", find_recurring=False)
    await page.get_by_label("Location", exact=True).select_option("riverside")
    await expect(page.locator(".stat strong").first).to_have_text(str(summary["current"]["count"]))
    await page.get_by_text("Show as a table").first.click()
    await expect(page.get_by_role("table").locator("tbody tr")).to_have_count(28)
    await site.check_access(page)
    theme = next(each for each in summary["themes"] if each["topic"] == "waiting")
    await page.locator(".breakdown li", has_text="Waiting").get_by_role("link", name="negative").click()
    await expect(page.locator(".entry")).to_have_count(theme["negative"])
    await visit(page, "feedback/words")
    await shows_as_text(page.locator(".entry").first)

    await page.get_by_role("link", name="Reports").click()
    await button(page, "Write the weekly report now").click()
    report = page.frame_locator("iframe.report")
    await expect(report.locator("svg").first).to_be_visible()
    await expect(report.locator("body")).not_to_have_css("margin-left", "8px")
    await expect(report.locator("[data-style]").first).to_have_attribute("style", re.compile("width"))
    async with page.expect_download() as saving:
        await button(page, "Markdown").click()
    assert (await (await saving.value).path()).read_text(encoding="utf-8").startswith("# ")


async def test_every_page_fits_a_phone_in_chinese_and_recovers_from_a_fault(site):
    site.allow("ERR_FAILED", "422")
    turn = await site.desk.customer(2).say("把我的邮箱改成 bob@example.org")
    page = await open_console(site, language="zh", phone=True, dark=True)
    await page.locator(".list-row").click()
    await expect(button(page, "同意")).to_be_visible()
    await page.get_by_role("link", name="返回").click()
    await expect(page.locator(".list-row")).to_be_visible()
    for route, sign in [
        (f"conversations/{turn['thread_id']}", ".said"),
        ("feedback/words", ".entry"),
        ("rooms", ".room-day"),
    ]:
        await visit(page, route)
        await expect(page.locator(sign).first).to_be_visible()
        assert await page.locator(".page").evaluate("(page) => page.scrollWidth <= innerWidth")
        await site.check_access(page)

    await page.route("**/list_customers", lambda route: route.abort())
    await button(page, "更多").click()
    await page.get_by_role("link", name="客户", exact=True).click()
    await expect(button(page, "重试")).to_be_visible()
    await page.unroute("**/list_customers")
    await button(page, "重试").click()
    await expect(page.locator(".list-row")).to_have_count(10)

    await button(page, "添加客户").click()
    await page.get_by_label("姓名").fill("李雷")
    await page.get_by_label("电话").fill("12")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("电话号码格式不正确。")
