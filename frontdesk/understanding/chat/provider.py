"""Calls to a chat model: bounded in time and tokens, retried with care, and honest about faults."""

import asyncio
import json
import logging
import time
from asyncio import sleep
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from urllib.parse import SplitResult, urlsplit

from frontdesk.domain.errors import SetupError
from frontdesk.domain.spans import timed
from frontdesk.domain.usage import Usage
from frontdesk.understanding.chat.completion import Budget, Completion, Message, estimate_tokens
from frontdesk.understanding.chat.dialect import Dialect, Schema
from frontdesk.understanding.chat.faults import (
    ABOUT_ONE_REQUEST,
    LINES,
    Cause,
    ProviderError,
    cause_of,
    retry_after,
)
from frontdesk.understanding.chat.prompt import PROBE

logger = logging.getLogger(__name__)

OPENAI = "https://api.openai.com/v1"
REST_SECONDS = 15
"""After a fault, calls fail at once for this long, so that turns do not each wait out the timeout."""

_LONGEST_REST = 300
_LONGEST_RETRY_WAIT = 5
_USUAL_RETRY_WAIT = 0.25
_PROBE_SECONDS = 10
_SHORTEST_ANSWER = 16
_LONGEST_ANSWER = 4096  # Tokens. Thinking counts, so this is far more than an answer needs.


