"""The connection to a provider.

Importing this takes a second or more, so only a `Provider` that is being built does it.
"""

import json
from base64 import b64encode
from collections.abc import Sequence
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote

import langsmith
import openai
from langchain_openai import ChatOpenAI
from pydantic_core import to_json

from frontdesk.protocols.origins import is_loopback
from frontdesk.understanding.chat.faults import BrokenOff
from frontdesk.understanding.chat.wire import Answer
from frontdesk.understanding.messages import estimate_tokens

_CONNECT_SECONDS = 5


class Client:
    def __init__(self, url: SplitResult, model: str, api_key: str) -> None:
        async def key() -> str:
            # Given as a coroutine, it spares us a second, blocking client. Local servers ignore it.
            return api_key or "none"

        # The HTTP library logs every address, so a password moves out of it.
        login, _, host = url.netloc.rpartition("@")
        headers = {"Authorization": f"Basic {b64encode(unquote(login).encode()).decode()}"} if login else {}
        query = dict(parse_qsl(url.query))
        if api_key and "api-version" in query:
            headers["api-key"] = api_key  # Where Azure's dated API looks for it.
        chat = ChatOpenAI(
            model=model,
            api_key=key,
            base_url=url._replace(netloc=host, query="", fragment="").geturl(),
            default_headers=headers,
            default_query=query,
            http_async_client=openai.DefaultAsyncHttpxClient(trust_env=not is_loopback(url.hostname or "")),
            http_socket_options=(),
            openai_proxy=None,
            # The provider owns retries and the deadline.
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
        )
        self._model = model
        # `ainvoke` drops, both ways, the thoughts and signatures that providers want back.
        self._api: openai.AsyncOpenAI = chat.root_async_client

    def traced(self, said: Sequence[tuple[str, str]]) -> langsmith.trace:
        """The call as LangSmith shows it, if the owner has turned that on."""
        inputs = {"messages": [{"role": role, "content": text} for role, text in said]}
        about = {"ls_provider": "openai", "ls_model_name": self._model}
        return langsmith.trace(self._model, "llm", inputs=inputs, metadata=about)

    async def fill(self, answer: Answer, body: dict[str, Any], most_tokens: int) -> None:
        """What had arrived before a fault stays in `answer`."""
        chunks = await self._api.post(
            "/chat/completions",
            content=to_json(body),  # The tools' schemas make it long, and this writer is the quicker.
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[Any],
        )
        async with chunks:
            # Some servers stream whether they are asked to or not.
            if "event-stream" not in chunks.response.headers.get("content-type", ""):
                answer.add(await _whole(chunks), whole=True)
                return
            async for chunk in chunks:
                answer.add(chunk, whole=False)
                if estimate_tokens(answer.written) > 2 * most_tokens:
                    answer.finish = "length"  # The server ignores the limit.
                    break

    async def aclose(self) -> None:
        await self._api.close()


async def _whole(chunks: openai.AsyncStream[Any]) -> dict[str, Any]:
    try:
        body = await chunks.response.aread()
    except Exception as error:
        raise BrokenOff from error
    sent = json.loads(body)
    answer: dict[str, Any] = sent[0] if isinstance(sent, list) else sent  # Gemini's errors are lists.
    if answer.get("error"):
        raise openai.APIError(str(answer["error"]), chunks.response.request, body=answer["error"])
    return answer
