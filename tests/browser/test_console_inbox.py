import json
import re
from datetime import timedelta

from playwright.async_api import expect

from tests.browser import chatting
from tests.browser.staffing import (
    MARKUP,
    button,
    leave_a_write_unanswered,
    open_console,
    shows_as_text,
    tool,
    visit,
)
from tests.desk import answer


async def emails(desk, *customer_ids):
    return [(await desk.rows("customers", id=each))[0]["email"] for each in customer_ids]


async def open_chat_as(site, customer_id):
    token = site.desk.service.credentials.for_customer(customer_id, timedelta(days=1)).token
    kept = {"name": "frontdesk.customer", "value": json.dumps({"token": token, "name": "Bob"})}
    return await site.open(storage_state={"origins": [{"origin": site.url, "localStorage": [kept]}]})


def row(page, text):
    return page.locator(".list-row", has_text=text)


async def test_staff_approve_and_take_over_while_a_customer_watches(site):
    desk = site.desk
    await tool(desk, "customers.modify_customer", customer_id=2, updates={"name": MARKUP})
    staff = await open_console(site)
    await expect(staff.get_by_text("All clear")).to_be_visible()
    bob = await open_chat_as(site, 2)
    await chatting.say(bob, "Change my e-mail to bob@example.org")

    await expect(staff).to_have_title(re.compile(r"^\(1\) Inbox"))
    await shows_as_text(row(staff, "bob@example.org"))
    await staff.keyboard.press("j")
    detail = staff.locator(".split-detail")
    await expect(detail.locator("del")).to_have_text("bob.martinez@example.com")
    await expect(detail.locator("ins")).to_have_text("bob@example.org")
    await expect(detail).to_contain_text("3 days left")
    await expect(detail.get_by_role("log")).to_contain_text("Change my e-mail")
    await site.check_access(staff)
    for key in ("a", "Tab", "Enter"):
        await staff.keyboard.press(key)
    await expect(detail).to_contain_text("Allowed, and carried out.")
    await expect(chatting.replies(bob).last).to_contain_text("approved and done")
    assert await emails(desk, 2) == ["bob@example.org"]

    await chatting.say(bob, "Get me a person")
    await expect(staff.get_by_role("link", name="Conversations 1")).to_be_visible()
    await visit(staff, "conversations")
    await row(staff, "Wants a person").click()
    await button(staff, "Take over").dblclick()
    await expect(button(staff, "Hand back")).to_be_visible()
    await chatting.send(bob, f"What are your opening hours? {MARKUP}")
    await shows_as_text(detail.locator(".by-user .said-words").last)
    await staff.get_by_label("Reply as yourself").fill("Until ten tonight.")
    await button(staff, "Send").dblclick()
    await expect(bob.get_by_text("Until ten tonight.").first).to_be_visible()
    said = await desk.rows("messages")
    assert [each["role"] for each in said if each["content"]][-2:] == ["user", "staff"]
    await site.check_access(staff)

    await button(staff, "Hand back").click()
    await expect(button(staff, "Take over")).to_be_visible()
    await chatting.send(bob, "What are your opening hours?")
    await expect(detail.locator(".by-assistant").last).to_contain_text("08:00–22:00")

    await button(staff, "Trace").click()
    result = detail.locator(".hand-off", has_text="onerror").filter(has_text='"result"').first
    await result.locator("summary").click()
    await shows_as_text(result)
    await staff.get_by_label("Search what was said").fill("nobody said this")
    await expect(staff.get_by_text("Nothing matches")).to_be_visible()
    await staff.get_by_label("Search what was said").fill("ten tonight")
    await expect(staff.locator(".list-row")).to_have_count(1)


