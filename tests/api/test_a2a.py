"""`/a2a`, with the SDK's own client over a real port."""

import asyncio
import json
from contextlib import AsyncExitStack
from uuid import uuid4

import httpx
import pytest
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.utils import errors
from google.protobuf.json_format import MessageToDict, ParseDict

from tests.desk import Desk, answer, running
from tests.mailbox import eventually
from tests.scripted_provider import cut, stall

BOOK = "Book a room tomorrow from 9 to 10"


class Agent:
    """Another agent, holding one person's credential."""

    def __init__(self, card, http):
        self.plain, self.streaming = (
            ClientFactory(ClientConfig(streaming=streams, httpx_client=http)).create(card)
            for streams in (False, True)
        )

    def _request(self, said, task=None, at_once=False, **fields):
        part = {"text": said} if isinstance(said, str) else {"data": said}
        message = {
            "messageId": str(uuid4()),
            "role": "ROLE_USER",
            "parts": [part],
            "taskId": task and task.id,
        }
        given = {"message": message | fields, "configuration": {"returnImmediately": at_once}}
        return ParseDict(given, types.SendMessageRequest())

    async def send(self, *args, **fields):
        (only,) = [each async for each in self.plain.send_message(self._request(*args, **fields))]
        return only.task

    async def stream(self, *args, **fields):
        return [each async for each in self.streaming.send_message(self._request(*args, **fields))]

    def subscribe(self, task):
        return self.streaming.subscribe(types.SubscribeToTaskRequest(id=task.id))

    async def get(self, task, **more):
        return await self.plain.get_task(types.GetTaskRequest(id=task.id, **more))

    async def cancel(self, task):
        return await self.plain.cancel_task(types.CancelTaskRequest(id=task.id))

    async def list(self, **filters):
        return await self.plain.list_tasks(types.ListTasksRequest(**filters))


@pytest.fixture
async def agent_of(on_a_port):
    async with AsyncExitStack() as stack:
        urls = {}

        async def connected(person, version="1.0"):
            url = urls[person.desk] = urls.get(person.desk) or await on_a_port(person.desk)
            http = httpx.AsyncClient(headers=person.headers, timeout=60, trust_env=False)
            card = await A2ACardResolver(await stack.enter_async_context(http), url).get_agent_card()
            (chosen,) = [each for each in card.supported_interfaces if each.protocol_version == version]
            return Agent(types.AgentCard(capabilities=card.capabilities, supported_interfaces=[chosen]), http)

        yield connected


def state(task):
    return types.TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower()


def words(task):
    return task.status.message.parts[0].text


def waiting(task):
    return MessageToDict(task.status.message.parts[1].data)["approvals"]


def streamed_reply(events):
    reply = ""
    for update in (each.artifact_update for each in events if each.artifact_update.artifact.name == "reply"):
        reply = reply * update.append + update.artifact.parts[0].text
    return reply


async def test_the_card_offers_what_the_desk_can_do(open_desk):
    desk = await open_desk('name = "小店"\nlanguage = "zh"', own=True, public_url="https://desk.example/")
    response = await desk.request("GET", "/.well-known/agent-card.json")
    card = answer(response)
    assert (
        {each["url"] for each in card["supportedInterfaces"]} == {card["url"]} == {"https://desk.example/a2a"}
    )
    skills = {skill["id"]: skill for skill in card["skills"]}
    assert (
        skills.keys() < desk.service.desk.services.jobs.keys()
        and not {"book_room", "use_tools"} & skills.keys()
    )
    assert (
        skills["give_feedback"]["name"] == "记录反馈" and skills["analyze_feedback"]["securityRequirements"]
    )
    assert all(skill["examples"] and skill["tags"] for skill in skills.values())
    again = await desk.request(
        "GET", "/.well-known/agent-card.json", {"If-None-Match": response.headers["etag"]}
    )
    assert again.status_code == 304


