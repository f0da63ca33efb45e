"""Every route and every tool, for every role, against what belongs to someone else.

The table is made from the OpenAPI document and the list of tools, so a new route or tool joins it by itself.
"""

import itertools
import json
import re
from collections import defaultdict

import jwt

from frontdesk.api import langgraph
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call, Envelope
from tests.desk import Person, answer

MARK = "zanzibar"
OPEN_TO_ALL = {
    "GET /front",
    "GET /locations/{location_id}/qr",
    "GET /memories",
    "POST /transcriptions",
    "POST /sign-in",
    "POST /sign-in/redeem",
    "POST /sign-out",
    "GET /health",
    "GET /me",
    "POST /visitors",
    "GET /threads",
    "GET /approvals",
}
BUSINESS = (
    "customers",
    "tickets",
    "ticket_comments",
    "ticket_merges",
    "feedback",
    "feedback_answers",
    "bookings",
    "memories",
    "tasks",
    "threads",
    "approvals",
    "staff_keys",
)
TIMES = {"start_time": "2027-01-06 09:00:00", "end_time": "2027-01-06 10:00:00"}


async def victims_things(desk):
    """Alice has one of everything, and the word MARK is in each that has words."""
    alice = desk.customer(1)
    await alice.say(f"The {MARK} coffee was cold and awful")
    await alice.say(f"Remember that I like {MARK} beans")
    await alice.approve(await alice.say(f"I was charged twice for my {MARK} order"))
    await alice.approve(await alice.say("Book a room tomorrow from 9 to 10"))
    await desk.staff.approve(await desk.staff.say(f"Add a task: order {MARK} beans"))
    pending = await alice.say("Book a room on Friday from 9 to 10")
    await desk.service.workflows.catch_up()
    newest = {
        table: (await desk.rows(table))[-1]["id"]
        for table in ("tickets", "feedback", "bookings", "memories", "tasks")
    }
    # Staff's replies open the tools for answering them, and leave her thread unread.
    answer(await desk.staff.post("/tools/customers/reply_to_ticket", ticket_id=newest["tickets"], reply=MARK))
    answer(await desk.staff.post(f"/follow-ups/{newest['feedback']}/reply", text=MARK))
    return {
        "into_ticket_id": 1,
        "thread_id": alice.thread_id,
        "approval_id": pending["approvals"][0]["id"],
        "customer_id": 1,
        "ticket_id": newest["tickets"],
        "feedback_id": newest["feedback"],
        "booking_id": newest["bookings"],
        "moving": newest["bookings"],
        "memory_id": newest["memories"],
        "task_id": newest["tasks"],
        "person": "customer:1",
        "external_id": "web-1001",
    }


async def held(desk):
    return {table: await desk.rows(table) for table in BUSINESS}


def leaks(text, theirs):
    return [
        each
        for each in (MARK, "Alice", "alice.", theirs["booking_id"], theirs["approval_id"])
        if each in text
    ]


async def test_no_route_gives_anyone_anothers_things(desk):
    theirs = await victims_things(desk)
    forged = jwt.encode(
        {"sub": "customer:1", "iat": 0, "exp": 2**32}, "not-the-secret-but-just-as-long-as-it", "HS256"
    )
    unsigned = jwt.encode({"sub": "staff:owner", "iat": 0, "exp": 2**32}, None, "none")
    callers = {
        "no token": (desk.visitor(), {401, 404}),
        "visitor": (await desk.visitor_with_token(), {403, 404}),
        "customer": (desk.customer(2), {403, 404}),
        **{
            name: (Person(desk, token), {401})
            for name, token in [("forged", forged), ("unsigned", unsigned), ("wrong key", "fd_x")]
        },
    }
    body = {
        **theirs,
        "message": "yes",
        "decision": "approve",
        "name": "mine",
        "outcome": "done",
        "stream": False,
    }
    query = {"contact": "alice.johnson@example.com", "follow": False}
    described = await desk.get("/openapi.json")
    routes = [(method.upper(), path) for path, item in described["paths"].items() for method in item]
    routes.sort(key=lambda route: route[1] == "/sign-out")  # Last, since it revokes the token.
    before = await held(desk)
    for (method, path), (who, (person, refusals)) in itertools.product(routes, callers.items()):
        url = path.format_map(defaultdict(lambda: "1", theirs, name="owner"))
        response = await person.request(method, url, **taken_by(described, method, path, body, query))
        assert response.status_code in refusals or f"{method} {path}" in OPEN_TO_ALL, (who, method, path)
        assert not leaks(response.text, theirs), (who, method, path)
    assert await held(desk) == before
    assert len(routes) >= 20


