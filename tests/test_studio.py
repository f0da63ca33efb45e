"""`langgraph dev` on the repository's `langgraph.json`, driven as Studio drives it."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from langgraph_sdk import get_client

from frontdesk import build_graph
from frontdesk.testing import ScriptedModel, reading, request, says
from tests.processes import Server, Shell

COMMAND = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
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
    assert paused["interrupts"][0]["value"]["tool"] == "book_meeting_room"

    for no_decision in ("perhaps", {"decision": "edit", "args": {"room_id": "room-99"}}):
        assert "__interrupt__" in await studio.runs.wait(thread, "frontdesk", command={"resume": no_decision})
    await studio.threads.update_state(thread, {"language": "en"})
    done = await studio.runs.wait(thread, "frontdesk", command={"resume": {"decision": "approve"}})
    assert [(call["tool"], call["status"]) for call in done["tool_calls"]] == [("book_meeting_room", "done")]

    listed = await studio.runs.wait(thread, "frontdesk", input={"messages": [["user", "What is booked?"]]})
    assert "There is 1 booking" in listed["messages"][-1]["content"]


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
