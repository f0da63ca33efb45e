import asyncio
from contextlib import AsyncExitStack, nullcontext

import pytest

from frontdesk.service.http_server import Listener, address_of, claim_port


class _InTest(Listener):
    def capture_signals(self):
        return nullcontext()


@pytest.fixture
async def on_a_port(open_desk):
    """Serves a desk on a loopback port, which stays the same when the desk restarts.

    `adding` is a header for every request, for a client that cannot send one.
    """
    async with AsyncExitStack() as stack:

        async def listen(desk, adding=None):
            async def app(scope, receive, send):
                await desk.app(
                    {**scope, "headers": [*scope["headers"], *filter(None, [adding])]}, receive, send
                )

            claimed = stack.enter_context(claim_port("127.0.0.1", 0))
            listener = _InTest(app, claimed)
            serving = asyncio.create_task(listener.until_stopped())

            async def stop():
                listener.should_exit = True
                await serving

            stack.push_async_callback(stop)
            return address_of(claimed)

        yield listen
