"""Runs a command on the event loop that suits this system."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any

# Our imports leave many lasting objects, and a turn makes thousands that die young.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def run(command: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        # PostgreSQL's driver cannot use the loop that Windows has by default.
        new_loop = asyncio.SelectorEventLoop
    else:
        from uvloop import new_event_loop as new_loop
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(command)
