import socket
from datetime import timedelta

import pytest
from playwright.async_api import expect
from starlette.responses import HTMLResponse

from tests.browser.chatting import newest_thread, own_messages, press, replies, say, send
from tests.browser.conftest import serving
from tests.desk import Person, answer

NO_STORAGE_IN_FRAMES = """if (window !== top) for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("Denied", "SecurityError") }})"""


@pytest.fixture
async def shop(open_site):
    """Another site, with a strict policy and careless styles. It is allowed only as `localhost`."""

    async def app(scope, receive, send):
        policy = f"default-src 'none'; script-src {site.url}; frame-src {site.url}; style-src 'nonce-shop'"
        page = f"""<!doctype html><html lang="en"><title>Shop</title>
            <style nonce="shop">button, frontdesk-widget, iframe {{ display: none !important }}</style>
            <script src="{site.url}/widget.js" data-location="riverside" async></script>"""
        await HTMLResponse(page, headers={"Content-Security-Policy": policy})(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listening:
        port = listening.getsockname()[1]
        allowed, other = f"http://localhost:{port}", f"http://127.0.0.1:{port}"
        site = await open_site()
        settings = site.desk.folder.business_file
        settings.write_text(f'allowed_sites = ["{allowed}"]\n{settings.read_text("utf-8")}', "utf-8")
        await site.desk.restart()
        site.origins += [allowed, other]
        async with serving(app, listening):
            yield site, allowed, other


async def test_the_widget_works_on_an_allowed_site_and_on_no_other(shop):
    site, allowed, other = shop
    desk, page = site.desk, await site.open("about:blank")
    await page.add_init_script(NO_STORAGE_IN_FRAMES)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    await page.goto(allowed)
    await expect(page.get_by_role("button", name="Open the chat")).to_be_visible()
    assert requested == [f"{allowed}/", f"{site.url}/widget.js"]

    await press(page, "Open the chat")
    chat = page.frame_locator("iframe")
    await say(chat, "When are you open?")
    assert [row["location"] for row in await desk.rows("threads")] == ["riverside"]
    await press(chat, "Close the chat")
    answer(await desk.staff.post(f"{await newest_thread(desk)}/messages", content="We close early today."))
    await expect(page.get_by_role("button", name="Open the chat: 1 unread")).to_be_visible()

    await page.reload()
    await press(page, "Open the chat: 1 unread")
    await expect(chat.locator(".staff .bubble")).to_have_text("We close early today.")
    await expect(page.locator(".launcher .badge")).to_be_hidden()
    await site.check_access(page)

    token = desk.service.credentials.for_customer(2, timedelta(hours=1)).token
    forged = {"frontdesk": "state", "token": token}
    await page.frames[1].evaluate("(data) => postMessage(data, '*')", forged)
    await expect(await say(chat, "Thanks!")).to_be_visible()
    assert [row["owner"][:7] for row in await desk.rows("threads")] == ["visitor"]
    await page.evaluate("(token) => Frontdesk.setToken(token)", token)
    await expect(own_messages(chat)).to_have_count(0)
    await say(chat, "Show my account")
    await expect(replies(chat).last).to_contain_text("Bob Martinez")
    assert token not in "".join([*requested, await page.evaluate("JSON.stringify(localStorage)")])

    site.allow("401")
    desk.clock.advance(hours=2)
    await page.evaluate("addEventListener('frontdesk:token-refused', () => (document.title = 'Refused'))")
    await send(chat, "Am I still signed in?")
    await expect(page).to_have_title("Refused")
    token = desk.service.credentials.for_customer(2, timedelta(hours=1)).token
    await page.evaluate("(token) => Frontdesk.setToken(token)", token)
    await expect(own_messages(chat)).to_have_text(["Show my account", "Am I still signed in?"])
    await expect(replies(chat)).to_have_count(2)

    await page.set_viewport_size({"width": 390, "height": 700})
    assert await page.locator("iframe").bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 700}

    async with page.expect_console_message(lambda message: "allowed_sites" in message.text):
        await page.goto(other)
    await expect(page.locator("frontdesk-widget")).to_have_count(0)
    site.allow("frame-ancestors")
    async with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        await page.evaluate(
            "(src) => document.body.append(Object.assign(document.createElement('iframe'), {src}))",
            f"{site.url}/?widget",
        )


async def test_the_site_signing_out_ends_a_sign_in_by_mail(shop):
    site, allowed, _ = shop
    page, token = (
        await site.open(allowed),
        site.desk.service.credentials.for_customer(2, timedelta(days=1)).token,
    )
    stored = [
        f"frontdesk {site.url}/",
        {"customer": {"token": token, "name": "Bob", "email": "b@example.org"}},
    ]
    await page.evaluate("([name, kept]) => localStorage.setItem(name, JSON.stringify(kept))", stored)
    await press(page, "Open the chat")
    chat = page.frame_locator("iframe")
    await expect(await say(chat, "Show my account")).to_contain_text("Bob Martinez")

    async with page.expect_response(f"{site.url}/sign-out"):
        await page.evaluate("Frontdesk.setToken(null)")
    await expect(own_messages(chat)).to_have_count(0)
    assert (await Person(site.desk, token).request("GET", "/threads")).status_code == 401
    await expect(await say(chat, "Show my account")).not_to_contain_text("Bob")
    assert token not in await page.evaluate("JSON.stringify(localStorage)")
