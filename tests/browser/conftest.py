"""A desk on a real port, and the system's Chromium to look at it with."""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from pathlib import Path

import pytest
import uvicorn
from playwright.async_api import async_playwright, expect

AXE = Path(__file__).parents[2] / ".venv/reference/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 20_000
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = (
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-sync",
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication",
    "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--use-fake-device-for-media-stream",
    "--remote-debugging-port=0",
)
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`))"""
_SERIOUS_FINDINGS = """async () =>
    (await axe.run({resultTypes: ["violations"], iframes: false, preload: false}))
    .violations.filter((rule) => ["serious", "critical"].includes(rule.impact))
    .flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html} ${node.failureSummary}`))"""

expect.set_options(timeout=PATIENCE_MS)


class Server(uvicorn.Server):
    def capture_signals(self):
        return nullcontext()

    def cut_connections(self):
        for connection in list(self.server_state.connections):
            connection.transport.abort()


@asynccontextmanager
async def serving(app, listening):
    server = Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", interface="asgi3"))
    task = asyncio.create_task(server.serve([listening]))
    try:
        yield server
    finally:
        server.should_exit = True
        server.cut_connections()
        await task


class Site:
    """A served desk. A console error, a CSP violation or a request to another origin fails the test."""

    def __init__(self, desk, url, server, browser):
        self.desk, self.url, self.server, self._browser = desk, url, server, browser
        self.origins = [url]
        self._contexts, self._faults, self._allowed = [], [], []

    async def open(self, path="/", *, language="en", phone=False, dark=False, **options):
        """A page in a browser of its own, whose zone is not the business's."""
        usual = {
            "base_url": self.url,
            "locale": {"en": "en-GB", "zh": "zh-CN"}[language],
            "timezone_id": "America/Los_Angeles",
            "viewport": {"width": 390, "height": 780} if phone else {"width": 1280, "height": 800},
            "has_touch": phone,
            "color_scheme": "dark" if dark else "light",
            "reduced_motion": "reduce",
        }
        context = await self._browser.new_context(**usual | options)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._on_console)
        context.on("weberror", lambda thrown: self._faults.append(f"{thrown.error} {thrown.error.stack}"))
        context.on("request", self._on_request)
        await context.add_init_script(_REPORT_VIOLATIONS)
        page = await context.new_page()
        await page.goto(path)
        return page

    def allow(self, *texts):
        """Excuses the console errors that contain one of these, such as a status that the test provokes."""
        self._allowed += texts

    async def check_access(self, page):
        """Fails on a serious axe-core finding in the page or frame as it stands."""
        if not AXE.exists():
            pytest.skip("needs axe-core: run `make reference-servers`")
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
        findings = await page.evaluate(_SERIOUS_FINDINGS)
        assert not findings, "\n".join(findings)

    async def close(self):
        faults = [fault for fault in self._faults if not any(text in fault for text in self._allowed)]
        for context in self._contexts:
            await context.close()
        assert not faults, "\n".join(faults)

    def _on_console(self, message):
        if message.type == "error":
            self._faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        if not request.url.startswith(("data:", "blob:", *(f"{origin}/" for origin in self.origins))):
            self._faults.append(f"A request left the origin: {request.url}")


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """The address of one browser that all tests share. Each connects from its own event loop."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    profile = tmp_path_factory.mktemp("chromium")
    command = [program, *_FLAGS, f"--user-data-dir={profile}", "about:blank"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"XDG_CONFIG_HOME": str(profile)}, **quiet) as process:
        try:
            announced, deadline = profile / "DevToolsActivePort", time.monotonic() + 120
            while not announced.exists() or len(lines := announced.read_text().split()) < 2:
                assert process.poll() is None and time.monotonic() < deadline, f"{program} did not start"
                time.sleep(0.05)
            yield f"ws://127.0.0.1:{lines[0]}{lines[1]}"
        finally:
            process.terminate()


@pytest.fixture
async def browser(chromium):
    async with async_playwright() as playwright:
        yield await playwright.chromium.connect_over_cdp(chromium)


@pytest.fixture
async def open_site(open_desk, browser):
    """Takes what `open_desk` takes."""
    async with AsyncExitStack() as stack:

        async def opened(toml="", **options):
            listening = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            url = f"http://127.0.0.1:{listening.getsockname()[1]}"
            desk = await open_desk(toml, **{"public_url": url} | options)

            async def app(scope, receive, send):
                await desk.app(scope, receive, send)

            site = Site(desk, url, await stack.enter_async_context(serving(app, listening)), browser)
            stack.push_async_callback(site.close)
            return site

        yield opened


@pytest.fixture
async def site(open_site):
    return await open_site()
