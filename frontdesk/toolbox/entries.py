"""A server of `mcp.json`, and how to connect to it."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, Literal, TextIO

import httpx
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import BaseModel

Streams = tuple[Any, ...]

# Each call has a limit of its own, and an idle stream may rightly stay silent for days.
_PATIENT = httpx.Timeout(30, read=None)


class OAuth(BaseModel, frozen=True):
    client_id: str
    client_secret: str
    issuer: str | None = None
    scope: str | None = None


class Entry(BaseModel, frozen=True):
    transport: Literal["stdio", "sse", "http"]
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: Path | None = None
    url: str = ""
    headers: dict[str, str] = {}
    oauth: OAuth | None = None
    caller_secret: str | None = None
    """Declares that the server knows callers, and signs what it is told of them."""
    secrets: list[str] = []
    problem: str | None = None
    """Why it cannot be used as it is written. That costs only its own tools."""

    def connect(self, errors: TextIO) -> AbstractAsyncContextManager[Streams]:
        """A child process gets `env`, and of our own environment only the basics, such as PATH and HOME."""
        if self.transport == "stdio":
            child = StdioServerParameters(
                command=self.command,
                args=self.args,
                env=self.env,
                cwd=self.cwd,
                encoding_error_handler="replace",
            )
            return stdio_client(child, errors)
        if self.transport == "sse":
            return sse_client(self.url, self.headers, 30, None, auth=self._auth())  # type: ignore[arg-type]
        return self._over_http()

    @asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Streams]:
        async with (
            httpx.AsyncClient(headers=self.headers, auth=self._auth(), timeout=_PATIENT) as http,
            streamable_http_client(self.url, http_client=http) as streams,
        ):
            yield streams

    def _auth(self) -> httpx.Auth | None:
        if (oauth := self.oauth) is None:
            return None
        # Without an issuer, the secret goes only to the server's own origin, whatever the server says.
        issuer = oauth.issuer or str(httpx.URL(self.url).copy_with(raw_path=b"/"))
        # It brings PyJWT and cryptography, which take 10 MB.
        from mcp.client.auth.extensions.client_credentials import ClientCredentialsOAuthProvider

        return ClientCredentialsOAuthProvider(
            self.url, _Tokens(), oauth.client_id, oauth.client_secret, scopes=oauth.scope, issuer=issuer
        )


class _Tokens:
    """In memory only, so that no token is ever written down."""

    def __init__(self) -> None:
        self._tokens: OAuthToken | None = None

    async def get_tokens(self) -> OAuthToken | None:
        return self._tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self._tokens = tokens

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return None

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        pass
