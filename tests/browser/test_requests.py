"""A request, from the customer's page to the console and back."""

from playwright.async_api import expect

from tests.browser.chatting import press, replies, say
from tests.browser.staffing import MARKUP, button, open_console, shows_as_text, tool, visit

LEAK = "The radiator next to my desk is leaking, please send someone"


async def test_a_reply_on_a_ticket_shows_as_unread_and_its_answer_comes_back(site):
    desk, page = site.desk, await site.open()
    await say(page, LEAK)
    await press(page, "Allow")
    await expect(replies(page).last).to_contain_text("opened ticket")
    await press(page, "New conversation")
    twin = await tool(
        desk, "customers.create_ticket", customer_id=2, issue_description="Wet", priority_level="low"
    )

    console = await open_console(site, f"customers/tickets/{twin['ticket_id']}")
    await button(console, "Merge…").click()
    await console.get_by_label("Into").select_option(str(twin["ticket_id"] - 1))
    await button(console.get_by_role("dialog"), "Merge").click()
    await console.get_by_role("link", name="This was merged").click()
    await console.get_by_label("Write to the customer").fill(f"Is Tuesday good? {MARKUP}")
    await button(console, "Send reply").dblclick()
    await shows_as_text(console.locator(".entry", has_text="Tuesday"))
    await site.check_access(console)

    await page.reload()
    await expect(page).to_have_title("(1) " + desk.service.desk.services.business.name)
    await page.locator(".thread", has_text="New reply").click()
    await expect(page.locator(".staff .bubble")).to_have_count(1)
    await expect(await say(page, "Tuesday at 3")).to_contain_text("passed your message")
    await expect(page.get_by_text("New reply")).to_have_count(0)
    await expect(console.locator(".entry", has_text="Tuesday at 3")).to_be_visible()
    await visit(console, "inbox")
    await expect(console.locator(".list-row", has_text="New message on ticket")).to_contain_text("at 3")


async def test_a_refused_edit_is_in_view_on_a_phone_in_the_pages_words(site):
    site.allow("422")
    page = await site.open(language="zh", phone=True, viewport={"width": 360, "height": 560})
    await say(page, "我被重复扣款了，我的电话是 13800138000")
    await press(page, "修改")
    await page.get_by_label("联系方式").evaluate("(box) => { box.maxLength = 999 }")
    await page.get_by_label("联系方式").fill("1" * 201)
    await page.get_by_label("联系方式").press("Enter")
    error = page.locator(".approval").get_by_role("alert")
    await expect(error).to_have_text("联系方式最多 200 个字符。")
    await expect(error).to_be_in_viewport(ratio=1)


async def test_a_visitors_ticket_is_listed_under_the_name_that_they_gave(site):
    await site.desk.approve(await site.desk.say(f"{LEAK}. I'm Mia Costa, mia@example.org"))
    page = await open_console(site, "customers/tickets")
    await expect(page.locator(".list-row", has_text="radiator")).to_contain_text("· Mia Costa")
