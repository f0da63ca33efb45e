"""Calls to a chat model: bounded in time and tokens, retried with care, and honest about faults."""

import asyncio
import json
import logging
import re
import time
from asyncio import sleep
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from typing import Any, Literal
from urllib.parse import SplitResult, urlsplit

from frontdesk.domain.errors import SetupError
from frontdesk.domain.spans import timed
from frontdesk.domain.usage import Usage
from frontdesk.understanding.chat.faults import (
    ABOUT_ONE_REQUEST,
    LINES,
    Cause,
    ProviderError,
    cause_of,
    retry_after,
    words_of,
)
from frontdesk.understanding.chat.schemas import as_function, as_written
from frontdesk.understanding.chat.wire import Answer, as_sent
from frontdesk.understanding.messages import Budget, Message, ToolSpec, estimate_tokens

logger = logging.getLogger(__name__)

OPENAI = "https://api.openai.com/v1"
REST_SECONDS = 15
"""After a fault, calls fail at once for this long, so that turns do not each wait out the timeout."""
LONGEST_REST = 300
PROBE = 'This is a test of tool calling. Call the tool `report` with the status "ready". Write nothing else.'

_PROBE_TOOL = ToolSpec(
    name="report",
    description="Reports a status.",
    parameters={"properties": {"status": {"type": "string"}}, "required": ["status"]},
)
_LONGEST_RETRY_WAIT = 5
_USUAL_RETRY_WAIT = 0.25
_SHORTEST_ANSWER = 256
_LONGEST_ANSWER = 4096  # Tokens. Thinking counts, so this is far more than an answer needs.

Quirk = Literal[
    "new_limit", "no_limit", "no_temperature", "no_stream_options", "no_effort", "streams", "reasons"
]
_QUIRKS: dict[Quirk, tuple[Cause, str]] = {
    # vLLM refuses a limit that its context has no room for. Given none, it allows what room there is.
    "no_limit": ("context", r"max_tokens|in the completion|output tokens"),
    # The older name, `max_tokens`, is tried first, since some servers ignore the newer.
    "new_limit": ("refused", r"max_tokens"),
    "no_temperature": ("refused", r"temperature"),
    "no_stream_options": ("refused", r"stream_options"),
    # OpenAI's newer models think by default, and take no tools in this API while they do.
    "no_effort": ("refused", r"reasoning_effort to .{0,2}none"),
    "streams": ("refused", r"\b(non-)?stream(ing)?\b"),
    "reasons": ("refused", r"reasoning_content"),
}
"""How a request must differ, and the refusal that says so. There is no list of providers."""


