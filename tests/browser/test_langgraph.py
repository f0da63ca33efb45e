"""The JavaScript SDK's `useStream` on another site's page, and the states that staff then step through."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.async_api import expect
from starlette.responses import HTMLResponse, Response

from tests.browser.conftest import serving
from tests.browser.staffing import open_console

PACKAGES = Path(__file__).parents[2] / ".venv/reference/node_modules"


@pytest.fixture
def bundle():
    if not (PACKAGES / "@langchain/langgraph-sdk").exists():
        pytest.skip("needs LangGraph's JavaScript SDK: run `make reference-servers`")
    source = Path(__file__).with_name("use_stream.js")
    command = [PACKAGES / ".bin/esbuild", source, "--bundle", "--format=esm", "--log-level=error"]
    return subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(PACKAGES)})


async def test_use_stream_edits_a_message_and_books_and_staff_step_through_the_states(bundle, open_site):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        shop = f"http://127.0.0.1:{listening.getsockname()[1]}"
        rooms = '[[rooms]]\nid = "studio"\nname = "Studio"\nseats = 6'
        site = await open_site(f'name = "Oak Works"\nallowed_sites = ["{shop}"]\n{rooms}', own=True)
        site.origins.append(shop)
        html = f'<div data-desk="{site.url}/langgraph"></div><script type="module" src="/chat.js"></script>'

        async def pages(scope, receive, send):
            script = Response(bundle, media_type="text/javascript")
            await (script if scope["path"] == "/chat.js" else HTMLResponse(html))(scope, receive, send)

        async with serving(pages, listening):
            page = await site.open(shop)
            await page.fill("input", "Book a room tomorrow from 9 to 10")
            await page.get_by_role("button", name="Send").click()
            await expect(page.locator("li.ai").last).to_contain_text("your name")
            await page.fill("input", "Ann Lee, ann@example.com")
            await page.get_by_role("button", name="Send").click()
            await expect(page.get_by_role("button", name="Allow")).to_contain_text("09:00")
            await page.fill("input", "Bo Chen, bo@example.com")
            await page.get_by_role("button", name="Edit").last.click()
            await expect(page.locator("li.human")).to_contain_text(["9 to 10", "bo@example.com (2 branches)"])
            await expect(page.locator("li.human")).to_have_count(2)
            assert await site.desk.bookings() == []
            await page.get_by_role("button", name="Allow").click()
            await expect(page.locator("li.ai").last).to_contain_text("Booked")
            await expect(page.locator("li.tool").last).to_contain_text("booking_id")
            await expect(page.get_by_role("button", name="Allow")).to_have_count(0)
    assert await site.desk.bookings() == ["studio 01-05 09:00-10:00"]

    [thread] = await site.desk.rows("threads")
    staff = await open_console(site, f"conversations/{thread['id']}")
    await staff.get_by_role("button", name="Trace").click()
    await expect(staff.get_by_text("After turn 4")).to_be_visible()
    await staff.get_by_role("button", name="Earlier").click()
    jobs = staff.locator(".state-field", has=staff.get_by_text("jobs", exact=True))
    await jobs.locator("summary").click()
    await expect(jobs.locator("pre")).to_contain_text("bo@example.com")
    await staff.get_by_role("button", name="Earlier").click()
    await expect(jobs.locator("pre")).to_be_visible()
    await expect(jobs.locator("pre")).to_contain_text("ann@example.com")
    await site.check_access(staff)
