"""Serves an ASGI application on a port."""

import asyncio
import errno
import os
import signal
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from frontdesk.domain.errors import SetupError

_LAST_REQUEST_SECONDS = 25
_IDLE_SECONDS = 130
"""Longer than Caddy keeps a connection. A request sent on one that we are closing would end as a 502."""
_LARGEST_FRAME_BYTES = 1_048_576


def claim_port(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before a long download. It does not listen yet."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        claimed = socket.socket(family, kind, protocol)
        # On Windows, this would let two services have one port.
        if os.name == "posix":
            claimed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        claimed.bind(address)
    except OSError as error:
        raise _cannot_listen(host, port, error) from None
    except UnicodeError:
        raise SetupError(f'--host "{host}" is no address; write it as 127.0.0.1.') from None
    return claimed


def address_of(claimed: socket.socket) -> str:
    host, port = claimed.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Listener(uvicorn.Server):
    def __init__(
        self,
        app: ASGIApp,
        claimed: socket.socket,
        trusted_proxies: str = "",
        drain: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        # No access log: a thread's id is in the path, and is a visitor's credential.
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            lifespan="off",
            forwarded_allow_ips=trusted_proxies,
            ws_max_size=_LARGEST_FRAME_BYTES,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_LAST_REQUEST_SECONDS,
        )
        super().__init__(config)
        self._claimed, self._drain = claimed, drain
        try:
            claimed.listen(config.backlog)
        except OSError as error:
            host, port = claimed.getsockname()[:2]
            raise _cannot_listen(host, port, error) from None

    async def until_stopped(self) -> None:
        await self.serve([self._claimed])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Open requests wait for their turns, and open streams for the drain's end, so the two run together.
        await asyncio.gather(super().shutdown(sockets), *([self._drain()] if self._drain else []))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn's own raises the signal again on its way out, before the database has been closed.
        before = {each: signal.signal(each, self.handle_exit) for each in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)


def _cannot_listen(host: str, port: int, error: OSError) -> SetupError:
    if error.errno == errno.EADDRINUSE:
        return SetupError(f"Port {port} is already in use. Stop what uses it, or choose another with --port.")
    return SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.")
