"""Staff at the console."""

from playwright.async_api import expect

from frontdesk.checkpoints import outside_writes
from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import Call, Outcome
from tests.desk import STAFF_KEY, answer

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


async def open_console(site, route=None, key=STAFF_KEY, **options):
    page = await site.open(f"/console#key={key}", **options)
    await expect(page.locator(".page h1")).to_be_visible()
    if route:
        await visit(page, route)
    return page


async def visit(page, route):
    await page.evaluate("(route) => { location.hash = route }", f"#/{route}")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


async def tool(desk, name, **args):
    return answer(await desk.staff.post(f"/tools/{name.replace('.', '/')}", **args))["result"]


async def shows_as_text(scope, text=MARKUP):
    await expect(scope).to_contain_text(text)
    await expect(scope.locator("img, b")).to_have_count(0)


async def leave_a_write_unanswered(desk, key, **args):
    """What is stored when a third-party server dies during a write."""
    call = Call(server="calendar", tool="create_event", args=args)
    await desk.database.write(outside_writes.start, key, call, OWNER, desk.clock())
    await desk.database.write(
        outside_writes.finish, key, Outcome.of(call, "unknown", outside_writes.NO_ANSWER)
    )
