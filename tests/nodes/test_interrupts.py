"""The interrupt and its resume, as LangChain's human-in-the-loop middleware shapes them."""

import uuid

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from frontdesk import build_graph


async def test_the_middlewares_decisions_are_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = build_graph(checkpointer=InMemorySaver())

    async def ask(hour):
        thread = {"configurable": {"thread_id": str(uuid.uuid4())}}
        said = f"Book a room tomorrow from {hour}:00 to {hour}:30"
        return thread, (await graph.ainvoke({"messages": [("user", said)]}, thread))["__interrupt__"][0].value

    async def resume(thread, *decisions):
        return await graph.ainvoke(Command(resume={"decisions": list(decisions)}), thread)

    thread, value = await ask(10)
    action = {"name": "book_meeting_room", "args": value["args"]}
    assert value["action_requests"] == [action | {"description": value["summary"]}]
    assert value["review_configs"] == [
        {"action_name": "book_meeting_room", "allowed_decisions": ["approve", "edit", "reject"]}
    ]
    moved = action | {"args": value["args"] | {"room_id": "room-2"}}
    for decisions, why in [
        ([], "list of one"),
        ([{"type": "approve"}] * 2, "list of one"),
        ([{"type": "respond", "message": "Booked."}], "not a decision"),
        ([{"type": "approve", "edited_action": moved}], "not a decision"),
        ([{"type": "edit", "edited_action": action | {"name": "cancel_booking"}}], "keeps the tool"),
        ([{"type": "edit", "edited_action": action | {"args": {"room_id": "room-2"}}}], "start"),
        ([{"type": "reject", "message": "no" * 501}], "1000 characters"),
    ]:
        assert why in (await resume(thread, *decisions))["__interrupt__"][0].value["how"]
    [booked] = (await resume(thread, {"type": "edit", "edited_action": moved}))["tool_calls"]
    assert (booked.status, booked.args) == ("done", moved["args"])

    thread, _ = await ask(11)
    [refused] = (await resume(thread, {"type": "reject", "message": "Too early"}))["tool_calls"]
    assert (refused.status, refused.result["reason"]) == ("rejected", "Too early")

    thread, value = await ask(12)
    unchanged = {"type": "edit", "edited_action": action | {"args": value["args"]}}
    assert (await resume(thread, unchanged))["tool_calls"][0].status == "done"
