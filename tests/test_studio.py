"""`langgraph dev` on the repository's `langgraph.json`, driven as Studio drives it."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from langgraph_sdk import get_client
from langgraph_sdk.client import LangGraphClient

from frontdesk import build_graph
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.testing import ScriptedModel, reading, request, says
from tests.processes import Server, Shell

COMMAND = [
    Path(sys.executable).with_name("langgraph"),
    "dev",
    "--no-browser",
    "--no-reload",
    "--n-jobs-per-worker=10",
]
BOOKING = {"messages": [{"role": "user", "content": "Book a room tomorrow from 9 to 10"}]}

pytestmark = pytest.mark.xdist_group("studio")


def studio_shell(folder):
    shell = Shell(folder)
    shell.environment |= {
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "1",
        "LANGSMITH_TRACING": "false",
        "FRONTDESK_JOBS": str(Path(__file__).parents[1] / "examples" / "catering.py"),
    }
    shutil.copy(Path(__file__).parents[1] / "langgraph.json", folder)
    return shell


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(studio_shell(tmp_path_factory.mktemp("studio")), COMMAND, ready_at="/ok") as running:
        yield running
        running.stop()


@pytest.fixture
async def studio(server):
    async with get_client(url=server.url, api_key=None) as client:
        yield client


async def new_thread(studio):
    return (await studio.threads.create())["thread_id"]


async def say(studio, thread, words, **options):
    return await studio.runs.wait(thread, "frontdesk", input={"messages": [["user", words]]}, **options)


async def resume(studio, thread, decision, **options):
    command = {"resume": {"decisions": [{"type": decision}]}}
    return await studio.runs.wait(thread, "frontdesk", command=command, **options)


async def before(studio, thread, node):
    """The last checkpoint at which that node was next."""
    history = await studio.threads.get_history(thread, limit=50)
    return next(state["checkpoint"] for state in history if state["next"] == [node])


def calls(state):
    return [(call["tool"], call["status"]) for call in state["tool_calls"]]


def waiting(state):
    return state["__interrupt__"][0]["value"]


async def test_no_job_blocks_the_event_loop(studio, server):
    """It comes first, since what is loaded on first use blocks only once."""

    async def run(sentence):
        state = await say(studio, thread := await new_thread(studio), sentence)
        return await resume(studio, thread, "approve") if "__interrupt__" in state else state

    assert calls(await run("What do people say about parking?")) == [("summarize_feedback", "done")]
    jobs = {name: job for name, job in built_in_jobs().items() if any(job.examples.values())}
    # Each kind's first example and its last, which is in another language.
    sentences = [
        each for job in jobs.values() for kind in job.examples.values() for each in kind[:1] + kind[-1:]
    ]
    states = await asyncio.gather(*map(run, sentences))
    # Contact details mean something only from a visitor who has complained.
    thread, visitor = await new_thread(studio), {"role": "visitor"}
    for said in ("The staff were rude", "You can reach me at ann@example.org"):
        asked = {"messages": [{"role": "user", "content": said}]}
        states.append(await studio.runs.wait(thread, "frontdesk", input=asked, context=visitor))
    assert {intent for state in states for intent in state["intents"]} >= set(jobs)
    assert "Blocking" not in server.log


async def test_the_graph_and_its_choice_of_role_come_back(studio):
    drawn = await studio.assistants.get_graph("frontdesk")
    nodes = {"intent_router", "extract", "plan", "tool_call", "human_interrupt", "analyze", "respond"}
    assert {node["id"] for node in drawn["nodes"]} == nodes | {"__start__", "__end__"}
    edges = {(edge["source"], edge["target"]) for edge in drawn["edges"]}
    assert {
        ("__start__", "human_interrupt"),
        ("plan", "human_interrupt"),
        ("human_interrupt", "tool_call"),
    } <= edges
    [assistant] = await studio.assistants.search()
    schemas = await studio.assistants.get_schemas(assistant["assistant_id"])
    assert list(schemas["input_schema"]["properties"]) == ["messages"]
    assert schemas["context_schema"]["properties"]["role"]["enum"] == ["visitor", "customer", "staff"]


async def test_a_run_pauses_and_only_a_decision_books_the_room(studio):
    thread = await new_thread(studio)
    await studio.runs.wait(thread, "frontdesk", input=BOOKING)
    paused = await studio.threads.get_state(thread)
    assert paused["next"] == ["human_interrupt"]
    assert paused["interrupts"][0]["value"]["action_requests"][0]["name"] == "book_meeting_room"

    for no_decision in ("perhaps", {"decision": "edit", "args": {"room_id": "room-99"}}):
        assert "__interrupt__" in await studio.runs.wait(thread, "frontdesk", command={"resume": no_decision})
    await studio.threads.update_state(thread, {"language": "en"})
    done = await studio.runs.wait(thread, "frontdesk", command={"resume": {"decision": "approve"}})
    assert [(call["tool"], call["status"]) for call in done["tool_calls"]] == [("book_meeting_room", "done")]

    [listed] = (await say(studio, thread, "What is booked?"))["tool_calls"]
    assert done["tool_calls"][0]["result"]["booking_id"] in json.dumps(listed["result"])


async def test_a_message_can_be_changed_at_an_earlier_checkpoint(studio):
    await say(studio, thread := await new_thread(studio), "What are your opening hours?")
    changed = await studio.threads.update_state(
        thread,
        {"messages": [["user", "Show customer 1"]]},
        checkpoint=await before(studio, thread, "intent_router"),
    )
    done = await studio.runs.wait(thread, "frontdesk", checkpoint=changed["checkpoint"])
    assert "Alice Johnson" in done["messages"][-1]["content"]


@pytest.mark.parametrize("node", ["intent_router", "tool_call"])
async def test_a_replay_stores_feedback_once(studio, node):
    words = f"The coffee was cold and service was slow, {len(node)} minutes"
    first = await say(studio, thread := await new_thread(studio), words)
    again = await studio.runs.wait(thread, "frontdesk", checkpoint=await before(studio, thread, node))
    assert calls(first) == [("collect_feedback", "done")]
    assert again["tool_calls"] == first["tool_calls"]
    assert (await say(studio, thread, words))["tool_calls"] != first["tool_calls"]


async def test_a_fork_asks_afresh_and_repeats_no_write(studio):
    thread = await new_thread(studio)
    first = waiting(await say(studio, thread, "Book a room tomorrow from 11 to 12"))
    proposing, paused = (
        await before(studio, thread, "tool_call"),
        await before(studio, thread, "human_interrupt"),
    )
    booked = await resume(studio, thread, "approve")
    replayed = await studio.runs.wait(
        thread, "frontdesk", checkpoint=await before(studio, thread, "tool_call")
    )
    assert calls(booked) == [("book_meeting_room", "done")]
    assert replayed["tool_calls"] == booked["tool_calls"]

    for again in (
        await resume(studio, thread, "approve", checkpoint=paused),
        await studio.runs.wait(thread, "frontdesk", checkpoint=proposing),
    ):
        assert "book_meeting_room" not in dict(calls(again))
        assert waiting(again)["id"] != first["id"]
        assert waiting(again)["args"]["room_id"] != first["args"]["room_id"]
    assert calls(await resume(studio, thread, "approve")) == [("book_meeting_room", "done")]


async def test_a_copy_asks_afresh_and_leaves_the_original_waiting(studio):
    visitor, thread = {"context": {"role": "visitor"}}, await new_thread(studio)
    words = "I'm Sam, sam@example.org. Book a room tomorrow from 13:00 to 14:00"
    first = waiting(await say(studio, thread, words, **visitor))

    async def copy():
        return (await studio.threads.copy(thread))["thread_id"]

    assert calls(await resume(studio, await copy(), "reject")) == [("book_meeting_room", "rejected")]
    assert waiting(await say(studio, await copy(), "yes", **visitor))["id"] != first["id"]
    moved = await copy()
    assert (
        "15:00"
        in waiting(await say(studio, moved, "Make it 15:00 to 16:00", **visitor))["args"]["start_time"]
    )

    again = await resume(studio, approved := await copy(), "approve")
    assert "afresh" in again["messages"][-1]["content"]
    assert (waiting(again)["args"], waiting(again)["requester"]) == (first["args"], f"visitor:{approved}")
    assert calls(await resume(studio, thread, "approve")) == [("book_meeting_room", "done")]
    assert calls(await resume(studio, moved, "approve")) == [("book_meeting_room", "done")]


async def test_the_role_can_be_chosen(studio):
    asking = {"messages": [["user", "Show customer 1"]]}
    as_staff = await studio.runs.wait(await new_thread(studio), "frontdesk", input=asking)
    as_visitor = await studio.runs.wait(
        await new_thread(studio), "frontdesk", input=asking, context={"role": "visitor"}
    )
    assert as_staff["status"] == "done"
    assert "Alice Johnson" in as_staff["messages"][-1]["content"]
    assert "Alice" not in json.dumps(as_visitor)


async def test_a_chat_model_and_the_owners_own_data_work_there_too(tmp_path):
    shell = studio_shell(tmp_path)
    (shell.data / "docs").mkdir(parents=True)
    (shell.data / "frontdesk.toml").write_text('name = "Corner Shop"')
    (shell.data / "docs" / "parking.md").write_text("# Parking\n\nParking behind the shop is free.")
    answers = reading(request("docs__search_docs", query="parking")), says("It is free. [[parking.md]]")
    async with ScriptedModel(*answers) as model:
        shell.environment |= model.environment | {"FRONTDESK_DATA": str(shell.data)}
        server = Server(shell, COMMAND, ready_at="/ok")
        await asyncio.to_thread(server.start)
        try:
            async with get_client(url=server.url, api_key=None) as studio:
                asking = {"messages": [["user", "Is parking free?"]]}
                done = await studio.runs.wait(await new_thread(studio), "frontdesk", input=asking)
        finally:
            server.kill()
    assert [each["file"] for each in done["sources"]] == ["parking.md"]


async def test_a_job_from_outside_the_package_runs_here_too(studio):
    said = {
        "messages": [
            {"role": "user", "content": "Would you be able to provide lunch at our charity fundraiser?"}
        ]
    }
    state = await studio.runs.wait(await new_thread(studio), "frontdesk", input=said)
    assert state["intents"] == ["catering"]
    assert "how many guests?" in state["messages"][-1]["content"]


def test_a_graph_outlives_the_event_loop_that_first_ran_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph, thread = build_graph(checkpointer=InMemorySaver()), {"configurable": {"thread_id": "one"}}
    asyncio.run(graph.ainvoke(BOOKING, thread))
    done = asyncio.run(graph.ainvoke(Command(resume="approve"), thread))
    assert [(call.tool, call.status) for call in done["tool_calls"]] == [("book_meeting_room", "done")]


async def booking_scenario(client):
    """What a client is told, by name, as it books a room through an approval."""
    modes = ["values", "updates", "messages-tuple", "custom"]
    told = {"assistant": (await client.assistants.search())[0], "new thread": await client.threads.create()}
    thread = told["new thread"]["thread_id"]
    told["graph"] = await client.assistants.get_graph("frontdesk")
    told["schemas"] = list(await client.assistants.get_schemas(told["assistant"]["assistant_id"]))
    booking = {"messages": [["user", "Book a room tomorrow from 16 to 17"]]}
    parts = [part async for part in client.runs.stream(thread, "frontdesk", input=booking, stream_mode=modes)]
    told["events"] = sorted({part.event for part in parts})
    told["nodes"] = [next(iter(part.data)) for part in parts if part.event == "updates"]
    told["interrupt"] = [part.data for part in parts if part.event == "updates"][-1]
    told["paused thread"] = await client.threads.get(thread)
    told["paused state"] = await client.threads.get_state(thread)
    approve = {"resume": {"decisions": [{"type": "approve"}]}}
    run = await client.runs.create(thread, "frontdesk", command=approve)
    done = await client.runs.join(thread, run["run_id"])
    told["first message"], told["last message"] = done["messages"][0], done["messages"][-1]
    told["outcome"] = [f"{call['tool']} {call['status']}" for call in done["tool_calls"]]
    told["run"] = await client.runs.get(thread, run["run_id"])
    told["history"] = await client.threads.get_history(thread, limit=1)
    told["copy"] = await client.threads.get_state((await client.threads.copy(thread))["thread_id"])
    return told


def shape(value, name=""):
    """Keys and types, and the words that clients branch on. What is free-form or null is left out."""
    if name in ("metadata", "values", "kwargs", "config", "args"):
        return type(value).__name__
    if isinstance(value, dict):
        if name == "interrupts":
            return shape(list(value.values()))
        given = {key: each for key, each in value.items() if each is not None}
        return {key: shape(each, key) for key, each in given.items() if each or key != "interrupts"}
    if isinstance(value, list):
        return [each if isinstance(each, str) else shape(each) for each in value]
    return value if name in ("type", "status", "name", "source", "target") else type(value).__name__


async def test_the_service_answers_a_client_in_the_same_shapes(studio, desk):
    http = httpx.AsyncClient(transport=httpx.ASGITransport(desk.app), base_url="http://desk/langgraph")
    async with LangGraphClient(http) as ours:
        assert shape(await booking_scenario(ours)) == shape(await booking_scenario(studio))
