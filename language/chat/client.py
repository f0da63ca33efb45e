"""langchain-openai's chat model, taught the ways in which providers differ from OpenAI.

Importing this takes a second or more, so only a `Provider` that is being built does it.
"""

from base64 import b64encode
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any, Self, cast
from urllib.parse import SplitResult, unquote

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessageChunk, ChatMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from language.chat.completion import Completion, Message
from language.understanding import Usage

_CONNECT_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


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
            http_async_client=openai.DefaultAsyncHttpxClient(trust_env=url.hostname not in _LOOPBACK),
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
        """Streams an answer into `completion`, and yields after each chunk."""
        prompt = [
            ChatMessage(
                role=message.role,
                content=_encodable(message.content),
                additional_kwargs={"reasoning_content": _encodable(message.reasoning)},
            )
            for message in messages
        ]
        # As `extra_body`, a response format bypasses the SDK's own parser, which odd chunks break.
        # The tag keeps unchecked text out of LangGraph's message stream.
        stream = self.astream(prompt, {"tags": ["nostream"]}, extra_body=options)
        async with aclosing(cast("AsyncGenerator[AIMessageChunk]", stream)) as chunks:
            async for chunk in chunks:
                completion.content += chunk.text
                completion.reasoning += chunk.additional_kwargs.get("reasoning_content", "")
                completion.arguments += "".join(call["args"] or "" for call in chunk.tool_call_chunks)
                completion.finish = chunk.response_metadata.get("finish_reason") or completion.finish
                if (used := chunk.usage_metadata) and used["input_tokens"] > 0:
                    completion.usage = Usage(
                        input_tokens=used["input_tokens"], output_tokens=max(used["output_tokens"], 0)
                    )
                yield

    async def aclose(self) -> None:
        await self.root_async_client.close()

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        choice = next(iter(chunk.get("choices") or ()), None) or {}
        delta = choice.get("delta") or {}
        calls = [{"index": None, **call} for call in delta.get("tool_calls") or () if call.get("function")]
        mended = {**choice, "delta": {**delta, "role": "assistant", "tool_calls": calls}}
        converted = super()._convert_chunk_to_generation_chunk(
            {**chunk, "choices": [mended]}, default_chunk_class, base_generation_info
        )
        if converted and isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
            converted.message.additional_kwargs["reasoning_content"] = thought
        return converted

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        for message, sent in zip(self._convert_input(input_).to_messages(), payload["messages"], strict=True):
            if thought := message.additional_kwargs.get("reasoning_content"):
                sent["reasoning_content"] = thought
        return payload


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair; UTF-8 cannot."""
    return text.encode(errors="replace").decode()
