import asyncio
import json
import logging
import socket
import subprocess
import sys
from base64 import b64encode
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from frontdesk.domain.errors import SetupError
from frontdesk.domain.spans import recording
from frontdesk.domain.usage import Usage
from frontdesk.service.readers import provider_of
from frontdesk.settings import Settings, load_settings
from frontdesk.testing import ScriptedModel, reading, request, says
from frontdesk.testing.steps import Request, Step, refuses
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.provider import LONGEST_REST, REST_SECONDS, Provider
from frontdesk.understanding.messages import Budget, Message, ToolCall, ToolSpec
from tests.scripted_provider import (
    after_thinking,
    cut,
    rate_limited,
    server_error,
    stall,
    with_odd_chunks,
    with_reasoning,
    wrong_key,
)

KEY = "sk-very-secret"
HELLO = Message(role="user", content="Hello")
FIND = ToolSpec(name="find", description="Finds an order.", parameters={})
GOOD = reading(request("find", order="A-17"), request("find", order="订单 2"), text="One moment.")
ONLY_STREAMS = refuses(400, "This model only support stream mode")
both_ways = pytest.mark.parametrize("first", [[], [ONLY_STREAMS]], ids=["whole", "streamed"])


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@asynccontextmanager
async def scripted(*steps, key=KEY, patience=30, clock=None, probe=None, options=None):
    async with ScriptedModel(*steps, probe=probe) as server:
        provider = Provider("tiny", key, server.url, patience, options=options, clock=clock or Clock())
        async with aclosing(provider):
            yield provider, server


async def ask(provider, budget=None, messages=(HELLO,), tools=(FIND,)):
    """The model's answer, or None on a fault."""
    try:
        return await provider.complete(messages, budget or Budget(40_000), tools)
    except ProviderError as error:
        assert str(error) == provider.problem
        return None


def answered(answer):
    """The answer as a journal gives it back, and a result for each of its calls."""
    results = [Message(role="tool", content="Sent", tool_call_id=call.id) for call in answer.tool_calls]
    return [Message.model_validate_json(answer.model_dump_json()), *results]


def gemini(status, message, **more):
    return Step(status=status, body=[{"error": {"code": status, "message": message, **more}}])


def events(*deltas):
    """A stream, as from a server that was not asked for one."""
    choices = [*({"delta": delta} for delta in deltas), {"finish_reason": "stop"}]
    text = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return Step(body=text.encode(), headers={"Content-Type": "text/event-stream"})


@pytest.fixture
def waits(monkeypatch):
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr("frontdesk.understanding.chat.provider.sleep", sleep)
    return asked


@both_ways
@pytest.mark.parametrize("trap", [with_odd_chunks, after_thinking, with_reasoning])
async def test_the_answer_and_its_cost_survive_a_trap(trap, first):
    async with scripted(*first, trap(GOOD)) as (provider, _):
        answer = await ask(provider, budget := Budget(1000))
    assert answer.content == "One moment."
    assert [call.args for call in answer.tool_calls] == [{"order": "A-17"}, {"order": "订单 2"}]
    assert budget.usage == Usage(input_tokens=100, output_tokens=20)


@both_ways
async def test_thoughts_and_their_signatures_go_back(first):
    thoughtful = with_reasoning(reading(replace(request("find"), signature="c2ln"), request("find")), "Hm.")
    async with scripted(*first, thoughtful, says("It was sent.")) as (provider, server):
        said = [HELLO, Message(role="assistant", content="The desk wrote this."), HELLO]
        said += answered(await ask(provider, messages=said))
        assert (await ask(provider, messages=said)).content == "It was sent."
    back = server.requests[-1].body["messages"][3]
    assert back["reasoning_content"] == "Hm."
    assert back["tool_calls"][0]["extra_content"] == {"google": {"thought_signature": "c2ln"}}
    assert server.requests[-1].results == ["Sent", "Sent"] and len(server.requests) == len(first) + 2


