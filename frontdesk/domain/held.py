"""Holds a context open in a task of its own: an MCP session must be closed by the task that opened it."""

import asyncio
import contextvars
import logging
from contextlib import AbstractAsyncContextManager
from typing import Any, Generic, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")


class Held(Generic[T]):
    """It starts to open at once, and stays open until it is released, fails, or the event loop ends."""

    def __init__(self, context: AbstractAsyncContextManager[T]) -> None:
        self._value: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._error: Exception | None = None
        self._released = asyncio.Event()
        # With no context variables, since it outlives the request that first needs it.
        self.task = asyncio.create_task(self._hold(context), context=contextvars.Context())

    async def opened(self) -> T:
        """Raises what kept it from opening. It goes on opening if the caller is cancelled."""
        racing: list[asyncio.Future[Any]] = [self._value, self.task]
        await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
        if not self._value.done():
            raise self._error or RuntimeError("It was closed before it had opened.")
        return self._value.result()

    def release(self) -> None:
        if not self._value.done() and not self._released.is_set():
            self.task.cancel()
        self._released.set()

    async def close(self) -> None:
        self.release()
        await asyncio.wait([self.task])

    async def _hold(self, context: AbstractAsyncContextManager[T]) -> None:
        try:
            async with context as value:
                self._value.set_result(value)
                await self._released.wait()
        except Exception as error:
            self._error = error
            if self._value.done():
                log.exception("A connection or service did not close cleanly.")
