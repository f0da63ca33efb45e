"""`/mcp/{server}`, with the official clients and with plain HTTP, over a real port."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest
from mcp import ClientSession, McpError
from mcp.client.streamable_http import streamable_http_client

from frontdesk.domain.business import Business
from frontdesk.domain.calls import META_KEY
from frontdesk.mcp_servers import prompt_book
from frontdesk.mcp_servers.catalog import SERVERS
from frontdesk.mcp_servers.hints import hints_of
from frontdesk.protocols.mcp_server import RETRY_KEY
from tests.desk import MONDAY_MORNING, STAFF_KEY, answer

ROOT = Path(__file__).parents[2]
MODULES = ROOT / ".venv" / "reference" / "node_modules"
BOOKING = {"room_id": "room-1", "start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
# The other scenarios need capabilities that are not declared, or the runner's own test tools and prompts.
SCENARIOS = {
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
}

needs_node = pytest.mark.skipif(
    not (MODULES / "@modelcontextprotocol" / "conformance").exists(), reason="run `make reference-servers`"
)


@asynccontextmanager
async def session(url, server, key=STAFF_KEY):
    async with (
        httpx.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False) as http,
        streamable_http_client(f"{url}/mcp/{server}", http_client=http) as (incoming, outgoing, _),
        ClientSession(incoming, outgoing) as client,
    ):
        await client.initialize()
        yield client


async def node(*args, cwd=None):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec("node", *args, stdout=pipe, stderr=pipe, cwd=cwd)
    return [stream.decode() for stream in await process.communicate()]


def call(tool, **args):
    return json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": args}}
    )


async def test_calls_go_through_the_gate_under_the_keys_name(open_desk, on_a_port):
    desk = await open_desk('[policies]\nrooms.cancel_booking = "never"\nfeedback.list_feedback = "never"')
    url, key = await on_a_port(desk), answer(await desk.staff.post("/staff-keys", name="Cursor"))["key"]
    async with session(url, "rooms", key) as rooms:
        tools = {tool.name: tool for tool in (await rooms.list_tools()).tools}
        assert "cancel_booking" not in tools and all(
            tool.outputSchema and tool.title for tool in tools.values()
        )
        hints = {
            name: (it.annotations.readOnlyHint, it.annotations.destructiveHint) for name, it in tools.items()
        }
        assert [hints[name] for name in ("list_rooms", "book_meeting_room", "move_booking")] == [
            (True, False),
            (False, False),
            (False, True),
        ]

        retry = {RETRY_KEY: "a-key-of-sixteen-or-more"}
        first, again = [await rooms.call_tool("book_meeting_room", BOOKING, meta=retry) for _ in range(2)]
        assert not first.isError and first == again
        assert (await rooms.call_tool("book_meeting_room", BOOKING)).isError
        cancelled = await rooms.call_tool(
            "cancel_booking", {"booking_id": first.structuredContent["booking_id"]}
        )
        assert "switched" in cancelled.content[0].text
        claimed = {META_KEY: {"caller": {"role": "customer", "id": "2"}}}
        assert (
            await rooms.call_tool("book_meeting_room", BOOKING | {"room_id": "room-2"}, meta=claimed)
        ).isError
        with pytest.raises(McpError, match="no tool"):
            await rooms.call_tool("demolish", {})

        prompt = await rooms.get_prompt("arrange_meeting", {"when": "at {noon}", "people": ""})
        assert "2 people, at {noon}" in prompt.messages[0].content.text
        with pytest.raises(McpError, match='needs the argument "when"'):
            await rooms.get_prompt("arrange_meeting")
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    audited = {(row["tool"], row["decided_by"]) for row in await desk.rows("audit", server="rooms")}
    assert audited == {("book_meeting_room", "staff:Cursor")}

    async with session(url, "feedback") as feedback:
        assert [str(each.uri) for each in (await feedback.list_resources()).resources] == [
            "feedback://summary"
        ]
        assert json.loads((await feedback.read_resource("feedback://summary")).contents[0].text)["current"]
        with pytest.raises(McpError) as refused:
            await feedback.read_resource("feedback://recent")
        assert refused.value.error.code == -32002


async def test_one_plain_request_calls_a_tool_and_a_bad_one_is_told_why(desk, on_a_port):
    url, fetch = await on_a_port(desk), call("fetch_customer", customer_id=2)
    as_curl = {"Accept": "*/*", "Content-Type": "application/x-www-form-urlencoded"} | desk.staff.headers
    async with httpx.AsyncClient(base_url=url, headers=as_curl, trust_env=False) as http:

        async def post(body=fetch, path="/mcp/customers", **headers):
            return await http.post(path, content=body, headers=headers)

        assert answer(await post(Origin=url))["result"]["structuredContent"]["name"] == "Bob Martinez"
        assert "Bob Martinez" in (await post(Accept="text/event-stream")).text
        ticket = call(
            "create_ticket", customer_id=1, issue_description="No \ud800 wifi", priority_level="low"
        )
        for _ in range(2):
            assert not answer(await post(ticket, **{"Idempotency-Key": "k" * 16}))["result"]["isError"]
        assert len(await desk.new_rows("tickets")) == 1

        refused = [
            await desk.post("/mcp/customers"),
            await post(**desk.customer(2).headers),
            await post(Origin="https://other.example"),
            await post(Origin="http://rebound.example", Host="rebound.example"),
            await post(path="/mcp/kitchen"),
            await http.get("/mcp/customers"),
            await post(call("fetch_customer", customer_id="x" * 70_000)),
            await post(**{"MCP-Protocol-Version": "1999-01-01"}),
        ]
        assert [each.status_code for each in refused] == [401, 403, 403, 403, 404, 405, 413, 400]
        malformed = {
            b"\xff{": -32700,
            f"[{fetch}]": -32600,
            '{"jsonrpc": "2.0", "id": null, "method": "ping"}': -32600,
            '{"jsonrpc": "2.0", "id": 1, "method": "tools/juggle"}': -32601,
            '{"jsonrpc": "2.0", "id": 1, "method": "tools/call"}': -32602,
        }
        assert [(await post(body)).json()["error"]["code"] for body in malformed] == list(malformed.values())


async def test_the_whole_agent_is_a_tool_and_a_replacement_is_served_in_its_place(open_desk, on_a_port):
    calendar = {"command": sys.executable, "args": [str(ROOT / "tests" / "toolbox" / "calendar_server.py")]}
    desk = await open_desk(servers={"rooms": calendar}, rate_limit=2)
    url, asked = await on_a_port(desk), {"message": "Book a room for 6 people tomorrow from 9 to 10"}
    async with session(url, "frontdesk") as agent:
        chat = (await agent.list_tools()).tools[0]
        assert (chat.name, chat.annotations.readOnlyHint, chat.annotations.destructiveHint) == (
            "chat",
            False,
            True,
        )
        first, again = [await agent.call_tool("chat", asked, meta={RETRY_KEY: "k" * 16}) for _ in range(2)]
        assert first == again and first.structuredContent["status"] == "needs_approval"
        assert "a minute" in (await agent.call_tool("chat", asked)).content[0].text

        (approval,) = (await agent.call_tool("list_approvals", {})).structuredContent["items"]
        which = {"thread_id": approval["thread_id"], "approval_id": approval["id"]}
        assert "decision" in (await agent.call_tool("decide_approval", which)).content[0].text
        await agent.call_tool("decide_approval", which | {"decision": "approve"})
        thread = await agent.call_tool("read_thread", {"thread_id": approval["thread_id"]})
        assert "CAL-1" in thread.structuredContent["messages"][-1]["content"]
    async with session(url, "rooms") as rooms:
        assert "cancel_booking" in [tool.name for tool in (await rooms.list_tools()).tools]
        assert "CAL-1" in (await rooms.call_tool("list_bookings", {})).content[0].text


@needs_node
async def test_the_typescript_client_and_the_conformance_runner(desk, on_a_port, tmp_path):
    calls = {name: {} for name in SERVERS} | {
        "rooms": {"book_meeting_room": BOOKING},
        "customers": {"get_complete_history": {"customer_id": 2}},
        "feedback": {"collect_feedback": {"customer_name": "李雷", "feedback": "咖啡很好喝", "rating": 5}},
        "docs": {"search_docs": {"query": "refund"}},
        "notes": {"add_task": {"title": "Order beans", "due_date": "2027-01-08"}},
        "frontdesk": {"chat": {"message": "Book a room on Friday from 9 to 10"}},
    }
    script = Path(__file__).with_name("typescript_client.mjs")
    printed, errors = await node(script, MODULES, await on_a_port(desk), STAFF_KEY, json.dumps(calls))
    assert printed, errors
    results = json.loads(printed)
    assert {name: result for name, result in results.items() if result.get("error")} == {}
    assert (results["rooms.list_bookings"]["total"], results["frontdesk.chat"]["status"]) == (
        1,
        "needs_approval",
    )

    # The runner can send no credential.
    url = await on_a_port(desk, adding=(b"authorization", f"Bearer {STAFF_KEY}".encode()))
    runner = MODULES / "@modelcontextprotocol" / "conformance" / "dist" / "index.js"
    printed, errors = await node(runner, "server", "--url", f"{url}/mcp/feedback", cwd=tmp_path)
    assert set(re.findall(r"✓ ([\w-]+): [1-9]\d* passed, 0 failed", printed)) >= SCENARIOS, printed + errors


def test_hints_and_prompts_name_real_tools_in_both_languages():
    tools = {name: {tool.listing.name for tool in server.tools} for name, server in SERVERS.items()}
    for server in tools:
        hints = hints_of(server)
        assert hints.additive | hints.idempotent | hints.mails | {*hints.shown_by.values()} <= tools[server]
        offered = []
        for business in (Business(language="en"), Business(language="zh")):
            prompts = {
                it.name: [each.name for each in it.arguments] for it in prompt_book.listed(server, business)
            }
            offered.append(prompts)
            for name, arguments in prompts.items():
                filled = prompt_book.filled(
                    server, name, dict.fromkeys(arguments, "x"), business, MONDAY_MORNING
                )
                assert (
                    set(re.findall(r"[a-z]+(?:_[a-z]+)+", filled.messages[0].content.text)) <= tools[server]
                )
        assert offered[0] and offered[0] == offered[1]