@pytest.mark.parametrize("version", ["1.0", "0.3"])
async def test_a_task_goes_from_question_to_approval_to_booking_across_a_restart(desk, agent_of, version):
    agent, once = await agent_of(desk, version), {"messageId": str(uuid4())}
    twins = await asyncio.gather(*(agent.send("I need a room", **once) for _ in range(3)))
    task = twins[0]
    assert twins == [task] * 3 and state(task) == "input_required"

    first, *events, last = await agent.stream("tomorrow from 9 to 10", task)
    assert (first.task.id, state(first.task), state(last.status_update)) == (
        task.id,
        "working",
        "input_required",
    )
    assert streamed_reply(events) == words(last.status_update)
    (approval,) = waiting(last.status_update)

    await desk.restart()
    assert (await agent.get(task)).status == last.status_update.status
    edit, once = (
        {"decision": "edit", "approval_id": approval["id"], "args": {"room_id": "room-2"}},
        str(uuid4()),
    )
    with pytest.raises(errors.InvalidParamsError, match="room-9"):
        await agent.send(edit | {"args": {"room_id": "room-9"}}, task)
    done, again = await asyncio.gather(*(agent.send(edit, task, messageId=once) for _ in range(2)))
    assert (
        done == again and state(done) == "completed" and await desk.bookings() == ["room-2 01-05 09:00-10:00"]
    )
    assert [each.role for each in done.history] == [types.Role.ROLE_USER, types.Role.ROLE_AGENT] * 3
    assert (
        done.history[-2].message_id == once
        and (await agent.get(task, history_length=1)).history == done.history[-1:]
    )
    assert MessageToDict(done.artifacts[1].parts[0].data)["tool_calls"][0]["status"] == "done"

    with pytest.raises(errors.UnsupportedOperationError):
        await agent.send("yes", task)
    with pytest.raises(errors.TaskNotCancelableError):
        await agent.cancel(task)
    assert "Room 2" in words(await agent.send("What have I booked?", contextId=task.context_id))
    await desk.request("DELETE", f"/threads/{task.context_id}")
    with pytest.raises(errors.TaskNotFoundError):
        await agent.get(task)
    assert await desk.rows("a2a_tasks") == await desk.rows("a2a_messages") == []


async def test_what_staff_do_elsewhere_reaches_the_task_and_only_its_caller(desk, agent_of):
    alice, bob, nobody = [await agent_of(each) for each in (desk.customer(1), desk.customer(2), desk)]
    task = await alice.send("Change my e-mail to alice@new.example", contextId="chat-1")
    with pytest.raises(errors.InvalidRequestError, match="Only staff"):
        await alice.send({"decision": "approve"}, task)
    assert state(await alice.send("yes", task)) == "input_required"
    for other in (bob, nobody):
        for attempt in (other.get(task), other.cancel(task), other.send("yes", task)):
            with pytest.raises(errors.TaskNotFoundError):
                await attempt
        assert (await other.list(context_id="chat-1")).total_size == (await other.list()).total_size == 0
    assert (await bob.send("Hello", contextId="chat-1")).metadata["thread_id"] != task.metadata["thread_id"]

    news = alice.subscribe(task)
    assert state((await anext(news)).task) == "input_required"
    async with running(Desk(desk.folder, desk.clock, desk._readers)) as replica:
        assert await (await agent_of(replica.customer(1))).get(task) == await alice.get(task)
        await replica.staff.approve({"thread_id": task.metadata["thread_id"], "approvals": waiting(task)})
    *events, last = [each async for each in news]
    assert state(last.status_update) == "completed" and "alice@new.example" in streamed_reply(events)

    handoff = await alice.send("Get me a person", contextId="chat-1")
    assert (handoff.metadata, state(handoff)) == (task.metadata, "input_required")
    news = alice.subscribe(handoff)
    await anext(news)
    answer(await desk.staff.post(f"/threads/{task.metadata['thread_id']}/messages", content="Sam here"))
    assert words((await anext(news)).status_update) == "Sam here"
    await alice.cancel(handoff)
    assert [state(each.status_update) async for each in news] == ["canceled"]

    page = await alice.list(page_size=1)
    rest = await alice.list(page_token=page.next_page_token)
    assert ([each.id for each in [*page.tasks, *rest.tasks]], rest.next_page_token) == (
        [handoff.id, task.id],
        "",
    )
    assert [each.id for each in (await alice.list(status="TASK_STATE_COMPLETED")).tasks] == [task.id]


async def test_tasks_that_share_a_context_are_answered_and_cancelled_apart(desk, agent_of):
    agent, context = await agent_of(desk.customer(1)), {"contextId": str(uuid4())}
    booking, ticket = [
        await agent.send(said, **context) for said in (BOOK, "I was charged twice for my order")
    ]
    assert [waiting(each)[0]["tool"] for each in (booking, ticket)] == ["book_meeting_room", "create_ticket"]
    await agent.send("yes", booking)
    assert (len(await desk.bookings()), await desk.new_rows("tickets")) == (1, [])
    assert [state(await agent.get(each)) for each in (booking, ticket)] == ["completed", "input_required"]

    assert [state(await agent.cancel(ticket)) for _ in range(2)] == ["canceled"] * 2
    assert (await desk.staff.get("/approvals"))["items"] == []
    await agent.cancel(await agent.send("I need a room", **context))
    assert state(await agent.send("What is your refund policy?", **context)) == "completed"

    # Some clients answer with only the context.
    second = await agent.send("Book a room on Friday from 9 to 10", **context)
    assert state(await agent.send("yes", **context)) == state(await agent.get(second)) == "completed"
    assert (len(await desk.bookings()), await desk.new_rows("tickets")) == (2, [])