class Provider:
    def __init__(
        self,
        model: str,
        api_key: str | None,
        base_url: str | None,
        timeout: float = 30,
        *,
        options: Mapping[str, Any] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`options` are added to each request's body; one that is None is left out of it."""
        from frontdesk.understanding.chat.client import Client

        self.model = model
        self.problem: str | None = None
        """The last fault and its fix, in one line that is safe to show. None while all is well."""
        self.calls_tools: bool | None = None
        """None until the model has answered the probe."""
        url = _address(base_url or OPENAI)
        key = (api_key or "").strip()
        self._client = Client(url, model, key)
        self._host = url.netloc.rpartition("@")[2]
        self._has_key = bool(key)
        self._is_openai = url.hostname == urlsplit(OPENAI).hostname
        self._options = dict(options or {})
        is_new = self._is_openai or "max_completion_tokens" in self._options
        self._quirks: set[Quirk] = {"new_limit"} if is_new else set()
        limits = [self._options.pop(name, None) for name in ("max_tokens", "max_completion_tokens")]
        self._longest_answer: int = limits[0] or limits[1] or _LONGEST_ANSWER
        self._timeout = timeout
        self._clock = clock
        self._resting_until: float | None = None
        self._probing: asyncio.Task[None] | None = None
        self._next_probe = 0.0

    async def check(self) -> None:
        """Finds out whether this key may use this model, and whether the model calls tools."""
        self._resting_until = None
        await self._probe()

    async def aclose(self) -> None:
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])
        await self._client.aclose()

    async def complete(
        self, messages: Sequence[Message], budget: Budget, tools: Sequence[ToolSpec] = ()
    ) -> Message:
        """The whole answer. Raises `ProviderError`; `budget` is charged either way."""
        if tools and not self.calls_tools:
            await self._require_tools()
        before = budget.usage
        said = [(message.role, _in_words(message)) for message in messages]
        with timed("model", self.model) as span, self._client.traced(said) as run:
            span.texts["prompt"] = said
            try:
                answer = await self._ask(messages, budget, tools)
            finally:
                used = {
                    "input_tokens": budget.usage.input_tokens - before.input_tokens,
                    "output_tokens": budget.usage.output_tokens - before.output_tokens,
                }
                span.facts |= used
            message = answer.as_message(messages)
            span.facts["finish"], span.texts["answer"] = answer.finish, _in_words(message)
            run.end(outputs={"role": "assistant", "content": span.texts["answer"], "usage_metadata": used})
            if flaw := _flaw(answer):
                raise self._fault(flaw)
        self._recover()
        return message

    async def _require_tools(self) -> None:
        """A model that was down at the start is probed now. One that called no tool is probed again
        now and then, with nobody waiting, since its server may have been mended."""
        if (not self._probing or self._probing.done()) and self._clock() >= self._next_probe:
            self._probing = asyncio.create_task(self._probe(), context=Context())
        if self._probing and self.calls_tools is None:
            await asyncio.wait([self._probing])
        if not self.calls_tools:
            raise ProviderError(self.problem or self._line("no_tools"))

    async def _probe(self) -> None:
        # The call is not forced with `tool_choice`: a turn's is not, and thinking models refuse that.
        budget = Budget(2 * _LONGEST_ANSWER + self._longest_answer)
        try:
            answer = await self._ask([Message(role="user", content=PROBE)], budget, [_PROBE_TOOL])
            if not answer.calls:
                flaw = _flaw(answer)
                raise self._fault("no_tools" if flaw in (None, "long") else flaw)
        except ProviderError:
            if self.calls_tools is None and self._resting_until is None:
                self._resting_until = self._clock() + REST_SECONDS  # Or each turn would repeat it.
        else:
            self.calls_tools = True
            self._recover()

    async def _ask(self, messages: Sequence[Message], budget: Budget, tools: Sequence[ToolSpec]) -> Answer:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._timeout
        quirks, retried = set(self._quirks), False
        prompt = _prompt(messages, tools, quirks)
        said = json.dumps(prompt["messages"], ensure_ascii=False, separators=(",", ":"))
        asked = estimate_tokens(",".join([said, *map(as_written, tools)]))
        self._admit(budget.left - asked)
        allowed = min(budget.left - asked, self._longest_answer)
        while True:
            answer = Answer()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._client.fill(answer, self._settings(quirks, allowed) | prompt, allowed)
                break
            except Exception as error:  # A stranger's server can make a client raise anything.
                cause, wait = cause_of(error, self._host, midway=bool(answer.written)), retry_after(error)
                if answer.written:
                    raise self._fault(cause) from None
                if quirk := _quirk_named(words_of(error), cause, quirks):
                    quirks.add(quirk)
                    prompt = _prompt(messages, tools, quirks)
                    continue
                pause = _USUAL_RETRY_WAIT if wait is None else wait
                in_time = pause <= min(_LONGEST_RETRY_WAIT, deadline - loop.time())
                if retried or not in_time or cause not in ("rate", "server", "unreachable"):
                    raise self._fault(cause, wait or 0) from None
                retried = True
                await sleep(pause)
            finally:
                if answer.usage or answer.written:
                    guessed = Usage(input_tokens=asked, output_tokens=estimate_tokens(answer.written))
                    budget.spend(answer.usage or guessed)
        self._quirks |= quirks - {"no_limit"}  # That one depends on the prompt.
        if "reasoning_content" in answer.echo:
            self._quirks.add("reasons")
        if answer.finish == "length" and allowed < self._longest_answer:
            raise self._fault("budget")
        return answer

    def _settings(self, quirks: set[Quirk], tokens: int) -> dict[str, Any]:
        streams = self._options.get("stream") or "streams" in quirks
        limit = "max_completion_tokens" if "new_limit" in quirks else "max_tokens"
        ours = {
            "model": self.model,
            limit: None if "no_limit" in quirks else tokens,
            "temperature": None if "no_temperature" in quirks else 0,
            "reasoning_effort": "none" if "no_effort" in quirks else None,
            "stream": bool(streams),
            "stream_options": {"include_usage": True}
            if streams and "no_stream_options" not in quirks
            else None,
        }
        return {name: value for name, value in (ours | self._options).items() if value is not None}

    def _admit(self, tokens_to_answer: int) -> None:
        if self._is_openai and not self._has_key:
            raise self._fault("no_key")
        if self._resting_until is not None and self._clock() < self._resting_until:
            raise ProviderError(self.problem)
        if tokens_to_answer < _SHORTEST_ANSWER:
            raise self._fault("budget")
        if self._resting_until is not None:
            # This call finds out whether the provider is back; the others go on falling back meanwhile.
            self._resting_until = self._clock() + self._timeout

    def _fault(self, cause: Cause, wait: float = 0) -> ProviderError:
        if cause == "key" and not self._has_key:
            cause = "no_key"
        if cause == "refused" and self._options:
            cause = "options"
        if cause == "no_tools":
            self.calls_tools = False
        if self.calls_tools is False:
            self._next_probe = self._clock() + LONGEST_REST
        if cause == "no_tools" or cause in ABOUT_ONE_REQUEST:
            self._resting_until = None
        else:
            self._resting_until = self._clock() + min(max(wait, REST_SECONDS), LONGEST_REST)
        self._report(self._line(cause))
        return ProviderError(self.problem)

    def _recover(self) -> None:
        self._resting_until = None
        self._report(self._line("no_tools") if self.calls_tools is False else None)

    def _line(self, cause: Cause) -> str:
        return LINES[cause].format(host=self._host, model=self.model)

    def _report(self, problem: str | None) -> None:
        if problem and problem != self.problem:
            logger.warning("Chat model: %s. The embedded reader serves meanwhile.", problem)
        elif self.problem and not problem:
            logger.info("Chat model: answering again.")
        self.problem = problem


