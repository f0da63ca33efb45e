"""Each built-in server, run alone, with the protocol's own client."""

import json
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from frontdesk.cli.mcp.serve import serve_alone
from frontdesk.domain.calls import META_KEY
from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.settings import Settings
from tests.desk import STAFF_KEY
from tests.holdings import everything, folder_at
from tests.processes import COMMAND, Server


@pytest.fixture
def alone(shell, database_url):
    fill_with_sample(DataFolder(Settings(data=shell.data, database_url=database_url)), datetime.now(UTC))

    @asynccontextmanager
    async def session(name, transport, *options, key=None):
        args = [*COMMAND[1:], "mcp", "serve", name, "--transport", transport, *options]
        async with AsyncExitStack() as stack:
            url = None
            if transport == "stdio":
                child = StdioServerParameters(
                    command=sys.executable, args=args, env=shell.environment, cwd=shell.folder
                )
                streams = stdio_client(child, sys.__stderr__)
            else:
                url = stack.enter_context(Server(shell, [sys.executable, *args], ready_at="/")).url
                headers = {"Authorization": f"Bearer {key}"} if key else {}
                http = await stack.enter_async_context(httpx.AsyncClient(headers=headers, timeout=60))
                over_http = streamable_http_client(f"{url}/mcp", http_client=http)
                streams = sse_client(f"{url}/sse") if transport == "sse" else over_http
            async with streams as (incoming, outgoing, *_), ClientSession(incoming, outgoing) as client:
                await client.initialize()
                client.url = url
                yield client

    return session


async def test_feedback_over_stdio(alone):
    async with alone("feedback", "stdio") as client:
        args = {"customer_name": "Ann", "feedback": "The soup was cold and tasteless"}
        assert (await client.call_tool("collect_feedback", args)).structuredContent["sentiment"] == "negative"
        assert (await client.call_tool("analyze_sentiment", {"text": "服务很好"})).structuredContent[
            "sentiment"
        ] == "positive"
        assert (await client.call_tool("collect_feedback", {**args, "rating": 6})).isError
        recent, summary = [
            json.loads((await client.read_resource(f"feedback://{name}")).contents[0].text)
            for name in ("recent", "summary")
        ]
        assert recent["feedback"][0]["customer_name"] == "Ann" and summary["current"]["count"] > 50


async def test_a_change_of_settings_is_in_force_at_the_next_request(alone, shell):
    file, task = shell.data / "frontdesk.toml", {"title": "Order paper"}
    async with alone("notes", "stdio") as client:
        assert not (await client.call_tool("add_task", task)).isError
        for text in ('[policies]\nnotes.add_task = "never"', "", "not [valid"):
            file.write_text(text)
            assert "switched add_task off" in (await client.call_tool("add_task", task)).content[0].text


async def test_customers_over_sse(alone):
    async with alone("customers", "sse") as client:
        history = (await client.call_tool("get_complete_history", {"customer_id": 2})).structuredContent
        assert (history["customer"]["name"], len(history["tickets"])) == ("Bob Martinez", 2)
        assert (await client.call_tool("modify_customer", {"customer_id": 2, "updates": {"id": 5}})).isError
        claimed = {META_KEY: {"caller": {"role": "customer", "id": "2"}}}
        assert (await client.call_tool("fetch_customer", {"customer_id": 2}, meta=claimed)).isError

        assert httpx.get(f"{client.url}/health").json()["status"] == "ok"
        listed = httpx.get(f"{client.url}/tools").json()["tools"]
        assert listed[0]["name"] == "fetch_customer" and "name" in listed[0]["outputSchema"]["properties"]
        from_a_page = ({"Origin": "https://other.example"}, {"Host": "rebound.example"})
        assert [httpx.get(f"{client.url}/tools", headers=each).status_code for each in from_a_page] == [
            403,
            421,
        ]


async def test_rooms_over_streamable_http_need_the_key_and_refuse_an_overlap(alone, shell, database_url):
    day = date.today() + timedelta(days=3)

    async def book(start, end):
        args = {"room_id": "room-1", "start_time": f"{day} {start}:00", "end_time": f"{day} {end}:00"}
        return not (await client.call_tool("book_meeting_room", args)).isError

    async with alone("rooms", "http", "--require-key", key=STAFF_KEY) as client:
        assert [await book("09:00", "10:00"), await book("09:30", "11:00"), await book("10:00", "11:00")] == [
            True,
            False,
            True,
        ]
        assert (await client.call_tool("list_bookings", {})).structuredContent["total"] == 2
        paths = ("health", "tools", "mcp")
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert [httpx.get(f"{client.url}/{path}", headers=headers).status_code for path in paths] == [
                200,
                401,
                401,
            ]
    audit = everything(folder_at(shell.data, database_url))["audit"]
    assert [(row["tool"], row["decided_by"]) for row in audit] == [("book_meeting_room", "staff:owner")] * 2


async def test_it_does_not_listen_beyond_loopback_without_a_key(tmp_path):
    with pytest.raises(SetupError, match="FRONTDESK_STAFF_KEY"):
        await serve_alone(folder_at(tmp_path, staff_key=None), "rooms", "http", 0, "0.0.0.0")
