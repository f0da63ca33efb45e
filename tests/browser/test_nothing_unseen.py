"""What a page does when the world changes behind it, and what it says of a delivery."""

import json
import sys
from pathlib import Path

from playwright.async_api import expect

from tests.browser.chatting import own_messages, press, replies
from tests.browser.staffing import button, open_console, tool, visit
from tests.desk import STAFF_KEY, answer, events_in

SHOP = {"shop": {"command": sys.executable, "args": [str(Path(__file__).parent / "shop_server.py")]}}
ORDER = {
    "lines": [{"sku": "Oat milk", "qty": 12}, {"sku": "Cups", "qty": 500}],
    "ship_to": {"ln1": "1 Quay Street", "post_code": "E1 6AN"},
    "memo": "Ring\u200b twice",
}
ORDER_IN_WORDS = (
    "Lines Product Oat milk How many 12 Product Cups How many 500 "
    "Ship to Street 1 Quay Street Post code E1 6AN Note to the shop Ring<U+200B> twice"
)
AS_A_VISITOR_SEES_IT = """async ([approval, key]) => {
    const {createApi} = await import("./assets/shared/api.js");
    const {approvalCard} = await import("./assets/shared/approval-card.js");
    const api = createApi({token: () => key});
    const decide = (choice) => api.post(`threads/${approval.thread_id}/resume`,
        {approval_id: approval.id, ...choice, stream: false}).then(() => (document.title = "Decided"));
    document.querySelector(".messages").replaceChildren(approvalCard(approval, {api, decide}));
}"""
SHOW_STEPS = """async (steps) => {
    const {stepList} = await import("./assets/chat/steps.js");
    document.querySelector(".messages").replaceChildren(stepList(steps));
}"""


async def words_of(locator):
    return " ".join((await locator.inner_text()).split())


async def test_a_colleague_takes_no_draft_and_no_typing_approves(site):
    desk = site.desk
    change = await desk.customer(2).say("Change my e-mail to bob@example.org")
    await desk.say("The coffee was cold and the waiter was rude. 1 star")
    await desk.service.workflows.catch_up()
    (complaint,) = (await desk.staff.get("/follow-ups"))["items"]
    page = await open_console(site, f"inbox/complaint/{complaint['feedback_id']}")
    detail, keys = page.locator(".split-detail"), page.keyboard
    box = detail.get_by_label("Drafted reply")
    await box.fill("Sorry. We will ma")

    answer(await desk.staff.post(f"/follow-ups/{complaint['feedback_id']}/reply", text="So sorry."))
    await expect(detail).to_contain_text("Posted in their conversation.")
    await keys.type("ke a fresh one")
    await expect(box).to_have_value("Sorry. We will make a fresh one")
    await expect(detail).to_contain_text("Your text was not sent")
    await expect(button(detail, "Send reply")).to_be_hidden()

    await page.locator(".list-row", has_text="bob@example.org").click()
    await expect(detail.locator("ins")).to_have_text("bob@example.org")
    await keys.type("a a\na\n a")
    await expect(page.get_by_role("dialog")).to_contain_text("bob@example.org")
    await button(page.get_by_role("dialog"), "Cancel").click()
    assert [each["status"] for each in await desk.rows("approvals")] == ["pending"]

    await keys.press("d")
    await keys.type("Ask at ")
    await desk.staff.reject(change)
    await expect(detail).to_contain_text("Already denied")
    await keys.type("a branch")
    await expect(detail.get_by_label("Reason")).to_have_value("Ask at a branch")