class Provider:
    def __init__(
        self,
        model: str,
        api_key: str | None,
        base_url: str | None,
        timeout: float = 30,
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        from frontdesk.understanding.chat.client import Client

        self.model = model
        self.problem: str | None = None
        """The last fault and its fix, in one line that is safe to show. None while all is well."""
        url = _address(base_url or OPENAI)
        key = (api_key or "").strip()
        self._client = Client.at(url, model, key)
        self._host = url.netloc.rpartition("@")[2]
        self._has_key = bool(key)
        self._is_openai = url.hostname == urlsplit(OPENAI).hostname
        self._dialect = Dialect(max_tokens=not self._is_openai)
        self._thinks_untagged = False
        self._timeout = timeout
        self._clock = clock
        self._resting_until: float | None = None

    async def check(self) -> None:
        """Asks for a few tokens: a list of models would not show that this key may use this model."""
        self._resting_until = None
        deadline = asyncio.get_running_loop().time() + min(self._timeout, _PROBE_SECONDS)
        with suppress(ProviderError):
            budget = Budget(estimate_tokens(PROBE) + _SHORTEST_ANSWER, deadline=deadline)
            async with aclosing(self.stream([Message("user", PROBE)], budget)) as answer:
                await anext(answer)  # The first word is proof enough, and a slow model's rest takes long.
            self._report(None)

    async def aclose(self) -> None:
        await self._client.aclose()

    async def complete(
        self, messages: Sequence[Message], budget: Budget, schema: Schema | None = None
    ) -> Completion:
        """The whole answer. Raises `ProviderError`; `budget` is charged either way."""
        return [completion async for completion in self.stream(messages, budget, schema)][-1]

    async def stream(
        self, messages: Sequence[Message], budget: Budget, schema: Schema | None = None
    ) -> AsyncGenerator[Completion]:
        """The answer so far, each time that it grows and once more when it has ended."""
        before = budget.usage
        with timed("model", self.model) as span:
            span.texts["prompt"] = [(message.role, message.content) for message in messages]
            try:
                async with aclosing(self._stream(messages, budget, schema)) as answer:
                    async for completion in answer:
                        span.facts["finish"], span.texts["answer"] = completion.finish, completion.written
                        yield completion
            finally:
                span.facts["input_tokens"] = budget.usage.input_tokens - before.input_tokens
                span.facts["output_tokens"] = budget.usage.output_tokens - before.output_tokens

    async def _stream(
        self, messages: Sequence[Message], budget: Budget, schema: Schema | None
    ) -> AsyncGenerator[Completion]:
        loop = asyncio.get_running_loop()
        budget.deadline = budget.deadline or loop.time() + self._timeout
        asked = estimate_tokens("".join(message.reasoning + message.content for message in messages))
        asked += estimate_tokens(json.dumps(schema)) if schema else 0
        allowed = min(budget.left - asked, _LONGEST_ANSWER)
        self._admit(allowed)
        dialect, retried = self._dialect, False
        while True:
            completion = Completion(may_be_thinking=self._thinks_untagged)
            chunks = self._client.fill(completion, messages, dialect.options(schema, allowed))
            try:
                async with aclosing(chunks):
                    while await _advance(chunks, budget.deadline):
                        if completion.written:
                            self._answering(dialect)
                            yield completion
                        if estimate_tokens(completion.written) > 2 * allowed:
                            completion.finish = "length"  # The server ignores the limit.
                            break
                break
            except Exception as error:  # A stranger's server can make a client raise anything.
                cause, wait = cause_of(error, midway=bool(completion.written)), retry_after(error)
                if completion.written:
                    raise self._fault(cause) from None
                if cause in ("refused", "server") and (
                    simpler := dialect.after(str(error), structured=bool(schema), guess=cause == "refused")
                ):
                    dialect = simpler
                    continue
                pause = _USUAL_RETRY_WAIT if wait is None else wait
                in_time = pause <= min(_LONGEST_RETRY_WAIT, budget.deadline - loop.time())
                if retried or not in_time or cause not in ("rate", "server", "unreachable"):
                    raise self._fault(cause, wait or 0) from None
                retried = True
                await sleep(pause)
            finally:
                if completion.usage or completion.written:
                    guessed = Usage(input_tokens=asked, output_tokens=estimate_tokens(completion.written))
                    budget.spend(completion.usage or guessed)
        completion.may_be_thinking = False
        # Whole JSON vouches for itself; prose needs the provider's word that it has ended.
        if not completion.finish and not (schema and completion.json()):
            raise self._fault("cut" if completion.written else "garbled")
        self._answering(dialect)
        self._thinks_untagged |= completion.thought_untagged
        self._report(None)
        yield completion

    def _admit(self, allowed: int) -> None:
        if self._is_openai and not self._has_key:
            raise self._fault("no_key")
        if self._resting_until is not None and self._clock() < self._resting_until:
            raise ProviderError(self.problem)
        if allowed < _SHORTEST_ANSWER:
            raise self._fault("budget")
        if self._resting_until is not None:
            # This call finds out whether the provider is back; the others go on falling back meanwhile.
            self._resting_until = self._clock() + self._timeout

    def _answering(self, dialect: Dialect) -> None:
        self._resting_until = None
        self._dialect = self._dialect.shared_with(dialect)

    def _fault(self, cause: Cause, wait: float = 0) -> ProviderError:
        if cause == "key" and not self._has_key:
            cause = "no_key"
        if cause not in ABOUT_ONE_REQUEST:
            self._resting_until = self._clock() + min(max(wait, REST_SECONDS), _LONGEST_REST)
        elif cause != "budget":
            self._resting_until = None
        self._report(LINES[cause].format(host=self._host, model=self.model))
        return ProviderError(self.problem)

    def _report(self, problem: str | None) -> None:
        if problem and problem != self.problem:
            logger.warning("Chat model: %s. The embedded understanding serves meanwhile.", problem)
        elif self.problem and not problem:
            logger.info("Chat model: answering again.")
        self.problem = problem


async def _advance(chunks: AsyncGenerator[None], deadline: float) -> bool:
    # Apart from the generator, whose consumer must not be cancelled while it holds a chunk.
    async with asyncio.timeout_at(deadline):
        return await anext(chunks, False) is None


def _address(base_url: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(base_url.strip().rstrip("/").removesuffix("/chat/completions"))
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    # The value is not quoted, since it may hold a password.
    raise SetupError("OPENAI_BASE_URL is not a web address; write it as http://localhost:11434/v1")