async def test_no_langgraph_route_gives_anyone_anothers_things(desk):
    """They are not in the OpenAPI document, and take the credential as `X-Api-Key`."""
    theirs = await victims_things(desk)
    theirs["run_id"] = (await desk.rows("turns", thread_id=theirs["thread_id"]))[0]["id"]
    first = "00000000-0000-0000-0000-000000000001"
    asked = {"assistant_id": "frontdesk", "if_not_exists": "create", "if_exists": "do_nothing"}
    yes = {"messages": [{"role": "user", "content": "yes"}]}
    bodies = [
        {**asked, "input": yes, "values": yes, "checkpoint_id": first, "metadata": {"mine": True}},
        {**asked, "command": {"resume": {theirs["approval_id"]: "approve"}}},
    ]
    callers = [await desk.visitor_with_token(), desk.customer(2)]
    keys = {each.headers["Authorization"].removeprefix("Bearer "): 404 for each in callers}
    routes = [
        (method, route.path)
        for module in (langgraph.threads, langgraph.runs)
        for route in module.router.routes
        for method in route.methods
        if "{thread_id}" in route.path
    ]
    before = await held(desk)
    for key, refusal in {**keys, "": 404, "fd_x": 401}.items():
        headers = {"X-Api-Key": key}
        for (method, path), body in itertools.product(routes, bodies):
            url = "/langgraph" + path.format(**theirs, checkpoint_id=first)
            response = await desk.request(method, url, headers, json=body)
            assert (response.status_code, leaks(response.text, theirs)) == (refusal, []), (key, method, path)
        taking = {**asked, "thread_id": theirs["thread_id"]}
        assert (await desk.request("POST", "/langgraph/threads", headers, json=taking)).status_code == refusal
        for search in ({}, {"ids": [theirs["thread_id"]]}):
            found = await desk.request("POST", "/langgraph/threads/search", headers, json=search)
            assert found.status_code == 401 if refusal == 401 else found.json() == []
    assert await held(desk) == before
    assert len(routes) >= 17


async def test_no_ag_ui_run_gives_anyone_anothers_things(desk):
    theirs, bob = await victims_things(desk), desk.customer(2)
    yes = [{"interruptId": theirs["approval_id"], "status": "resolved", "payload": {"approved": True}}]
    look = {"threadId": theirs["thread_id"], "runId": "1", "messages": []}
    acts = [look | {"messages": [{"id": "1", "role": "user", "content": "yes"}]}, look | {"resume": yes}]
    await bob.say("Hello")
    before = await held(desk)
    for person in (desk.visitor(), await desk.visitor_with_token(), bob):
        looked = await person.post("/ag-ui", **look)
        assert (looked.text.count("data: "), leaks(looked.text, theirs)) == (2, [])
        assert [(await person.post("/ag-ui", **run)).status_code for run in acts] == [404, 404]
    assert (await Person(desk, "fd_x").post("/ag-ui", **look)).status_code == 401
    in_his_own = await bob.post("/ag-ui", **look | {"threadId": bob.thread_id, "resume": yes})
    assert "unknown_approval" in in_his_own.text
    assert await held(desk) == before


def taken_by(described, method, path, body, query):
    """Only the fields and options that the route knows, or it would refuse before it looked at the caller."""
    route = described["paths"][path][method.lower()]
    options = {each["name"] for each in route.get("parameters", [])}
    model = re.search(r"schemas/([\w-]+)", str(route.get("requestBody")))
    fields = described["components"]["schemas"][model[1]]["properties"] if model else {}
    return {
        "json": {name: value for name, value in body.items() if name in fields},
        "params": {name: value for name, value in query.items() if name in options},
    }


async def test_no_tool_gives_anyone_anothers_things_even_past_the_gate(desk):
    theirs = await victims_things(desk)
    plain = {
        **TIMES,
        "room_id": "room-2",
        "rating": 1,
        "updates": {"name": "Mallory"},
        "priority_level": "low",
        # Valid ones, so that a refusal is for the caller's role.
        "repeat_on": ["2027-01-13"],
        "attendance": "arrived",
        **dict.fromkeys(("day", "first_day", "last_day"), "2027-01-05"),
    }
    gate, before, tried = desk.service.desk.services.gate, await held(desk), 0
    for listing, caller in itertools.product(
        gate.servers.listings(), map(Caller.from_key, ("visitor:v1", "customer:2"))
    ):
        schema = listing.input_schema
        aimed = {name: theirs[name] for name in schema["properties"] if name in theirs}
        args = {name: plain.get(name, "anything") for name in schema.get("required", ())} | aimed
        if not (aimed or listing.read_only or caller.role not in listing.roles):
            continue
        call, key = Call(server=listing.server, tool=listing.tool, args=args), f"key {(tried := tried + 1)}"
        through_gate = await gate.call(call, caller, key)
        # As if it had been approved: the server checks the caller too.
        direct = await gate.servers.built_in[call.server].call(
            call.tool, args, Envelope(caller=caller, key=key)
        )
        if not listing.read_only or caller.role not in listing.roles:
            assert through_gate.status == "failed" and direct.isError, (caller, call)
        for text in (json.dumps(through_gate.result), direct.model_dump_json()):
            assert leaks(text.replace(f'\\"{theirs["booking_id"]}\\"', ""), theirs) == [], (caller, call)
    assert await held(desk) == before
    assert tried >= 50


async def test_people_see_their_own_lists_and_a_tokenless_visitors_are_empty(desk):
    guest, alice = await desk.visitor_with_token(), desk.customer(1)
    for person in (desk, guest, alice):
        await person.say("Book a room tomorrow from 9 to 10")
    for path in ("/threads", "/approvals"):
        seen = [
            [each["thread_id"] for each in (await person.get(path))["items"]]
            for person in (desk, guest, alice)
        ]
        assert seen == [[], [guest.thread_id], [alice.thread_id]]
        assert len((await desk.staff.get(path))["items"]) == 3
