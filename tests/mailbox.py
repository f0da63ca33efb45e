"""A real SMTP server and a real HTTP endpoint on loopback, which keep what they are sent."""

import asyncio
import json
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller


@dataclass(frozen=True)
class Mail:
    to: list[str]
    """The envelope's recipients: those who really get it."""
    subject: str
    text: str
    html: str
    sender: str
    calendar: bytes | None


@dataclass(frozen=True)
class Post:
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


async def eventually(look: Callable, seconds: float = 30):
    """The first true answer of `look`."""
    async with asyncio.timeout(seconds):
        while not (found := look()):
            await asyncio.sleep(0.02)
    return found


@dataclass
class Mailbox:
    port: int
    mails: list[Mail] = field(default_factory=list)
    refusal: str | None = None
    """Set it to an SMTP answer, such as "451 Later", to turn every message away."""
    refused: dict[str, str] = field(default_factory=dict)
    """The answer to each sender or recipient that it does not take."""

    @property
    def url(self) -> str:
        """For FRONTDESK_MAIL_URL. With `&to=ADDRESS` after it, an alert target."""
        return f"mailto://127.0.0.1:{self.port}?from=desk@cafe.example&mode=insecure"

    def to(self, address: str) -> list[Mail]:
        return [mail for mail in self.mails if address in mail.to]

    async def wait_for(self, address: str, count: int = 1) -> Mail:
        """The `count`th mail to that address, once it has come."""
        return (await eventually(lambda: self.to(address)[count - 1 :]))[0]

    async def handle_MAIL(self, server, session, envelope, address, options) -> str:
        envelope.mail_from = address
        return self.refused.get(address, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options) -> str:
        if address not in self.refused:
            envelope.rcpt_tos.append(address)
        return self.refused.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope) -> str:
        if self.refusal:
            return self.refusal
        message = message_from_bytes(envelope.content, policy=policy.default)
        text, html = (
            part.get_content() if (part := message.get_body([kind])) else "" for kind in ("plain", "html")
        )
        files = (each for each in message.walk() if each.get_content_type() == "text/calendar")
        calendar = next((each.get_payload(decode=True) for each in files), None)
        self.mails.append(
            Mail(list(envelope.rcpt_tos), str(message["subject"]), text, html, str(message["from"]), calendar)
        )
        return "250 OK"


@dataclass
class Endpoint:
    port: int = 0
    posts: list[Post] = field(default_factory=list)
    """Every request, whatever the answer was."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    answer: bytes = b""
    delay: float = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def at(self, path: str) -> list[Post]:
        return [post for post in self.posts if post.path == path]


@contextmanager
def open_mailbox() -> Iterator[Mailbox]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        box = Mailbox(probe.getsockname()[1])
    server = Controller(box, hostname="127.0.0.1", port=box.port, server_hostname="mailbox", ready_timeout=60)
    server.start()
    try:
        yield box
    finally:
        server.stop()


@contextmanager
def open_endpoint() -> Iterator[Endpoint]:
    endpoint = Endpoint()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body, status = self.rfile.read(int(self.headers.get("content-length", 0))), endpoint.status
            endpoint.posts.append(Post(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
            time.sleep(endpoint.delay)
            self.send_response(status)
            for name, value in {"content-length": str(len(endpoint.answer)), **endpoint.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(endpoint.answer)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        endpoint.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield endpoint
        finally:
            server.shutdown()


@pytest.fixture
def mailbox() -> Iterator[Mailbox]:
    with open_mailbox() as box:
        yield box


@pytest.fixture
def endpoint() -> Iterator[Endpoint]:
    with open_endpoint() as opened:
        yield opened
