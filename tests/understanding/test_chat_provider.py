import asyncio
import logging
import socket
import subprocess
import sys
from base64 import b64encode
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

import pytest

from frontdesk.domain.errors import SetupError
from frontdesk.domain.usage import Usage
from frontdesk.testing import ScriptedModel, says
from frontdesk.testing.steps import Step, refuses
from frontdesk.understanding.chat.completion import Budget, Message
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.provider import REST_SECONDS, Provider
from tests.scripted_provider import (
    after_thinking,
    as_tool_call,
    cut,
    in_fence,
    no_json_schema,
    rate_limited,
    server_error,
    stall,
    with_odd_chunks,
    with_reasoning,
    wrong_key,
)

KEY = "sk-very-secret"
GOOD = says('{"good": true}')
ONLY_STREAMS = refuses(400, "This model only supports stream mode")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@asynccontextmanager
async def scripted(*steps, key=KEY, patience=30, clock=None, probe=None):
    async with (
        ScriptedModel(*steps, probe=probe) as server,
        aclosing(Provider("tiny", key, server.url, patience, clock=clock or Clock())) as provider,
    ):
        yield provider, server


async def ask(provider, budget=None, text="Hello"):
    """The model's JSON, or None on a fault."""
    try:
        answer = await provider.complete([Message("user", text)], budget or Budget(1000), {"type": "object"})
    except ProviderError as error:
        assert str(error) == provider.problem
        return None
    return answer.json()


@pytest.fixture
def waits(monkeypatch):
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr("frontdesk.understanding.chat.provider.sleep", sleep)
    return asked


@pytest.mark.parametrize("first", [[], [ONLY_STREAMS]], ids=["whole", "streamed"])
@pytest.mark.parametrize("trap", [with_odd_chunks, as_tool_call, in_fence, after_thinking, with_reasoning])
async def test_the_answer_and_its_cost_survive_a_trap(trap, first):
    async with scripted(*first, trap(GOOD)) as (provider, _):
        budget = Budget(1000)
        assert await ask(provider, budget) == {"good": True}
    assert budget.usage == Usage(input_tokens=100, output_tokens=20)


@pytest.mark.parametrize(
    ("steps", "fix"),
    [
        ([wrong_key()], "refused the API key; check OPENAI_API_KEY"),
        ([refuses(400, "API key not valid: {key}")], "check OPENAI_API_KEY"),
        ([refuses(403, "Not from your country")], "denies access"),
        ([refuses(404, "The model `tiny` does not exist")], '"tiny"; check FRONTDESK_MODEL'),
        ([refuses(400, "Model Not Exist")], '"tiny"; check FRONTDESK_MODEL'),
        ([refuses(404, "404 page not found")], "ends in /v1"),
        ([refuses(429, "insufficient_quota")], "out of credit"),
        ([rate_limited(), rate_limited()], "rate limit"),
        ([server_error(), server_error()], "server error"),
        ([cut('{"goo')], "broke off"),
        ([ONLY_STREAMS, cut('{"goo')], "broke off"),
        ([Step('{"goo', ending="silent")], "broke off"),
        ([Step(ending="silent")], "did not answer as a chat API"),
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
        assert await ask(provider) is None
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
    assert [call.format for call in server.requests] == ["json_schema", "json_schema"]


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


@pytest.mark.parametrize("why", ["data_inspection_failed", "This model's maximum context length is 4096"])
async def test_one_refused_message_does_not_take_the_model_from_everyone(why):
    async with scripted(refuses(400, why), GOOD) as (provider, server):
        assert await ask(provider) is None
        assert await ask(provider)
    assert server.requests[1].format == "json_schema"


async def test_it_steps_down_to_a_plain_prompt_and_remembers():
    async with scripted(no_json_schema(), refuses(422, "Bad request"), GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    assert [call.format for call in server.requests] == ["json_schema", "json_object", None, None]


async def test_a_step_down_that_did_not_help_is_forgotten():
    async with scripted(*[refuses(400, "No")] * 3, GOOD) as (provider, server):
        assert await ask(provider) is None
        assert await ask(provider)
    assert server.requests[-1].format == "json_schema"


@pytest.mark.parametrize("option", ["temperature", "max_tokens"])
async def test_a_refused_option_is_not_sent_again(option):
    async with scripted(refuses(400, f"Unsupported parameter: '{option}'"), GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    assert [option in call.body for call in server.requests] == [True, False, False]
    assert server.requests[-1].format == "json_schema"


async def test_a_model_that_only_streams_is_asked_that_way_from_then_on():
    no_options = refuses(400, "Unsupported parameter: 'stream_options'")
    async with scripted(ONLY_STREAMS, no_options, GOOD, GOOD) as (provider, server):
        assert await ask(provider)
        assert await ask(provider)
    asked = [(call.body["stream"], "stream_options" in call.body) for call in server.requests]
    assert asked == [(False, False), (True, True), (True, False), (True, False)]
    assert server.requests[-1].format == "json_schema"


async def test_tokens_are_estimated_when_the_provider_counts_none():
    async with scripted(replace(GOOD, usage=None)) as (provider, _):
        budget = Budget(1000)
        await ask(provider, budget)
    assert budget.usage.input_tokens > 0 < budget.usage.output_tokens


async def test_a_server_that_ignores_the_token_limit_is_left():
    async with scripted(says("and on " * 500)) as (provider, _):
        answer = await provider.complete([Message("user", "Hello")], Budget(50))
    assert answer.finish == "length"
    assert len(answer.text) < 400


async def test_a_local_server_needs_no_key_and_the_environment_is_not_read(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    async with scripted(GOOD, key=None) as (provider, server):
        assert await ask(provider, text="half a pair: \ud83d")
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


@pytest.mark.parametrize("probe", [Step(reasoning="The user", ending="length"), stall("O")])
async def test_check_is_content_with_a_model_that_has_only_begun(probe):
    async with scripted(probe=probe) as (provider, _):
        await provider.check()
    assert provider.problem is None


async def test_an_unused_step_fails_the_test():
    with pytest.raises(AssertionError, match="never asked"):
        async with ScriptedModel(GOOD):
            pass


async def test_a_call_beyond_the_script_fails_the_test():
    with pytest.raises(AssertionError, match="no step"):
        async with scripted() as (provider, _):
            await ask(provider)


def test_the_client_library_is_not_imported_until_a_provider_is_built():
    check = "import sys, language.chat.provider; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