async def test_thoughts_go_back_under_the_name_that_they_came_by():
    thoughts = {"reasoning": "Hm.", "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}]}
    message = {"content": [{"type": "text", "text": "Which order?"}], **thoughts}
    async with scripted(Step(body={"choices": [{"message": message}]}), GOOD) as (provider, server):
        await ask(provider, messages=[HELLO, *answered(await ask(provider)), HELLO])
    assert server.requests[1].body["messages"][1] == {
        "role": "assistant",
        "content": "Which order?",
        **thoughts,
    }


@both_ways
@pytest.mark.parametrize("given", ["", "call_0"])
async def test_each_call_gets_an_id_of_its_own(given, first):
    alike = with_odd_chunks(reading(*(replace(call, id=given) for call in GOOD.calls)))
    async with scripted(*first, alike, alike, GOOD) as (provider, _):
        said = [HELLO]
        for _ in range(3):
            said += answered(await ask(provider, messages=said))
    ids = {call.id for message in said for call in message.tool_calls}
    assert len(ids) == 6 and all(ids)


@pytest.mark.parametrize(
    "pieces",
    [
        [
            (0, "a", "find", '{"n"'),
            (1, "b", "find", '{"n"'),
            (0, None, None, ": 1}"),
            (1, None, None, ": 2}"),
        ],
        [(0, "a", "find", '{"n": 1}'), (0, "b", "find", '{"n": 2}')],
        [(0, "a", "find", '{"n"'), (0, "a", "find", ": 1}"), (1, "b", "find", {"n": 2})],
        [(0, "a", "find", '{"n": 1}'), (0, "a", "find", ""), (1, "b", "find", '{"n": 2}')],
    ],
    ids=["interleaved", "one index", "name repeated", "name repeated at the end"],
)
async def test_streamed_calls_are_told_apart(pieces):
    calls = [{"index": at, "id": id, "function": {"name": n, "arguments": a}} for at, id, n, a in pieces]
    async with scripted(events(*({"tool_calls": [call]} for call in calls))) as (provider, _):
        answer = await ask(provider)
    assert [(call.id, call.args) for call in answer.tool_calls] == [("a", {"n": 1}), ("b", {"n": 2})]


async def test_a_malformed_call_is_marked_and_can_be_sent_back():
    deep = '{"a":' * 300 + "1" + "}" * 300
    bad = ['{"order": ', "[1]", "null", '{"n": NaN}', '{"n": 1e999}', f'{{"n": {10**30}}}', deep]
    calls = [Request("find an order!", text) for text in [*bad, "", '{"n": "\\u0000\\ud83d"}']]
    async with scripted(reading(*calls, text="a\0b"), GOOD) as (provider, _):
        answer = await ask(provider)
        assert await ask(provider, messages=[HELLO, *answered(answer)])
    assert [call.args for call in answer.tool_calls] == [None] * len(bad) + [{}, {"n": "\ufffd\ufffd"}]
    assert answer.content == "a\ufffdb"


async def as_offered(schema):
    async with scripted(GOOD) as (provider, server):
        assert await ask(provider, tools=[ToolSpec(name="find", description="", parameters=schema)])
    return server.requests[0].body["tools"][0]["function"]["parameters"]


async def test_a_schema_is_offered_in_plain_keywords():
    class Line(BaseModel):
        title: str
        parts: list["Line"] = []

    class Order(BaseModel):
        line: Line | None = Field(None, description="The first.")
        day: date | None = None
        kind: Literal["gift"]
        size: Literal[1, 2] = 1
        note: str | None

    parts = {"type": "array", "items": {"type": "object"}, "default": []}
    line = {"type": "object", "properties": {"title": {"type": "string"}, "parts": parts}}
    assert await as_offered(Order.model_json_schema()) == {
        "type": "object",
        "properties": {
            "line": line | {"required": ["title"], "description": "The first."},
            "day": {"type": "string", "description": "(format: date)"},
            "kind": {"type": "string", "enum": ["gift"]},
            "size": {"type": "integer", "description": "(enum: [1, 2])", "default": 1},
            "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        },
        "required": ["kind", "note"],
    }


TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("schema", "properties"),
    [
        ({"type": "object", "required": ["a"], "properties": None}, {}),
        ({"oneOf": [{"properties": {"a": TEXT}}, {"properties": {"b": TEXT}}]}, {"a": TEXT, "b": TEXT}),
        ({"allOf": [{"properties": {"a": TEXT}}, {"properties": {"b": TEXT}}]}, {"a": TEXT, "b": TEXT}),
        ({"$ref": "#/definitions/a~1b", "definitions": {"a/b": {"properties": {"a": TEXT}}}}, {"a": TEXT}),
        ({"properties": {"a": {"type": ["string", "null"], "default": None}}}, {"a": TEXT}),
        ({"properties": {"a": {"$ref": "#/gone"}, "b": {"$ref": "other.json"}}}, {"a": {}, "b": {}}),
        ({"properties": {"a": {"type": "array"}, "b": True}}, {"a": {"type": "array", "items": {}}, "b": {}}),
    ],
)
async def test_an_odd_schema_becomes_an_object_with_properties(schema, properties):
    assert await as_offered(schema) == {"type": "object", "properties": properties}


async def test_references_do_not_unfold_without_end():
    levels = {n: {"properties": {p: {"$ref": f"#/$defs/{n + 1}"} for p in "abcdefgh"}} for n in range(12)}
    assert len(json.dumps(await as_offered({"$ref": "#/$defs/0", "$defs": levels}))) < 20_000


@pytest.mark.parametrize(
    ("steps", "fix"),
    [
        ([wrong_key()], "refused the API key; check OPENAI_API_KEY"),
        ([refuses(400, "API key not valid: {key}")], "check OPENAI_API_KEY"),
        ([refuses(403, "Not from your country")], "denies access"),
        ([refuses(404, "The model `tiny` does not exist")], '"tiny"; check FRONTDESK_MODEL'),
        ([refuses(400, "Model Not Exist")], '"tiny"; check FRONTDESK_MODEL'),
        ([refuses(404, "404 page not found")], "ends in /v1"),
        ([refuses(429, "insufficient_quota; see https://platform.openai.com/docs")], "out of credit"),
        ([refuses(429, "insufficient_quota")] * 2, "rate limit"),
        ([gemini(400, "Please pass a valid API key")], "check OPENAI_API_KEY"),
        ([gemini(404, "models/tiny is not found for API version v1beta")], "check FRONTDESK_MODEL"),
        ([gemini(429, "You exceeded your current quota", details=[{"retryDelay": "34s"}])], "rate limit"),
        ([replace(gemini(402, "Add more"), status=200)], "out of credit"),
        ([refuses(404, "DeploymentNotFound")], "check FRONTDESK_MODEL"),
        ([rate_limited(), rate_limited()], "rate limit"),
        ([server_error(), server_error()], "server error"),
        ([cut('{"goo')], "broke off"),
        ([ONLY_STREAMS, cut('{"goo')], "broke off"),
        ([ONLY_STREAMS, replace(GOOD, ending="silent")], "broke off"),
        ([Step(body={"status": "up"})], "did not answer as a chat API"),
        ([Step(body=b"<html>")], "did not answer as a chat API"),
    ],
)
async def test_a_fault_is_named_with_its_fix_and_never_the_key(steps, fix, caplog, waits):
    caplog.set_level(logging.INFO)
    async with scripted(*steps) as (provider, _):
        assert await ask(provider) is None
    assert fix in provider.problem
    assert provider.problem in caplog.text
    assert KEY not in caplog.text


@pytest.mark.parametrize("begun", ["", '{"goo'])
async def test_a_stall_ends_at_the_timeout(begun):
    async with scripted(lambda _: stall(begun), patience=0.2) as (provider, _):
        assert await ask(provider, tools=()) is None
    assert "FRONTDESK_MODEL_TIMEOUT" in provider.problem


async def test_an_unreachable_address_is_named_without_its_password(waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unheard.getsockname()[1]}"
        async with aclosing(Provider("tiny", KEY, f"http://me:hunter2@{host}/v1")) as provider:
            await provider.check()
    assert provider.problem.startswith(f"cannot reach {host};")


async def test_a_password_in_the_address_is_sent_but_not_logged(caplog):
    caplog.set_level(logging.INFO)
    async with (
        ScriptedModel(GOOD) as server,
        aclosing(Provider("tiny", None, server.url.replace("//", "//me:hunter2@"))) as provider,
    ):
        assert await ask(provider)
    assert server.requests[0].headers["authorization"] == f"Basic {b64encode(b'me:hunter2').decode()}"
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize("address", ["localhost:11434", "ftp://localhost", "http://", "http://localhost:x"])
def test_a_malformed_address_is_a_setup_error(address):
    with pytest.raises(SetupError, match="OPENAI_BASE_URL"):
        Provider("tiny", None, address)


async def test_a_short_retry_after_is_honoured(waits):
    async with scripted(rate_limited(2), GOOD) as (provider, _):
        assert await ask(provider)
    assert (waits, provider.problem) == ([2], None)


async def test_a_retry_after_may_be_a_date(waits):
    dates = {"Date": "Tue, 05 Jan 2027 09:00:00 GMT", "Retry-After": "Tue, 05 Jan 2027 09:00:03 GMT"}
    async with scripted(replace(rate_limited(), headers=dates), GOOD) as (provider, _):
        assert await ask(provider)
    assert waits == [3]


async def test_a_long_retry_after_is_rested_out_while_turns_fall_back(waits):
    clock = Clock()
    async with scripted(rate_limited(60), GOOD, clock=clock) as (provider, _):
        assert await ask(provider) is None
        clock.now = 59
        assert await ask(provider) is None
        clock.now = 61
        assert await ask(provider)
    assert waits == []


async def test_a_server_error_is_retried_once(waits):
    async with scripted(server_error(), GOOD) as (provider, server):
        assert await ask(provider)
    assert len(server.requests) == 2


async def test_a_problem_is_logged_once_and_cleared_by_success(caplog):
    clock = Clock()
    async with scripted(wrong_key(), wrong_key(), GOOD, clock=clock) as (provider, _):
        for _ in range(2):
            assert [await ask(provider) for _ in range(3)] == [None] * 3
            clock.now += REST_SECONDS
        assert await ask(provider)
    assert provider.problem is None
    assert caplog.text.count("refused the API key") == 1


async def test_after_a_rest_only_one_call_finds_out():
    clock = Clock()
    async with scripted(wrong_key(), wrong_key(), clock=clock) as (provider, _):
        await ask(provider)
        clock.now += REST_SECONDS
        assert await asyncio.gather(*(ask(provider) for _ in range(5))) == [None] * 5


FLAGGED = {"code": 403, "message": "Your input was flagged", "metadata": {"flagged_input": "invalid api key"}}


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (refuses(400, "data_inspection_failed"), "for its content"),
        (Step(status=403, body={"error": FLAGGED}), "for its content"),
        (Step("Well", ending="content_filter"), "for its content"),
        (refuses(400, "This model's maximum context length is 4096"), "did not fit"),
        (gemini(400, "The input token count (9) exceeds the maximum"), "did not fit"),
        (Step(reasoning="Hm", ending="length"), "on thinking"),
        (Step("<think>Hm", ending="length"), "on thinking"),
        (refuses(400, "Could not finish: max_tokens or model output limit was reached"), "on thinking"),
        (replace(GOOD, ending="length"), "mid-answer"),
        (says(" "), "empty answer"),
        (Step(body={"choices": None}), "empty answer"),
        (Step(body={"choices": []}), "empty answer"),
    ],
)
async def test_one_message_costs_one_call_and_does_not_take_the_model_from_everyone(step, said):
    async with scripted(step, GOOD) as (provider, _):
        assert await ask(provider) is None
        assert said in provider.problem
        assert await ask(provider)


