import asyncio

from playwright.async_api import expect

from frontdesk.testing import ScriptedModel, reading, request
from tests.browser.chatting import box, newest_thread, own_messages, press, replies, say, send
from tests.desk import answer
from tests.scripted_provider import stall

HOSTILE = '<img src=x onerror="alert(1)"><script>alert(2)</script> ![x](http://127.0.0.1:9/x.png)'
SET_HIDDEN = """(value) => {
    Object.defineProperty(document, "hidden", {value, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


async def test_a_visitor_asks_books_with_an_edit_and_rates(site):
    page = await site.open("/?location=riverside")
    await expect(page.get_by_role("main")).to_contain_text("invented")
    await site.check_access(page)

    await press(page, "How do refunds work?")
    await page.get_by_text("Source: refunds.md", exact=True).click()
    await expect(page.locator(".source blockquote").first).to_be_visible()
    await press(page, "Steps")
    await expect(page.locator(".steps")).to_contain_text("Search our documents")

    await say(page, "The latte was lovely")
    await press(page, "4 out of 5 stars")
    await expect(replies(page).last).to_contain_text("4 out of 5")
    assert [(row["rating"], row["location"]) for row in await site.desk.new_rows("feedback")] == [
        (4, "riverside")
    ]

    await say(page, "Book Room 1 at Downtown tomorrow from 9 to 10")
    await press(page, "Edit")
    await expect(page.get_by_label("From", exact=True)).to_have_value("2027-01-05T09:00")
    await page.get_by_label("Room", exact=True).select_option(label="Room 2")
    await page.get_by_label("Until").fill("2027-01-05T08:00")
    site.allow("422")
    await press(page, "Review changes")
    await expect(page.get_by_role("alert")).to_be_visible()
    await site.check_access(page)
    await page.get_by_label("Until").fill("2027-01-05T11:30")
    await page.get_by_role("button", name="Review changes").dblclick(delay=150)
    await expect(page.locator(".approval")).to_contain_text("Price: $45")
    assert await site.desk.bookings() == []
    await page.get_by_role("button", name="Allow with changes").dblclick()
    await expect(replies(page).last).to_contain_text("Booked")
    assert await site.desk.bookings() == ["room-2 01-05 09:00-11:30"]

    shown = await page.locator(".bubble").all_inner_texts()
    await page.reload()
    await expect(page.locator(".decision")).to_have_text("Allowed")
    assert await page.locator(".bubble").all_inner_texts() == shown

    await press(page, "New conversation")
    await press(page, "2 out of 5 stars")
    await page.get_by_label("Tell us more").fill("Nobody answered my ticket")
    await press(page.get_by_role("dialog"), "Send")
    await expect(replies(page)).to_have_count(2)
    await expect(page.locator(".thread")).to_have_count(2)
    assert [row["rating"] for row in await site.desk.new_rows("feedback")] == [4, 2]


async def test_on_a_phone_in_chinese_enter_waits_for_the_input_method(site):
    page = await site.open(language="zh", phone=True, dark=True)
    await box(page).focus()
    keyboard = await page.context.new_cdp_session(page)
    await keyboard.send("Input.imeSetComposition", {"text": "ding", "selectionStart": 4, "selectionEnd": 4})
    await keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "code": "Enter"})
    await keyboard.send("Input.insertText", {"text": "帮我订明天上午9点到10点的会议室"})
    # Safari's order: the composition has ended, and only the key code tells.
    await keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    await expect(box(page)).to_have_value("帮我订明天上午9点到10点的会议室")
    await box(page).press("Enter")
    await expect(page.locator(".approval")).to_contain_text("请您确认")
    await site.check_access(page)
    await press(page, "拒绝")
    await expect(page.locator(".decision")).to_have_text("已拒绝")
    assert await site.desk.bookings() == []

    await say(page, HOSTILE)
    await expect(own_messages(page).last).to_have_text(HOSTILE)
    await say(page, "请记住我喝燕麦奶 <img src=x>")
    await press(page, "对话记录与账户")
    await expect(page.locator(".memory")).to_contain_text("<img src=x")
    assert await page.locator("body :is(img, script)").count() == 0
    assert await page.evaluate("document.documentElement.scrollWidth") == 390
    await site.check_access(page)
    await page.get_by_role("button", name="忘记").click()
    await expect(page.locator(".memory")).to_have_count(0)
    await page.get_by_role("button", name="删除“").click()
    await press(page, "删除")
    await expect(page.locator(".welcome")).to_be_attached()
    assert await site.desk.rows("memories") == await site.desk.rows("threads") == []


async def test_breaks_and_reloads_lose_nothing_and_double_nothing(site):
    site.allow("net::ERR")
    page = await site.open()
    await box(page).fill("The soup was cold, 2 stars")
    await page.reload()
    await expect(box(page)).to_have_value("The soup was cold, 2 stars")

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/chat", lose_the_answer)
    await box(page).press("Enter")
    await send(page, "When are you open?")
    await expect(page.locator(".unsent").first).to_contain_text("Not sent yet")
    await page.unroute_all(behavior="ignoreErrors")
    await page.reload()
    await expect(replies(page)).to_have_count(2)
    await expect(own_messages(page)).to_have_text(["The soup was cold, 2 stars", "When are you open?"])
    assert len(await site.desk.new_rows("feedback")) == len(await site.desk.rows("threads")) == 1

    resumed_from = []

    async def cut_after_a_token(route):
        resumed_from.append(route.request.headers.get("last-event-id"))
        text = await (await route.fetch(url=f"{route.request.url.split('?')[0]}?follow=false")).text()
        token = text.find("event: token")
        # Up to the end of the first token, and a torn piece of the next event.
        body = text[: text.index("\n\n", token) + 12] if token >= 0 else text
        await route.fulfill(body=body if len(resumed_from) < 3 else text, content_type="text/event-stream")

    await page.route("**/events*", cut_after_a_token)
    site.server.cut_connections()
    reply = await say(page, "Thanks!")
    await page.unroute_all(behavior="ignoreErrors")
    thread = await site.desk.staff.get(await newest_thread(site.desk))
    await expect(reply).to_have_text(thread["messages"][-1]["content"])
    await expect(page.locator(".message")).to_have_count(6)
    assert len(set(resumed_from)) > 1 and all(resumed_from)


async def test_a_slow_reply_outlasts_a_reload_and_a_hidden_tab_and_can_be_stopped(open_site):
    async with ScriptedModel() as model:
        site = await open_site(model=model)
        model.then(reading(request("docs__search_docs", query="refunds")), stall())
        page = await site.open()
        await send(page, "How do refunds work?")
        growing = page.locator(".desk[aria-busy=true]")
        await expect(growing).to_contain_text("documents")
        async with page.expect_response("**/events"):
            await page.reload()
        await expect(growing).to_contain_text("documents")
        await expect(growing).to_have_count(1)

        async with page.expect_event("requestfailed", lambda sent: sent.url.endswith("/events")):
            await page.evaluate(SET_HIDDEN, True)
        await page.evaluate(SET_HIDDEN, False)
        await press(page, "Stop")
        await expect(replies(page)).to_have_text(["I've stopped working on that message."])


async def test_a_customer_signs_in_and_sees_staff_decide_and_join(open_site, mailbox):
    site = await open_site(mail_url=mailbox.url)
    staff, page = site.desk.staff, await site.open()
    await say(page, "When are you open?")
    await press(page, "Sign in")
    await page.get_by_label("E-mail").fill("bob.martinez@example.com")
    await press(page, "E-mail me a link")
    mail = await mailbox.wait_for("bob.martinez@example.com")
    link = next(word for word in mail.text.split() if "#sign-in=" in word)
    requested = []
    page.context.on("request", lambda request: requested.append(request.url.partition("#")[0]))
    from_the_mail = await page.context.new_page()
    await from_the_mail.goto(link)
    for tab in (from_the_mail, page):
        await expect(tab.locator(".account")).to_contain_text("Bob Martinez")
        await expect(own_messages(tab)).to_have_text(["When are you open?"])
    assert not [url for url in [from_the_mail.url, *requested] if link.partition("=")[2] in url]
    await press(from_the_mail, "New conversation")
    await from_the_mail.close()
    await page.reload()
    await expect(replies(page)).to_have_count(1)

    await say(page, "Change my e-mail to bob@new.example")
    await expect(page.locator(".approval")).to_contain_text("Waiting for staff")
    await expect(page.get_by_role("button", name="Allow")).to_have_count(0)
    await staff.approve(await staff.get(await newest_thread(site.desk)))
    await expect(page.locator(".decision")).to_have_text("Allowed")
    await expect(replies(page).last).to_contain_text("bob@new.example")

    await say(page, "I'd like to talk to a person")
    await expect(page.locator(".presence")).to_contain_text("Waiting for someone")
    thread = await newest_thread(site.desk)
    answer(await staff.post(f"{thread}/messages", content=f"**Hello** {HOSTILE}"))
    await expect(page.locator(".presence")).to_have_text("Our team is here")
    await expect(page.locator(".staff .bubble")).to_contain_text("Hello <img src=x")
    await send(page, "Hello there")
    await expect(page.locator(".own:not(.unsent)").last).to_contain_text("Hello there")
    answer(await staff.post(f"{thread}/hand-back"))
    await expect(page.locator(".messages > *").last).to_have_text("The assistant is back")
    await site.check_access(page)

    shown = await page.locator(".bubble, .line").all_inner_texts()
    await press(page, "New conversation")
    await page.locator(".thread").click()
    await expect(page.locator(".bubble, .line")).to_have_text(shown, use_inner_text=True)
    await press(page, "Sign out")
    await expect(page.locator(".welcome")).to_be_visible()
    await expect(page.locator(".thread")).to_have_count(0)
    assert "customer" not in await page.evaluate("JSON.stringify(localStorage)")


async def test_a_private_link_moves_and_cancels_its_booking(site):
    desk = site.desk
    booked = await desk.approve(await desk.say("Book Room 1 tomorrow from 9 to 10"))
    await desk.staff.approve(await desk.staff.say("Book Room 1 tomorrow from 2pm to 3pm"))
    link = next(word for word in booked["reply"].split() if "/booking#key=" in word)
    page = await site.open(link.rstrip("."), phone=True)
    await expect(page.get_by_role("main")).to_contain_text("09:00–10:00")
    assert page.url == f"{site.url}/booking"
    await page.reload()

    await press(page, "Change time or room")
    await page.get_by_label("From").fill("14:00")
    await expect(page.get_by_label("Until")).to_have_value("15:00")
    await expect(page.get_by_role("radio")).to_have_count(2)
    await page.get_by_label("Room 3").check()
    await site.check_access(page)
    await press(page, "Move booking")
    await expect(page.get_by_role("main")).to_contain_text("14:00–15:00")
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00", "room-3 01-05 14:00-15:00"]

    await press(page, "Cancel booking")
    held = asyncio.Queue()
    await page.route("**/cancel?*", held.put)
    await press(page.get_by_role("dialog"), "Cancel booking")
    on_its_way = await held.get()
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await on_its_way.continue_()
    await expect(page.get_by_role("main")).to_contain_text("Cancelled")
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00"]

    site.allow("404")
    await page.goto(f"/booking#key={'x' * 32}")
    await expect(page.get_by_role("main")).to_contain_text("doesn't open a booking")
    await page.goto("/qr")
    await expect(page.get_by_role("img", name="QR code")).to_have_count(2)
    await site.check_access(page)


async def test_a_private_link_moves_a_daytime_booking_past_midnight(open_site):
    rooms = '[[rooms]]\nid = "room-1"\nname = "Room 1"\nseats = 4'
    site = await open_site(f'hours = "08:00-02:00"\nbookings.require_contact = false\n{rooms}', own=True)
    booked = await site.desk.approve(await site.desk.say("Book Room 1 tomorrow from 9am to 10am"))
    page = await site.open(next(word for word in booked["reply"].split() if "#key=" in word).rstrip("."))
    await press(page, "Change time or room")
    await page.get_by_label("From").fill("23:00")
    await page.get_by_label("Until").fill("01:00")
    await expect(page.get_by_role("group")).to_contain_text(["Wed 6 Jan"])
    await press(page, "Move booking")
    await expect(page.get_by_role("main")).to_contain_text("01:00")
    assert await site.desk.bookings() == ["room-1 01-05 23:00-01:00"]
