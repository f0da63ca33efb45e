"""langchain-openai's chat model, taught the ways in which providers differ from OpenAI.

Importing this takes a second or more, so only a `Provider` that is being built does it.
"""

import json
from base64 import b64encode
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any, Literal, Self, cast
from urllib.parse import SplitResult, unquote

import openai
from langchain_core.messages import AIMessageChunk, BaseMessage, ChatMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from frontdesk.domain.usage import Usage
from frontdesk.protocols.origins import is_loopback
from frontdesk.understanding.chat.completion import Completion, Message
from frontdesk.understanding.chat.faults import BrokenOff

_CONNECT_SECONDS = 5


class Client(ChatOpenAI):
    @classmethod
    def at(cls, url: SplitResult, model: str, api_key: str) -> Self:
        async def key() -> str:
            # Given as a coroutine, it spares us a second, blocking client. Local servers ignore it.
            return api_key or "none"

        # The HTTP library logs every address, so a password moves out of it.
        login, _, host = url.netloc.rpartition("@")
        basic = {"Authorization": f"Basic {b64encode(unquote(login).encode()).decode()}"}
        return cls(
            model=model,
            api_key=key,
            base_url=url._replace(netloc=host).geturl(),
            default_headers=basic if login else None,
            http_async_client=openai.DefaultAsyncHttpxClient(trust_env=not is_loopback(url.hostname or "")),
            http_socket_options=(),
            openai_proxy=None,
            use_responses_api=False,
            output_version="v0",
            stream_usage=False,
            # The provider owns retries and the deadline.
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            stream_chunk_timeout=None,
        )

    async def fill(
        self, completion: Completion, messages: Sequence[Message], options: dict[str, Any]
    ) -> AsyncGenerator[None]:
        """Reads an answer into `completion`, and yields each time that it has grown."""
        prompt = [
            ChatMessage(
                role=message.role,
                content=_encodable(message.content),
                additional_kwargs={"reasoning_content": _encodable(message.reasoning)},
            )
            for message in messages
        ]
        # The tag keeps unchecked text out of LangGraph's message stream.
        stream = self.astream(prompt, {"tags": ["nostream"]}, options=options)
        async with aclosing(cast("AsyncGenerator[AIMessageChunk]", stream)) as chunks:
            async for chunk in chunks:
                completion.content += chunk.text
                completion.reasoning += chunk.additional_kwargs.get("reasoning_content", "")
                completion.arguments += chunk.additional_kwargs.get("arguments", "")
                completion.finish = chunk.response_metadata.get("finish_reason") or completion.finish
                if used := chunk.usage_metadata:
                    completion.usage = Usage(
                        input_tokens=used["input_tokens"], output_tokens=used["output_tokens"]
                    )
                yield

    async def aclose(self) -> None:
        await self.root_async_client.close()

    async def _astream(  # type: ignore[override]
        self, messages: list[BaseMessage], *, options: dict[str, Any], **_: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        """Reads plain JSON, since odd chunks break the usual parsers, which are also slow."""
        payload = self._get_request_payload(messages) | options
        for message, sent in zip(messages, payload["messages"], strict=True):
            if thought := message.additional_kwargs["reasoning_content"]:
                sent["reasoning_content"] = thought
        chunks = await self.root_async_client.post(
            "/chat/completions",
            body=payload,
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        async with chunks:
            # Some servers stream whether they are asked to or not.
            if options["stream"] or "event-stream" in chunks.response.headers.get("content-type", ""):
                async for chunk in chunks:
                    yield _as_chunk(cast("dict[str, Any]", chunk), "delta")
            else:
                yield _as_chunk(await _whole(chunks), "message")


async def _whole(chunks: openai.AsyncStream[object]) -> dict[str, Any]:
    try:
        body = await chunks.response.aread()
    except Exception as error:
        raise BrokenOff from error
    answer: dict[str, Any] = json.loads(body)
    if answer.get("error"):
        raise openai.APIError(str(answer["error"]), chunks.response.request, body=answer["error"])
    return answer


def _text(sent: object) -> str:
    """Some providers send a list of typed parts in place of a string."""
    if isinstance(sent, list):
        return "".join(_text(part.get("text") if isinstance(part, dict) else part) for part in sent)
    return sent if isinstance(sent, str) else ""


def _as_chunk(sent: dict[str, Any], part: Literal["message", "delta"]) -> ChatGenerationChunk:
    choice = next(iter(sent.get("choices") or ()), None) or {}
    said, used, finish = choice.get(part) or {}, sent.get("usage") or {}, choice.get("finish_reason")
    calls = [call.get("function") or {} for call in said.get("tool_calls") or ()]
    message = AIMessageChunk(
        content=_text(said.get("content")),
        additional_kwargs={
            "reasoning_content": _text(said.get("reasoning_content") or said.get("reasoning")),
            "arguments": "".join(_text(call.get("arguments")) for call in calls),
        },
        response_metadata={"finish_reason": finish} if finish else {},
    )
    if (read := used.get("prompt_tokens") or 0) > 0:
        written = max(used.get("completion_tokens") or 0, 0)
        message.usage_metadata = {
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
        }
    return ChatGenerationChunk(message=message)


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair; UTF-8 cannot."""
    return text.encode(errors="replace").decode()