async def test_a_limit_that_the_context_has_no_room_for_is_left_to_the_server():
    full = refuses(
        400, "This model's maximum context length is 8192. However, you requested 4096 output tokens"
    )
    async with scripted(full, GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    assert [call.body.get("max_tokens") for call in server.requests] == [4096, None, 4096]


@pytest.mark.parametrize(
    ("complaint", "option", "then"),
    [
        ("Unsupported parameter: 'temperature'", "temperature", None),
        ("Unsupported parameter: 'max_tokens'", "max_completion_tokens", 4096),
        (
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
            "reasoning_effort",
            "none",
        ),
        ("enable_thinking must be set to false for non-streaming calls", "stream", True),
    ],
)
@pytest.mark.parametrize("refusal", [refuses, gemini])
async def test_what_a_refusal_teaches_is_remembered(refusal, complaint, option, then):
    async with scripted(refusal(400, complaint), GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    assert [call.body.get(option) == then for call in server.requests] == [False, True, True]


async def test_a_change_that_did_not_help_is_forgotten():
    async with scripted(ONLY_STREAMS, refuses(400, "No"), GOOD) as (provider, server):
        assert await ask(provider) is None
        assert await ask(provider)
    assert not server.requests[-1].body["stream"]


async def test_a_stream_is_asked_for_its_cost_unless_that_is_refused():
    no_options = refuses(400, "Unsupported parameter: 'stream_options'")
    async with scripted(ONLY_STREAMS, no_options, GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    assert ["stream_options" in call.body for call in server.requests] == [False, True, False, False]


async def test_the_owners_options_are_sent(monkeypatch):
    options = {"thinking": {"type": "disabled"}, "temperature": None, "max_tokens": 9000}
    async with ScriptedModel(GOOD, GOOD, refuses(400, "Unknown field")) as server:
        for name, value in (server.environment | {"FRONTDESK_MODEL_OPTIONS": json.dumps(options)}).items():
            monkeypatch.setenv(name, value)
        async with aclosing(provider_of(Settings())) as provider:
            assert await ask(provider) and await ask(provider, Budget(2000))
            assert await ask(provider) is None
    roomy, tight, _ = (call.body for call in server.requests)
    assert (roomy["thinking"], roomy["max_tokens"]) == ({"type": "disabled"}, 9000)
    assert "temperature" not in roomy and tight["max_tokens"] < 2000
    assert "check FRONTDESK_MODEL_OPTIONS" in provider.problem


@pytest.mark.parametrize(
    ("options", "fix"),
    [("off", "a JSON object"), ('{"tools": []}', 'leave out "tools"'), ('{"max_tokens": "9"}', "a number")],
)
def test_bad_options_are_a_setup_error(options, fix, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRONTDESK_MODEL_OPTIONS", options)
    with pytest.raises(SetupError, match=f"FRONTDESK_MODEL_OPTIONS cannot be .*{fix}"):
        load_settings()


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
async def test_an_address_may_have_a_query(path):
    query = "?api-version=2024-10-21&code=a-gateway-key"
    async with ScriptedModel(GOOD) as server:
        settings = Settings(model="tiny", openai_api_key=KEY, openai_base_url=server.url + path + query)
        async with aclosing(provider_of(settings)) as provider:
            assert await ask(provider)
    [call] = server.requests
    assert (call.target, call.headers["api-key"]) == (f"/v1/chat/completions{query}", KEY)
    assert settings.secrets.hide(query) == "?api-version=2024-10-21&code=[secret]"


async def test_a_call_has_a_span_even_if_its_answer_is_of_no_use():
    async with scripted(GOOD, Step(reasoning="Hm", ending="length")) as (provider, _):
        with recording("thread", "turn") as record:
            await ask(provider)
            await ask(provider)
    used = {"input_tokens": 100, "output_tokens": 20}
    assert [span.facts for span in record.spans] == [
        used | {"finish": "tool_calls"},
        used | {"finish": "length", "error": "ProviderError"},
    ]
    assert 'find({"order": "A-17"})' in record.spans[0].texts["answer"]


async def test_tools_count_against_the_budget():
    wordy = ToolSpec(name="find", description="Finds. " * 500, parameters={})
    async with scripted(GOOD) as (provider, _):
        assert await ask(provider, Budget(1000), tools=[wordy]) is None
        assert "model_tokens" in provider.problem
        assert await ask(provider, Budget(1000))


async def test_tokens_are_estimated_when_the_provider_counts_none():
    async with scripted(replace(GOOD, usage=None)) as (provider, _):
        budget = Budget(1000)
        await ask(provider, budget)
    assert budget.usage.input_tokens > 0 < budget.usage.output_tokens


async def test_a_server_that_ignores_the_token_limit_is_left():
    async with scripted(ONLY_STREAMS, says("and on " * 1000)) as (provider, _):
        assert await ask(provider, budget := Budget(400)) is None
    assert budget.usage.output_tokens < 800


async def test_a_local_server_needs_no_key_and_the_environment_is_not_read(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    async with scripted(GOOD, key=None) as (provider, server):
        assert await ask(provider, messages=[Message(role="user", content="half a pair: \ud83d")])
    assert KEY not in str(server.requests[0].headers)


async def test_nothing_is_sent_to_openai_without_a_key(monkeypatch):
    async with ScriptedModel() as server:
        monkeypatch.setattr("frontdesk.understanding.chat.provider.OPENAI", server.url)
        async with aclosing(Provider("tiny", None, None)) as provider:
            assert await ask(provider) is None
    assert "set OPENAI_API_KEY" in provider.problem


@pytest.mark.parametrize(("key", "probe"), [(KEY, wrong_key()), ("密钥", None)])
async def test_check_finds_a_wrong_key_before_any_turn(key, probe):
    async with scripted(key=key, probe=probe) as (provider, _):
        await provider.check()
    assert "check OPENAI_API_KEY" in provider.problem


@pytest.mark.parametrize(
    "probe",
    [
        says("ready"),
        Step("ready ready ready", ending="length"),
        refuses(400, "registry.ollama.ai/library/tiny does not support tools"),
        refuses(
            400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
        ),
        refuses(404, "No endpoints found that support tool use"),
    ],
)
async def test_a_model_that_calls_no_tools_is_named_and_offered_none(probe):
    async with scripted(says("Hello"), probe=probe) as (provider, server):
        await provider.check()
        assert await ask(provider) is None
        assert await ask(provider, tools=())
    assert '"tiny" does not call tools' in provider.problem
    assert [call.tools for call in server.requests] == [[]]


@pytest.mark.parametrize("able", [True, False])
@pytest.mark.parametrize("down", [server_error(), Step(reasoning="Hm", ending="length")])
async def test_a_model_that_was_down_at_the_start_is_probed_later(down, able, waits):
    clock = Clock()
    async with scripted(lambda _: GOOD, probe=down, clock=clock) as (provider, server):
        await provider.check()
        server.probe = reading(request("report")) if able else says("ready")
        assert await ask(provider) is None
        clock.now += REST_SECONDS
        answers = await asyncio.gather(*(ask(provider) for _ in range(3)))
    assert [bool(answer) for answer in answers] == [able] * 3
    assert provider.problem is None if able else "does not call tools" in provider.problem


async def test_a_server_that_learns_to_call_tools_is_noticed():
    clock = Clock()
    async with scripted(GOOD, probe=says("ready"), clock=clock) as (provider, server):
        await provider.check()
        server.probe = reading(request("report"))
        clock.now += LONGEST_REST
        assert await ask(provider) is None
        async with asyncio.timeout(30):
            while not await ask(provider):
                await asyncio.sleep(0.01)
    assert provider.problem is None


async def test_the_probe_ends_at_the_owners_timeout():
    async with scripted(probe=stall(), patience=0.2) as (provider, _):
        await provider.check()
    assert "FRONTDESK_MODEL_TIMEOUT" in provider.problem


UNANSWERED = Message(role="assistant", tool_calls=(ToolCall(id="a", name="find", args={}),))


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ({"messages": [HELLO, UNANSWERED]}, "no result"),
        ({"messages": [HELLO, UNANSWERED, HELLO]}, "no result"),
        ({"messages": [HELLO, Message(role="tool", tool_call_id="a")]}, "answers no tool call"),
        ({"tools": [ToolSpec(name="shop.find", description="", parameters={})]}, "illegal tool name"),
    ],
)
async def test_a_request_that_providers_refuse_fails_the_test(mistake, said):
    with pytest.raises(AssertionError, match=said):
        async with scripted(lambda _: GOOD) as (provider, _):
            await ask(provider, **mistake)


async def test_an_unused_step_fails_the_test():
    with pytest.raises(AssertionError, match="never asked"):
        async with ScriptedModel(GOOD):
            pass


async def test_a_call_beyond_the_script_fails_the_test():
    with pytest.raises(AssertionError, match="no step"):
        async with scripted() as (provider, _):
            await ask(provider)


def test_the_client_library_is_not_imported_until_a_provider_is_built():
    check = "import sys, frontdesk.understanding.chat.provider; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
