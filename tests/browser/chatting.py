"""What a person does on the chat page, or in the widget's frame."""

from playwright.async_api import expect


def box(page):
    return page.locator(".composer textarea")


def replies(page):
    return page.locator(".message.desk[aria-busy=false] .bubble")


def own_messages(page):
    return page.locator(".message.own .bubble")


async def send(page, message):
    await box(page).fill(message)
    await box(page).press("Enter")


async def say(page, message):
    """Returns the reply, once it is whole."""
    await box(page).wait_for()
    before = await replies(page).count()
    await send(page, message)
    await expect(replies(page)).to_have_count(before + 1)
    return replies(page).last


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def newest_thread(desk):
    return f"/threads/{(await desk.staff.get('/threads'))['items'][0]['thread_id']}"