def _prompt(messages: Sequence[Message], tools: Sequence[ToolSpec], quirks: set[Quirk]) -> dict[str, Any]:
    sent = [as_sent(message, with_reasoning="reasons" in quirks) for message in messages]
    return {"messages": sent} | ({"tools": [as_function(tool) for tool in tools]} if tools else {})


def _quirk_named(complaint: str, cause: Cause, known: set[Quirk]) -> Quirk | None:
    for quirk, (fault, words) in _QUIRKS.items():
        if quirk not in known and cause == fault and re.search(words, complaint, re.IGNORECASE):
            return quirk
    return None


def _flaw(answer: Answer) -> Cause | None:
    """Why an answer that arrived cannot be used."""
    says = bool(answer.text or answer.calls)
    match answer.finish:
        case None:
            return "cut" if answer.written else "garbled"
        case "error" | "abort" | "insufficient_system_resource":
            return "cut"
        case "content_filter":
            return "filtered"
        case "length" | "model_length":
            return "long" if says else "thinking"
    return None if says else "empty"


def _in_words(message: Message) -> str:
    calls = [f"{call.name}({json.dumps(call.args, ensure_ascii=False)})" for call in message.tool_calls]
    return "\n".join(filter(None, [message.content, *calls]))


def _address(base_url: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(base_url.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url._replace(path=url.path.rstrip("/").removesuffix("/chat/completions"))
    # The value is not quoted, since it may hold a password.
    raise SetupError("OPENAI_BASE_URL is not a web address; write it as http://localhost:11434/v1")
