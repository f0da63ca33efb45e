"""`frontdesk chat`."""

import asyncio
import sys
import threading
from contextlib import suppress
from typing import Annotated, Any

import httpx
import typer

from frontdesk.cli.client import Choice, Client, InProcess, OverHttp
from frontdesk.cli.init import start_if_new
from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.cli.terminal import Terminal
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import FrontdeskError, Refusal, SetupError
from frontdesk.domain.files import input_lines
from frontdesk.folder.data_folder import DataFolder

_CHOICES: dict[str, Choice] = {"a": "approve", "allow": "approve", "d": "reject", "deny": "reject"}
_LEAVE = ("/quit", "/exit", "quit", "exit")


def command(
    url: Annotated[
        str | None, typer.Option(help="A running service. Without it: in this process, as staff.")
    ] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="Go on with this thread.")] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="FRONTDESK_TOKEN", help="For --url: a staff key or a customer's token."),
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the hand-offs inside each turn.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    folder = open_folder(data, verbose)

    run(
        chat_over_http(url, token, thread, trace=trace)
        if url
        else chat_in_process(folder, thread, trace=trace)
    )


async def chat_in_process(folder: DataFolder, thread_id: str | None, *, trace: bool) -> None:
    from frontdesk.service.assembly import open_service

    start_if_new(folder)
    async with open_service(folder, system_clock) as service:
        await _Chat(InProcess(service.desk, OWNER), thread_id, trace=trace).run()


async def chat_over_http(url: str, credential: str | None, thread_id: str | None, *, trace: bool) -> None:
    headers = {b"Authorization": f"Bearer {credential.strip()}".encode()} if credential else {}
    try:
        http = httpx.AsyncClient(
            base_url=url if "://" in url else f"http://{url}", headers=headers, timeout=60
        )
    except httpx.InvalidURL:
        raise SetupError(f'--url "{url}" is not an address; write it as http://127.0.0.1:8000.') from None
    async with http:
        client = OverHttp(http)
        await client.connect()
        if trace and not client.is_staff:
            raise SetupError("Only staff may read a trace. Give a staff key with --token.")
        await _Chat(client, thread_id, trace=trace).run()


class _Chat:
    def __init__(self, client: Client, thread_id: str | None, *, trace: bool) -> None:
        self._client, self._thread_id, self._with_trace = client, thread_id, trace
        self._terminal, self._lines = Terminal(), input_lines()
        self._approval: dict[str, Any] | None = None

    async def run(self) -> None:
        terminal, refused = self._terminal, 0
        if self._thread_id:
            await self._take_up(self._thread_id)
        elif sys.stdin.isatty():
            terminal.line("Type a message. Ctrl-D or /quit leaves.", "dim")
        while (line := await self._read()) is not None and line.lower() not in _LEAVE:
            try:
                if line:
                    await self._send(line)
            except Refusal as refusal:
                refused += 1
                print(refusal, file=sys.stderr)
        if self._thread_id:
            terminal.line(f"Go on later with --thread {self._thread_id}", "dim")
        if refused and not sys.stdin.isatty():
            raise FrontdeskError(f"{refused} of the lines were refused.")

    async def _take_up(self, thread_id: str) -> None:
        try:
            self._ask_about((await self._client.thread(thread_id))["approvals"])
        except Refusal as refusal:
            if refusal.code != "unknown_thread":
                raise
            raise SetupError(f'There is no thread "{thread_id}". Leave out --thread to start one.') from None

    async def _send(self, line: str) -> None:
        approval, self._approval = self._approval, None
        if approval and (decision := _CHOICES.get(line.lower())):
            events = self._client.decide(approval["thread_id"], approval["id"], decision)
        else:
            events = self._client.say(line, self._thread_id)
        result = await self._terminal.show(events)
        self._thread_id = result["thread_id"]
        if result["status"] == "with_staff" and not result["reply"]:
            self._terminal.line("  · staff have this thread, so the desk is silent", "dim")
        if self._with_trace:
            self._terminal.show_trace(await self._client.trace(result["thread_id"]))
        self._ask_about([each for each in result["approvals"] if each["id"] == result["showing"]])

    def _ask_about(self, approvals: list[dict[str, Any]]) -> None:
        mine = [each for each in approvals if self._client.is_staff or each["approver"] == "requester"]
        if mine:
            self._approval = mine[0]
            self._terminal.line(
                f"  ? {mine[0]['summary']}\n    Allow or Deny? [a/d, or say more]", "bold yellow"
            )

    async def _read(self) -> str | None:
        loop = asyncio.get_running_loop()
        read: asyncio.Future[str | None] = loop.create_future()

        def deliver(line: str | None) -> None:
            if not read.done():
                read.set_result(line and line.strip())

        def wait_for_line() -> None:
            line = next(self._lines, None)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(deliver, line)

        if typed := sys.stdin.isatty():
            self._terminal.line("you> ", "bold", end="")
        # A daemon, since a pool's thread would keep Ctrl-C waiting for one more line.
        threading.Thread(target=wait_for_line, daemon=True).start()
        if (line := await read) and not typed:
            self._terminal.line(f"you> {line}", "bold")
        return line