async def test_stale_dialogs_undo_nothing(site):
    site.allow("409")
    desk, nine = site.desk, {"start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
    booking = await tool(desk, "rooms.book_meeting_room", room_id="room-1", customer_name="Dana", **nine)
    page = await open_console(site, "rooms/2027-01-05")
    dialog = page.get_by_role("dialog")
    await page.locator(".stay", has_text="Dana").click()
    await button(dialog, "Move").click()
    await dialog.get_by_role("combobox").wait_for()
    await tool(desk, "rooms.move_booking", booking_id=booking["booking_id"], room_id="room-2", **nine)
    await button(dialog, "Move").click()
    await expect(dialog).to_contain_text("Someone has moved this booking")
    assert await desk.bookings() == ["room-2 01-05 09:00-10:00"]

    await desk.approve(await desk.say("Book a room on Friday from 9 to 10"))
    await visit(page, "inbox/alert")
    await expect(page.locator(".list-row", has_text="New booking")).to_be_visible()
    await button(page, "Dismiss all").click()
    await tool(
        desk, "customers.create_ticket", customer_id=1, issue_description="A leak", priority_level="high"
    )
    await button(dialog, "Dismiss all").click()
    await expect(page.locator(".list-row", has_text="New booking")).to_have_count(0)
    assert [each["kind"] for each in (await desk.staff.get("/alerts"))["items"]] == ["urgent_ticket"]

    chat = await site.open()
    await button(chat, "How do refunds work?").dblclick()
    await expect(replies(chat)).to_have_count(1)
    await expect(own_messages(chat)).to_have_count(1)


async def complain(desk):
    await desk.customer(2).say("The coffee was cold and the waiter was rude. 1 star")
    await desk.service.workflows.catch_up()
    return (await desk.staff.get("/follow-ups"))["items"][0]


async def test_a_reply_that_reaches_nobody_says_so(site):
    complaint = await complain(site.desk)
    await site.desk.staff.request("DELETE", f"/threads/{complaint['thread_id']}")
    page = await open_console(site, f"inbox/complaint/{complaint['feedback_id']}")
    detail = page.locator(".split-detail")
    await expect(detail).to_contain_text("The desk has no way to reach them")
    await button(page, "Send reply").click()
    await expect(detail).to_contain_text("Their conversation has been deleted")
    await expect(detail).to_contain_text("Not e-mailed to bob.martinez@example.com: no mail server is set")
    await expect(page.locator(".list-row", has_text="coffee")).to_contain_text("Reply not delivered")


async def test_a_mail_is_called_sent_only_once_the_server_has_taken_it(open_site, mailbox):
    site, mailbox.refusal = await open_site(mail_url=mailbox.url), "451 Later"
    chat = await site.open()
    await press(chat, "Sign in")
    await chat.get_by_label("E-mail").fill("dana@example.org")
    await press(chat, "E-mail me a link")
    await expect(chat.get_by_role("dialog")).to_contain_text("The e-mail hasn't gone yet")

    complaint = await complain(site.desk)
    page = await open_console(site, f"inbox/complaint/{complaint['feedback_id']}")
    await button(page, "Send reply").click()
    await expect(page.locator(".split-detail")).to_contain_text("the mail server did not take it")
    mailbox.refusal = None
    site.desk.clock.advance(minutes=1)
    await expect(page.locator(".split-detail")).to_contain_text("E-mailed to bob.martinez@example.com.")


async def test_a_third_partys_tool_reads_as_a_title_with_labelled_values(open_site):
    site = await open_site(servers=SHOP)
    turn = await site.desk.staff.say(f"/call shop.po_create {json.dumps(ORDER)}")
    page = await site.open()
    await page.locator(".welcome").wait_for()
    await page.evaluate(AS_A_VISITOR_SEES_IT, [turn["approvals"][0], STAFF_KEY])
    body = page.locator(".approval-body")
    await button(page, "Edit").wait_for()
    assert await words_of(body) == f"Order supplies {ORDER_IN_WORDS} Allow Deny Edit"

    await press(page, "Edit")
    await page.get_by_label("Street").fill("2 Quay Street")
    await expect(body.locator("textarea")).to_have_count(0)
    await press(page, "Review changes")
    await press(page, "Allow with changes")
    await expect(page).to_have_title("Decided")
    (stored,) = await site.desk.rows("approvals")
    assert stored["summary"].startswith("Order supplies") and "Street: 2 Quay Street" in stored["summary"]

    path = f"/threads/{turn['thread_id']}/events?follow=false"
    events = events_in((await site.desk.staff.request("GET", path)).text)
    results = [
        {"kind": "tool_result", "data": each["data"]} for each in events if each["event"] == "tool_result"
    ]
    await page.evaluate(SHOW_STEPS, results)
    await page.get_by_text("Order supplies").click()
    assert (await words_of(page.locator(".messages"))).endswith(ORDER_IN_WORDS.replace("1 Quay", "2 Quay"))


async def test_the_answers_to_a_tools_questions_are_on_its_card(open_site):
    site = await open_site(servers=SHOP)
    staff = site.desk.staff
    asked = await staff.approve(await staff.say('/call shop.pay {"bill": "B-7"}'))
    assert "Whose card is it?" in asked["reply"]
    turn = await staff.say("Dana Wu")
    page = await site.open()
    await page.locator(".welcome").wait_for()
    await page.evaluate(AS_A_VISITOR_SEES_IT, [turn["approvals"][0], STAFF_KEY])
    body, answered = page.locator(".approval-body"), "Whose card is it? Card holder Dana Wu"
    await button(page, "Edit").wait_for()
    assert await words_of(body) == f"Pay a bill Bill B-7 {answered} Allow Deny Edit"

    await press(page, "Edit")
    await page.get_by_label("Bill").fill("B-8")
    await press(page, "Review changes")
    await button(page, "Allow with changes").wait_for()
    assert answered in await words_of(body)
