"""langchain-openai's chat model, taught the ways in which providers differ from OpenAI.

Importing this takes a second or more, so only a `Provider` that is being built does it.
"""

from base64 import b64encode
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any, Self, cast
from urllib.parse import SplitResult, unquote

import openai
from langchain_core.messages import AIMessageChunk, BaseMessage, ChatMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from domain.origins import is_loopback
from domain.usage import Usage
from language.chat.completion import Completion, Message

_CONNECT_SECONDS = 5
_FORM_PIECE = 512
"""Nobody reads a form as it is written, so it is handed on this many characters at a time."""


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
        self, completion: Completion, messages: Sequence[Message], options: dict[str, Any], *, is_form: bool
    ) -> AsyncGenerator[None]:
        """Streams an answer into `completion`, and yields each time that it has grown."""
        prompt = [
            ChatMessage(
                role=message.role,
                content=_encodable(message.content),
                additional_kwargs={"reasoning_content": _encodable(message.reasoning)},
            )
            for message in messages
        ]
        # The tag keeps unchecked text out of LangGraph's message stream.
        stream = self.astream(
            prompt, {"tags": ["nostream"]}, options=options, piece=_FORM_PIECE if is_form else 1
        )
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
        self, messages: list[BaseMessage], *, options: dict[str, Any], piece: int, **_: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        """Reads chunks as plain JSON: odd ones break the usual parsers, which also cost a third of a turn."""
        payload = self._get_request_payload(messages, stream=True) | options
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
        gathered, due = Completion(), 1
        async with chunks:
            async for chunk in chunks:
                _gather(gathered, cast("dict[str, Any]", chunk))
                if len(gathered.written) >= due:
                    yield _as_chunk(gathered)
                    gathered, due = Completion(), piece
        yield _as_chunk(gathered)


def _gather(gathered: Completion, chunk: dict[str, Any]) -> None:
    choice = next(iter(chunk.get("choices") or ()), None) or {}
    delta, used = choice.get("delta") or {}, chunk.get("usage") or {}
    gathered.content += _text(delta.get("content"))
    gathered.reasoning += _text(delta.get("reasoning_content") or delta.get("reasoning"))
    for call in delta.get("tool_calls") or ():
        gathered.arguments += _text((call.get("function") or {}).get("arguments"))
    gathered.finish = choice.get("finish_reason") or gathered.finish
    if (read := used.get("prompt_tokens") or 0) > 0:
        gathered.usage = Usage(input_tokens=read, output_tokens=max(used.get("completion_tokens") or 0, 0))


def _text(sent: object) -> str:
    """Some providers send a list of typed parts in place of a string."""
    if isinstance(sent, list):
        return "".join(_text(part.get("text") if isinstance(part, dict) else part) for part in sent)
    return sent if isinstance(sent, str) else ""


def _as_chunk(gathered: Completion) -> ChatGenerationChunk:
    message = AIMessageChunk(
        content=gathered.content,
        additional_kwargs={"reasoning_content": gathered.reasoning, "arguments": gathered.arguments},
        response_metadata={"finish_reason": gathered.finish} if gathered.finish else {},
    )
    if used := gathered.usage:
        read, written = used.input_tokens, used.output_tokens
        message.usage_metadata = {
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
        }
    return ChatGenerationChunk(message=message)


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair; UTF-8 cannot."""
    return text.encode(errors="replace").decode()