async def test_a_key_decides_only_the_approval_that_is_showing(site):
    desk, turns = site.desk, {}
    untouched = await emails(desk, 2, 3, 5)
    for number in (1, 2, 3, 5):
        turns[number] = await desk.customer(number).say(f"Change my e-mail to new{number}@example.org")
    page = await open_console(site)
    detail, keys = page.locator(".split-detail"), page.keyboard
    await expect(detail.locator("ins")).to_have_text("new1@example.org")

    await desk.staff.reject(turns[1])
    await expect(detail).to_contain_text("Already denied")
    await expect(page.locator(".list-row")).to_have_count(3)
    await keys.press("a")
    await keys.press("j")
    await expect(detail.locator("ins")).to_have_text("new2@example.org")
    assert await emails(desk, 2, 3, 5) == untouched

    await keys.press("d")
    await keys.type("ask at a branch")
    await keys.press("Enter")
    await expect(detail.get_by_role("log")).to_contain_text("ask at a branch")
    await expect(page.locator(".list-row")).to_have_count(2)
    await keys.press("a")
    await keys.press("j")
    await expect(detail.locator("ins")).to_have_text("new3@example.org")
    await keys.press("e")
    await detail.get_by_role("textbox", name="E-mail").fill("edited@example.org")
    await keys.press("Enter")
    await button(detail, "Allow with changes").click()
    await expect(detail).to_contain_text("Allowed, and carried out.")
    await expect(detail.locator("p.words").first).to_contain_text("edited@example.org")
    await keys.press("a")
    await expect(page.locator(".list-row")).to_have_count(1)
    assert await emails(desk, 2, 3, 5) == [untouched[0], "edited@example.org", untouched[2]]
    assert [each["decision"] for each in await desk.rows("audit")] == ["reject", "reject", "edit"]


async def test_complaints_unknown_writes_alerts_and_tasks_are_worked_off(site):
    desk = site.desk
    await desk.say("The coffee was cold and the waiter was rude. 1 star")
    await leave_a_write_unanswered(desk, "lunch", title=MARKUP)
    await tool(
        desk, "customers.create_ticket", customer_id=1, issue_description=MARKUP, priority_level="high"
    )
    await desk.service.workflows.catch_up()
    page = await open_console(site, "inbox/unknown/lunch", dark=True)
    detail = page.locator(".split-detail")
    await shows_as_text(detail)
    await button(page, "It happened").click()
    await expect(detail).to_contain_text("Recorded as done.")
    assert (await desk.rows("outside_writes"))[0]["status"] == "done"

    await row(page, "The coffee was cold").click()
    await expect(detail.get_by_role("heading", name="Prevention")).to_be_visible()
    await detail.get_by_label("Drafted reply").fill("Sorry. Your next coffee is on us.")
    await site.check_access(page)
    await page.reload()
    await button(page, "Send reply").click()
    await expect(detail).to_contain_text("Posted in their conversation.")
    assert (await desk.thread())["messages"][-1]["content"] == "Sorry. Your next coffee is on us."
    await button(page, "Resolve").click()
    await expect(detail).to_contain_text("This complaint is resolved.")

    await row(page, "Urgent ticket").click()
    await shows_as_text(detail)
    await page.keyboard.press("x")
    await button(page, "Add task").click()
    await page.get_by_label("What needs doing").fill("Order cups")
    await page.keyboard.press("Enter")
    await row(page, "Order cups").click()
    await button(page, "Mark as done").click()
    await expect(page.get_by_text("All clear")).to_be_visible()
    assert {each["status"] for each in await desk.rows("tasks")} == {"done"}


async def test_signing_in_keeps_the_deep_link_and_ends_with_the_key(site):
    site.allow("401")
    key = answer(await site.desk.staff.post("/staff-keys", name="night shift"))["key"]
    page = await site.open("/console#/customers/2")
    await page.get_by_label("Staff key").fill("不是密钥")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("That is not a staff key")).to_be_visible()
    await site.check_access(page)
    await page.get_by_label("Staff key").fill(f" {site.url}/console#key={key} ")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", name="Bob Martinez")).to_be_visible()

    await site.desk.staff.request("DELETE", "/staff-keys/night shift")
    await expect(page.get_by_text("has been revoked")).to_be_visible()
    assert key not in await page.evaluate("JSON.stringify(localStorage)")

    page = await open_console(site)
    assert "key" not in page.url
    await button(page, "Sign out").click()
    await expect(page.get_by_label("Staff key")).to_be_visible()
    assert "a-staff-key" not in await page.evaluate("JSON.stringify(localStorage)")