@pytest.mark.parametrize(
    ("answers", "bookings"),
    [
        (["tomorrow from 9 to 10", "yes"], 1),
        (["What is your refund policy?", "When do you close?", "tomorrow from 9 to 10", "yes"], 1),
        (["never mind"], 0),
    ],
)
async def test_a_question_answered_with_only_the_context_leaves_no_task_waiting(
    desk, agent_of, answers, bookings
):
    agent = await agent_of(desk)
    first = await agent.send("I need a room")
    for said in answers:
        assert state(await agent.get(first)) == "input_required"
        await agent.send(said, contextId=first.context_id)
    assert {state(each) for each in (await agent.list(context_id=first.context_id)).tasks} == {"completed"}
    assert len(await desk.bookings()) == bookings


async def test_a_running_task_is_cancelled_and_a_broken_reply_is_replaced(open_desk, agent_of, model):
    desk = await open_desk(model=model)
    agent = await agent_of(desk.staff)
    model.then(stall())
    task = await agent.send(BOOK, at_once=True)
    await eventually(lambda: model.requests)
    assert [state(task), state(await agent.get(task)), state(await agent.cancel(task))] == [
        "submitted",
        "working",
        "canceled",
    ]
    model.then(cut("Waiting is the main complaint. So is noise. Start"))
    events = await agent.stream("What time do you close?", contextId=task.context_id)
    assert streamed_reply(events) == words(
        events[-1].status_update
    ) and "main complaint" not in streamed_reply(events)


async def test_the_wire_and_its_errors(open_desk):
    desk = await open_desk(rate_limit=12)

    async def post(method, version="1.0", headers=None, **params):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return await desk.request("POST", "/a2a", {"A2A-Version": version} | (headers or {}), content=body)

    def message(**fields):
        return {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "Hello \ud800"}]} | fields

    # So short an id from a visitor with no credential could be anyone's.
    one, other = [answer(await post("SendMessage", message=message()))["result"]["task"] for _ in range(2)]
    assert one["contextId"] != other["contextId"]
    assert repr(one["artifacts"][1]["parts"][0]["data"]["usage"]["input_tokens"]) == "0"
    old = {
        "kind": "message",
        "messageId": "m" * 16,
        "role": "user",
        "parts": [{"kind": "text", "text": BOOK}],
    }
    lines = (await post("message/stream", "", message=old)).text.split("data: ")[1:]
    results = [json.loads(line)["result"] for line in lines]
    assert [each["final"] for each in results if each["kind"] == "status-update"] == [False, True]

    refused = [
        (-32602, await post("SendMessage", message=message(messageId="m" * 16))),
        (-32602, await post("SendMessage", message=message(contextId="1"))),
        (
            -32602,
            await post("SendMessage", message=message(taskId=results[0]["id"], contextId=one["contextId"])),
        ),
        (-32602, await post("SendMessage", message=message(parts=[{"text": "x" * 4001}]))),
        (-32602, await post("SendMessage", message=message(parts=[{"data": {"decision": "approve"}}]))),
        (-32602, await post("SendMessage", message=message(parts=[]))),
        (
            -32005,
            await post("SendMessage", message=message(parts=[{"raw": "AAAA", "mediaType": "image/png"}])),
        ),
        (-32001, await post("SendStreamingMessage", message=message(taskId="none"))),
        (-32009, await post("SendMessage", "2.0", message=message())),
        (-32004, await post("SubscribeToTask", id=one["id"])),
        (-32003, await post("ListTaskPushNotificationConfigs", taskId=one["id"])),
        (-32004, await post("GetExtendedAgentCard")),
        (-32602, await post("ListTasks", pageToken="页")),
        (-32601, await post("Juggle")),
        (-32700, await desk.request("POST", "/a2a", content="{")),
        (-32600, await desk.request("POST", "/a2a", content="[]")),
    ]
    assert [answer(response)["error"]["code"] for _, response in refused] == [code for code, _ in refused]
    assert (await post("GetTask", headers={"Authorization": "Bearer wrong"}, id=one["id"])).status_code == 401
    assert (
        await post("GetTask", headers={"Origin": "https://other.example"}, id=one["id"])
    ).status_code == 403
    assert (await post("SendMessage", message=message())).status_code == 429
