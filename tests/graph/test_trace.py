from prometheus_client.parser import text_string_to_metric_families

from frontdesk.testing import ScriptedModel, reading, request
from tests.desk import events_in

BOOK = "Book a room tomorrow from 9 to 10"


def hand_offs(trace, turn):
    messages = [each for each in trace["messages"] if each["turn_id"] == turn["turn_id"]]
    return [
        (each["msg_type"], each["sender"], each["receiver"])
        for each in messages
        if each["msg_type"] != "step"
    ]


async def test_the_trace_is_what_ran(open_desk):
    async with ScriptedModel(
        reading(request("book_room", when={"day": "2027-01-05", "start": "09:00", "end": "10:00"}))
    ) as model:
        desk = await open_desk(model=model)
        proposed = await desk.say(BOOK)
        booked = await desk.approve(proposed)
    trace = await desk.staff.get(f"/threads/{desk.thread_id}/trace")

    assert hand_offs(trace, proposed)[:3] == [
        ("request", "visitor", "orchestrator"),
        ("request", "orchestrator", "chat_model"),
        ("response", "chat_model", "orchestrator"),
    ]
    assert hand_offs(trace, booked) == [
        ("request", "visitor", "orchestrator"),
        ("request", "orchestrator", "data_retriever"),
        # The price is checked again, and then the room is booked.
        *[("request", "data_retriever", "mcp:rooms"), ("response", "mcp:rooms", "data_retriever")] * 2,
        ("response", "data_retriever", "orchestrator"),
        ("request", "orchestrator", "customer_assistant"),
        ("response", "customer_assistant", "orchestrator"),
        ("response", "orchestrator", "visitor"),
    ]
    heard = events_in((await desk.request("GET", f"/threads/{desk.thread_id}/events?follow=false")).text)
    steps = [each["data"]["node"] for each in heard if each["event"] == "step"]
    assert [node for turn in trace["path"] for node in turn["nodes"]] == steps

    messages = {each["message_id"]: each for each in trace["messages"]}
    *_, written = (each for each in messages.values() if each["sender"] == "mcp:rooms")
    assert written["content"]["result"] == booked["tool_calls"][0]["result"]
    assert messages[written["reply_to"]]["content"]["args"] == proposed["approvals"][0]["args"]
    assert written["timestamp"] > messages[written["reply_to"]]["timestamp"] and written["duration_ms"] > 0
    counts = {name: each["count"] for name, each in trace["statistics"]["by_type"].items()}
    assert counts["request"] == counts["response"] and sum(counts.values()) == len(messages)

    parts = {each["name"]: each for each in (await desk.staff.get("/parts"))["items"]}
    assert set(trace["statistics"]["by_sender"]) - set(parts) == {"visitor"}
    assert "book_meeting_room" in parts["mcp:rooms"]["capabilities"]
    drawn = set((await desk.staff.get("/graph", format="json"))["nodes"]) - {"__start__", "__end__"}
    assert {node for part in parts.values() for node in part["nodes"]} == drawn

    today = (await desk.staff.get("/stats", days=2))["days"]
    assert [(each["turns"], each["input_tokens"], each["output_tokens"]) for each in today] == [
        (0, 0, 0),
        (2, 100, 20),
    ]


async def test_a_refused_call_is_an_error_in_the_trace(desk):
    turn = await desk.staff.say("Show customer 999's history")
    trace = await desk.staff.get(f"/threads/{turn['thread_id']}/trace")
    assert ("error", "mcp:customers", "data_retriever") in hand_offs(trace, turn)


async def test_metrics_count_turns_calls_and_what_waits(desk):
    async def measured():
        families = text_string_to_metric_families((await desk.staff.request("GET", "/metrics")).text)
        return {
            (each.name, *each.labels.values()): each.value for family in families for each in family.samples
        }

    before = await measured()
    await desk.approve(await desk.say(BOOK))
    await desk.say("Book a room on Friday from 9 to 10")
    after = await measured()
    grown = {key: value - before.get(key, 0) for key, value in after.items()}
    assert grown["frontdesk_turns_total", "needs_approval"] == 2
    assert grown["frontdesk_tool_calls_total", "done", "rooms.book_meeting_room"] == 1
    assert grown["frontdesk_turn_seconds_count",] == 3
    assert after["frontdesk_waiting", "approvals"] == 1
